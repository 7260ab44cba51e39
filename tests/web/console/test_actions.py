from contextlib import closing

import pytest

from tests.support.collections import build_collection
from tests.support.web import MARKUP, texts
from tests.support.websites import Website, article
from tshol.crawl.admin import sites
from tshol.store.crawl import candidates
from tshol.store.database import Store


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
    assert (live(), "paused" in texts(page, ".notice")[0]) == (1, True)
    page = console.submit("generations", "rollback", number="9")
    assert "no generation 9" in texts(page, ".error")[0]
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
