"""The phrases that one step of expansion adds to a tree."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from enum import IntEnum
from math import exp

from tshol.search.core.index_view import IndexView, PhraseCount, Words
from tshol.search.core.results import Why
from tshol.search.core.tuning import TUNING
from tshol.search.interpret.query_words import QueryWord
from tshol.search.query.ast import Branch, Leaf, Node, alternatives, join, leaves
from tshol.search.rewrite.lattice import Rewrite

_INFLECTED = (Why.VOCABULARY, Why.PHONETIC, Why.TRANSLITERATION, Why.WORDS)
"""The query says nothing of these phrases' particles, so any will do."""


class Step(IntEnum):
    """How far a phrase may be from the one typed."""

    EXACT = 0
    CLOSE = 1
    VARIANT = 2
    TYPO = 3


class Additions:
    def __init__(self, step: Step, index: IndexView, count: PhraseCount, *, found: bool) -> None:
        self.step, self._index, self._count = step, index, count
        self.found = found
        """Whether the query has exact hits."""
        self.leaves: list[Leaf] = []

    def _leaf(self, rewrite: Rewrite, beside: Node, known: Container[Words] = ()) -> Leaf:
        phrase, cost, why = rewrite
        spellings = self._index.inflected_forms if why in _INFLECTED else self._index.exact_forms
        forms = [form for form in spellings(phrase) if form not in known]
        title_only = next(leaves(beside)).title_only
        return Leaf(phrase, forms, False, title_only, None, why, exp(-cost / TUNING.cost_scale))

    def phrases(self, node: Node, rewrites: Iterable[Rewrite]) -> list[Node]:
        """Those that pages may hold, and that the node does not have already."""
        known = {form for leaf in alternatives(node) for form in leaf.forms}
        new = []
        for rewrite in rewrites:
            if (leaf := self._leaf(rewrite, node, known)).forms:
                known.update(leaf.forms)
                # Most have only their pairs in the index. Knowing so changes nothing but the time.
                is_counted = self._count.is_cheap and leaf.why not in _INFLECTED
                is_absent = is_counted and not self._count(leaf.words)
                new.append(replace(leaf, forms=[]) if is_absent else leaf)
        self.leaves += new
        return [*new]

    def every_word(self, node: Node, words: Sequence[QueryWord], cost: float) -> Node:
        """Matches the pages that have each of the words, anywhere and in any of its wordings."""
        choices = [
            [self._leaf(w._replace(cost=w.cost + cost), node) for w in word.wordings]
            for word in words
        ]
        self.leaves += (leaf for choice in choices for leaf in choice)
        return Branch([join([*choice], every=False) for choice in choices], every=True)
