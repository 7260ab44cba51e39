import shutil

import pytest

from tests.support.collections import build_collection
from tests.support.web import PAGES, PASSWORD, Client, served
from tshol.web.console.auth import Auth


@pytest.fixture(scope="session")
def site_url(tmp_path_factory):
    directory = tmp_path_factory.mktemp("site")
    build_collection(directory, PAGES)
    with served(directory) as client:
        yield client.url


@pytest.fixture
def site(site_url):
    """A server that tests share and do not change."""
    return Client(site_url)


@pytest.fixture
def console(tmp_path):
    """A server of the test's own on `tmp_path`, with the console on and nobody signed in."""
    build_collection(tmp_path, PAGES)
    Auth(tmp_path).set_password(PASSWORD)
    with served(tmp_path) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_tab(browser):
    """Opens a page of a site. Any script error, policy violation or outside request fails."""
    contexts, faults = [], []

    def open_tab(origin, path, **options):
        def keep_to_origin(route):
            if route.request.url.startswith(origin + "/"):
                route.continue_()
            else:
                faults.append(f"request to {route.request.url}")
                route.abort()

        def note_violation(message):
            if "Content Security Policy" in message.text:
                faults.append(message.text)

        context = browser.new_context(**{"base_url": origin, "locale": "en", **options})
        contexts.append(context)
        context.set_default_timeout(60_000)
        context.route("**/*", keep_to_origin)
        tab = context.new_page()
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        tab.on("console", note_violation)
        tab.goto(path)
        return tab

    yield open_tab
    for context in contexts:
        context.unroute_all(behavior="ignoreErrors")
        context.close()
    assert not faults


@pytest.fixture
def check_layout():
    """No sideways scrolling at 320 px and no serious axe-core finding, in light and in dark."""
    from axe_playwright_python.sync_playwright import Axe

    def check_layout(tab, *, desktop=True):
        for width, scheme in ((320, "dark"), (1280, "light"))[: 1 + desktop]:
            tab.set_viewport_size({"width": width, "height": 800})
            tab.emulate_media(color_scheme=scheme)
            tab.evaluate("document.fonts.ready")
            assert tab.evaluate("document.documentElement.scrollWidth") <= width, tab.url
            # Preloading fetches the style sheets again, which only a few unneeded rules use.
            options = {"preload": False, "resultTypes": ["violations"]}
            findings = Axe().run(tab, options=options).response["violations"]
            serious = [
                (finding["id"], [node["html"] for node in finding["nodes"]])
                for finding in findings
                if finding["impact"] in ("serious", "critical")
            ]
            assert not serious, (tab.url, scheme)

    return check_layout
