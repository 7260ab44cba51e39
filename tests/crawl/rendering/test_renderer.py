import itertools
import json

import pytest

from tests.support.raw_server import Tripwire
from tests.support.websites import Answer, article, redirect, tibetan, with_etag
from tshol.crawl.rendering import page_requests, page_scripts
from tshol.crawl.rendering.availability import missing_for_rendering
from tshol.settings.crawl import CrawlSettings

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        bool(missing := missing_for_rendering(CrawlSettings())), reason=missing or ""
    ),
]
APP = """
const route = location.hash.replace(/^#!?/, "") || location.pathname;
fetch(API + route + ".json").then(answer => answer.json()).then(({text, links}) => {
  app.innerHTML = `<article><h1>At ${route}</h1><p>${text}</p></article><nav>` +
    links.map(link => `<a href="${link}">link</a>`).join("") + "</nav>";
}, () => { app.textContent = "Error"; });
"""


@pytest.fixture(autouse=True)
def less_waiting(monkeypatch):
    monkeypatch.setattr("tshol.crawl.rendering.page_run.EMPTY_SECONDS", 1.0)


def shell(code="", source=None):
    loaded = f'<script src="{source}"></script>' if source else ""
    return (
        '<!doctype html><title>App</title><link rel="stylesheet" href="/style.css">'
        f'<div id="app"></div><script>{code}</script>{loaded}'
    )


def show(seed):
    return f'app.innerHTML = "<p>{tibetan(seed)}</p>";'


def script(code):
    return Answer(code, headers={"Content-Type": "text/javascript"})


def data(seed, links=()):
    body = json.dumps({"text": tibetan(seed), "links": list(links)})
    return Answer(body, headers={"Content-Type": "application/json"})


def test_an_application_is_crawled_searchable_and_followed_as_its_data_changes(operator):
    cdn = operator.website({"/app.js": redirect("/v2.js"), "/v2.js": script(APP)})
    api = operator.website(
        {
            "/.json": data(0, ["/a/1", "#/a/2", "#!/a/3", "#top"]),
            **{f"/a/{n}.json": data(n) for n in (1, 2, 3)},
        }
    )
    page = shell(f'const API = "{api.origin}";', f"{cdn.origin}/app.js")
    site = operator.website(otherwise=with_etag(page))
    operator.crawl(site)
    paths = ["/", "/a/1", "/#/a/2", "/#!/a/3"]
    assert operator.texts(site) == {path: tibetan(n) for n, path in enumerate(paths)}
    assert operator.stored(site, "/a/1").title == "At /a/1"
    assert cdn.paths == ["/robots.txt", "/app.js", "/v2.js"]
    assert "/style.css" not in site.paths
    assert {request.headers["User-Agent"][:6] for request in api.requests} == {"tshol/"}
    hits = operator.publish().search(tibetan(2).split()[0]).hits
    assert hits[0].url == f"{site.url}#/a/2"

    edited = f"{tibetan(2)} {tibetan('more', 1)}"
    api.pages["/a/2.json"] = Answer(json.dumps({"text": edited, "links": []}))
    api.pages["/a/1.json"] = 500
    operator.crawl(refresh=True)
    assert operator.texts(site)["/#/a/2"] == edited
    assert operator.texts(site)["/a/1"] == tibetan(1)
    assert "1.json: HTTP 500" in operator.explain(site, "/a/1").last_error


def test_its_requests_keep_to_robots_txt_the_site_s_rules_and_the_delay(operator):
    others = "for (const path of ['/1', '/2', '/excluded']) fetch(path); const API = '/api';"
    site = operator.website(
        {
            "/robots.txt": "User-agent: *\nDisallow: /api",
            "/": shell(others + APP),
            "/1": "",
            "/2": "",
        }
    )
    operator.configure(delay=0.2, exclude=("/excluded",))
    operator.crawl(site)
    assert set(site.paths) == {"/robots.txt", "/sitemap.xml", "/", "/1", "/2"}
    assert all(b.at - a.at >= 0.19 for a, b in itertools.pairwise(site.requests))
    assert "its scripts could not load" in operator.explain(site).reason


def test_gates_redirects_posts_and_shadow_trees(operator, monkeypatch):
    gate = shell("document.cookie = 't=ab/c=='; location.reload();")
    post = "fetch('/api', {method: 'POST', body: 'id=7'}).then(a => a.text())"
    inside = f"{post}.then(text => app.attachShadow({{mode: 'open'}}).innerHTML = text);"
    site = operator.website(
        {
            "/": shell("location.replace('/b' + 'o/')"),
            "/bo/": lambda request: (
                shell(inside) if request.headers["Cookie"] == "t=ab/c==" else gate
            ),
        }
    )

    def do_post(handler):
        site.pages["/api"] = f"<p>{tibetan(handler.rfile.read(4))}</p>"
        handler.do_GET()

    monkeypatch.setattr("tests.support.websites._Handler.do_POST", do_post, raising=False)
    operator.crawl(site)
    assert operator.texts(site) == {"/bo/": tibetan(b"id=7")}


@pytest.mark.parametrize("layers", ["all", "the flags alone"])
def test_the_browser_reaches_no_address_that_the_guard_refuses(
    operator, monkeypatch, tmp_path, layers
):
    if layers != "all":
        monkeypatch.setattr(page_scripts, "BEFORE_THE_PAGE", "")
        monkeypatch.setattr("tshol.crawl.rendering.page_run._POLICY", "")
    inside = operator.enter_context(Tripwire("127.0.0.2"))
    port = inside.place.partition(":")[2]
    operator.names = {"inside.example": ["127.0.0.2"]}
    (secret := tmp_path / "secret.js").write_text(f"window.secret = '{tibetan('secret')}';")
    attempts = [
        "fetch(url)",
        "fetch('/out')",
        f"fetch('http://inside.example:{port}/')",
        "import(url)",
        "navigator.sendBeacon(url, 'a')",
        "new EventSource(url)",
        "new WebSocket(`ws://${place}/`)",
        "new WebTransport(`https://${place}/`)",
        "new Image().src = url",
        "new Audio(url)",
        "window.open(url)",
        "new Worker('/worker.js')",
        "new SharedWorker('/worker.js')",
        "navigator.serviceWorker.register('/worker.js')",
        "const peer = new RTCPeerConnection({iceServers: [{urls: `stun:${place}`},"
        " {urls: `turn:${place}?transport=tcp`, username: 'a', credential: 'b'}]});"
        " peer.createDataChannel('a'); peer.setLocalDescription()",
        "add('iframe', {src: url})",
        "add('object', {data: url})",
        "add('a', {href: '/out', download: 'a'}).click()",
        "add('form', {action: url, method: 'post', target: '_blank'}).submit()",
        "for (const rel of ['prefetch', 'preconnect', 'prerender']) add('link', {rel, href: url})",
        "add('script', {type: 'speculationrules',"
        " text: JSON.stringify({prefetch: [{urls: [url]}], prerender: [{urls: [url]}]})})",
        f"add('script', {{src: '{secret.as_uri()}'}})",
    ]
    code = f"""const place = '{inside.place}', url = `http://${{place}}/`;
        const add = (tag, values) => document.head.appendChild(
            Object.assign(document.createElement(tag), values));
        {"".join(f"try {{ {attempt} }} catch {{}};" for attempt in attempts)}
        setTimeout(() => {{ {show(0)} app.append(window.secret ?? ""); }}, 600);"""
    worker = script(f"fetch('http://{inside.place}/'); new WebSocket('ws://{inside.place}/');")
    pages = {"/": shell(code), "/out": redirect(f"http://{inside.place}/"), "/worker.js": worker}
    site = operator.website(pages)
    leaving = operator.website({"/": shell(f"location.href = 'http://{inside.place}/';")})
    operator.crawl(site, leaving)
    assert operator.texts() == {site.url: tibetan(0)}
    assert "/out" in site.paths
    assert inside.reached_by() == []


def test_a_public_page_cannot_load_from_a_private_site_that_is_crawled(operator, monkeypatch):
    monkeypatch.setattr(page_requests, "is_public", lambda address: str(address) == "127.0.0.1")
    intranet = operator.website({"/": article(1), "/.json": data(2)}, address="127.0.0.2")
    site = operator.website({"/": shell(f"const API = '{intranet.origin}'; {APP}")})
    operator.crawl(site, intranet)
    assert "/.json" not in intranet.paths
    assert "private address" in operator.explain(site).reason


def test_greedy_scripts_are_stopped_with_the_reason(operator, monkeypatch):
    monkeypatch.setattr("tshol.crawl.rendering.browser.MOST_MEGABYTES", 400)
    hoard = "const all = []; while (all.length < 60) all.push(new Uint8Array(1e7).fill(1));"
    pages = {
        "/loop": shell("while (true);"),
        "/memory": shell(hoard),
        "/long": shell("app.title = 'a'.repeat(2e6)"),
        "/many": shell(f"for (let n = 0; n < 60; n++) fetch('/poll?' + n); {show(1)}"),
    }
    site = operator.website({"/": article(0, pages), **pages})
    operator.configure(timeout=3, max_megabytes=1)
    operator.crawl(site)
    assert "time limit" in operator.explain(site, "/loop").reason
    assert "crashed the browser" in operator.explain(site, "/memory").reason
    assert "larger than the limit" in operator.explain(site, "/long").reason
    assert sum("/poll" in path for path in site.paths) == page_requests.MOST_FOR_ONE_PATH
    assert set(operator.kept(site)) == {"/", "/many"}


def test_a_shell_is_rendered_once_a_browser_works(operator):
    site = operator.website({"/": with_etag(shell(show(0)))})
    for chromium in ("/no/such", "false"):
        operator.configure(chromium=chromium)
        operator.crawl(site, refresh=True)
        assert operator.kept() == {}
    assert "Chromium does not start" in operator.explain(site).last_error
    operator.configure(chromium="")
    operator.crawl(refresh=True)
    assert operator.texts(site) == {"/": tibetan(0)}
