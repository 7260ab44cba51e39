"""What a request gives: an answer, or the reason why there is none."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import quote

from multidict import CIMultiDictProxy

from tshol.crawl.net.redirects import Redirect
from tshol.files.file_types import FileType, media_type
from tshol.urls.normalize import normalize_url

REDIRECT_STATUSES = (301, 302, 303, 307, 308)
VISIBLE_ASCII = "".join(map(chr, range(0x20, 0x7F)))
_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE | re.ASCII)
_NO_TYPE = ("*/*", "application/unknown", "unknown/unknown")


class Fault(Enum):
    TRANSIENT = auto()
    """The network or the server failed in a way that often passes."""
    TIMEOUT = auto()
    """The host sent nothing in time."""
    ANSWER = auto()
    """This one answer is too large, too slow, malformed or a refusal."""
    ADDRESS = auto()


class FetchError(Exception):
    def __init__(self, fault: Fault, reason: str) -> None:
        super().__init__(reason)
        self.fault = fault


def escaped(value: str) -> str:
    """Safe to store and to send back: other bytes than visible ASCII are escaped."""
    if value.isascii() and value.isprintable():
        return value
    return quote(value, safe=VISIBLE_ASCII, errors="surrogateescape")


@dataclass(slots=True)
class Response:
    url: str
    status: int
    headers: CIMultiDictProxy[str]
    body: bytes = b""
    file_type: FileType = FileType.UNDECLARED

    @property
    def content_type(self) -> str:
        """As in a browser, the last valid type counts. A charset counts wherever it stands."""
        values = self.headers.getall("Content-Type", ())
        chosen = ""
        for value in values:
            if "/" in (declared := media_type(value)) and declared not in _NO_TYPE:
                chosen = value
        is_whole = len(values) == 1 and chosen
        if not (is_whole or _CHARSET.search(chosen)) and (
            charset := _CHARSET.search(";".join(values))
        ):
            chosen = f"{chosen or 'unknown/unknown'}; charset={charset[1]}"
        return escaped(chosen)

    @property
    def has_content(self) -> bool:
        return self.status in (200, 203)

    def header(self, name: str) -> str | None:
        """The first of that name, `escaped`."""
        value = self.headers.get(name)
        return value and escaped(value)

    def redirect(self) -> Redirect | None:
        """None unless the status is a redirect's, and it leads to an http or https URL."""
        location = self.header("Location") if self.status in REDIRECT_STATUSES else None
        if location is None:
            return None
        if "#" in self.url and "#" not in location:
            location += self.url[self.url.index("#") :]
        target = normalize_url(location, self.url)
        return Redirect(target) if target else None
