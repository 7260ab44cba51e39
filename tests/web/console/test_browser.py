"""The operator's jobs, in Chromium."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.collections import build_collection
from tests.support.web import PASSWORD
from tests.support.websites import Website, article, tibetan
from tshol.web.console.words import TABS

pytestmark = pytest.mark.slow


def sign_in(tab):
    tab.locator("[type=password]").fill(PASSWORD)
    tab.keyboard.press("Enter")
    expect(tab.locator(".tabs")).to_be_visible()
    return tab


def press(tab, name):
    tab.get_by_role("button", name=name).first.click()


def told(tab, text):
    expect(tab.locator(".notice", has_text=text)).to_be_visible()


def go_to(tab, name):
    tab.locator(".tabs").get_by_role("link", name=name).click()
    expect(tab.locator("h1")).to_have_text(name)


def test_a_site_from_its_explanation_to_its_removal(console, open_tab, check_layout):
    with closing(Website({"/": article(0, ["/missing"])})) as site:
        tab = sign_in(open_tab(console.url, f"/console/explain?url={site.url}"))
        press(tab, "Add its site")
        tab.locator(".facts a").click()
        tab.get_by_label("Seconds between requests").fill("0")
        press(tab, "Save")
        go_to(tab, "Overview")
        press(tab, "Crawl now")
        expect(tab.locator(".activity")).to_have_text("Finished")
        told(tab, "Published")
    expect(tab.locator(".counts a")).to_have_count(2)
    expect(tab.locator(".tiles dd").first).to_have_text("19")
    check_layout(tab)
    tab.get_by_role("link", name="Not found 1").click()
    expect(tab.locator(".rows a")).to_contain_text(["/missing"])

    go_to(tab, "Sites")
    tab.get_by_text("Remove", exact=True).click()
    tab.get_by_role("link", name="Take out of search").click()
    expect(tab.get_by_text("Stored pages: 1.")).to_be_visible()
    press(tab, "Yes, erase")
    told(tab, "Pages erased: 1.")
    assert console.get("/api/search", q=tibetan(0)[:40], mode="exact").json()["total"] == 0
    press(tab, "Allow again")
    told(tab, "may be stored again")


def test_a_folder_goes_up_in_pieces_and_survives_a_reload(console, tmp_path_factory, open_tab):
    folder = tmp_path_factory.mktemp("upload") / "དཔེ་ཆ"
    folder.mkdir()
    (folder / "tea.html").write_text(f"<!--{' ' * 21_000_000}-->{article('tea')}", "utf-8")
    (folder / "old.doc").write_bytes(b"\0")
    tab = sign_in(open_tab(console.url, "/console/documents"))
    tab.context.unroute_all()  # Routing would copy each piece through the test's process.
    tab.get_by_label("Or a whole folder").set_input_files(folder)
    press(tab, "Upload")
    tab.wait_for_url("**/documents?job=*")
    tab.reload()
    told(tab, "Files imported: 1. Not imported: 1.")
    expect(tab.locator(".section li").first).to_have_text(
        "དཔེ་ཆ/old.doc an old Word file: save it as .docx"
    )
    expect(tab.locator("#content .rows")).to_contain_text("དཔེ་ཆ/tea.html")
    tab.get_by_label("A folder or a file").fill("དཔེ་ཆ")
    press(tab, "Find")
    tab.locator("summary", has_text="Take out of search").click()
    press(tab, "Yes, erase")
    told(tab, "Pages erased: 1.")


def test_double_clicks_old_tabs_and_phones(console, tmp_path, open_tab, check_layout):
    build_collection(tmp_path, [{"text": "གསར་པ།"}])
    tab = sign_in(open_tab(console.url, "/console/vocabulary?containing=Jokhang"))
    tab.locator("tbody .buttons button").dblclick(delay=40)
    told(tab, "Removed")
    expect(tab.locator(".error")).to_have_count(0)
    press(tab, "Undo")
    expect(tab.locator("tbody tr")).to_have_count(1)

    console.sign_in().submit("sites", "add", addresses="a-rather-long-name.example/and/a/path")
    tab.set_viewport_size({"width": 320, "height": 800})
    for page, language in zip(TABS, ("bo", "zh", "en") * 3, strict=True):
        tab.goto(f"/console/{page}?lang={language}")
        assert tab.evaluate("document.documentElement.scrollWidth") <= 320, page
        if page in ("sites", "documents", "generations"):
            check_layout(tab, desktop=False)

    newer = tab.context.new_page()
    newer.goto("/console")
    press(newer, "Sign out")
    sign_in(newer)
    press(tab, "Sign out")
    expect(tab.get_by_label("Password")).to_be_visible()
