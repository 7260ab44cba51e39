"""The phrases that one step of expansion adds to a tree."""

from collections.abc import Sequence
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
_MOST_PAGES_CHECKED = 5000
"""A phrase of commoner pairs is slow to count, and seldom absent."""


class Step(IntEnum):
    """How far a phrase may be from the one typed."""

    EXACT = 0
    CLOSE = 1
    VARIANT = 2
    TYPO = 3


def _leaf(rewrite: Rewrite, forms: list[Words], title_only: bool, more_cost: float = 0.0) -> Leaf:
    phrase, cost, why = rewrite
    closeness = exp(-(cost + more_cost) / TUNING.cost_scale)
    return Leaf(phrase, forms, False, title_only, None, why, closeness)


class Additions:
    def __init__(self, step: Step, index: IndexView, count: PhraseCount, *, found: bool) -> None:
        self.step, self._index, self._count = step, index, count
        self.found = found
        """Whether the query has exact hits."""
        self.leaves: list[Leaf] = []

    def _forms(self, rewrite: Rewrite) -> list[Words]:
        if rewrite.why in _INFLECTED:
            return self._index.inflected_forms(rewrite.words)
        return self._index.exact_forms(rewrite.words)

    def _is_absent(self, rewrite: Rewrite) -> bool:
        """Most have only their pairs in the index. Knowing so changes nothing but the time."""
        return (
            self._count.is_cheap
            and rewrite.why not in _INFLECTED
            and self._index.pages_at_most(rewrite.words) <= _MOST_PAGES_CHECKED
            and not self._count(rewrite.words)
        )

    def phrases(self, node: Node, rewrites: Sequence[Rewrite]) -> list[Node]:
        """Those that pages may hold, and that the node does not have already."""
        if not rewrites:
            return []
        known = {form for leaf in alternatives(node) for form in leaf.forms}
        title_only, new = next(leaves(node)).title_only, []
        for rewrite in rewrites:
            if forms := [form for form in self._forms(rewrite) if form not in known]:
                known.update(forms)
                new.append(_leaf(rewrite, [] if self._is_absent(rewrite) else forms, title_only))
        self.leaves += new
        return [*new]

    def every_word(self, node: Node, words: Sequence[QueryWord], cost: float) -> Node:
        """Matches the pages that have each of the words, anywhere and in any of its wordings."""
        title_only = next(leaves(node)).title_only
        choices = [
            [_leaf(wording, self._forms(wording), title_only, cost) for wording in word.wordings]
            for word in words
        ]
        self.leaves += (leaf for choice in choices for leaf in choice)
        return Branch([join([*choice], every=False) for choice in choices], every=True)
