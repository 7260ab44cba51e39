import subprocess
from urllib.parse import unquote

import pytest

import tshol
from tests.support.collections import build_collection, remove, run_tshol, store_pages
from tests.support.import_export import export_to, exported, import_into, jsonl, write
from tests.support.traces import traces
from tests.support.websites import article, html, redirect, tibetan, tree
from tshol.backup.create import write_backup
from tshol.collection import Collection
from tshol.errors import TsholError
from tshol.settings import load_settings
from tshol.store import removals
from tshol.store.database import STORE_FILE, Store
from tshol.urls.page_keys import page_key, public_url

URL = "https://example.org/a/4"
TIBETAN_PATH = "https://example.org/%E0%BD%80/"
FILE = "file:///srv/books/tea.txt"
OTHERS = ["https://example.org/", "https://example.org/a/41", "https://m.example.org/x"]


def command(directory, *arguments, status=0):
    done = run_tshol(*arguments, "--data", directory, stdin=subprocess.DEVNULL)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def stored(directory):
    return {line["url"] for line in exported(directory, all_versions=True)}


@pytest.fixture
def data(tmp_path):
    urls = [URL, TIBETAN_PATH, FILE, *OTHERS]
    build_collection(tmp_path / "data", [{"url": url, "text": tibetan(url)} for url in urls])
    return tmp_path / "data"


PASTED = {
    f"{URL}/": URL,
    " <HTTP://WWW.Example.org/a/4?utm_source=x#top> ": URL,
    "example.org/a/4": URL,
    f"https://search.example/tshol/snapshot/{page_key(URL)}?q=a&version=0#m1": URL,
    f"/snapshot/{page_key(URL)}": URL,
    unquote(TIBETAN_PATH).rstrip("/"): TIBETAN_PATH,
    "/srv/books/tea.txt": FILE,
    public_url(FILE): FILE,
}


@pytest.mark.parametrize("pasted", PASTED)
def test_any_address_of_a_page_removes_it_and_keeps_it_out_until_undone(data, pasted):
    url, before = PASTED[pasted], stored(data)
    assert remove(load_settings(data), pasted) == [url]
    again = [{"url": url, "text": "ཀ"}]
    with Store(data) as store:
        store_pages(store, again)
        assert stored(data) == before - {url}
        command(data, "remove", "--undo", pasted)
        store_pages(store, again)
    assert stored(data) == before


@pytest.mark.parametrize(
    "typed",
    [f"{URL}.html", f"{URL}).", f"{URL}?print=1", "example.org/A/4", "exmaple.org/a/4", URL[:-2]],
)
def test_a_near_miss_is_named_and_fails(data, typed):
    before = stored(data)
    said = command(data, "remove", typed, status=1)
    assert "nothing was erased" in said
    assert f"  {URL}\n" in said
    assert stored(data) == before


def test_an_address_like_no_other_is_only_kept_out(data):
    said = command(data, "remove", "https://example.org/a/5")
    assert ("No stored page matches" in said, "Erased" in said) == (True, False)
    assert "No stored page has the key" in command(
        data, "remove", "/snapshot/" + "0" * 20, status=1
    )


def test_subdomains_are_named_and_go_with_a_flag(data):
    assert "m.example.org (1 page)" in command(data, "remove", "example.org")
    assert stored(data) == {FILE, "https://m.example.org/x"}
    command(data, "remove", "example.org", "--subdomains")
    assert stored(data) == {FILE}


def test_removing_a_folder_takes_that_folder_alone(tmp_path):
    gone = ["http://www.a.example/bo/x", "https://a.example/bo", "https://a.example/bo?p=1"]
    kept = ["https://a.example/", "https://a.example/bod", "https://a.example.org/bo/x"]
    documents = [{"url": url, "text": url} for url in gone + kept]
    build_collection(tmp_path / "data", documents)
    assert (
        remove(load_settings(tmp_path / "data"), "https://a.example/bo/", whole_site=True) == gone
    )
    build_collection(tmp_path / "data", documents)
    assert stored(tmp_path / "data") == set(kept)


def test_with_no_terminal_a_listed_home_page_needs_a_flag(operator):
    site = operator.website(tree(3))
    operator.crawl(site)
    assert "--site" in command(operator.directory, "remove", site.url, status=1)
    assert len(operator.kept()) == 3
    command(operator.directory, "remove", site.url, "--page")
    assert len(operator.kept()) == 2


@pytest.mark.parametrize("pasted", ["/old", "/new", "/new?print=1"])
def test_every_version_copy_and_address_goes_and_no_file_holds_the_text(operator, clock, pasted):
    def secret(number, **parts):
        return html(f"{tibetan('secret', 12)} mark{number}x", **{"title": "unmistakable"} | parts)

    links = ["/old", "/new?print=1", "/other"]
    site = operator.website({"/": article(0, links), "/old": secret(0), "/other": article(1)})
    operator.crawl(site)
    for number in range(1, 7):
        site.pages["/old"] = secret(number)
        operator.crawl(refresh=True)
        operator.publish()
    site.pages |= {"/old": redirect("/new", 301), "/new": secret(6)}
    operator.crawl(refresh=True)
    site.pages |= {"/new?print=1": secret(6), "/reader": secret(3, title="Read")}
    site.pages["/other"] = secret(6, title="In doubt")
    site.pages["/"] = article(0, [*links, "/reader"])
    operator.crawl(refresh=True)
    repost = {"url": "https://blog.example/", "text": tibetan("secret", 13)}
    store_pages(operator.store, [repost])
    operator.publish()
    marks = ["unmistakable", *(f"mark{number}x" for number in range(7))]
    assert len(traces(operator.directory, *marks)) >= 3

    said = command(operator.directory, "remove", site.origin + pasted)
    assert "Erased 3 pages. Also erased: 6 earlier versions." in said
    assert said.endswith("remain:\n  https://blog.example/\n")
    assert traces(operator.directory, *marks) == {}

    site.pages |= {"/old": secret(8), "/new?print=1": secret(9), "/again": secret(2)}
    site.pages["/"] = article(0, [*links, "/again"])
    clock.advance(days=40)
    operator.crawl(refresh=True)
    assert operator.texts(site) == {"/": tibetan(0), "/other": tibetan(1)}
    assert traces(operator.directory, *marks) == {}


def test_a_page_that_only_once_had_the_text_keeps_its_other_versions(tmp_path):
    data, urls = tmp_path / "data", [f"https://a.example/{n}" for n in range(3)]
    notice = tibetan("notice")
    versions = [(0, notice), (1, "good 1"), (1, notice), (2, notice), (2, "good 2")]
    build_collection(data, [{"url": urls[n], "text": text} for n, text in versions])
    said = command(data, "remove", urls[0])
    assert ("other versions remain" in said, "part of the text" in said) == (True, False)
    left = [(line["text"], line["version_state"]) for line in exported(data, all_versions=True)]
    assert left == [("good 1", "hidden"), ("good 2", "current")]
    assert [hit.url for hit in tshol.open(data).search("good").hits] == [urls[2]]


@pytest.mark.parametrize(("flag", "left"), [("--copies", 0), ("--no-copies", 11)])
def test_many_pages_with_a_stock_text_are_not_erased_unasked(tmp_path, flag, left):
    data = tmp_path / "data"
    build_collection(data, [{"title": f"Photo {n}", "text": tibetan("blurb")} for n in range(12)])
    assert "--no-copies" in command(data, "remove", "https://site.example/0", status=1)
    assert len(stored(data)) == 12
    command(data, "remove", "https://site.example/0", flag)
    assert len(stored(data)) == left


@pytest.mark.parametrize("store", ["sound", "emptied", "deleted"])
def test_removals_survive_a_restore(data, tmp_path, store):
    copy = {"url": f"{URL}?print=1", "text": tibetan(URL), "title": "unmistakable"}
    import_into(data, write(tmp_path / "copy.jsonl", jsonl(copy)))
    write_backup(data, tmp_path / "backup.tar")
    remove(load_settings(data), URL)
    before = exported(data)
    if store == "emptied":
        (data / STORE_FILE).write_bytes(b"")
    elif store == "deleted":
        (data / STORE_FILE).unlink()
    assert "Left out 2 pages" in command(data, "restore", tmp_path / "backup.tar", "--force")
    assert exported(data) == before
    assert traces(data, "unmistakable", tibetan(URL)) == {}
    with Store(data) as restored:
        assert removals.is_removed(restored, URL)


def test_a_removal_that_cannot_finish_says_so_and_is_finished_by_the_next(data, monkeypatch):
    monkeypatch.setattr("tshol.collection._READERS_WAIT_SECONDS", 0)
    write(data / ".backup-work" / STORE_FILE, tibetan(URL))
    with Store(data) as exporting, Collection(load_settings(data)) as collection:
        with exporting.snapshot(), pytest.raises(TsholError, match="run this command again"):
            collection.erase([collection.plan_removal(URL)])
            collection.purge()
        assert tshol.open(data).snapshot(page_key(URL)) is None
        assert "removed already" in command(data, "remove", URL)
    assert traces(data, tibetan(URL)) == {}


def test_pages_that_hold_part_of_the_text_are_named_and_reread(operator):
    post, other = tibetan("post", 12), tibetan("other", 12)
    site = operator.website({"/a/1": html(post), "/a/2": html(other), "/topic": html(post[:150])})
    site.pages["/"] = html(f"{other}</p><p>{post}", list(site.pages))
    operator.crawl(site)
    said = command(operator.directory, "remove", f"{site.origin}/a/1")
    assert said.endswith(f"their versions:\n  {site.origin}/\n  {site.origin}/topic\n")
    site.pages["/"] = html(f"{other}</p><p>{tibetan('new')}", ["/a/2"])
    operator.crawl()
    assert post not in operator.texts(site)["/"]


@pytest.mark.parametrize("flags", [[], ["--copies"]])
def test_other_articles_that_an_address_once_had_go_only_with_a_flag(tmp_path, flags):
    data, today, kept = tmp_path / "data", "https://a.example/today", "https://a.example/1"
    versions = [(today, 1), (today, 2), (kept, 1), ("https://a.example/2", 2)]
    build_collection(data, [{"url": url, "text": tibetan(n)} for url, n in versions])
    said = command(data, "remove", today, *flags)
    assert stored(data) == (set() if flags else {kept})
    assert (f"had earlier, and remain:\n  {kept}" in said) == (not flags)


@pytest.mark.parametrize("removed", ["/", "/a/1"])
def test_a_home_page_is_not_the_article_that_it_once_showed(operator, removed):
    site = operator.website({"/": article(1, ["/list"]), "/a/1": article(1)})
    site.pages["/list"] = article("list", ["/a/1"])
    operator.crawl(site)
    site.pages |= {"/": article(2, ["/list"]), "/a/2": article(2)}
    site.pages["/list"] = article("list", ["/a/1", "/a/2"])
    for _ in range(3):
        operator.crawl(refresh=True)
    assert operator.explain(site).moved_to == f"{site.origin}/a/1"
    remove(operator.settings, site.origin + removed, whole_site=False)
    assert ("/a/1" in operator.kept(site)) == (removed == "/")
    assert removals.is_removed(operator.store, site.url) == (removed == "/")


def test_a_removed_page_does_not_return_edited_at_a_new_address(operator):
    site = operator.website(tree(4))
    operator.crawl(site)
    remove(operator.settings, f"{site.origin}/n/1")
    site.pages |= {"/n/1": redirect("/b/1", 301), "/b/1": html(tibetan(1, 7)), "/b/2": article(9)}
    site.pages["/"] = article(0, ["/b/1", "/b/2"])
    operator.crawl(refresh=True)
    assert {"/b/1", "/b/2"} & set(operator.kept(site)) == {"/b/2"}


def test_a_bare_file_name_is_no_host(data):
    assert f"close:\n  {FILE}" in command(data, "remove", "Tea.txt", status=1)


def test_exports_in_the_data_directory_are_named(data):
    files = [export_to(data, data / name) for name in ("a.jsonl", "b.warc.gz")]
    assert command(data, "remove", URL).endswith("".join(f"  {file}\n" for file in files))
