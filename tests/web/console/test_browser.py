"""The operator's main path, in Chromium."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.support.collections import run_tshol
from tests.support.web import FESTIVAL, PASSWORD
from tshol.web.console.pages import TABS


@pytest.fixture
def website(tmp_path_factory):
    folder = tmp_path_factory.mktemp("website")
    (folder / "index.html").write_text(
        '<meta charset="utf-8"><title>དུས་ཆེན།</title>'
        f'<p style="font-family: Microsoft Himalaya">{FESTIVAL}</p><a href="/missing">བོད</a>',
        "utf-8",
    )
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_the_first_hour(console, website, tmp_path, open_tab, check_layout):
    def go_to(name):
        tab.get_by_role("navigation", name="Console").get_by_role("link", name=name).click()
        expect(tab.locator("h1")).to_have_text(name)

    tab = open_tab(console.url, "/console/sites")
    check_layout(tab)
    tab.get_by_label("Password").fill(PASSWORD)
    tab.keyboard.press("Enter")
    tab.get_by_label("Addresses to crawl").fill(website)
    tab.get_by_role("button", name="Add sites").click()
    expect(tab.get_by_role("status")).to_have_text("Sites added: 1.")

    go_to("Overview")
    assert run_tshol("crawl", "--delay", 0, "--data", tmp_path).returncode == 0
    expect(tab.locator(".figures")).to_contain_text("1 added")
    tab.locator(".rows a", has_text="/missing").click()
    expect(tab.locator("h2")).to_have_text("Not found")
    check_layout(tab)

    for name in TABS.values():
        go_to(name)
        check_layout(tab)
    tab.get_by_role("button", name="Roll back").click()
    expect(tab.get_by_role("status")).to_have_text("Generation 1 is live.")
    go_to("Encodings")
    expect(tab.locator("tbody")).to_contain_text("Microsoft Himalaya", ignore_case=True)
    go_to("Overview")
    expect(tab.locator(".bar rect.kept")).to_be_visible()

    go_to("Sites")
    tab.get_by_text("Remove", exact=True).click()
    tab.get_by_role("button", name="Yes, remove").click()
    expect(tab.get_by_role("status")).to_contain_text("Removed")
    tab.get_by_role("button", name="Sign out").click()
    expect(tab.get_by_label("Password")).to_be_visible()
