from contextlib import closing

import pytest

from tests.support.collections import build_collection, store_pages
from tests.support.web import MARKUP, texts
from tests.support.websites import Website, article, tibetan
from tshol.crawl.admin import sites
from tshol.crawl.engine import RunOptions
from tshol.crawl.runner import run_crawl
from tshol.settings import load_settings
from tshol.store import saving
from tshol.store.crawl import candidates
from tshol.store.database import Store
from tshol.store.outcomes import Outcome, Verdict


def site_states(directory):
    with Store(directory) as store:
        return {site.url: site.paused for site in sites.list_sites(store)}


def test_sites_are_added_paused_resumed_and_removed(console, tmp_path):
    a, b = "https://a.example/", "https://b.example/"
    page = console.sign_in().submit("sites", "add", addresses=f"{a}\n{b}")
    assert texts(page, ".notice") == ["Sites added: 2."]
    assert not console.page("/console/sites").css(".notice")
    console.submit("sites", "pause", url=a)
    assert site_states(tmp_path) == {a: True, b: False}
    console.submit("sites", "resume", url=a)
    console.submit("sites", "remove", url=b)
    assert site_states(tmp_path) == {a: False}


def test_a_bad_address_is_named_and_what_was_typed_is_kept(console, tmp_path):
    typed = f"https://a.example/\nftp://b.example/\n</textarea>{MARKUP}"
    page = console.sign_in().submit("sites", "add", addresses=typed)
    assert "ftp://b.example/" in texts(page, ".error")[0]
    assert page.css_first("textarea").text() == typed
    assert site_states(tmp_path) == {}


def test_candidates_are_approved_and_rejected(console, tmp_path):
    with Store(tmp_path) as store:
        home, _ = sites.add_site(store, "https://a.example/")
        for host in ("good.example", "bad.example"):
            candidates.add_link(store, host, home.id, f"https://{host}/", home.url, True)
    assert "Approve" in console.sign_in().page("/console/sites").text()
    console.submit("sites", "approve", url="https://good.example/")
    assert "Approve" not in console.submit("sites", "reject", url="https://bad.example/").text()
    assert list(site_states(tmp_path)) == ["https://a.example/", "https://good.example/"]
    assert "bad.example" in texts(console.page("/console/sites"), ".section li")[0]
    assert "Approve" in console.submit("sites", "reconsider", url="bad.example").text()


def test_a_vocabulary_change_reaches_readers_at_once(console):
    def found():
        hits = console.get("/api/search", q="yoghurtfest").json()["hits"]
        return [hit["why"] for hit in hits]

    console.sign_in().submit("vocabulary", "add", term="ཞོ་སྟོན", en="yoghurtfest; curd day")
    assert found()[0] == "vocabulary"
    console.submit("vocabulary", "remove", term="ཞོ་སྟོན", name="yoghurtfest")
    assert found() == []
    assert "curd day" in console.page("/console/vocabulary", containing="ཞོ་སྟོན").text()


def test_a_vocabulary_file_goes_in_and_comes_out(console):
    saved = "term\tChinese\r\nཇ་སྲུབ་མ\t某某茶\r\n".encode("utf-16")
    page = console.sign_in().submit("vocabulary", "import", file=("terms.txt", saved))
    assert texts(page, ".notice")[0].startswith("Rows read: 1. Entries changed: 1.")
    assert "某某茶" in console.get("/console/vocabulary.csv").data.decode()


def test_a_rollback_holds_until_the_operator_publishes(console, tmp_path):
    def live():
        return console.get("/healthz").json()["generation"]

    build_collection(tmp_path, [{"text": "གསར་པ།"}])
    page = console.sign_in().submit("generations", "rollback", number="1")
    assert (live(), texts(page, "tbody th")) == (1, ["2", "1 live"])
    page = console.submit("vocabulary", "add", term="ཀ་ཁ་ག", en="abc")
    assert (live(), "paused" in texts(page, "#paused")[0]) == (1, True)
    page = console.submit("generations", "rollback", number="9")
    assert "no generation 9" in texts(page, ".error")[0]
    assert "paused" in texts(console.page("/console/sites"), "#paused")[0]
    console.submit("generations", "rollback", number="2")
    assert texts(console.page("/console/sites"), "#paused") == [""]
    console.submit("generations", "publish")
    assert live() == 3


def test_explain_answers_or_names_what_is_wrong(console):
    page = console.sign_in().page("/console/explain", url="news.example/shoton")
    assert {"Searchableyes", "Titleཞོ་སྟོན་དུས་ཆེན།"} <= set(texts(page, ".facts div"))
    page = console.page("/console/explain", url=MARKUP)
    assert page.css(".error")
    assert page.css_first("[name=url]").attrs["value"] == MARKUP
    assert not page.css("img")


@pytest.mark.slow
def test_a_page_is_fetched_from_its_explanation(console):
    with closing(Website({"/": article(0)})) as site:
        console.sign_in().submit("sites", "add", addresses=site.url)
        page = console.submit(f"explain?url={site.url}", "fetch", url=site.url)
    assert "Its text is in the store" in texts(page, ".notice")[0]


def fields_of(page, action):
    """Of the first form that does this."""
    inputs = page.css_first(f"[name=action][value={action}]").parent.css("[type=hidden]")
    return {i.attrs["name"]: i.attrs["value"] for i in inputs if i.attrs["name"] != "token"}


def test_a_form_sent_twice_is_done_once_and_answered_twice(console):
    page = console.sign_in().submit("sites", "add", addresses="a.example")
    fields = fields_of(page, "remove")
    for _ in range(2):
        assert texts(console.submit("sites", **fields), ".notice")[0].startswith("Removed")
    page = console.submit("sites", **fields | {"shown": "later"})
    assert texts(page, ".error") == ["http://a.example/ is not a site."]


@pytest.mark.slow
def test_an_upload_is_undone_and_may_then_be_made_again(console, tmp_path):
    def upload():
        page = console.submit("documents", "upload", file=("tea.txt", tibetan(1).encode()))
        assert texts(page, ".section summary") == ["Added (1)"]
        return page

    console.sign_in()
    undo = fields_of(upload(), "undo")
    page = console.submit("documents", **undo)
    assert texts(page, ".notice") == ["Pages erased: 1."]
    assert console.get("/api/search", q=tibetan(1)[:40], mode="exact").json()["total"] == 0
    assert not any(b"tea.txt" in file.read_bytes() for file in tmp_path.rglob("*.json"))
    upload()
    page = console.page("/console/jobs", job=undo["job"])
    assert texts(page, ".ended") == ["This upload was undone."]
    assert "out of date" in texts(console.submit("documents", **undo), ".error")[0]
    url = "file:///uploads/tea.txt"
    console.submit("removed", "erase", url=url)
    page = console.page("/console/explain", url=url)
    assert texts(page, "h2") == ["Removed"]
    assert "stored again" in console.submit("explain", **fields_of(page, "allow")).text()


@pytest.mark.slow
def test_a_volume_is_updated_put_back_and_loses_one_work(console):
    def upload(seed):
        text = f"{{D1}}{tibetan(1, 8)}\n{{D2}}{tibetan(seed, 8)}"
        return console.submit("documents", "upload", file=("v.txt", text.encode()), shelf="ཀ")

    def found():
        openings = (tibetan(seed, 8).split()[0] for seed in (1, 2, 3))
        return [console.get("/api/search", q=q, mode="exact").json()["total"] for q in openings]

    console.sign_in()
    upload(2)
    page = console.submit("documents", **fields_of(upload(3), "undo"))
    assert texts(page, ".notice")[0].startswith("Pages put back: 1.")
    assert found() == [1, 1, 0]
    upload(3)
    assert found() == [1, 0, 1]

    link = console.page("/console/documents").css_first("a[aria-label$='#D2']").attrs["href"]
    page = console.submit("removed", **fields_of(console.page(link.removeprefix("..")), "erase"))
    assert "Pages erased: 1. file:///uploads/ཀ/v.txt#D2 is" in texts(page, ".notice")[0]
    assert found() == [1, 0, 0]


def test_a_first_visit_says_where_to_begin(console, tmp_path):
    run_crawl(load_settings(tmp_path), RunOptions())
    said = texts(console.sign_in().page("/console/overview"), "section.card")[0]
    assert "Add sites" in said and "finished" not in said


@pytest.mark.slow
def test_hidden_and_damaged_pages_are_seen_and_put_back(console, tmp_path):
    url = "https://news.example/shoton"
    with Store(tmp_path) as store:
        store_pages(store, [{"url": url, "text": tibetan(2)}])
        saving.hide(store, url, Verdict(Outcome.GONE))
        with store.write() as db:
            db.execute("UPDATE texts SET text = x'00' WHERE page = 3")
    assert "news.example/shoton" in texts(console.sign_in().page("/console/pages"), ".rows")[0]
    page = console.page("/console/explain", url=url)
    assert "may have taken it down" in page.text()
    earlier = page.css("[name=version]")[-1].attrs["value"]
    assert "ཞོ་སྟོན" in texts(console.page("/console/explain", url=url, version=earlier), "#text")[0]
    console.submit("explain", "revert", url=url, version=earlier)
    assert "Searchableyes" in texts(console.page("/console/explain", url=url), ".facts div")
    page = console.submit("explain", "revert", url=url, version=earlier, shown="later")
    assert texts(page, ".notice")[0].startswith("Pages put back: 0.")

    page = console.submit("pages", "check")
    assert texts(page, ".section li") == ["news.example/private its text is damaged"]
    page = console.submit("pages", **fields_of(page, "repair"))
    assert texts(page, ".notice") == ["Nothing is damaged."]


def test_a_table_is_tried_before_it_is_kept(console, tmp_path):
    def upload(content):
        return console.submit("encodings", "add", kind="font", file=("Old.csv", content.encode()))

    console.sign_in()
    assert texts(upload("code,text\nzz,ཀ\n"), ".error")[0].startswith("Old.csv, line 2")
    assert not (tmp_path / "encodings").exists()
    assert "fonts/Old.csv" in texts(upload("code,text\n21,ཀ\n"), ".rows")[0]
    console.submit("encodings", "remove", name="../store.sqlite")
    assert not console.submit("encodings", "remove", name="fonts/Old.csv").css(".rows li")


def test_a_site_list_names_its_ignored_columns_and_options_are_saved(console):
    saved = b"url,owner,depth\na.example,Tashi,3\n"
    page = console.sign_in().submit("sites", "import", file=("sites.csv", saved))
    assert texts(page, ".warning") == ["Sites added: 1. These columns were ignored: owner."]
    fields = {"url": "a.example", "depth": "2", "exclude": "/tag/ /x/"}
    assert (
        "depth"
        in texts(
            console.submit("site?url=a.example", "options", url="a.example", depth="x"), ".error"
        )[0]
    )
    console.submit("site?url=a.example", "options", **fields)
    assert ",2,,,,/tag/ /x/," in console.get("/console/sites.csv").data.decode()
