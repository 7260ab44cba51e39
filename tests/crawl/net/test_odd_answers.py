"""What Chromium reads, the crawler reads."""

import asyncio
import gzip
import random
import shutil
import zlib

import pytest
import zstandard

from tests.support.raw_server import RawServer
from tests.support.websites import article, tibetan

OK = b"HTTP/1.1 200 OK"
HTML = b"Content-Type: text/html; charset=utf-8"
STATUS_LINES = [OK, b"HTTP/1.0 200", b"\r\n" + OK, b"http/1.1 200 ok", b"HTTP/1.1  200 OK"]
STATUS_LINES += [b"HTTP/1.2 200 OK", b"HTTP/1.1 100 Continue\r\n\r\n" + OK]
TYPES = [[HTML], [b"Content-Type: charset=utf-8"], [], [b"Content-Type: text/plain", HTML]]
TYPES += [[b"Content-Type : text/html"], [HTML, b"Content-Type: utf-8"]]
EXTRAS = [[], [b"X-Powered-By : PHP"], [b"no colon here"], [b"X-%d: y" % n for n in range(140)]]
EXTRAS += [[b"X: a", b" folded"], [b"X: a\rb"], [b"X: " + b"a" * 120_000], [b"\xd6\xd0: \xff"]]
CODINGS = [
    (None, bytes),
    (b"gzip", lambda body: gzip.compress(body) + b"\r\n"),
    (b"gzip", lambda body: gzip.compress(body) + b"<!-- served from the cache -->"),
    (b"gzip", lambda body: gzip.compress(body)[:-8]),
    (b"gzip", lambda body: gzip.compress(body)[:-8] + b"wrongsum"),
    (b"gzip", lambda body: b"\x1f\x8b\x08\x08" + bytes(6) + b"a\0" + gzip.compress(body)[10:]),
    (b"X-Gzip", gzip.compress),
    (b"gzip, gzip", lambda body: gzip.compress(gzip.compress(body))),
    (b"deflate", zlib.compress),
    (b"deflate", lambda body: gzip.compress(body)[10:-8]),
    (b"zstd", zstandard.compress),
    (b"UTF-8", bytes),
]


def length(body):
    return b"Content-Length: %d" % len(body)


def chunks(body):
    parts = [body[at : at + 300] for at in range(0, len(body), 300)]
    return b"".join(b"%x;x=y\r\n%s\r\n" % (len(part), part) for part in parts) + b"0\r\n\r\n"


FRAMINGS = [
    lambda body: ([length(body)], body),
    lambda body: ([], body),
    lambda body: ([length(body)] * 2, body),
    lambda body: ([length(body)], body + b"bytes after the body"),
    lambda body: ([b"Content-Length : %d" % len(body)], body + b"more"),
    lambda body: ([b"Content-Length: -1"], body),
    lambda body: ([b"Content-Length: 12 bytes"], body),
    lambda body: ([b"Transfer-Encoding: binary", length(body)], body),
    lambda body: ([b"Content-Length: 3", b"Transfer-Encoding: chunked"], chunks(body)),
    lambda body: ([b"Transfer-Encoding : chunked"], chunks(body)),
]
ODDITIES = {
    "status": STATUS_LINES,
    "types": TYPES,
    "extras": EXTRAS,
    "coding": CODINGS,
    "framing": FRAMINGS,
    "newline": [b"\r\n", b"\n"],
}


def answer(
    text,
    status=OK,
    types=(HTML,),
    extras=(),
    coding=CODINGS[0],
    framing=FRAMINGS[0],
    newline=b"\r\n",
):
    lengths, body = framing(coding[1](text.encode()))
    codings = [b"Content-Encoding: " + coding[0]] if coding[0] else []
    lines = [status, *extras, *types, *codings, *lengths, b"Connection: close", b"", b""]
    return newline.join(lines) + body


def page(seed, links=()):
    return article(seed, links, head='<meta charset="utf-8">')


def test_each_oddity_is_read_in_pages_and_in_robots_txt(operator):
    cases = [{kind: each} for kind, all_of in ODDITIES.items() for each in all_of]
    rules = "User-agent: *\nDisallow: /no"
    sites = [
        operator.enter_context(
            RawServer({"/robots.txt": answer(rules, **case), "/": answer(page(n, ["/no"]), **case)})
        )
        for n, case in enumerate(cases)
    ]
    operator.crawl(*sites)
    texts = operator.texts()
    assert [n for n, site in enumerate(sites) if texts.get(site.url) != tibetan(n)] == []
    for site in sites:
        assert "/no" not in site.paths
        assert len(site.paths) - len(set(site.paths)) <= 1


@pytest.mark.slow
def test_chromium_and_the_crawler_agree_on_the_text_of_odd_answers(operator):
    api = pytest.importorskip("playwright.async_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    rng = random.Random(15)

    def odd(seed):
        chosen = {kind: rng.choice(all_of) for kind, all_of in ODDITIES.items()}
        return answer(page(seed), **{k: v for k, v in chosen.items() if rng.random() < 0.6})

    sites = [operator.enter_context(RawServer({"/": odd(seed)})) for seed in range(24)]

    async def read_all():
        async with api.async_playwright() as playwright:
            only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
            browser = await playwright.chromium.launch(
                executable_path=chromium, args=[only_loopback]
            )
            tab, shown = await browser.new_page(), {}
            for site in sites:
                await tab.goto(site.url)
                shown[site.url] = await tab.evaluate("document.body.innerText.trim()")
            return shown

    shown = asyncio.run(read_all())
    operator.crawl(*sites)
    assert operator.texts() == shown


@pytest.mark.parametrize("extras", [[], [b"no colon here"]])
@pytest.mark.parametrize("value", [b"ab/c+d==", b'"a b"', b"a,b c", b'{"a":1}', b"\xd6\xd0"])
def test_a_cookie_goes_back_unchanged(operator, value, extras):
    def gate(head):
        if b"\r\nCookie: t=%s\r\n" % value in head:
            return answer(page(0), extras=extras)
        lines = [b"Set-Cookie: t=%s; Path=/; HttpOnly" % value, *extras, b"Location: /"]
        lines += [b"Set-Cookie: old=1; Max-Age=0", b"Set-Cookie: other=1; Path=/other"]
        return answer("", b"HTTP/1.1 302 Found", extras=lines)

    site = operator.enter_context(RawServer({"/": gate}))
    operator.crawl(site)
    assert operator.texts() == {site.url: tibetan(0)}


@pytest.mark.parametrize("extras", [[], [b"no colon here"]])
def test_a_torn_or_oversized_answer_is_never_kept(operator, extras):
    whole, gzipped = page(1), (b"gzip", gzip.compress)
    broken = {
        "/length": answer(whole, extras=extras)[:-50],
        "/chunks": answer(whole, extras=extras, framing=FRAMINGS[-2])[:-50],
        "/gzip": answer(whole, extras=extras, coding=gzipped, framing=FRAMINGS[1])[:-50],
        "/big": answer(whole * 200, extras=extras, framing=FRAMINGS[1]),
        "/bomb": answer(whole * 200, extras=extras, coding=gzipped),
        "/zstd": answer(whole * 200, extras=extras, coding=CODINGS[-2]),
    }
    site = operator.enter_context(RawServer({"/": answer(page(0, broken)), **broken}))
    operator.configure(max_megabytes=0.1)
    operator.crawl(site)
    assert set(operator.kept(site)) == {"/"}
    for number, path in enumerate(broken):
        assert ("broke off", "larger than")[number > 2] in operator.explain(site, path).reason


@pytest.mark.parametrize("extras", [[], [b"no colon here"]])
def test_a_whole_page_is_kept_though_its_framing_promises_more(operator, extras):
    def too_long(body):
        return [length(body + b"more")], body

    def ended(seed):
        return page(seed).removesuffix("</html>") + "</HTML>\r\n"

    pages = {
        "/length": answer(ended(1), extras=extras, framing=too_long),
        "/gzip": answer(ended(2), extras=extras, framing=too_long, coding=CODINGS[1]),
        "/chunks": answer(ended(3), extras=extras, framing=FRAMINGS[-2])[:-5],
    }
    site = operator.enter_context(RawServer({"/": answer(page(0, pages)), **pages}))
    operator.crawl(site)
    assert set(operator.kept(site)) == {"/", *pages}
