"""The limits on a request, and the costliest queries that are within them."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice, product
from pathlib import Path
from urllib.parse import urlencode

import orjson

from benchmarks.limits.made_up import SYLLABLES, tibetan
from benchmarks.limits.trial import CAP_CPU_SECONDS, Outcome, Trial, command, request
from benchmarks.peers.ours import serving
from tshol.urls.page_keys import page_key

_PAGES = 12_000
_COMMONEST = SYLLABLES[:12]
_PAIRS = list(map("་".join, product(SYLLABLES[:17], repeat=2)))
# The path, the parameter, its value at a size, and the limit.
_LIMITS = [
    ("/api/search", "q", lambda n: ("བོད་" * n)[:n], 4000),
    ("/api/search", "q", lambda n: " OR ".join(_PAIRS[:n]), 256),
    ("/api/search", "limit", str, 100),
    ("/api/search", "offset", str, 10_000),
    ("/api/complete", "q", lambda n: ("བོད་" * n)[:n], 300),
    ("/api/complete", "limit", str, 20),
    ("/api/wylie", "q", lambda n: ("bod " * n)[: n - 1] + "a", 300),
]
_IS_TEXT = {"Content-Type": "text/plain; charset=utf-8"}
_ANSWERED = "^HTTP (?:200|503.*second.*)"
# What is counted, the query at a size, and the limit.
_PATTERN_LIMITS = [
    ("words between", lambda n: f"པ NEAR/{n} བོད", 100),
    ("NEAR in a query", lambda n: " NEAR/5 ".join(SYLLABLES[: n + 1]), 16),
    ("stars in a query", lambda n: "་*་".join(SYLLABLES[: n + 1]), 16),
    ("stars in a word", lambda n: "*".join("abcd"[: n + 1]), 2),
    ("letters beside a star", lambda n: "educat".ljust(n, "e") + "*", 30),
]
_COSTLY = {
    "commonest syllables": "་".join(islice(cycle(_COMMONEST), 2000))[:4000],
    "one syllable": "པ་" * 2000,
    "64 syllables": "་".join(islice(cycle(_COMMONEST), 64)),
    "256 terms": " ".join(_PAIRS[:256]),
    "12 terms": " ".join(_PAIRS[:12]),
    "256 OR terms": " OR ".join(_PAIRS[:256]),
    "255 excluded terms": " -".join(["པ", *_PAIRS[:255]]),
    "no tsheg": "པབལདངནས" * 571,
    "one Latin word": "ba" * 2000,
    "Wylie": ("pa ba la dang nas kyi " * 200)[:4000],
    "120 Latin letters": ("pabaladangne" * 10),
    "Latin OR terms": " OR ".join(map("".join, product("bdgklmnp", "aeio", "bdglm"))),
    "Chinese": "西藏的历史" * 800,
    "80 English words": "old city of the high plateau history river " * 10,
    "16 of NEAR/100": " NEAR/100 ".join(islice(cycle(_COMMONEST), 17)),
    "16 patterns": " OR ".join(f"{syllable}་*་པ" for syllable in SYLLABLES[:16]),
    "stars for letters": "་".join(["*ི*", "*ས*"] * 4),
    "stars for Wylie": " NEAR/100 ".join(["*a*", "*s*"] * 2 + ["*a*"]),
    "NEAR between long phrases": " NEAR/9 ".join(["པ་" * 990] * 2),
}
_COSTLY_TEXTS = {
    "one syllable": "པ་",
    "one clause": "་".join(_COMMONEST) + "། ",
    "no tsheg": "པབལདངནས" * 1000 + "་",
    "Wylie": "pa ba la dang nas kyi/ ",
    "Chinese": "西藏的历史",
}


def _patterns(ask: Callable[..., Outcome]) -> Iterator[Trial]:
    for name, typed, limit in _PATTERN_LIMITS:
        for size, expected in ((limit, "^HTTP 200"), (limit + 1, f"^HTTP 400.* {limit}\\b")):
            run = partial(ask, f"/api/search?{urlencode({'q': typed(size)})}")
            yield Trial(f"{name}: {size}", run, expected)
    for size, expected in ((80, r'"ignored":\[\]'), (81, r'"ignored":\["lhasa"\]')):
        query = urlencode({"q": "water " * (size - 1) + "lhasa"})
        yield Trial(f"translated words: {size}", partial(ask, f"/api/search?{query}"), expected)


def _parallels(ask: Callable[..., Outcome]) -> Iterator[Trial]:
    def trace(name: str, text: str, expected: str, limit: int = 3) -> Trial:
        run = partial(
            ask, f"/api/parallels?limit={limit}", text.encode(), _IS_TEXT, CAP_CPU_SECONDS
        )
        return Trial(f"parallels, {name}", run, expected)

    text = "".join(tibetan(20, seed) for seed in range(4000))
    yield trace("4 syllables", "པ་" * 4, "^HTTP 200")
    yield trace("3 syllables", "པ་" * 3, "^HTTP 400.*at least 4")
    yield trace("limit 100", text[:20_000], "^HTTP 200", 100)
    yield trace("limit 101", text[:20_000], "^HTTP 400.*100", 101)
    yield trace("2,000,000 characters", text[:2_000_000], "^HTTP 200")
    yield trace("2,000,001 characters", text[:2_000_001], "^HTTP 400.*2,000,000")
    yield trace("10,000,000 bytes", "a" * 10_000_000, "^HTTP 400.*2,000,000")
    yield trace("10,000,001 bytes", "a" * 10_000_001, "^HTTP 413.*10,000,000")
    for name, unit in _COSTLY_TEXTS.items():
        yield trace(f"2,000,000 of {name}", unit * (2_000_000 // len(unit)), _ANSWERED)


def costly(data: Path) -> Iterator[Trial]:
    """The deadline's refusal is an answer too."""
    with serving("--data", data, "--workers", 1) as server:
        ask = partial(request, server.url, server.pids[0])
        for path, name, value, limit in _LIMITS:
            for size, expected in ((limit, "^HTTP 200"), (limit + 1, f"^HTTP 400.*{limit:,}")):
                query = urlencode({"q": "པ", name: value(size)})
                pattern = expected.replace(",", ",?")
                yield Trial(f"{path} {name}: {size:,}", partial(ask, f"{path}?{query}"), pattern)
        for name, typed in _COSTLY.items():
            query = urlencode({"q": typed, "mode": "broad", "narrow": "true", "limit": 100})
            run = partial(ask, f"/api/search?{query}")
            yield Trial(f"broad query, {name}", run, _ANSWERED)
        yield from _patterns(ask)
        yield from _parallels(ask)


def limits(folder: Path) -> Iterator[Trial]:
    file, data = folder / "pages.jsonl", folder / "data"
    pages = ({"url": f"https://example.org/{n}", "text": tibetan(20, n)} for n in range(_PAGES))
    repeats = [{"url": f"urn:repeats:{n}", "text": "ལྷ་ས། " * n} for n in (50_000, 50_001)]
    file.write_bytes(b"\n".join(map(orjson.dumps, [*pages, *repeats])))
    imported = command("import", file, "--data", data)
    yield Trial(f"{_PAGES:,} pages", lambda: imported, "^exit 0")
    yield from costly(data)
    with serving("--data", data, "--workers", 1) as server:
        for page, expected in zip(
            repeats, ("^(?!.*Only the).*(50,000 matches)", "Only the first 50,000"), strict=True
        ):
            path = f"/snapshot/{page_key(page['url'])}?{urlencode({'q': 'ལྷ་ས'})}"
            run = partial(
                request, server.url, server.pids[0], path, None, {"Accept-Language": "en"}
            )
            yield Trial(f"highlights: {page['text'].count('།'):,}", run, expected)
