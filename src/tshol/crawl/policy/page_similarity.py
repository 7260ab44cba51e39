"""Telling whether two answers are one page: an error page, a parking page, an edited article."""

import re
from collections.abc import Iterable
from os.path import commonprefix
from typing import NamedTuple
from urllib.parse import unquote
from zlib import crc32

from tshol.extract.extracted import Extracted
from tshol.text.clauses import distinct_clauses
from tshol.urls.parts import split

_SHORTEST_QUOTED = 16
"""Characters. Shorter clauses are common to many texts."""
_SERIAL_OR_NUMBER = re.compile(r"[0-9a-f]{10,}|\d[\d,.:]*")


# In a link's text a number may be all that tells one issue or chapter from the next.
_CLOCK_OR_SERIAL = re.compile(r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?|[0-9a-f]{10,}")


def _without_echo(text: str, url: str, noise: re.Pattern[str] = _SERIAL_OR_NUMBER) -> str:
    """Error pages often quote the address that was asked for, the time, or a count of visitors."""
    target = split(url)[1]
    path = target.partition("?")[0]
    for echo in (target, unquote(target), path, unquote(path), path[1:]):
        text = text.replace(echo, "") if len(echo) > 1 else text
    return noise.sub("", text.replace("/", ""))


def fingerprint(document: Extracted, url: str) -> int:
    return crc32(_without_echo(f"{document.title}\n{document.text}", url).encode())


class ErrorPage(NamedTuple):
    """What a host answers, with status 200, for a path that cannot exist."""

    length: int
    text: int
    anchors: frozenset[str]

    @classmethod
    def of(cls, document: Extracted, url: str) -> "ErrorPage":
        anchors = frozenset(
            _without_echo(link.text, url, _CLOCK_OR_SERIAL) for link in document.links
        )
        return cls(len(document.text), fingerprint(document, url), anchors)

    def matches(self, document: Extracted, url: str) -> bool:
        if abs(len(document.text) - self.length) > 3 * len(url) + 200:
            return False
        if fingerprint(document, url) != self.text:
            return False
        # Lists of articles share their few words with each other, but not their links.
        anchors = ErrorPage.of(document, url).anchors
        return len(anchors - self.anchors) <= 1 if document.text else anchors <= self.anchors


def is_much_shorter(old: str, new: str) -> bool:
    return 2 * len(new) < len(old)


class Excerpts:
    """Finds parts of some texts in another. An excerpt may break off inside a clause."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._by_start: dict[str, set[str]] = {}
        for text in texts:
            self.add(text)

    def add(self, text: str) -> None:
        for clause in distinct_clauses(text):
            if len(clause) >= _SHORTEST_QUOTED:
                self._by_start.setdefault(clause[:_SHORTEST_QUOTED], set()).add(clause)

    def found_in(self, text: str) -> set[str]:
        found = set()
        for clause in distinct_clauses(text):
            for source in self._by_start.get(clause[:_SHORTEST_QUOTED], ()):
                shared = commonprefix((clause, source))  # noqa: RUF071
                if len(shared) >= 0.8 * min(len(clause), len(source)):
                    found.add(shared)
        return found
