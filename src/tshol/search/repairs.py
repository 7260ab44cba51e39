"""Phrases a few edits from a given one whose adjacent pairs all occur in the index.

Unlike `lattice`, which weighs every position, this trusts the phrase wherever the index holds
its pairs. Gap `g` lies before word `g`; it is broken if the index lacks the pair around it.
Edits are tried only at broken gaps, and each round of edits is a few batches of look-ups.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from math import log
from typing import NamedTuple

from tshol.search.corpus import Corpus, Words, index_terms
from tshol.search.lattice import Rewrite

Edit = tuple[int, int, Sequence[Rewrite]]
"""A start, an end, and what may stand for the words between: at least one thing."""

_BEAM = 6
_RARITY_COST = 0.7


class _Path(NamedTuple):
    rank: float
    words: Words
    """Stand for the phrase up to `end`."""
    end: int
    next_gap: int
    """The first broken gap that is left; 0 if none is."""
    cost: float
    dearest: Rewrite | None


_Step = tuple[_Path, int, int, Sequence[Rewrite]]
_Question = tuple[Sequence[Words], bool]
"""Words or pairs to look up, and whether they end the phrase."""


class Repairs:
    """A pair counts as present if at least `floor` pages hold it."""

    def __init__(self, phrase: Words, corpus: Corpus, floor: int = 1) -> None:
        self._phrase, self._corpus, self._floor = phrase, corpus, floor
        pairs = list(pairwise(phrase))
        counts = corpus.frequencies(pairs[:-1]) + corpus.last_frequencies(pairs[-1:])
        self._pages = [corpus.size, *counts, corpus.size]
        self.broken = [gap for gap, pages in enumerate(counts, 1) if pages < floor]

    def doubtful_words(self, gaps: int) -> list[int]:
        """The places beside the rarest few pairs."""
        length = len(self._phrase)
        if length <= gaps + 1:
            return list(range(length))
        weakest = sorted(range(1, length), key=self._pages.__getitem__)[:gaps]
        return sorted({at for gap in weakest for at in (gap - 1, gap)})

    def anywhere(self, edits: Iterable[Edit]) -> list[Rewrite]:
        """What one of these edits makes of a phrase that has no broken gap."""
        start = _Path(0.0, (), 0, 0, 0.0, None)
        return self._finished(self._advance([(start, *edit) for edit in edits], last_round=True))

    def mended(self, edits_at: Callable[[int], Iterable[Edit]], most_edits: int) -> list[Rewrite]:
        """What edits at the broken gaps make of the phrase."""
        if len(self.broken) > 2 * most_edits + 1:
            return []
        paths = [_Path(0.0, (), 0, self.broken[0], 0.0, None)]
        done: list[_Path] = []
        for left in reversed(range(most_edits)):
            steps = [
                (path, start, end, options)
                for path in paths
                for start, end, options in edits_at(path.next_gap)
                # No second insertion at one gap, and no last edit that leaves a gap broken.
                if path.end <= start <= path.next_gap <= end
                and (end > path.end or not path.dearest)
                and (left or end >= self.broken[-1])
            ]
            arrived = self._advance(steps, last_round=not left)
            done += [path for path in arrived if not path.next_gap]
            paths = sorted(path for path in arrived if path.next_gap)[:_BEAM]
            if not paths:
                break
        return self._finished(done)

    def _finished(self, paths: list[_Path]) -> list[Rewrite]:
        found: dict[Words, Rewrite] = {}
        for path in sorted(paths):
            words = path.words + self._phrase[path.end :]
            if path.dearest and words not in found and words != self._phrase:
                found[words] = Rewrite(words, path.cost, path.dearest.why)
        return list(found.values())

    def _advance(self, steps: list[_Step], *, last_round: bool) -> list[_Path]:
        phrase, floor, broken = self._phrase, self._floor, self.broken
        tried = []
        asked: list[_Question] = []
        for path, start, end, options in self._fitting(steps, last_round):
            for option in options:
                words = path.words + phrase[path.end : start] + option.words
                first = max(len(words) - len(option.words) - 1, 0)
                *inner, last = index_terms(words[first:] + phrase[end : end + 1])
                asked += ((inner, False), ([last], end >= len(phrase) - 1))
                tried.append((path, start, end, option, words))
        answers = self._look_up(asked)
        arrived = []
        for path, start, end, option, words in tried:
            counts = next(answers) + next(answers)
            if counts[-1] < floor and end < len(phrase) and not last_round:
                next_gap, counts[-1] = end, floor  # The next word may need an edit too.
            else:
                later = bisect_right(broken, end)
                next_gap = broken[later] if later < len(broken) else 0
            if min(counts) >= floor:
                gain = log(min(counts) / (min(self._pages[start : end + 1]) + 1))
                rank = path.rank + option.cost - _RARITY_COST * gain
                dearer = not path.dearest or option.cost > path.dearest.cost
                dearest = option if dearer else path.dearest
                arrived.append(_Path(rank, words, end, next_gap, path.cost + option.cost, dearest))
        return arrived

    def _fitting(self, steps: list[_Step], last_round: bool) -> Iterator[_Step]:
        """Drops most options by one look-up each, beside a neighbour that is to stay."""
        phrase, floor = self._phrase, self._floor
        asked: list[_Question] = []
        for path, start, end, options in steps:
            before = phrase[start - 1 : start] if start > path.end else path.words[-1:]
            after = phrase[end : end + 1]
            if before and options[0].words:
                pairs = [(before[0], option.words[0]) for option in options]
                asked.append((pairs, not after))
            elif after and options[0].words and last_round:
                pairs = [(option.words[-1], after[0]) for option in options]
                asked.append((pairs, end == len(phrase) - 1))
            else:
                asked.append(((), False))
        for (path, start, end, options), counts in zip(steps, self._look_up(asked), strict=True):
            kept = [o for o, pages in zip(options, counts, strict=False) if pages >= floor]
            yield path, start, end, kept if counts else options

    def _look_up(self, questions: list[_Question]) -> Iterator[list[int]]:
        batches: tuple[list[Words], list[Words]] = ([], [])
        for units, final in questions:
            batches[final].extend(units)
        inner, last = batches
        pages = iter(self._corpus.frequencies(inner)), iter(self._corpus.last_frequencies(last))
        return (list(islice(pages[final], len(units))) for units, final in questions)
