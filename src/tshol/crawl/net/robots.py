"""What a site asks of crawlers: robots.txt (RFC 9309) and the X-Robots-Tag header."""

import re
import time

from protego import Protego
from w3lib.encoding import html_to_unicode

from tshol.clock import DAY
from tshol.crawl.net.http_client import AGENT, Response

MAX_BYTES = 1_000_000
"""The RFC asks for 500 KiB at least."""
MAX_SITEMAPS = 1000
_ADDRESSEE = re.compile(r"\s*([a-z0-9_-]+)\s*:")
_RULES_WITH_VALUES = ("unavailable_after", "max-snippet", "max-image-preview", "max-video-preview")


class Robots:
    """One origin's rules. With no body, everything is allowed."""

    def __init__(self, body: bytes = b"") -> None:
        text = html_to_unicode("text/plain; charset=utf-8", body[:MAX_BYTES])[1]
        self._rules = Protego.parse(text)
        self._read_at = time.time()
        self.delay = min(self._rules.crawl_delay(AGENT) or 0.0, DAY)
        self.sitemaps = list(self._rules.sitemaps)[:MAX_SITEMAPS]

    @property
    def expired(self) -> bool:
        return time.time() - self._read_at > DAY

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, AGENT)


def header_directives(response: Response) -> set[str]:
    """Those for all crawlers and those addressed to this one."""
    found: set[str] = set()
    for value in response.headers.getall("X-Robots-Tag", ()):
        ours = True
        for part in value.lower().split(","):
            named = _ADDRESSEE.match(part)
            if named and named[1] in _RULES_WITH_VALUES:
                continue
            if named:
                ours, part = named[1] == AGENT, part[named.end() :]
            if ours:
                found.update(part.replace(";", " ").split())
    return found | {"noindex", "nofollow"} if "none" in found else found
