"""Where a folio, a page or a chapter starts in a text."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from tshol.text.grammar.asides import MARKER
from tshol.text.tokens import words

# Patterns are compiled on first use: most searches meet no place.
_NUMBERED = (
    r"(?:pp?|pg|pages?|ff?|fols?|folios?|ཤོག་\S*?|ལྡེབ|第)?[ .་]*"
    r"(?P<number>\d{1,6})(?P<extra>x*)[ .་]*"
    r"(?:(?P<side>[abrvནབ]|na|ba|recto|verso)"
    r"(?:[ .,:/་]*(?:l|line)?[ .]*(?P<line>\d{1,3}))?(?![a-z]))?"
    r"(?: ?[-–—] ?[\dab][\d.abrvནབ]*)?"  # Of a range, the start counts.
    r"[ .་།页頁]*"
)
_LONGEST_LABEL = 100
_FRONT = ("a", "r", "ན", "na", "recto")


class Place(NamedTuple):
    offset: int
    """In code points."""
    label: str
    """As it is cited: `f. 57a.3`, `p. 139`, or a chapter's name."""


def is_numbered(label: str) -> bool:
    """Whether it is a folio or a page, and not a chapter."""
    return label.startswith(("f. ", "p. "))


def _key(found: re.Match[str]) -> tuple[str, ...]:
    side = found["side"] and ("a" if found["side"] in _FRONT else "b")
    line = found["line"] and str(int(found["line"]))
    return tuple(filter(None, (f"{int(found['number'])}{found['extra']}", side, line)))


def _numbered(written: str) -> tuple[str, ...]:
    """The number, and then the side and the line if it has them; or nothing."""
    found = re.fullmatch(_NUMBERED, " ".join(written.lower().split()).strip("[]()"))
    return _key(found) if found else ()


def _label(number: str, *side_and_line: str) -> str:
    return f"f. {number}{'.'.join(side_and_line)}" if side_and_line else f"p. {number}"


def page_label(written: str) -> str:
    """A document's own number for a page, as it is cited: F.57.a.3 is f. 57a.3, xii is p. xii."""
    written = re.sub(r"^(?i:p\.|page)\s*", "", written.strip())
    if re.fullmatch(r"\d+[rv]", written):
        return f"f. {written}"
    numbers = re.finditer(_NUMBERED, written[:_LONGEST_LABEL].lower())
    return next((_label(*_key(found)) for found in numbers if found["side"]), f"p. {written}")


def is_cited_place(typed: str) -> bool:
    """Whether it is a folio or a page, as 57a and p. 139 are, and not just a number."""
    key = _numbered(typed)
    return bool(key[1:] or (key and typed[0].isalpha()))


def _marked(marker: re.Match[str]) -> Place:
    return Place(marker.start(), _label(*_numbered(marker[0])))


def has_markers(text: str) -> bool:
    return "[" in text and any(_markers(text, (), len(text)))


def _markers(text: str, listed: Sequence[Place], end: int) -> Iterator[re.Match[str]]:
    """A document that lists its own pages is cited by them, whatever edition it copies."""
    if any(offset and is_numbered(label) for offset, label in listed):
        return iter(())
    return (found for found in re.compile(MARKER).finditer(text, 0, end) if found[0][0] == "[")


def _merged(listed: Sequence[Place], markers: Iterable[re.Match[str]]) -> list[Place]:
    """From the first marker on, folios are cited and not chapters."""
    marked = list(map(_marked, markers))
    return [place for place in listed if not marked or place.offset < marked[0].offset] + marked


def places_of(text: str, listed: Sequence[Place]) -> list[Place]:
    """Those that a document lists, and those that markers such as [57a.3] show. In order."""
    return _merged(listed, _markers(text, listed, len(text)))


def label_at(places: Sequence[Place], offset: int) -> str | None:
    """None before the first place."""
    after = bisect_right(places, offset, key=itemgetter(0))
    return places[after - 1].label if after else None


def locator_at(text: str, listed: Sequence[Place], offset: int) -> str | None:
    """The `label_at` one offset, without making all the `places_of` the text."""
    markers = _markers(text, listed, text.find("]", offset) + 1 or offset)
    last = deque((marker for marker in markers if marker.start() <= offset), maxlen=1)
    return label_at(_merged(listed, last), offset)


def find_place(places: Sequence[Place], typed: str) -> Place | None:
    """The first that a reader may mean by `57a`, `f. 57a.3`, `༥༧ན`, `139` or a chapter's words."""
    if named := next((place for place in places if place.label == typed), None):
        return named
    if wanted := _numbered(typed):
        keys = [(_numbered(place.label), place) for place in places]
        found = [place for key, place in keys if key == wanted]
        found += (place for key, place in keys if key[: len(wanted)] == wanted)
        # An edition that marks no lines still has the folio.
        found += (place for key, place in keys if key[1:] and key == wanted[:2])
        if found:
            return found[0]
    sought = f" {' '.join(words(typed))} "
    named_so = (p for p in places if not (is_numbered(p.label) and _numbered(p.label)))
    return next((p for p in named_so if sought in f" {' '.join(words(p.label))} "), None)
