"""The limits on what a site sends. Each trial crawls a loopback site of its own."""

import gzip
import threading
from collections.abc import Callable, Iterator
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

from benchmarks.limits.made_documents import wacz
from benchmarks.limits.made_up import MB, filled, html, sitemap, tibetan
from benchmarks.limits.trial import Outcome, Trial, command
from tests.support.office import wiki_dump, wiki_page


class Answer(NamedTuple):
    body: bytes
    status: int = 200
    headers: tuple[tuple[str, str], ...] = (("Content-Type", "text/html; charset=utf-8"),)


Site = dict[str, Answer]
"""By path. The last path is the one that is asked about after the crawl."""

_GOAL = Answer(f"<p>{tibetan(20, 1)}".encode())
_KEPT, _UNKNOWN = r"\bkept\b", r"\bunknown\b"


def _home(*links: str) -> Answer:
    return Answer(f"<p>{tibetan(20)}</p>{''.join(f'<a href={to}>ཀ</a>' for to in links)}".encode())


def _file(body: bytes, kind: str = "application/xml") -> Answer:
    return Answer(body, headers=(("Content-Type", kind),))


def _listed(origin: str, listings: Site) -> Site:
    robots = f"User-agent: *\nDisallow: /no\nSitemap: {origin}{next(iter(listings))}\n"
    return {"/robots.txt": _file(robots.encode(), "text/plain"), **listings, "/goal": _GOAL}


def _body(size: int, origin: str) -> Site:
    packed = gzip.compress(html(size, f"<p>{tibetan(20, 2)}</p>"), 1)
    headers = (*_GOAL.headers, ("Content-Encoding", "gzip"))
    return {"/": _home("/goal"), "/goal": Answer(packed, headers=headers)}


def _redirects(count: int, origin: str) -> Site:
    hops = {f"/r{n}": Answer(b"", 301, (("Location", f"/r{n + 1}"),)) for n in range(count)}
    return {"/": _home("/r0"), **hops, f"/r{count}": _GOAL}


def _links(count: int, origin: str) -> Site:
    return _listed(origin, {"/": _home(*(f"/no{n}" for n in range(count - 1)), "/goal")})


def _address(length: int, origin: str) -> Site:
    path = "/".ljust(length - len(origin), "a")
    return {"/": _home(path), path: _GOAL}


def _segments(count: int, origin: str) -> Site:
    path = "".join(f"/{chr(ord('a') + n)}" for n in range(count))
    return {"/": _home(path), path: _GOAL}


def _robots(size: int, origin: str) -> Site:
    """Its last byte makes a rule that forbids the goal into one that does not."""
    rules = "".join(f"Disallow: /no{n}/*.php\n" for n in range(40_000))
    body = filled(size, "\n", f"User-agent: *\n{rules}", "\nDisallow: /goalx")
    return {"/robots.txt": _file(body, "text/plain"), "/": _home("/goal"), "/goal": _GOAL}


def _sitemap_entries(count: int, origin: str) -> Site:
    urls = [*(f"{origin}/no{n}" for n in range(count - 1)), f"{origin}/goal"]
    return _listed(origin, {"/map.xml": _file(sitemap(urls).encode())})


def _sitemap_bytes(size: int, origin: str) -> Site:
    packed = gzip.compress(filled(size, " ", sitemap([f"{origin}/goal"])), 1)
    return _listed(origin, {"/map.xml.gz": _file(packed, "application/gzip")})


def _sitemap_indexes(count: int, origin: str) -> Site:
    texts = [sitemap([f"{origin}/map{n + 1}.xml"], "sitemap") for n in range(count)]
    texts.append(sitemap([f"{origin}/goal"]))
    return _listed(origin, {f"/map{n}.xml": _file(text.encode()) for n, text in enumerate(texts)})


def _headers(size: int, origin: str) -> Site:
    """`size` counts the status line and the empty one too."""
    usual = (*_GOAL.headers, ("Content-Length", str(len(_GOAL.body))))
    room = size - len("HTTP/1.0 200 OK\r\n\r\n") - sum(len(f"{n}: {v}\r\n") for n, v in usual)
    lengths = [1000] * (room // 1000 - 1) + [1000 + room % 1000]
    padding = (("X", "a" * (length - len("X: \r\n"))) for length in lengths)
    return {"/": _home("/goal"), "/goal": _GOAL._replace(headers=(*_GOAL.headers, *padding))}


def _archive(count: int, origin: str) -> Site:
    body = wacz([f"<p>{tibetan(20, seed)}" for seed in range(count)])
    return {"/": _home("/site.wacz"), "/site.wacz": _file(body, "application/wacz")}


def _dump(count: int, origin: str) -> Site:
    body = wiki_dump(*(wiki_page(seed, tibetan(20, seed)) for seed in range(count)))
    return {"/": _home("/dump.xml"), "/dump.xml": _file(body)}


# What is counted, the site for a count, the limit, and what `explain` says past it.
_LIMITS: list[tuple[str, Callable[[int, str], Site], int, str]] = [
    ("body after decompression", _body, 25_000_000, "limit of 25 MB"),
    ("redirects", _redirects, 10, _UNKNOWN),
    ("links", _links, 20_000, _UNKNOWN),
    ("URL length", _address, 4096, _UNKNOWN),
    ("path segments", _segments, 24, "more than 24 segments"),
    ("robots.txt", _robots, 1_000_000, r"robots\.txt"),
    ("sitemap entries", _sitemap_entries, 50_000, _UNKNOWN),
    ("sitemap after decompression", _sitemap_bytes, 50 * MB, _UNKNOWN),
    ("sitemap indexes", _sitemap_indexes, 3, _UNKNOWN),
    ("headers", _headers, 256 << 10, "larger than 256 KB"),
    ("pages of a WACZ", _archive, 5000, "more than 5,000 pages"),
    ("pages of a dump", _dump, 5000, "more than 5,000 pages"),
]


def _crawl(make: Callable[[str], Site], data: Path) -> Outcome:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            answer = site.get(self.path, Answer(b"", 404))
            self.send_response_only(answer.status)
            for header in (*answer.headers, ("Content-Length", str(len(answer.body)))):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(answer.body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        origin = f"http://127.0.0.1:{server.server_port}"
        site = {"/": _home()} | (made := make(origin))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        crawl = command("crawl", origin, "--delay", 0, "--data", data)
        server.shutdown()
    if not crawl.output.startswith("exit 0") or "Traceback" in crawl.output:
        return crawl
    explained = command("explain", origin + list(made)[-1], "--data", data)
    return crawl._replace(output=explained.output)


def limits(folder: Path) -> Iterator[Trial]:
    for name, make, limit, refusal in _LIMITS:
        for size, expected in ((limit, _KEPT), (limit + 1, refusal)):
            run = partial(_crawl, partial(make, size), folder / f"{name} {size}")
            yield Trial(f"{name}: {size:,}", run, expected)
