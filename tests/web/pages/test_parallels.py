import csv
import io
from types import SimpleNamespace

import falcon
import pytest

from tests.support.collections import build_collection
from tests.support.quotations import QUOTED, VERSE, filler
from tests.support.web import MARKUP, Client, link, parse, served, texts
from tshol.web import parallels_request

TEXT = filler("a", 100) + QUOTED + filler("b", 100)
PAGES = [
    {"url": "https://canon.example/", "title": f"={MARKUP}", "text": filler(0) + VERSE + filler(1)},
    {"url": "https://notes.example/", "title": "འགྲེལ་པ།", "text": TEXT.replace("ཀྱང", "<b>")},
]


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    build_collection(directory := tmp_path_factory.mktemp("parallels"), PAGES)
    with served(directory) as client:
        yield client.url


@pytest.fixture
def site(url):
    return Client(url)


def post(site, body, kind, path="/api/parallels"):
    return site.request("POST", path, {"Content-Type": kind}, body=body)


def test_the_api_takes_a_text_in_any_of_four_ways(site):
    answer = site.get("/api/parallels", q=VERSE, site="canon.example").json()
    assert [(hit["url"], hit["share"]) for hit in answer["hits"]] == [(PAGES[0]["url"], 1)]
    assert answer["hits"][0].keys() > site.hit("གངས་རིའི").keys()
    path = "/api/parallels?site=canon.example"
    assert site.post(path, q=VERSE).json() == answer
    assert site.request("POST", path, json={"q": VERSE, "collapse": True}).json() == answer
    assert post(site, VERSE.encode(), "text/plain", path).json() == answer
    schema = site.get("/openapi.json").json()["components"]["schemas"]["Parallels"]["properties"]
    assert list(schema["hits"]["items"]["properties"]) == list(answer["hits"][0])


@pytest.mark.parametrize(
    ("body", "kind", "status"),
    [
        (b"[1]", "application/json", 400),
        (b'{"q": 5}', "application/json", 400),
        (b'{"q": "a b c d", "limit": 1e9}', "application/json", 400),
        (b"\xff", "text/plain", 400),
        (b"", "text/plain", 400),
        (b"", "image/png", 415),
    ],
)
def test_a_bad_body_is_refused(site, body, kind, status):
    response = post(site, body, kind)
    assert (response.status, list(response.json())) == (status, ["error"])


def test_only_so_many_long_texts_run_at_once(tmp_path):
    context = SimpleNamespace(searcher=build_collection(tmp_path, PAGES))
    short, long = (
        parallels_request.ParallelsRequest(text, "", "", None, True, False)
        for text in (VERSE, VERSE + " " * 20_000)
    )
    with parallels_request._long_texts:
        assert long.answer(context).hits and long.answer(context).hits
        with parallels_request._long_texts:
            assert short.answer(context).hits
            with pytest.raises(falcon.HTTPServiceUnavailable):
                long.answer(context)


def test_a_pasted_verse_leads_to_its_source_and_on_to_the_saved_copy(site):
    assert "Find its source" not in site.get("/search", q="གངས་རི").data.decode()
    results = site.page("/search", q=f"{QUOTED} site:canon.example")
    page = site.page(link(results, "Find its source"))
    assert texts(page, ".hit h2") == [f"={MARKUP}"]
    assert texts(page, ".sides mark.variant")[:1] == ["རི་ཡི་"]
    assert texts(page, ".sides mark.changed") == ["ཟླ་བ་", "ཉི་མ་"]
    assert texts(site.page(link(page, "Saved copy")), "#m1")[0].startswith(VERSE[:40])


def test_no_parallel_and_too_few_syllables_are_said(site):
    assert "No parallel" in texts(site.page("/parallels", q=filler("none")), ".advice")[0]
    response = site.get("/parallels", q="ལྷ་ས")
    assert (response.status, texts(parse(response), "textarea")) == (400, ["ལྷ་ས"])
    assert site.get("/parallels", key="none").status == 404


def test_a_whole_page_is_traced_without_a_script_and_as_csv(site):
    hit = site.hit("title:འགྲེལ་པ")
    page = site.page(link(site.page(hit["snapshot"]), "Find parallels").removeprefix("."))
    assert texts(page, ".stretches .site") == ["canon.example"]
    assert not page.css("main b, main img")
    sheet = site.post("/parallels", key=hit["key"], format="csv").data.decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(sheet))
    assert (row["source"], row["title"]) == (VERSE, f"'={MARKUP}")
    assert row["differences"].startswith("རི་ཡི་ → རིའི་; ཟླ་བ་ → ཉི་མ་;")
    assert len(parse(site.post("/parallels", q=TEXT)).css(".stretches > li")) == 2


def test_a_selection_in_a_saved_copy_is_traced(site, open_tab, check_layout):
    from playwright.sync_api import expect

    tab = open_tab(site.url, site.hit("title:འགྲེལ་པ")["snapshot"])
    button = tab.get_by_role("button", name="Find parallels of the selection")
    expect(button).to_be_hidden()
    tab.evaluate("getSelection().selectAllChildren(document.querySelector('.text'))")
    button.click()
    expect(tab.locator(".hit .site")).to_have_text(["canon.example"])
    check_layout(tab)
    tab.fill("textarea", QUOTED)
    tab.get_by_role("button", name="Find parallels").click()
    expect(tab.locator(".tally h2")).to_have_text("1 parallel")
    assert "q=" in tab.url
    check_layout(tab, desktop=False)
