"""What a site asks of crawlers: robots.txt (RFC 9309) and the X-Robots-Tag header."""

import codecs
import re
import time
from collections.abc import Iterator
from urllib.parse import quote

from protego import Protego

from tshol.clock import DAY
from tshol.crawl.net.http_client import AGENT
from tshol.crawl.net.response import VISIBLE_ASCII, Response

MAX_BYTES = 1_000_000
"""The RFC asks for 500 KiB at least."""
MAX_SITEMAPS = 1000
_ADDRESSEE = re.compile(r"\s*([a-z0-9_-]+)(?:/[0-9.]+)?\s*:")
_RULES_WITH_VALUES = ("unavailable_after", "max-snippet", "max-image-preview", "max-video-preview")
_NO_SNIPPET = re.compile(r"\s*max-snippet\s*:\s*0+\s*$")
_LINE = re.compile(
    rb"(?:\xef\xbb\xbf|\xc2\xa0|\s)*"
    rb"(?:(?P<agent>user[- ]?agent)|(?P<rule>allow|dis+al+[oa]w|diasllow)"
    rb"|(?P<other>crawl[- ]delay|site-?maps?))(?:\s*(?::|\xef\xbc\x9a)|\s|$)(?P<value>[^#]*)",
    re.IGNORECASE,
)
_NAMES_US = re.compile(rf"(?<![\w./@+-]){AGENT}(?![a-z_-])".encode(), re.IGNORECASE)
_HIGH_ESCAPE = re.compile("%([89a-fA-F][0-9a-fA-F])")


def _by_octets(path: str) -> str:
    """Protego reads escapes as UTF-8, so that all of GBK is alike. Make each octet a character."""
    return _HIGH_ESCAPE.sub(lambda escape: quote(chr(int(escape[1], 16))), path)


def _plain_lines(body: bytes) -> Iterator[str]:
    """The file as Protego reads it rightly: known lines only, and agents by their bare names."""
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        body = body.decode("utf-16", "replace").encode()
    for line in filter(None, map(_LINE.match, body.splitlines())):
        value = line["value"].strip()
        if line["agent"]:
            anyone = "*" if value.split()[:1] == [b"*"] else "another"
            yield f"user-agent: {AGENT if _NAMES_US.search(value) else anyone}"
        elif line["other"]:
            yield f"{line['other'].decode()}: {value.decode(errors='replace')}"
        else:
            paths = [value]
            try:
                value.decode()
            except UnicodeDecodeError:
                # A file in GBK means its paths in UTF-8 too, which is how browsers send them.
                paths.append(value.decode("gb18030", "replace").encode())
            for path in paths:
                yield f"{line['rule'].decode()}: {_by_octets(quote(path, safe=VISIBLE_ASCII))}"


class Robots:
    """One origin's rules. With no body, everything is allowed."""

    def __init__(self, body: bytes = b"") -> None:
        self._rules = Protego.parse("\n".join(_plain_lines(body[:MAX_BYTES])))
        self._read_at = time.time()
        self.delay = min(self._rules.crawl_delay(AGENT) or 0.0, DAY)
        self.sitemaps = list(self._rules.sitemaps)[:MAX_SITEMAPS]

    @property
    def expired(self) -> bool:
        return time.time() - self._read_at > DAY

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(_by_octets(url), AGENT)


def header_directives(response: Response) -> set[str]:
    """Those for all crawlers and those addressed to this one."""
    found: set[str] = set()
    for value in response.headers.getall("X-Robots-Tag", ()):
        ours = True
        for part in value.lower().split(","):
            named = _ADDRESSEE.match(part)
            if named and named[1] not in _RULES_WITH_VALUES:
                ours, part = named[1] == AGENT, part[named.end() :]
            if ours and _NO_SNIPPET.match(part):
                found.add("nosnippet")
            elif ours:
                found.update(part.replace(";", " ").split())
    return found | {"noindex", "nofollow"} if "none" in found else found
