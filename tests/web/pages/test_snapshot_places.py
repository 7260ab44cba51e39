import random
import re
from hashlib import sha256
from urllib.parse import urljoin

import pytest
from markupsafe import Markup

from tests.support.collections import build_collection
from tests.support.web import Client, link, served, texts
from tshol.web import typesetting
from tshol.web.pages.snapshot_places import paragraphs_with_marks

LINE = "ཀ་ཁ་ག་ང་། " * 40
FOLIOS = "".join(
    f"[{folio}a.{line}]{'ཟམ་པ། ' if (folio, line) in ((57, 3), (58, 1)) else ''}{LINE}\n"
    for folio in range(1, 70)
    for line in range(1, 8)
)
SCAN = {
    "url": "https://site.example/scan.pdf",
    "text": "ཀ་ཁ། ལྷ་ས།",
    "places": ((0, "p. 138"), (5, "p. 139")),
    "fields": {"author": "<b>Pema</b>", "read_by": "OCR", "informant": "Dolma"},
}


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    directory = tmp_path_factory.mktemp("books")
    build_collection(directory, [SCAN | {"text": "ཀ་ཁ། ལྷ་མོ།", "places": ((0, "p. 7"),)}])
    verses = {"text": "ཟླ་བ་ཤར།\n" * 80}
    build_collection(directory, [{"text": FOLIOS, "fields": {"work": "D13"}}, SCAN, verses])
    with served(directory) as client:
        yield Client(client.url)


def test_a_hit_shows_its_fields_and_links_to_its_page(books):
    page = books.page("/search", q="ལྷ་ས")
    assert page.css_first(".hit h2 a").attrs["href"] == SCAN["url"] + "#page=139"
    assert "Author <b>Pema</b>" in page.text() and "read by OCR" in page.text()
    copy = books.page(urljoin("/search", link(page, "p. 139")).removesuffix("#here"))
    assert [place.attrs["data-label"] for place in copy.css(".place")] == ["p. 138", "p. 139"]
    assert re.search(
        r"Pema</b>, +p\. 139\. .*&offset=5#here", " ".join(texts(copy, "#citation")[0].split())
    )
    assert "Dolma" not in page.html + copy.html + str(books.hit("ལྷ་ས"))


def test_an_earlier_version_keeps_its_own_places(books):
    version = sha256("ཀ་ཁ། ལྷ་མོ།".encode()).hexdigest()
    page = books.page(books.hit("ལྷ་ས")["snapshot"], version=version, offset=6)
    assert texts(page, "#citation .locator") == ["p. 7"]
    assert "Dolma" not in page.html


def test_a_place_that_the_text_lacks_is_said_to_be_lacking(books):
    page = books.page(books.hit("ཟམ་པ")["snapshot"], at="99b")
    assert "no such place" in texts(page, ".advice")[0] and "f. 69a.7" in texts(page, ".advice")[0]
    assert not page.css("#here")


def test_marks_change_nothing_else():
    for seed in range(300):
        chance = random.Random(seed)
        text = "".join(chance.choices("ཀ<\n", k=20)).replace("\n\n", "ཁཁ")
        edges = sorted(chance.sample(range(21), 2 * chance.randrange(4)))
        spans = list(zip(edges[::2], edges[1::2], strict=True))
        marks = [(at, Markup("|")) for at in sorted(chance.choices(range(21), k=3))]
        with_marks = str(paragraphs_with_marks(text, spans, marks, 5, "#end", str))
        assert with_marks.count("|") == 3
        assert with_marks.replace("|", "") == typesetting.paragraphs(text, spans, 5, "#end", str)


def test_a_reader_jumps_and_searches_within_a_work_without_scripts(books, open_tab):
    from playwright.sync_api import expect

    tab = open_tab(books.url, books.hit("ཟམ་པ")["snapshot"], java_script_enabled=False)
    tab.get_by_label("Folio, page or chapter").fill("༤༠ན.༢")
    tab.keyboard.press("Enter")
    expect(tab.locator("#citation .locator")).to_have_text("f. 40a.2")
    expect(tab.locator("#here")).to_be_in_viewport()
    tab.get_by_label("Search in this text").fill("zam pa")
    tab.keyboard.press("Enter")
    expect(tab.locator("#m1")).to_be_in_viewport()
    assert tab.locator(".match-places a").all_text_contents() == ["f. 57a.3", "f. 58a.1"]


def test_the_citation_follows_the_match(books, open_tab, check_layout):
    from playwright.sync_api import expect

    tab = open_tab(books.url, "/search?q=ཟམ་པ")
    tab.get_by_role("link", name="f. 57a.3").click()
    expect(tab.locator("#m1")).to_be_in_viewport()
    tab.get_by_label("Next match").click()
    expect(tab.locator("#citation .locator")).to_have_text("f. 58a.1")
    expect(tab.locator("#citation .offset")).to_have_text(str(FOLIOS.rindex("ཟམ་པ")))
    check_layout(open_tab(books.url, books.hit("ལྷ་ས")["snapshot"] + "?at=139"), desktop=False)


@pytest.mark.parametrize("scripts", [False, True])
def test_the_arrows_go_on_and_another_script_or_language_keeps_the_match(books, open_tab, scripts):
    from playwright.sync_api import expect

    address = books.hit("ཟླ་བ")["snapshot"] + "?q=ཟླ་བ&match=37#m37"
    tab = open_tab(books.url, address, java_script_enabled=scripts)
    for number in (38, 39):
        tab.get_by_label("Next match").click()
        expect(tab.locator(":target")).to_have_id(f"m{number}")
    for name in ("Wylie", "中文"):
        with tab.expect_navigation():
            tab.get_by_role("link", name=name).click()
        expect(tab.locator("#m39:target")).to_have_text("zla ba")
        expect(tab.locator("#m39")).to_be_in_viewport()


def test_a_reader_goes_to_a_part_and_keeps_a_place_that_is_no_match(books, open_tab):
    from playwright.sync_api import expect

    tab = open_tab(books.url, books.hit("ཟམ་པ")["snapshot"] + "?q=ཟམ་པ&part=1")
    tab.get_by_role("spinbutton", name="Part 1 of 4").fill("3")
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("Part 3 of 4").first).to_be_in_viewport()
    assert tab.locator(".text a").evaluate_all("links => links.map(a => a.tabIndex)") == [-1, -1]
    paragraph = tab.locator(".text p").nth(30)
    paragraph.evaluate("p => document.fonts.ready.then(() => p.scrollIntoView())")
    with tab.expect_navigation():
        tab.get_by_role("link", name="Wylie").click()
    expect(paragraph).to_be_in_viewport()
