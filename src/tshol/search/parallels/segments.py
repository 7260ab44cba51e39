"""An alignment as runs of syllables, each of one kind."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tshol.search.parallels.alignment import Link
from tshol.search.parallels.results import SegmentKind
from tshol.search.parallels.variants import are_variants, variant_key

Terms = Sequence[str]


class Run(NamedTuple):
    kind: SegmentKind
    ours: int
    theirs: int
    """How many syllables it has on each side."""


def _difference(ours: Terms, theirs: Terms) -> Run:
    kind: SegmentKind = "changed" if ours and theirs else "omitted" if ours else "added"
    if are_variants(ours, theirs) or list(map(variant_key, ours)) == list(map(variant_key, theirs)):
        kind = "variant"
    return Run(kind, len(ours), len(theirs))


def _steps(ours: Terms, theirs: Terms, links: Sequence[Link]) -> Iterator[Run]:
    our = their = 0
    for link in links:
        if link.ours > our or link.theirs > their:
            yield _difference(ours[our : link.ours], theirs[their : link.theirs])
        yield Run("same" if link.is_same else "variant", 1, 1)
        our, their = link.ours + 1, link.theirs + 1
    if our < len(ours) or their < len(theirs):
        yield _difference(ours[our:], theirs[their:])


def runs(ours: Terms, theirs: Terms, links: Sequence[Link]) -> list[Run]:
    """Of all the terms of both sides, in which the `links` count from 0."""
    found: list[Run] = []
    our = their = 0
    for step in _steps(ours, theirs, links):
        our, their = our + step.ours, their + step.theirs
        if found:
            last = found[-1]
            both = Run(last.kind, last.ours + step.ours, last.theirs + step.theirs)
            if last.kind == step.kind:
                found[-1] = both
                continue
            # In སའི against ས་ཡི, the particle is left over beside a variant.
            if last.kind == "variant" and step.kind != "same":
                sides = ours[our - step.ours - 1 : our], theirs[their - step.theirs - 1 : their]
                if are_variants(*sides):
                    found[-1] = both
                    continue
        found.append(step)
    return found
