"""Local web servers that behave as a test tells them to, and a crawl of them in this process."""

import asyncio
import random
import socket
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zlib import crc32

from tshol.collection import Collection
from tshol.crawl.admin import sites
from tshol.crawl.admin.explain import explain
from tshol.crawl.engine import RunOptions
from tshol.crawl.runner import run_crawl
from tshol.index.factory import open_engine
from tshol.maintenance.history import list_versions, version_text
from tshol.search.searcher import Searcher
from tshol.settings import load_settings
from tshol.store import pages
from tshol.store.crawl.sites import SiteOptions
from tshol.store.database import Store

WORDS = (
    "བོད་ཡིག་སློབ་གྲྭ་རིག་གནས་ལོ་རྒྱུས་གསར་འགྱུར་ཆོས་སྲིད་མི་དམངས་རྒྱལ་ཁབ་སྐད་ཆ་དགེ་རྒན་ལས་དོན་"
    "ཚོགས་པ་ཁང་ཆེན་པོ་རི་བོ་ཆུ་མཚོ་ནམ་མཁའ་ཉི་མ་ཟླ་བ་སྐར་དུས་ཚོད་གྲོང་ཁྱེར་ཞིང་ལམ་དཔེ་དེབ"
)
SYLLABLES = WORDS.split("་")
CHINESE = (
    "今天上午学校举行开学典礼老师和同学们来到操场校长发表讲话介绍新学期的工作安排希望大家努力学习"
)


def tibetan(seed, clauses=6):
    """A Tibetan text that differs with the seed."""
    rng = random.Random(str(seed))
    return " ".join("་".join(rng.choices(SYLLABLES, k=9)) + "་ཡིན་པ་རེད།" for _ in range(clauses))


def chinese(seed):
    rng = random.Random(str(seed))
    return "".join("".join(rng.choices(CHINESE, k=30)) + "。" for _ in range(8))


def html(text, links=(), *, title="Title", head="", lang="bo"):
    """Each link is a URL, or a URL and its anchor text."""
    pairs = ((link, "link") if isinstance(link, str) else link for link in links)
    anchors = "".join(f'<li><a href="{href}">{anchor}</a></li>' for href, anchor in pairs)
    return (
        f'<!doctype html><html lang="{lang}"><head><title>{title}</title>{head}</head>'
        f"<body><article><p>{text}</p></article><nav><ul>{anchors}</ul></nav></body></html>"
    )


def article(seed, links=(), **parts):
    return html(tibetan(seed), links, **parts)


@dataclass
class Answer:
    body: object = ""
    """Text, bytes, or an iterator of bytes that is sent as it comes."""
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(location, status=302, **headers):
    return Answer(status=status, headers={"Location": location, **headers})


@dataclass
class Request:
    path: str
    headers: object
    at: float


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = 1 << 16

    def do_GET(self):
        site = self.server.site
        request = Request(self.path, self.headers, time.monotonic())
        site.requests.append(request)
        answer = site.pages.get(self.path, 404 if self.path == "/robots.txt" else site.otherwise)
        answer = answer(request) if callable(answer) else answer
        if isinstance(answer, int):
            answer = Answer(status=answer)
        elif not isinstance(answer, Answer):
            answer = Answer(answer)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        whole = isinstance(body, bytes)
        length = {"Content-Length": len(body)} if whole else {"Connection": "close"}
        self.send_response(answer.status)
        for name, value in {
            "Content-Type": "text/html; charset=utf-8",
            **length,
            **answer.headers,
        }.items():
            raw = value if isinstance(value, bytes) else str(value).encode()
            self.send_header(name, raw.decode("latin-1"))
        self.end_headers()
        for chunk in [body] if whole else body:
            self.wfile.write(chunk)
            self.wfile.flush()

    def log_message(self, *arguments):
        pass


class _Server(ThreadingHTTPServer):
    def handle_error(self, request, client_address):
        """Crawlers hang up on purpose here."""


class Website:
    """`pages` maps a path to text, a status, an Answer, or a function from a Request to one."""

    def __init__(self, pages=None, otherwise=404, address="127.0.0.1", tls=None):
        self.pages, self.otherwise, self.requests = dict(pages or {}), otherwise, []
        self.closed = threading.Event()
        self._server = _Server((address, 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.origin = f"{'https' if tls else 'http'}://{address}:{self.port}"
        self.url = f"{self.origin}/"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        if not self.closed.is_set():
            self.closed.set()
            self._server.shutdown()
            self._server.server_close()

    def hang(self, request):
        self.closed.wait(60)
        return 500

    @property
    def paths(self):
        return [request.path for request in self.requests]


def tree(size, width=4):
    """Pages for a Website: a home page and articles below it."""

    def path(number):
        return f"/n/{number}" if number else "/"

    def children(number):
        return range(number * width + 1, min(number * width + width + 1, size))

    return {path(n): article(n, map(path, children(n))) for n in range(size)}


def with_etag(body):
    """A page that answers 304 while it is unchanged."""
    tag = f'"{crc32(body.encode())}"'
    return lambda request: (
        304 if request.headers["If-None-Match"] == tag else Answer(body, headers={"ETag": tag})
    )


class StubResolver:
    """Knows only the names given, each with the loopback addresses that it answers in turn."""

    def __init__(self, names):
        self._names = {name: list(addresses) for name, addresses in names.items()}
        assert all(a.startswith("127.") for found in self._names.values() for a in found)

    async def resolve(self, host, port=0, family=socket.AF_INET):
        await asyncio.sleep(0)
        if host not in self._names:
            raise OSError(None, "no such name")
        addresses = self._names[host]
        address = addresses.pop(0) if len(addresses) > 1 else addresses[0]
        return [
            {
                "hostname": host,
                "host": address,
                "port": port,
                "family": socket.AF_INET,
                "proto": 0,
                "flags": 0,
            }
        ]

    async def close(self):
        pass


class Operator(ExitStack):
    """One data directory, with the servers that a test crawls into it."""

    def __init__(self, directory):
        super().__init__()
        self.directory = directory
        self.settings = load_settings(directory)
        self.store = self.enter_context(Store(directory))
        self.names = {}
        self.configure(delay=0)

    def configure(self, **values):
        self.settings = replace(self.settings, crawl=replace(self.settings.crawl, **values))

    def website(self, *arguments, **options):
        site = Website(*arguments, **options)
        self.callback(site.close)
        return site

    def add(self, site, **options):
        url = getattr(site, "url", site)
        return sites.add_site(self.store, url, SiteOptions(**options) if options else None)[0]

    def crawl(self, *websites, refresh=False, on_progress=lambda progress: None, **plan):
        for site in websites:
            self.add(site)
        if refresh:
            sites.refresh(self.store)
        resolver = StubResolver(self.names)
        return run_crawl(
            self.settings, RunOptions(**plan), resolver=resolver, on_progress=on_progress
        )

    def kept(self, site=None):
        """The searchable pages by URL, or by path if a site is given."""
        origin = site.origin if site else ""
        found = (page for page in pages.searchable(self.store) if page.url.startswith(origin))
        return {page.url.removeprefix(origin): page for page in found}

    def texts(self, site=None):
        return {url: page.text for url, page in self.kept(site).items()}

    def history(self, site, path):
        """Every stored text of a page, the current one last."""
        url = site.origin + path
        listed = list_versions(self.store, url)
        return [version_text(self.store, url, version.sha256) for version in listed]

    def publish(self):
        with Collection(self.settings) as collection:
            collection.publish()
        return Searcher.from_settings(self.settings)

    def stored(self, site, path):
        return pages.find(self.store, site.origin + path)

    def explain(self, site, path="/"):
        address = getattr(site, "origin", site) + path
        return explain(self.store, self.settings.crawl, address, open_engine(self.settings))

    def fetch(self, site, path="/"):
        with Collection(self.settings) as collection:
            return collection.fetch(site.origin + path)

    def report(self, number=0):
        return sites.list_sites(self.store)[number]


def closed_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if found := condition():
                return found
        time.sleep(0.02)
    raise AssertionError("the condition never held")
