"""Beam search through a lattice of alternatives, scored by the pairs in the index."""

from collections import defaultdict
from collections.abc import Iterable
from math import log
from typing import NamedTuple

from tshol.search.core.index_view import IndexView, Words
from tshol.search.core.results import Why

_BEAM = 12


class Edge(NamedTuple):
    """Input positions `start` to `end` (greater) may be read as `words`, which may be none."""

    start: int
    end: int
    words: Words
    cost: float = 0.0
    why: Why | None = None
    """None for an edge that leaves the query as it is."""


class Rewrite(NamedTuple):
    words: Words
    cost: float
    why: Why


class _Path(NamedTuple):
    rank: float
    cost: float
    words: Words
    costliest: Edge | None


def _units(before: Words, added: Words) -> list[Words]:
    """What the index must hold if `added` is to follow `before`."""
    joined = before[-1:] + added
    if len(joined) == 1:
        return [] if before else [joined]
    return [joined[i : i + 2] for i in range(len(joined) - 1)]


def best_paths(
    edges: Iterable[Edge], length: int, index: IndexView, limit: int, *, rarity_cost: float = 0.1
) -> list[Rewrite]:
    """Paths from 0 to `length` whose pairs all occur, and that change something; best first.

    A path ranks by its edges' costs, plus `rarity_cost` for each nat of its pairs' rarity.
    Its last word may carry a fused particle. Its `why` is that of its costliest change.
    """
    leaving = defaultdict(list)
    for edge in edges:
        leaving[edge.start].append(edge)
    arrived: dict[int, list[_Path]] = defaultdict(list, {0: [_Path(0.0, 0.0, (), None)]})
    for position in range(length):
        steps = [
            (path, edge, _units(path.words, edge.words))
            for path in _best(arrived.pop(position, []), _BEAM)
            for edge in leaving[position]
        ]
        asked = [unit for _, _, units in steps for unit in units]
        pages = dict(zip(asked, index.frequencies(asked), strict=True))
        ends = [units[-1] for _, edge, units in steps if units and edge.end == length]
        last_pages = dict(zip(ends, index.last_frequencies(ends), strict=True))
        for path, edge, units in steps:
            counts = [pages[unit] for unit in units]
            if units and edge.end == length:
                counts[-1] = last_pages[units[-1]]
            if all(counts):
                rarity = sum(log((index.size + 1) / count) for count in counts)
                costlier = edge.why and (not path.costliest or edge.cost > path.costliest.cost)
                arrived[edge.end].append(
                    _Path(
                        path.rank + edge.cost + rarity_cost * rarity,
                        path.cost + edge.cost,
                        path.words + edge.words,
                        edge if costlier else path.costliest,
                    )
                )
    return [
        Rewrite(path.words, path.cost, path.costliest.why)
        for path in _best(arrived[length], limit + 1)
        if path.words and path.costliest and path.costliest.why
    ][:limit]


def _best(paths: list[_Path], limit: int) -> list[_Path]:
    distinct: dict[Words, _Path] = {}
    for path in sorted(paths, key=lambda path: path[:3]):
        distinct.setdefault(path.words, path)
    return list(distinct.values())[:limit]
