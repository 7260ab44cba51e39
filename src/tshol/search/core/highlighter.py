"""Choosing a hit's snippet, and finding the highlights in it."""

import re
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from tshol.index.offsets import Span, locate
from tshol.index.stored_fields import Metadata, Record
from tshol.search.core.patterns import Pattern
from tshol.text.tokens import BREAK

# In characters of the stream, which are about as many as those of the text.
_LEAD = 50
_WIDTH = 180
_LONGEST_SNIPPET = 6000
_PLACES_WEIGHED = 3
_NEEDLES_WEIGHED = 5
_NEEDLES_TRIED = 9
_FIRST_STRETCH = 1 << 20
_BREAK = f" {BREAK} "
_CLOSING = re.compile("[་༌]?[།༎༔。，.,!?！？”》༽)）]?")


class Needle(NamedTuple):
    stream: str
    term: int
    """The same for all the ways of matching one term of the query."""
    weight: float = 1.0
    pattern: Pattern | None = None
    """If there is one, it is what matches, and `stream` only has its words."""


def _ranges(stream: str, needles: Sequence[Needle], start: int, end: int) -> list[Span]:
    """The matches that reach into a stretch of the stream, with overlapping ones merged."""
    found: list[Span] = []
    for needle, _, _, pattern in needles:
        if pattern:
            found += (span for span in pattern.places(stream) if start < span[1] and span[0] < end)
            continue
        reach = len(needle) - 1
        at = stream.find(needle, max(0, start - reach + 1), end + reach)
        while at >= 0:
            found.append((at, at + reach))
            at = stream.find(needle, at + 1, end + reach)
    found.sort()
    merged = found[:1]
    for first, last in found[1:]:
        if first >= merged[-1][1]:
            merged.append((first, last))
        elif last > merged[-1][1]:
            merged[-1] = (merged[-1][0], last)
    return merged


def _anchor(stream: str, needles: Sequence[Needle]) -> int:
    """Where the passage with the most of the query's terms begins; the first, in a tie."""
    places: list[tuple[int, int, float]] = []
    several = len(needles) > 1 and needles[0].term != needles[-1].term
    weighed = 0
    for tried, (needle, term, weight, pattern) in enumerate(needles):
        if pattern:
            places += ((at, term, weight) for at, _ in pattern.places(stream)[:_PLACES_WEIGHED])
            continue
        at = stream.find(needle)
        weighed += at >= 0
        for _ in range(_PLACES_WEIGHED if several else 1):
            if at < 0:
                break
            places.append((at, term, weight))
            at = stream.find(needle, at + 1) if several else -1
        if several and (weighed == _NEEDLES_WEIGHED or (weighed and tried >= _NEEDLES_TRIED)):
            break
    places.sort()
    if not several or not places:
        return places[0][0] if places else 0
    best, best_weight = 0, 0.0
    for index, (start, _, _) in enumerate(places):
        held = {}
        for at, term, weight in places[index:]:
            if at > start + _WIDTH - _LEAD:
                break
            held[term] = weight
        if (total := sum(held.values())) > best_weight:
            best, best_weight = start, total
    return best


def _window(stream: str, anchor: int) -> Span:
    """Whole words around the anchor, from the start of its clause if that is near."""
    earliest = max(0, anchor - _LEAD)
    start = stream.find(_BREAK, earliest, anchor + 1) if earliest else -1
    start = start + 2 if start >= 0 else stream.find(" ", earliest)
    if stream.startswith(_BREAK, start):
        start += 2
    end = stream.find(" ", start + _WIDTH)
    end = len(stream) - 1 if end < 0 else end
    return start, end - 2 if stream[end - 1] == BREAK else end


def snippet(record: Record, needles: Sequence[Needle]) -> tuple[str, list[Span]]:
    """A stretch of the original text, and the matches in it."""
    stream, text = record.stream, record.text()
    if len(stream) == 1:
        return text[:_WIDTH], []
    start, end = _window(stream, _anchor(stream, needles))
    ranges = _ranges(stream, needles, start, end)
    if ranges:
        start, end = min(start, ranges[0][0]), max(end, ranges[-1][1])
    (first, last), *spans = locate(text, stream, [(start, end), *ranges], record.checkpoints)
    if start == 0 and first < _LEAD:
        first = 0
    if end >= len(stream) - len(_BREAK) and len(text) - last < _LEAD:
        last = len(text)
    elif closing := _CLOSING.match(text, last):
        last = closing.end()
    if last - first > _LONGEST_SNIPPET:  # A very long gap or word.
        first = spans[0][0] if spans else first
        last = first + _LONGEST_SNIPPET
        spans = [(opens, min(closes, last)) for opens, closes in spans if opens < last]
    return text[first:last], [(opens - first, closes - first) for opens, closes in spans]


def text_highlights(
    record: Record, text: str, needles: Sequence[Needle], most: float
) -> tuple[list[Span], bool]:
    """The first so many, and whether there are more. None is missing before the last one given."""
    stream, end = record.stream, len(record.stream)
    # The whole stream's matches could be millions, so it is read in stretches that double.
    reach = min(end, _FIRST_STRETCH if most < inf else end)
    while len(ranges := _ranges(stream, needles, 0, reach)) <= most and reach < end:
        reach = min(end, 2 * reach)
    kept = ranges if len(ranges) <= most else ranges[: int(most)]
    return locate(text, stream, kept, record.checkpoints), len(kept) < len(ranges)


def title_highlights(metadata: Metadata, needles: Sequence[Needle]) -> list[Span]:
    stream = metadata.title_stream
    ranges = _ranges(stream, needles, 0, len(stream)) if len(stream) > 1 else []
    return locate(metadata.title, stream, ranges) if ranges else []
