"""From the syllables that each stretch of a name may stand for, to phrases in the index.

Unlike `lattice.best_paths`, this knows no syllable for certain: "ta" may be any of thirty,
and only the next one shows that it is བཀྲ. So it prunes pairs, not first syllables.
Costs are in nats, like those of the spellings.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import inf, log
from typing import Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from tshol.search.core.index_view import IndexView, PhraseCount, Words
from tshol.search.core.results import Why
from tshol.search.rewrite.lattice import Rewrite
from tshol.text.grammar.fusion import without_fused

_REMEMBERED = 10_000
_BEAM = 16
_MARGIN = 4.0
_LEAST_COST = 1.0

_Piece = TypeVar("_Piece", bound=Hashable)


class Spelt(NamedTuple):
    syllable: str
    cost: float
    by_ear: bool = True


class Choice(NamedTuple):
    rank: float
    cost: float
    syllable: str
    by_ear: bool


class Choices(NamedTuple):
    best: list[Choice]
    least_cost: float


class Step(NamedTuple):
    """The input from `start` to `end` may be any one of `choices`."""

    start: int
    end: int
    choices: Choices
    cost: float = 0.0


class Path(NamedTuple):
    rank: float = 0.0
    cost: float = 0.0
    words: Words = ()
    by_ear: bool = False


@dataclass
class Reader(Generic[_Piece]):
    """One way of reading by sound: what a piece of input spells, and how widely to search."""

    spell: Callable[[_Piece, IndexView], Iterable[Spelt]]
    rarity_weight: float
    phrase_weight: float
    breadth: int
    """The choices kept for a piece, and the paths kept at a place."""
    reach: int
    """The i-th best path is tried with the j-th best choice if i times j is at most this."""
    window: float
    """And only if the sum of their ranks is within this of the best sum."""
    slack: float = inf
    """How much dearer than the cheapest spelling, whether it occurs or not, a path may be."""

    def __post_init__(self) -> None:
        self._known: WeakKeyDictionary[IndexView, dict[_Piece, Choices]] = WeakKeyDictionary()

    def _rarity(self, pages: int, index: IndexView) -> float:
        return self.rarity_weight * log((index.size + 1) / (pages + 0.5))

    def choices(self, pieces: Sequence[_Piece], index: IndexView) -> list[Choices]:
        """The likeliest syllables for each piece. They are remembered for each generation."""
        known = self._known.get(index)
        if known is None or len(known) > _REMEMBERED:
            known = self._known[index] = {}
        for piece in pieces:
            if piece not in known:
                cheapest = {s.syllable: s for s in sorted(self.spell(piece, index), reverse=True)}
                counts = index.frequencies([(syllable,) for syllable in cheapest])
                best = sorted(
                    Choice(s.cost + self._rarity(pages, index), s.cost, s.syllable, s.by_ear)
                    for s, pages in zip(cheapest.values(), counts, strict=True)
                )[: self.breadth]
                known[piece] = Choices(best, min((choice.cost for choice in best), default=inf))
        return [known[piece] for piece in pieces]

    def _extend(
        self, paths: list[Path], step: Step, most_cost: float, index: IndexView
    ) -> list[Path]:
        """The likeliest of the paths' continuations that occur. The paths are best first."""
        choices, added = step.choices.best, step.cost
        most_cost -= added
        if not paths[0].words:
            return [
                Path(c.rank + added, c.cost + added, (c.syllable,), c.by_ear)
                for c in choices
                if c.cost <= most_cost
            ]
        worst = paths[0].rank + choices[0].rank + self.window
        tried = [
            (path, choice)
            for place, path in enumerate(paths, 1)
            if path.cost + step.choices.least_cost <= most_cost
            for choice in choices[: self.reach // place]
            if path.cost + choice.cost <= most_cost and path.rank + choice.rank <= worst
        ]
        counts = index.frequencies([(p.words[-1], c.syllable) for p, c in tried])
        longer = [
            Path(
                (p.rank if p.words[1:] else p.cost) + c.cost + added + self._rarity(pages, index),
                p.cost + c.cost + added,
                (*p.words, c.syllable),
                p.by_ear or c.by_ear,
            )
            for (p, c), pages in zip(tried, counts, strict=True)
            if pages
        ]
        return sorted(longer)[:_BEAM]

    def walk(
        self,
        paths: list[Path],
        steps: list[Step],
        length: int,
        index: IndexView,
        most_cost: float = inf,
    ) -> list[Path]:
        """The paths, continued from 0 to `length` through pairs that occur. Steps are by start."""
        onward: dict[int, list[Step]] = defaultdict(list)
        least_left = {length: 0.0}
        for step in reversed(steps):
            if step.choices.best and step.end in least_left:
                onward[step.start].append(step)
                least = step.cost + step.choices.least_cost + least_left[step.end]
                least_left[step.start] = min(least, least_left.get(step.start, inf))
        most_cost = min(most_cost, least_left.get(0, 0) + self.slack)
        arrived: dict[int, list[Path]] = defaultdict(list, {0: paths})
        for start in sorted(onward):
            if here := distinct(arrived[start], self.breadth):
                for step in onward[start]:
                    most = most_cost - least_left[step.end]
                    arrived[step.end] += self._extend(here, step, most, index)
        return arrived[length]

    def with_hits(self, paths: list[Path], count: PhraseCount) -> list[Path]:
        """Pairs can all occur where the phrase does not, so the last rank is by its own count."""
        ranked = sorted(
            path._replace(rank=path.cost - self.phrase_weight * log(pages))
            for path in paths
            if (pages := count(path.words))
        )
        return [path for path in ranked if path.rank <= ranked[0].rank + _MARGIN]


def distinct(paths: Iterable[Path], limit: int) -> list[Path]:
    best: dict[Words, Path] = {}
    for path in sorted(paths):
        best.setdefault(path.words, path)
    return list(best.values())[:limit]


def without_needless_particles(paths: list[Path]) -> list[Path]:
    """ལྷ་ས finds ལྷ་སའི already, so the second stays only if it fits the letters better."""
    costs = {path.words: path.cost for path in sorted(paths, reverse=True)}

    def needless(path: Path) -> bool:
        bare = (*path.words[:-1], without_fused(path.words[-1]))
        return bare != path.words and costs.get(bare, inf) <= path.cost

    return [path for path in paths if not needless(path)]


def as_rewrites(ranked: list[Path], added_cost: float = 0.0) -> list[Rewrite]:
    return [
        Rewrite(
            path.words,
            _LEAST_COST + added_cost + (path.rank - ranked[0].rank),
            Why.PHONETIC if path.by_ear else Why.TRANSLITERATION,
        )
        for path in ranked
    ]
