import json

import pytest

from tests.support.collections import remove, run_tshol
from tests.support.import_export import export_to, exported, import_into, jsonl, write
from tests.support.websites import article, html, redirect, tibetan, tree
from tshol.clock import timestamp
from tshol.collection import Collection
from tshol.crawl.admin import sites
from tshol.search.searcher import Searcher
from tshol.settings import load_settings
from tshol.store.database import Store
from tshol.store.page_types import text_hash
from tshol.store.removals import is_removed
from tshol.urls.page_keys import page_key


def command(operator, *arguments, status=0):
    done = run_tshol(*arguments, "--data", operator.directory)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr * status


@pytest.fixture
def site(operator, clock):
    """/n/1 has been edited, and /n/2 deleted."""
    site = operator.website(tree(6))
    clock.advance(days=-10)
    operator.crawl(site)
    site.first_day = timestamp()[:10]
    clock.advance(days=5)
    site.pages |= {"/n/1": html(tibetan(1, 7)), "/n/2": 404}
    operator.crawl(refresh=True)
    clock.advance(days=5)
    return site


def test_the_operator_lists_and_reads_versions(operator, site):
    url = f"{site.origin}/n/1"
    first, second = json.loads(command(operator, "versions", f"{url}/", "--json"))
    assert (first["state"], first["sha256"]) == ("earlier", text_hash(tibetan(1)))
    assert second["state"] == "current"
    assert first["sha256"][:12] in command(operator, "versions", second["snapshot"])
    assert command(operator, "versions", url, "--version", first["sha256"][:8]) == tibetan(1)
    assert url in command(operator, "versions", f"{url}.html", status=1)


def test_a_version_that_is_put_back_stays_until_the_site_changes_again(operator, site):
    command(operator, "revert", f"{site.origin}/n/1", "--version", text_hash(tibetan(1)))
    operator.crawl(refresh=True)
    assert operator.texts(site)["/n/1"] == tibetan(1)
    site.pages["/n/1"] = html(tibetan(1, 8))
    operator.crawl(refresh=True)
    assert operator.texts(site)["/n/1"] == tibetan(1, 8)
    assert tibetan(1, 7) in operator.history(site, "/n/1")


def test_a_hidden_page_comes_back_only_when_that_is_asked_for(operator, site):
    arguments = ("revert", f"{site.origin}/n/2", "--as-of", site.first_day)
    assert "--unhide" in command(operator, *arguments, status=1)
    command(operator, *arguments, "--unhide")
    operator.crawl(refresh=True)
    assert "/n/2" in operator.kept(site)


def test_a_site_goes_back_to_a_date_after_a_wrong_confirmation(operator, site, clock):
    before, yesterday = operator.texts(), timestamp()
    clock.advance(hours=1)
    site.pages = {path: article(f"advert {path}") for path in tree(6) if path != "/n/2"}
    site.pages["/n/3"] = site.pages["/n/4"] = article("notice")
    operator.crawl(refresh=True)
    sites.confirm_losses(operator.store, operator.settings.crawl, site.url)
    said = command(operator, "revert", "--site", site.url, "--as-of", yesterday)
    assert "Put back 3 pages" in said
    assert "--unhide: 2" in said
    command(operator, "revert", "--site", site.url, "--as-of", yesterday, "--unhide")
    for _ in range(3):
        operator.crawl(refresh=True)
    assert operator.texts() == before


@pytest.mark.parametrize("name", ["all.jsonl", "all.warc.gz"])
def test_an_export_of_all_versions_imports_as_it_was(operator, site, tmp_path, name):
    everything = exported(operator.directory, all_versions=True)
    assert [line["version_state"] for line in everything[1:4]] == ["earlier", "current", "hidden"]
    file = export_to(operator.directory, tmp_path / name, all_versions=True)
    for _ in range(2):
        import_into(tmp_path / "copy", file)
        assert exported(tmp_path / "copy", all_versions=True) == everything
    assert exported(tmp_path / "copy") == exported(operator.directory)


def test_an_import_keeps_each_capture_that_differs_and_unhides_nothing_old(
    operator, site, tmp_path
):
    captures = [
        {"url": f"{site.origin}/n/2", "text": text, "fetched_at": f"{year}-01-01"}
        for year, text in enumerate("ཀཀཁཀག", 2001)
    ]
    file = write(tmp_path / "old.jsonl", jsonl(*reversed(captures)))
    for _ in range(2):
        import_into(operator.directory, file)
        assert operator.history(site, "/n/2") == [*"ཀཁཀག", tibetan(2)]
    same = {**captures[0], "text": tibetan(2), "title": "Title"}
    import_into(operator.directory, write(file, jsonl(same)))
    assert "/n/2" not in operator.kept(site)


NOARCHIVE = '<meta name="robots" content="noarchive">'


def test_an_undated_import_undoes_neither_a_deletion_nor_noarchive(operator, site, tmp_path):
    site.pages["/n/1"] = html(tibetan(1, 7), head=NOARCHIVE)
    operator.crawl(refresh=True)
    urls = [f"{site.origin}/n/{n}" for n in (1, 2)]
    for text in "ཀཁ":
        lines = jsonl(*({"url": url, "text": text} for url in urls))
        import_into(operator.directory, write(tmp_path / "undated.jsonl", lines))
    searcher = operator.publish()
    for n, url in enumerate(urls, 1):
        assert searcher.snapshot(page_key(url), version=text_hash(tibetan(n))) is None
        assert "ཁ" in operator.history(site, f"/n/{n}")


def test_a_new_title_alone_is_reverted_by_hash_and_stays_so(operator, site):
    site.pages["/n/3"] = article(3, title="Defaced")
    operator.crawl(refresh=True)
    for _ in range(2):
        command(operator, "revert", f"{site.origin}/n/3", "--version", text_hash(tibetan(3)))
        operator.crawl(refresh=True)
        assert operator.stored(site, "/n/3").title == "Title"
    site.pages["/n/3"] = article(3, title="Mended")
    operator.crawl(refresh=True)
    assert operator.stored(site, "/n/3").title == "Mended"


@pytest.mark.parametrize("name", ["all.jsonl", "all.warc.gz"])
def test_a_new_store_keeps_moves_and_removals(operator, site, tmp_path, name):
    site.pages |= {f"/n/{n}": redirect(f"/b/{n}", 301) for n in (3, 4)}
    site.pages |= {f"/b/{n}": article(n) for n in (3, 4)}
    operator.crawl(refresh=True)
    site.pages |= {"/n/4": article("reused")}
    for _ in range(2):
        operator.crawl(refresh=True)
    remove(operator.settings, f"{site.origin}/n/5")
    everything, new = exported(operator.directory, all_versions=True), tmp_path / "new"
    assert sum("moved_to" in line for line in everything) == 2
    file, listed = tmp_path / name, operator.directory / "removals.json"
    done = run_tshol("export", "--all-versions", "--output", file, "--data", operator.directory)
    assert f"--removals {listed}" in done.stderr
    said = run_tshol("import", file, "--removals", listed, "--data", new).stderr
    assert f"Read {len(everything)} versions of" in said
    assert exported(new, all_versions=True) == everything
    searcher = Searcher.from_settings(load_settings(new))
    assert searcher.snapshot(page_key(f"{site.origin}/n/3")).text == tibetan(3)
    with Store(new) as store:
        assert is_removed(store, f"{site.origin}/n/5")


def test_a_rollback_does_not_show_what_the_site_has_since_withdrawn(operator, site):
    operator.publish()
    site.pages |= {"/n/3": 410, "/n/4": article(4, head=NOARCHIVE), "/n/5": html(tibetan(5, 7))}
    operator.crawl(refresh=True)
    searcher = operator.publish()
    with Collection(operator.settings) as collection:
        collection.rollback()
    shown = [searcher.snapshot(page_key(f"{site.origin}/n/{n}")) for n in (3, 4, 5)]
    assert [page and page.text for page in shown] == [None, None, tibetan(5)]
