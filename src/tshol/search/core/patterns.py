"""Phrases with wildcards, and phrases near one another: where they stand in a stream of terms."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby, pairwise, product
from typing import NamedTuple

from tshol.index.offsets import Span
from tshol.index.statistics import term_code
from tshol.index.terms import escaped
from tshol.text.tokens import BREAK

_CLAUSE_END = r"(?: \|)?+"
_STRETCH_TRIED = 100
_MOST_CODES = 16
_Place = tuple[int, int, Span]
"""How many words come before its start and before its end, and where it is in the stream."""


class Slot(NamedTuple):
    """One place of a phrase. It takes any of the `terms`, or any term that the `glob` matches."""

    terms: tuple[str, ...] = ()
    glob: str = ""


Slots = tuple[Slot, ...]


def one_of(terms: Iterable[str]) -> str:
    """A regular expression that branches letter by letter, so a thousand terms cost as a few do."""
    branches = [
        escaped(first) + one_of(term[1:] for term in group) if first else ""
        for first, group in groupby(sorted(terms), lambda term: term[:1])
    ]
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


def _source(phrase: Slots) -> str:
    return "".join(f" {slot.glob or one_of(slot.terms)}" for slot in phrase)


def _codes(*slots: Slot) -> bytes:
    """A regular expression over a record's codes. A slot that is open or wide takes any."""
    choices = (
        [re.escape(term_code(term).to_bytes(2, "little")) for term in slot.terms]
        if _is_narrow(slot)
        else [b".."]
        for slot in slots
    )
    return b"".join(b"(?:%s)" % b"|".join(codes) for codes in choices)


def _is_narrow(slot: Slot) -> bool:
    return 0 < len(slot.terms) <= _MOST_CODES


def _finder(phrase: Slots) -> re.Pattern[str]:
    """It takes only the first term, so that matches may overlap. Its group ends with the last."""
    return re.compile(f"{_source(phrase[:1])}(?=({_source(phrase[1:])}) )")


def _places(finders: Sequence[re.Pattern[str]], stream: str) -> list[_Place]:
    found = []
    for finder in finders:
        at = before = length = 0
        for match in finder.finditer(stream):
            start, end = match.start(), match.end(1)
            before += stream.count(" ", at, start) - stream.count(BREAK, at, start)
            length = length or stream.count(" ", start, end) - stream.count(BREAK, start, end)
            found.append((before, before + length, (start, end)))
            at = start
    return found


def _beside(places: list[_Place], others: list[_Place], gap: int) -> list[_Place]:
    starts, ends = sorted([other[0] for other in others]), sorted([other[1] for other in others])
    return [
        (start, end, span)
        for start, end, span in places
        if bisect_left(starts, end) < bisect_right(starts, end + gap)
        or bisect_left(ends, start - gap) < bisect_right(ends, start)
    ]


class Pattern:
    """A chain of operands, each of which is any of its phrases. One operand is a chain too.

    Between each operand and the next, in either order, stand at most `gaps[n]` words.
    """

    def __init__(self, operands: Sequence[Sequence[Slots]], gaps: Sequence[int] = ()) -> None:
        self.operands, self.gaps = tuple(map(tuple, operands)), tuple(gaps)

    @cached_property
    def _phrases(self) -> list[list[re.Pattern[str]]]:
        return [[*map(_finder, operand)] for operand in self.operands]

    @cached_property
    def _links(self) -> list[list[re.Pattern[str]]]:
        """For each link, an expression for each order. One that starts with letters is quick."""
        return [
            [
                re.compile(
                    f"{_source(first)}{_CLAUSE_END}(?: [^ |]++{_CLAUSE_END}){{0,{gap}}}?"
                    f"{_source(second)}(?= )"
                )
                for firsts, seconds in ((one, other), (other, one))
                for first in firsts
                for second in seconds
            ]
            for (one, other), gap in zip(pairwise(self.operands), self.gaps, strict=True)
        ] or self._phrases

    @cached_property
    def _sieves(self) -> list[list[re.Pattern[bytes]]]:
        """As `_links`, over codes. Only those that start with a known code are quick enough."""
        links = [
            [
                # Each word between may come with a clause's end.
                (first, b"(?:..){0,%d}?%s" % (2 * gap + 1, _codes(*second)))
                for firsts, seconds in ((one, other), (other, one))
                for first, second in product(firsts, seconds)
            ]
            for (one, other), gap in zip(pairwise(self.operands), self.gaps, strict=True)
        ] or [[(phrase, b"") for phrase in self.operands[0]]]
        return [
            [re.compile(_codes(*first) + rest, re.DOTALL) for first, rest in link]
            for link in links
            if all(_is_narrow(first[0]) for first, _ in link)
        ]

    def may_occur_in(self, codes: memoryview) -> bool:
        """False only if it occurs in neither title nor body. That spares unpacking the record."""
        return all(any(order.search(codes) for order in link) for link in self._sieves)

    def occurs_in(self, stream: str) -> bool:
        """The same as `bool(places(stream))`, several times faster."""
        at = 0
        for link in self._links:
            for order in link:
                if found := order.search(stream):
                    at = found.start()
                    break
            else:
                return False
        if len(self.gaps) < 2:
            return True
        # The links must share their operands. They mostly do near the first place found.
        stretch = stream[max(0, at - _STRETCH_TRIED) : at + _STRETCH_TRIED]
        return bool(self._along(stretch)[-1] or self._along(stream)[-1])

    def _along(self, stream: str) -> list[list[_Place]]:
        """Each operand's places at which the chain holds so far."""
        found = [_places(self._phrases[0], stream)]
        for finders, gap in zip(self._phrases[1:], self.gaps, strict=True):
            found.append(found[-1] and _beside(_places(finders, stream), found[-1], gap))
        return found

    def places(self, stream: str) -> list[Span]:
        """Of the operands in every match, in order; from the space before to the space after."""
        found = self._along(stream)
        for at, gap in reversed(list(enumerate(self.gaps))):
            found[at] = _beside(found[at], found[at + 1], gap)
        return sorted({span for places in found for _, _, span in places})
