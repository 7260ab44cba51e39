"""Which alignments are parallels, in what order, and of which stretch of the passage."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import sqrt

from tshol.search.parallels.alignment import Link, cores, paired
from tshol.search.parallels.finder import EDGE, Match
from tshol.search.parallels.passage import Passage

# A copy of the passage has this much of its syllables, and this much of them in unbroken pairs.
_COPY, _COPY_IN_PAIRS = 0.62, 0.3
_RARE_COPY = 0.5
"""Enough, if what it shares is no formula."""
_FEWEST_IN_A_COPY = 7
_FEWEST_IN_A_PASSAGE, _FEWEST_IN_A_TEXT = 20, 12
_LEAST_RARITY = 4.0
"""Of a stretch's distinct pairs together: twelve syllables of ordinary words have so much."""
_CROWD = 5
_LONGEST_FORMULA = 60
_FEWEST_APART = 8
"""Syllables on each of two pages that were not stored in turn, for them to be read as one."""


def parts(match: Match) -> list[Match]:
    """A copy's parts on all its pages, given the first."""
    found = [match]
    while found[-1].after:
        found.append(found[-1].after)
    return found


def same_count(copy: Sequence[Match]) -> int:
    return sum(link.is_same for part in copy for link in part.links)


def _links(copy: Sequence[Match]) -> list[Link]:
    return [link for part in copy for link in part.links]


def _span(copy: Sequence[Match]) -> range:
    return range(copy[0].span.start, copy[-1].span.stop)


def _shared(one: range, other: range) -> int:
    return min(one.stop, other.stop) - max(one.start, other.start)


def _merit(copy: Sequence[Match]) -> tuple[int, ...]:
    """Lower is better: by share, variants and fewer gaps; then the older, the likelier source."""
    links, page = _links(copy), copy[0].page
    day = page.recency + page.id
    return -same_count(copy), len(copy), -len(links), -len(paired(links)), day, page.id


def _pieces(match: Match) -> Iterator[Match]:
    for core in cores(match.links):
        at_edge = core[0].theirs <= EDGE or core[-1].theirs >= match.length - 1 - EDGE
        if at_edge or len(core) >= _FEWEST_IN_A_COPY:
            yield replace(match, links=core)


def _join_over_edges(matches: Sequence[Match], is_whole_text: bool) -> None:
    """Link a match that ends its page with one that goes on from the top of another."""
    opening: dict[int, list[Match]] = defaultdict(list)
    for match in matches:
        if match.opens_page:
            opening[match.span.start].append(match)
    joins = []
    for first in filter(lambda match: match.closes_page, matches):
        for start in range(first.span.stop, first.span.stop + 2 * EDGE + 1):
            for second in opening.get(start, ()):
                in_turn = second.page.id == first.page.id + 1
                fewest = min(len(paired(part.links)) + 1 for part in (first, second))
                touches = start == first.span.stop and second.links[0].theirs == 0
                is_enough = (fewest > 1 or touches) if in_turn else fewest >= _FEWEST_APART
                if is_enough and first.site == second.site and first.page.id != second.page.id:
                    joins.append((not in_turn, _merit([first, second]), first, second))
    for apart, _, first, second in sorted(joins, key=lambda join: join[:2]):
        if not (first.after or second.before or (apart and is_whole_text)):
            first.after, second.before = second, first


class Selection:
    def __init__(self, passage: Passage, pages: int) -> None:
        self._passage = passage
        self._common = max(8.0, sqrt(pages) / 4)
        """A pair that more pages hold may be part of a formula."""

    def copies(self, matches: Sequence[Match]) -> list[list[Match]]:
        """Best first. Each is a match, or the parts of one that runs over several pages."""
        pieces = self._joined([piece for match in matches for piece in _pieces(match)])
        pieces = [copy for copy in pieces if len(_links(copy)) >= _FEWEST_IN_A_COPY]
        crowd = sorted((_span(copy).start, _span(copy).stop, copy[0].page.id) for copy in pieces)
        whole = [] if self._passage.is_whole_text else self._joined(matches)
        kept = [copy for copy in whole if self._is_copy(copy, crowd)]
        fewest = _FEWEST_IN_A_TEXT if self._passage.is_whole_text else _FEWEST_IN_A_PASSAGE
        covered = [_span(copy) for copy in kept]
        kept += (
            copy
            for copy in pieces
            if len(_links(copy)) >= fewest
            # Beside a copy of all of it, a page that has a part is a scrap.
            and not any(2 * _shared(span, _span(copy)) > len(_span(copy)) for span in covered)
            and self._is_telling(copy, crowd)
        )
        return list(_without_repeats(sorted(kept, key=_merit)))

    def _joined(self, matches: Sequence[Match]) -> list[list[Match]]:
        _join_over_edges(matches, self._passage.is_whole_text)
        return [parts(match) for match in matches if not match.before]

    def _is_copy(self, copy: Sequence[Match], crowd: Sequence[tuple[int, int, int]]) -> bool:
        links, total = _links(copy), len(self._passage)
        if len(links) < max(min(total, _FEWEST_IN_A_COPY), _RARE_COPY * total):
            return False
        if len(paired(links)) < _COPY_IN_PAIRS * total:
            return False
        return len(links) >= _COPY * total or self._is_telling(copy, crowd)

    def _is_telling(self, copy: Sequence[Match], crowd: Sequence[tuple[int, int, int]]) -> bool:
        """Neither a chance run of common words, nor a formula that many pages have."""
        passage, links, span = self._passage, _links(copy), _span(copy)
        same = paired([link for link in links if link.is_same])
        pairs = list({int(passage.pair_codes[at]): at for at in same}.values())
        if passage.rarity[pairs].sum() < _LEAST_RARITY:
            return False
        rarest = min(filter(None, (passage.pair_pages[at] for at in pairs)), default=0)
        if rarest <= self._common or len(links) > _LONGEST_FORMULA:
            return True
        near = slice(
            bisect_left(crowd, (span.start - _LONGEST_FORMULA,)), bisect_right(crowd, (span.stop,))
        )
        others = {
            page
            for start, stop, page in crowd[near]
            if _shared(range(start, stop), span) > 0.6 * len(span)
        }
        return len(others) < _CROWD


def _without_repeats(copies: Sequence[list[Match]]) -> Iterator[list[Match]]:
    """A page is listed once for each stretch, at its best place."""
    taken: dict[int, set[int]] = defaultdict(set)
    for copy in copies:
        again = sum(len(taken[part.page.id].intersection(part.span)) for part in copy)
        if 2 * again < len(_span(copy)):
            for part in copy:
                taken[part.page.id].update(part.span)
            yield copy


def stretches(matches: Sequence[Match]) -> list[list[Match]]:
    """Matches of much the same syllables together, in the passage's order. Each keeps its own."""
    groups: list[list[Match]] = []
    by_block: dict[int, list[list[Match]]] = defaultdict(list)
    for match in matches:
        span = match.span
        for group in by_block[(span.start + span.stop) // 2 // _LONGEST_FORMULA]:
            if 2 * _shared(group[0].span, span) > max(len(group[0].span), len(span)):
                group.append(match)
                break
        else:
            groups.append(group := [match])
            for block in range(span.start // _LONGEST_FORMULA, span.stop // _LONGEST_FORMULA + 1):
                by_block[block].append(group)
    return sorted(groups, key=lambda group: (group[0].span.start, -group[0].span.stop))
