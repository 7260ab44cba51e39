"""Ranked partial matching, so that a whole question or a pasted sentence finds its page."""

from itertools import pairwise

from tshol.index.plan import Combined, Plan
from tshol.index.terms import to_stream
from tshol.search.corpus import Corpus, Words, any_of, phrase_plan
from tshol.search.results import Why
from tshol.search.snippets import Needle
from tshol.search.tier import Step, Tier
from tshol.search.tree import Leaf
from tshol.text.particles import PARTICLES


class Bag:
    def __init__(self, weights: dict[Words, float], corpus: Corpus) -> None:
        self._corpus = corpus
        pages = corpus.frequencies(list(weights))
        self._units = sorted(
            ((weights[u] * corpus.rarity(n), u) for u, n in zip(weights, pages, strict=True) if n),
            reverse=True,
        )[:48]

    @classmethod
    def of_query(cls, chosen: list[Leaf], widened: list[Leaf], corpus: Corpus) -> "Bag":
        weights: dict[Words, float] = {}
        for leaf in chosen:
            for unit in (*pairwise(leaf.words), *zip(leaf.words)):
                if not PARTICLES.issuperset(unit):
                    weights[unit] = 1.0
        return cls(weights, corpus)

    def tier(self, step: Step, earlier: list[Plan]) -> tuple[Tier, Plan] | None:
        size = 2 if step is Step.PHRASES else 1
        needed = [phrase_plan(u) for _, u in self._units if len(u) == size]
        if not needed or step is Step.RELATED:
            return None
        rest = tuple(phrase_plan(u) for _, u in self._units if len(u) < size)
        needles = [Needle(to_stream(u), n, w) for n, (w, u) in enumerate(self._units)]
        return Tier(step, Combined((any_of(needed),), rest), needles, why=Why.PARTIAL), any_of(
            needed
        )
