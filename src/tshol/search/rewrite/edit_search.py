"""Phrases a few edits from a given one whose adjacent pairs all occur in the index.

`lattice` weighs every position; this edits only where the index lacks the phrase's pairs.
Gap `g` lies before word `g`, and is broken if the index lacks the pair around it.

"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from math import log
from typing import NamedTuple

from tshol.search.core.index_view import IndexView, Words, index_terms
from tshol.search.rewrite.lattice import Rewrite

Edit = tuple[int, int, Sequence[Rewrite]]
"""A start, an end, and what may stand for the words between: at least one thing."""

SHORT = 4
"""A phrase of up to this many words may be edited anywhere."""

_BEAM = 4
_MOST_BROKEN_GAPS = 6
_LONGEST_WITH_SEVERAL_EDITS = 8
_RARITY_COST = 0.7


class _Path(NamedTuple):
    rank: float
    words: Words
    """Stand for the phrase up to `end`."""
    end: int
    next_gap: int
    """The first broken gap that is left; 0 if none is."""
    cost: float
    costliest: Rewrite | None


class _Step(NamedTuple):
    """An edit to add to a path."""

    path: _Path
    start: int
    end: int
    options: Sequence[Rewrite]
    chained: bool = False
    """Whether the word after the edit may change too."""


_Lookup = tuple[Sequence[Words], bool]
"""Words or pairs to look up, and whether they end the phrase."""

_START = _Path(0.0, (), 0, 0, 0.0, None)


class EditSearch:
    """A pair counts as present if at least `min_pages` pages hold it."""

    def __init__(self, phrase: Words, index: IndexView, min_pages: int = 1) -> None:
        self._phrase, self._index, self._min_pages = phrase, index, min_pages
        pairs = list(pairwise(phrase))
        counts = index.frequencies(pairs[:-1]) + index.last_frequencies(pairs[-1:])
        self._pages = [index.size, *counts, index.size]
        self.broken = [gap for gap, pages in enumerate(counts, 1) if pages < min_pages]

    def window(self) -> tuple[int, int]:
        """The latest start and the earliest end of one edit that could find a further page."""
        return (self.broken[0], self.broken[-1]) if self.broken else (len(self._phrase), 0)

    def too_broken(self) -> bool:
        """Whether it is likelier a sentence of the reader's own than a phrase with slips in it."""
        broken = self.broken
        is_scattered = bool(broken) and broken[-1] - broken[0] > 2
        is_long = len(self._phrase) > _LONGEST_WITH_SEVERAL_EDITS
        return len(broken) > _MOST_BROKEN_GAPS or (is_long and is_scattered)

    def once(self, edits: Iterable[Edit]) -> list[Rewrite]:
        """What one of these edits makes of the phrase, likeliest first."""
        first, last = self.window()
        steps = [_Step(_START, *edit) for edit in edits if edit[0] <= first and edit[1] >= last]
        return self._finished(self._advance(steps)) if steps else []

    def several(self, edits_at: Callable[[int], Iterable[Edit]], budget: float) -> list[Rewrite]:
        """What edits at the broken gaps make of the phrase, for at most this cost in all."""
        known: dict[int, list[Edit]] = {}

        def reaching(gap: int) -> list[Edit]:
            if gap not in known:
                known[gap] = [edit for edit in edits_at(gap) if edit[0] <= gap <= edit[1]]
            return known[gap]

        def steps_from(path: _Path) -> Iterator[_Step]:
            for start, end, options in reaching(path.next_gap):
                # A word is put in or left out only between two that stay as they are.
                replaces = end > start and bool(options[0].words)
                affordable = [option for option in options if path.cost + option.cost <= budget]
                if affordable and (start >= path.end if replaces else start > path.end):
                    chained = replaces and end in self.broken
                    chained = chained and any(s == end < e for s, e, _ in reaching(end))
                    yield _Step(path, start, end, affordable, chained)

        paths, done = [_START._replace(next_gap=self.broken[0])], []
        while steps := [step for path in paths for step in steps_from(path)]:
            arrived = self._advance(steps)
            done += [path for path in arrived if not path.next_gap]
            paths = sorted(path for path in arrived if path.next_gap)[:_BEAM]
        return self._finished(done)

    def _finished(self, paths: list[_Path]) -> list[Rewrite]:
        found: dict[Words, Rewrite] = {}
        for path in sorted(paths):
            words = path.words + self._phrase[path.end :]
            if path.costliest and words not in found and words != self._phrase:
                found[words] = Rewrite(words, path.cost, path.costliest.why)
        return list(found.values())

    def _advance(self, steps: list[_Step]) -> list[_Path]:
        phrase, min_pages, broken = self._phrase, self._min_pages, self.broken
        tried = []
        asked: list[_Lookup] = []
        for path, start, end, options, chained in self._fitting(steps):
            head = path.words + phrase[path.end : start]
            before, after, final = head[-1:], phrase[end : end + 1], end >= len(phrase) - 1
            for option in options:
                *inner, last = index_terms(before + option.words + after)
                asked += ((inner, False), ((last,), final))
                tried.append((path, start, end, option, chained, head))
        arrived = []
        answers = self._look_up(asked)
        for path, start, end, option, chained, head in tried:
            counts = next(answers) + next(answers)
            if chained and counts[-1] < min_pages:
                next_gap, counts[-1] = end, min_pages
            else:
                later = bisect_right(broken, end)
                next_gap = broken[later] if later < len(broken) else 0
            if (pages := min(counts)) >= min_pages:
                gain = log(pages / (min(self._pages[start : end + 1]) + 1))
                rank = path.rank + option.cost - _RARITY_COST * gain
                costliest = (
                    path.costliest
                    if path.costliest and path.costliest.cost >= option.cost
                    else option
                )
                cost = path.cost + option.cost
                arrived.append(_Path(rank, head + option.words, end, next_gap, cost, costliest))
        return arrived

    def _fitting(self, steps: list[_Step]) -> Iterator[_Step]:
        """Prunes each option by one look-up: its pair with the rarer unchanged neighbour."""
        phrase, min_pages = self._phrase, self._min_pages
        pages = self._index.frequencies([(word,) for word in phrase])
        # Skip edits beside a word that no page has. The last word may occur with a particle.
        steps = [s for s in steps if s.chained or s.end >= len(phrase) - 1 or pages[s.end]]
        steps = [s for s in steps if s.start == s.path.end or pages[s.start - 1]]
        asked: list[_Lookup] = []
        for path, start, end, options, chained in steps:
            before = phrase[start - 1 : start] if start > path.end else path.words[-1:]
            fixed_after = end < len(phrase) and not chained
            if len(options) == 1 or not (before or fixed_after):
                asked.append(((), False))
            elif fixed_after and (not before or start == end or pages[end] < pages[start - 1]):
                after = phrase[end]
                asked.append(([(o.words[-1], after) for o in options], end == len(phrase) - 1))
            else:
                asked.append(([(before[0], o.words[0]) for o in options], end == len(phrase)))
        for step, counts in zip(steps, self._look_up(asked), strict=True):
            if not counts:
                yield step
            elif kept := [
                o for o, held in zip(step.options, counts, strict=True) if held >= min_pages
            ]:
                yield _Step(step.path, step.start, step.end, kept, step.chained)

    def _look_up(self, lookups: list[_Lookup]) -> Iterator[list[int]]:
        batches: tuple[list[Words], list[Words]] = ([], [])
        for units, final in lookups:
            batches[final].extend(units)
        inner, last = batches
        pages = iter(self._index.frequencies(inner)), iter(self._index.last_frequencies(last))
        return (list(islice(pages[final], len(units))) for units, final in lookups)
