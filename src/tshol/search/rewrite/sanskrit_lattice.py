"""The ways in which indexed syllables can write a run of Sanskrit letters.

Scribes put tshegs anywhere, so the letters are cut wherever a syllable fits. A place is twice the
number of letters before it; an odd one is inside a letter that two syllables share.

Unlike `lattice.best_paths`, this looks up only the places that it reaches, asks for a pair once
however many paths hold it, and keeps the paths that stop short.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from math import inf, log
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tshol.search.core.index_view import IndexView, Words
from tshol.text.romanization.sanskrit import (
    HEAD,
    TAIL,
    VOWELS,
    glued_to,
    key_start,
    nasal_cost,
    spelt_by,
)

_LONGEST_PIECE = 10
_SHORTEST_GLUED = 8
_REMEMBERED = 30_000
_MOST_STEPS_BACK = 300

_SANDHI = {"a": ("a", "a"), "ā": ("a", "a"), "e": ("a", "i"), "o": ("a", "u"), "y": ("i", "")}
_SANDHI |= {"i": ("i", "i"), "ī": ("i", "i"), "b": ("u", "")}
"""What a letter was before two words met in it."""
_PREFIXES = ("ba", "nu", "Bi", "Di")
"""Ava, anu, abhi and adhi after their first letter, where sandhi is most often undone."""

# Costs are in nats, like those of the spellings.
_SHARED_LETTER, _BEFORE_PREFIX, _CLOSING_M, _GLUED = 1.1, 0.0, 0.5, 1.0
_BUDGET_A_LETTER, _FREE_LETTERS, _MOST_COST = 0.55, 4, 8.0
_RARITY_WEIGHT, _CHANCE_WEIGHT = 0.12, 0.2
_SANSKRIT_PAGES = 100
"""A syllable on more pages than this is taken to be Tibetan on the rest."""
_GAP, _CROWD = 1.1, 0.8
"""A path's window narrows by these for each nat that it trails by, and by its place in order."""
_GLUE_WINDOW = 0.8

_Choices = list[tuple[float, str]]


class Path(NamedTuple):
    rank: float
    cost: float
    words: Words


_Arc = tuple[float, float, float, int, str]
"""A way to a syllable: the best rank by it, its own rank and cost, and the place and syllable
that it comes from, which is "" at the start."""


class _Cache:
    """Look-ups in one generation's syllable keys."""

    def __init__(self) -> None:
        self.by_key: dict[str, list[str]] = {}
        self.pages: dict[str, int] = {}
        self.choices: dict[tuple[str, bool], _Choices | None] = {}


_caches: WeakKeyDictionary[IndexView, _Cache] = WeakKeyDictionary()


def _halves(letters: str, at: int) -> tuple[str, str] | None:
    """What two syllables write for a letter that they share."""
    if not 0 < at < len(letters) - 1:
        return None
    before, letter, after = letters[at - 1], letters[at], letters[at + 1]
    if letter not in VOWELS and before in VOWELS:
        return (letter, letter) if after not in VOWELS else None
    return _SANDHI.get(letter) if letter in VOWELS or after in VOWELS else None


class Letters:
    """A run of letters, and the syllables that may write each stretch of it.

    A syllable that reaches one of the `ends` may run on into another word.
    """

    def __init__(self, letters: str, ends: set[int], index: IndexView, *, marked: bool) -> None:
        self._glue_at = {2 * end for end in ends if end >= _SHORTEST_GLUED}
        self._letters, self.index, self._marked = letters, index, marked
        self.end = 2 * len(letters)
        self.budget = min(_MOST_COST, _BUDGET_A_LETTER * (len(letters) - _FREE_LETTERS) + marked)
        self._halves = [_halves(letters, at) for at in range(len(letters))]
        self._known: dict[int, list[tuple[str, int, float, _Choices]]] = {}
        cache = _caches.get(index)
        if cache is None or len(cache.choices) + len(cache.by_key) > _REMEMBERED:
            cache = _caches[index] = _Cache()
        self._cache = cache

    def _by_key(self, key: str) -> list[str]:
        if (found := self._cache.by_key.get(key)) is None:
            found = self._cache.by_key[key] = self.index.syllables_by_key("k:" + key)
        return found

    def _choices(self, piece: str) -> _Choices | None:
        """Cheapest first; None if no syllable writes the piece, or any longer one."""
        known, asked = self._cache.choices, (piece, self._marked)
        if asked not in known:
            possible = self.index.table("syllable-keys").starting_with("k:" + key_start(piece), 1)
            known[asked] = spelt_by(piece, self._by_key, marked=self._marked) if possible else None
        return known[asked]

    def _pieces(self, place: int) -> list[tuple[str, int, float, _Choices]]:
        """What one syllable may write from a place: letters, their end, a cost, the syllables."""
        if place in self._known:
            return self._known[place]
        found = self._known[place] = []
        at, inside = divmod(place, 2)
        piece = halves[1] if inside and (halves := self._halves[at]) else ""
        if inside and piece and piece in VOWELS:
            found.append((piece, place + 1, 0.0, self._choices(piece) or []))
        for end in range(at + inside, min(at + _LONGEST_PIECE, len(self._letters))):
            if piece and (halves := self._halves[end]):
                left = piece + halves[0]
                prefix = halves[1] == "a" and self._letters.startswith(_PREFIXES, end + 1)
                cut = _BEFORE_PREFIX if prefix else _SHARED_LETTER
                found.append((left, 2 * end + 1, cut, self._choices(left) or []))
            if piece and self._letters[end:] == "m":
                found.append((piece, self.end, _CLOSING_M, self._choices(piece) or []))
            piece += self._letters[end]
            if (choices := self._choices(piece)) is None:
                break
            found.append((piece, 2 * end + 2, 0.0, choices))
        return found

    def surprise(self, first: str, second: str, pages: int) -> float:
        """Least for a common pair, and for one that holds most uses of one of its syllables."""
        if pages >= _SANSKRIT_PAGES:
            return 0.0
        known = self._cache.pages
        if first not in known or second not in known:
            known[first], known[second] = self.index.frequencies([(first,), (second,)])
        rarer = max(pages, min(known[first], known[second], _SANSKRIT_PAGES))
        return _RARITY_WEIGHT * log(_SANSKRIT_PAGES / pages) + _CHANCE_WEIGHT * log(rarer / pages)

    def steps(self, place: int, limit: float) -> list[tuple[float, int, str]]:
        """The cost, end and syllable of each way onward that costs less than the limit."""
        steps = []
        for piece, end, cut, choices in self._pieces(place):
            cheap = choices[: bisect_left(choices, (limit - cut,))]
            if piece[-1] in "mnṇ":
                following = self._letters[end // 2 : end // 2 + 1]
                cheap = [(cost + nasal_cost(s, following), s) for cost, s in cheap]
            steps += [(cost + cut, end, syllable) for cost, syllable in cheap]
            if end in self._glue_at and limit > _GLUE_WINDOW:
                steps += [(_GLUED + cut, end, s) for s in glued_to(piece, self._by_key, HEAD)]
        return steps

    def first_steps(self, place: int, limit: float) -> list[tuple[float, int, str]]:
        """Like `steps`, but the word before may share the syllable, or have taken a vowel."""
        steps = self.steps(place, limit)
        if self._glue_at and place <= 2:
            for piece, end, cut, _ in self._pieces(place):
                # Too many syllables end in any one consonant.
                if piece[:2].strip(VOWELS)[1:] and piece[-1] in VOWELS:
                    steps += [(_GLUED + cut, end, s) for s in glued_to(piece, self._by_key, TAIL)]
            if not place and self._letters[0] in VOWELS:
                later = self.first_steps(2, limit - _GLUED)
                steps += [(cost + _GLUED, end, syllable) for cost, end, syllable in later]
        return steps


class Lattice:
    """The paths from one letter on whose pairs all occur.

    The best path to a place goes on by steps that cost up to `window`; worse ones by cheaper steps.
    """

    def __init__(self, letters: Letters, start: int, window: float) -> None:
        self._letters, self._window = letters, min(window, letters.budget)
        self._arcs: dict[int, dict[str, list[_Arc]]] = defaultdict(lambda: defaultdict(list))
        self._best = [inf] * (letters.end + 1)
        for cost, end, syllable in letters.first_steps(2 * start, self._window):
            self._arcs[end][syllable].append((cost, cost, cost, 0, ""))
            self._best[end] = min(self._best[end], cost)
        for place in range(2 * start, letters.end):
            if place in self._arcs:
                self._advance(place)

    def _advance(self, place: int) -> None:
        index, arcs, best = self._letters.index, self._arcs, self._best
        leader = min(best[place:])
        nodes = sorted((min(ways)[0], last) for last, ways in arcs[place].items())
        for number, (rank, last) in enumerate(nodes, 1):
            limit = self._window - _GAP * (rank - leader) - _CROWD * log(number)
            if limit <= 0:
                return
            steps = self._letters.steps(place, limit)
            pairs = index.frequencies([(last, step[2]) for step in steps])
            for (cost, end, syllable), pages in zip(steps, pairs, strict=True):
                if not (pages or cost or number > 1) and end == self._letters.end:
                    (pages,) = index.last_frequencies([(last, syllable)])
                if pages:
                    own = cost + self._letters.surprise(last, syllable, pages)
                    arcs[end][syllable].append((rank + own, own, cost, place, last))
                    best[end] = min(best[end], rank + own)

    def reaches(self, letter: int) -> bool:
        return 2 * letter in self._arcs

    def paths_to(self, letter: int) -> Iterator[Path]:
        """Distinct ones within the budget, best first."""
        arcs = self._arcs
        seen: set[Words] = set()
        heap: list[tuple[float, float, float, int, str, Words]] = [
            (min(ways)[0], 0.0, 0.0, 2 * letter, last, ())
            for last, ways in arcs.get(2 * letter, {}).items()
        ]
        heapify(heap)
        for _ in range(_MOST_STEPS_BACK):
            if not heap:
                return
            _, rank, cost, place, last, words = heappop(heap)
            if last:
                for best, own, more, start, before in arcs[place][last]:
                    if cost + more <= self._letters.budget:
                        longer = (last, *words)
                        heappush(
                            heap, (rank + best, rank + own, cost + more, start, before, longer)
                        )
            elif words not in seen:
                seen.add(words)
                yield Path(rank, cost, words)
