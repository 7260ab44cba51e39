"""The search box in Chromium, on pages of a second loopback origin."""

import json
import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.collections import build_collection
from tests.support.web import MARKUP, PAGES, served
from tshol.web.embed.script import DIRECTORY
from tshol.web.languages import LANGUAGES

MANUAL = (Path(__file__).parents[3] / "docs" / "embedding.md").read_text("utf-8")
TAG, PARTIAL, SHORTCODE = re.findall(r"```html\s+(.*?)\s+```", MANUAL, re.DOTALL)
HEAVY_STYLES = """html { font-size: 62.5%; } h1, p, a { color: rgb(1, 2, 3); }
body * { font: italic 9px/1 monospace !important; word-break: break-all !important;
         letter-spacing: 3px !important; --accent: lime; }
:not(:defined) { visibility: hidden; }"""
LINE_ENDS = """node => {
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT), range = new Range();
    const pairs = [];
    let before, left = 0;
    for (let text; text = walker.nextNode();) {
        for (const {segment, index} of new Intl.Segmenter().segment(text.data)) {
            range.setStart(text, index);
            range.setEnd(text, index + segment.length);
            const box = range.getBoundingClientRect();
            if (box.width && box.left < left - 30) pairs.push(before + segment[0]);
            if (box.width) left = box.left;
            before = segment;
        }
    }
    return pairs;
}"""


class Pages(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """A website, and a tshol under a prefix that has its pages and other sites'."""
    folder, data = tmp_path_factory.mktemp("website"), tmp_path_factory.mktemp("data")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Pages, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    name = f"news.localhost:{server.server_port}"  # Chromium takes *.localhost for loopback.
    own = re.compile(r"https://(news|library)\.example")
    pages = [page | {"url": own.sub(f"http://{name}", page["url"])} for page in PAGES]
    pages += [
        {
            "url": f"http://{name}/long",
            "title": "😀 གཡག་རྐྱང་" + "རིང་པོ་" * 130,
            "text": "😀😀 གཡག་རྐྱང་།",
        },
        {"url": f"http://sub.{name}/", "text": "ལྷ་ས་ནི་གྲོང་ཁྱེར་ཡིན།"},
    ]
    build_collection(data, pages)
    (data / "tshol.toml").write_text(f'[server]\nallowed_origins = ["{name}"]')
    with server, served(data, public_url="https://library.example/tibetan/") as client:
        root = f"{client.url}/tibetan/"
        yield SimpleNamespace(folder=folder, name=name, tshol=client.url, root=root)
        server.shutdown()


@pytest.fixture
def visit(browser, host):
    """Opens a page with a box for each string of attributes. Script and policy errors fail."""
    context, faults = browser.new_context(locale="en"), []
    context.set_default_timeout(60_000)

    def visit(*boxes, lang="en", name=host.name, root=host.root, styles="", strict=True):
        tag = TAG.replace("https://library.example/tibetan/", root)
        tags = "".join(f"<div>{tag.replace(' async', f' async {box}')}</div>" for box in boxes)
        tshol = "/".join(root.split("/")[:3])
        policy = (
            f"default-src 'none'; style-src 'self'; script-src {tshol}; connect-src {tshol}; "
            "form-action 'none'; require-trusted-types-for 'script'"
        )
        (host.folder / "page.css").write_text(styles)
        (host.folder / "page.html").write_text(
            f'<!doctype html><html lang="{lang}"><title>News</title>'
            + f'<meta http-equiv="Content-Security-Policy" content="{policy}">' * strict
            + f'<link rel="stylesheet" href="page.css"><main><h1 id="top">News</h1>{tags}</main>'
        )
        tab = context.new_page()
        tab.said, tab.asked = [], []
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("console", lambda message: tab.said.append(message.text))
        tab.on("console", lambda m: re.search("[Vv]iolat|Trusted", m.text) and faults.append(m))
        tab.on("request", lambda request: tab.asked.append(request))
        tab.goto(f"http://{name}/page.html?{len(context.pages)}")
        return tab

    yield visit
    context.close()
    assert not faults


def search(box, query):
    box.get_by_role("searchbox").fill(query)
    box.get_by_role("searchbox").press("Enter")


def test_a_reader_pages_through_the_sites_own_hits_and_leaves_no_trace(host, visit):
    tab = visit("", name=f"www.{host.name}")
    address = tab.url
    tab.evaluate("addEventListener('keydown', e => e.key === 's' && e.preventDefault())")
    expect(tab.get_by_role("searchbox", name="Search this site")).to_be_visible()
    tab.keyboard.press("Tab")
    tab.keyboard.type('"lha sa"\n')
    expect(tab.get_by_role("status")).to_have_text(re.compile("12 pages.*Searched as.*ལྷ་ས"))
    expect(tab.get_by_role("listitem")).to_have_count(10)
    first = tab.get_by_role("link").evaluate_all("links => links.map(link => link.href)")
    tab.get_by_role("button", name="Next").press("Enter")
    expect(tab.get_by_role("listitem")).to_have_count(2)
    expect(tab.get_by_role("status")).to_be_focused()
    expect(tab.get_by_role("navigation").get_by_role("button")).to_have_text(["Previous"])
    rest = tab.get_by_role("link").evaluate_all("links => links.map(link => link.href)")
    assert {*first, *rest} == {f"http://{host.name}/lhasa/{n}" for n in range(12)}

    assert tab.url == address and not tab.context.cookies()
    assert tab.evaluate("localStorage.length + sessionStorage.length") == 0
    outward = [request for request in tab.asked if host.name not in request.url.split("/")[2]]
    assert len(outward) == 4  # the script, the font and two searches
    for request in outward:
        assert request.url.startswith(host.root)
        assert not request.all_headers().get("referer")
    tab.keyboard.press("Tab")
    with tab.expect_request(rest[0]) as followed:
        tab.keyboard.press("Enter")
    assert not followed.value.all_headers().get("referer")


def test_tibetan_is_set_well_whatever_the_pages_styles(visit):
    tab = visit("", lang="bo-CN", styles=HEAVY_STYLES)
    search(tab, "ནོར་བུ་གླིང་ག")
    expect(tab.locator("time").first).to_have_text(LANGUAGES["bo"].date("2023-08-16"))
    expect(tab.locator("mark").first).to_be_visible()
    while not tab.evaluate("document.fonts.size"):
        tab.wait_for_timeout(20)
    snippet = tab.locator(".snippet bdi").first
    expect(snippet).to_have_css("font", re.compile("^20px / 40px tshol-noto-serif-tibetan"))
    expect(snippet).to_have_css("letter-spacing", "normal")
    expect(tab.get_by_role("link").first).to_have_css("color", "rgb(125, 31, 42)")
    expect(tab.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
    assert tab.evaluate("document.styleSheets.length + document.adoptedStyleSheets.length") == 1
    breaks = []
    for width in range(240, 480, 8):
        tab.locator("main").evaluate(f"node => node.style.width = '{width}px'")
        breaks += snippet.evaluate(LINE_ENDS)
    assert len(breaks) > 30
    assert [pair for pair in breaks if not re.fullmatch("[་། ][^་།]", pair)] == []


def test_boxes_are_independent_fit_a_phone_and_pass_axe(visit, check_layout):
    tab = visit('data-site="*"', 'data-lang="zh" data-theme="dark"', 'lang="bo"', strict=False)
    everything, chinese, tibetan = (tab.locator("div > tshol-search").nth(n) for n in range(3))
    expect(tab.get_by_role("searchbox")).to_have_count(3)
    search(everything, "markup")
    search(chinese, "ལྷ་ས")
    search(tibetan, "གཡག་རྐྱང")
    expect(everything.get_by_role("heading")).to_have_text(MARKUP)
    expect(everything.get_by_role("link")).to_have_attribute("href", re.compile("/tibetan/snap"))
    assert tab.locator("img").count() == 0
    expect(chinese.get_by_role("button", name="下一页")).to_be_visible()
    expect(tibetan.locator("li").first.locator("mark")).to_have_text(["གཡག་རྐྱང"] * 2)
    expect(tibetan.get_by_role("heading").first).to_have_text(re.compile("^.{100,170}་…$"))
    check_layout(tab, desktop=False)
    sizes = tab.locator("a, button, input").evaluate_all(
        "nodes => nodes.flatMap(node => [node.offsetWidth, node.offsetHeight])"
    )
    assert min(sizes) >= 44


def test_slips_empty_answers_and_failures_are_explained(visit):
    tab = visit("", 'data-site="uncrawled.example" data-target="#top"')
    expect(tab.get_by_role("searchbox")).to_have_count(2)
    box, uncrawled = tab.locator("div > tshol-search"), tab.locator("#top > tshol-search")
    status = box.get_by_role("status")
    search(box, "བཀྲ་ཤིས་བདེ་ལེགད")
    box.get_by_role("button", name="བཀྲ་ཤིས་བདེ་ལེགས").click()
    expect(box.get_by_role("searchbox")).to_have_value("བཀྲ་ཤིས་བདེ་ལེགས")
    expect(status).to_have_text("1 page")
    for query, said in (
        ('"ཇ་སྲུབ་མ"', "Nothing foundTry fewer"),
        ("ལྷ་ས after:soon", "after:soon cannot be used"),
        ("ཀ་" * 9000, "at most 4,000 characters"),
    ):
        search(box, query)
        expect(status).to_contain_text(said)
    search(uncrawled, "ལྷ་ས")
    expect(uncrawled.get_by_role("status")).to_contain_text("No page of this site")

    tab.context.set_offline(True)
    search(box, "ཞོ་སྟོན")
    expect(status).to_have_text("Search is not available")
    tab.context.set_offline(False)
    box.get_by_role("button", name="Try again").click()
    expect(box.get_by_role("listitem")).to_have_count(1)
    box.get_by_role("searchbox").fill("")
    expect(box.locator(".panel")).to_be_empty()


def test_the_webmaster_is_told_what_to_list(host, site, visit):
    for options, cause in (
        ({"name": f"other.{host.name}"}, "not among those that are allowed"),
        ({"name": host.name, "root": f"{site.url}/"}, "turned off"),
    ):
        tab = visit("", **options)
        told = f'{cause}. The operator must add "http://{options["name"]}" to server.allowed_orig'
        expect(tab.locator(".box")).to_contain_text(told)
        assert any(told in message for message in tab.said)
        assert tab.get_by_role("searchbox").count() == 0


def test_the_manuals_hugo_recipe(host, visit, tmp_path):
    if not shutil.which("hugo"):
        pytest.skip("hugo is not on PATH")
    tag = PARTIAL.replace("https://library.example/tibetan/", host.root)
    for name, content in {
        "config.toml": "",
        "layouts/partials/tshol.html": tag.replace("example.org", "blog.example"),
        "layouts/shortcodes/tshol.html": SHORTCODE,
        "layouts/_default/single.html": '<!doctype html><html lang="en">{{ .Content }}',
        "content/find.md": "---\ntitle: Find\n---\n{{< tshol >}}\n",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    subprocess.run(["hugo", "--quiet", "--minify", "-d", host.folder], cwd=tmp_path, check=True)
    tab = visit()
    tab.goto(f"http://{host.name}/find/")
    search(tab, "ཞོ་སྟོན")
    expect(tab.get_by_role("link")).to_have_attribute("href", "https://blog.example/repost")


def test_every_language_has_every_string_with_its_placeholders():
    strings = json.loads((DIRECTORY / "strings.json").read_text("utf-8"))
    shapes = [
        {name: set(re.findall("{(.*?)(?:Name)?}", text)) for name, text in strings[code].items()}
        for code in LANGUAGES
    ]
    assert shapes[0] == shapes[1] == shapes[2]
