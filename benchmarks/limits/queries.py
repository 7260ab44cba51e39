"""The limits on a request, and the costliest queries that are within them."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice, product
from pathlib import Path
from urllib.parse import urlencode

import orjson

from benchmarks.limits.made_up import SYLLABLES, tibetan
from benchmarks.limits.trial import Trial, command, get
from benchmarks.peers.ours import serving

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
}


def costly(data: Path) -> Iterator[Trial]:
    """The deadline's refusal is an answer too."""
    with serving("--data", data, "--workers", 1) as server:
        ask = partial(get, server.url, server.pids[0])
        for path, name, value, limit in _LIMITS:
            for size, expected in ((limit, "^HTTP 200"), (limit + 1, f"^HTTP 400.*{limit:,}")):
                query = urlencode({"q": "པ", name: value(size)})
                pattern = expected.replace(",", ",?")
                yield Trial(f"{path} {name}: {size:,}", partial(ask, f"{path}?{query}"), pattern)
        for name, typed in _COSTLY.items():
            query = urlencode({"q": typed, "mode": "broad", "narrow": "true", "limit": 100})
            run = partial(ask, f"/api/search?{query}")
            yield Trial(f"broad query, {name}", run, "^HTTP (?:200|503.*second.*)")


def limits(folder: Path) -> Iterator[Trial]:
    file, data = folder / "pages.jsonl", folder / "data"
    pages = ({"url": f"https://example.org/{n}", "text": tibetan(20, n)} for n in range(_PAGES))
    file.write_bytes(b"\n".join(map(orjson.dumps, pages)))
    yield Trial(f"{_PAGES:,} pages", partial(command, "import", file, "--data", data), "^exit 0")
    yield from costly(data)
