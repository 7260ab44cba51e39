"""Query expansion: adds to the tree the other phrases that each near step accepts."""

from collections.abc import Iterable
from enum import IntEnum
from itertools import pairwise
from math import exp

from tshol.search.core.index_view import IndexView, PhraseCount, Words
from tshol.search.core.results import Why
from tshol.search.core.tuning import TUNING
from tshol.search.query.ast import Branch, Leaf, Node, alternatives, leaves
from tshol.search.rewrite.edit_search import SHORT
from tshol.search.rewrite.fuzzy_phrase import FuzzyPhrase
from tshol.search.rewrite.lattice import Rewrite
from tshol.search.rewrite.synonyms import equivalents, is_name, misspelt_names, segments
from tshol.search.rewrite.transliteration import loose_readings
from tshol.text.grammar.particles import is_light
from tshol.text.spelling import is_sanskrit
from tshol.text.tokens import is_ideograph, is_syllable, words

# A longer query is a pasted passage, which partial matching serves better.
_MOST_WORDS = 64
_MOST_PHRASES = 12

_APART = 2.0
_NAME_APART = 1.5


class Step(IntEnum):
    """How far a phrase may be from the one typed."""

    EXACT = 0
    CLOSE = 1
    VARIANT = 2
    TYPO = 3


class Expander:
    """For one query. It remembers only work, so asking again gives the same."""

    def __init__(self, index: IndexView, count: PhraseCount) -> None:
        self._index, self.count = index, count
        self._found = False
        self._fuzzy_phrases: dict[Words, FuzzyPhrase] = {}

    def fuzzy(self, phrase: Words) -> FuzzyPhrase:
        """One for each phrase, so that the steps and the suggestions share their work."""
        if phrase not in self._fuzzy_phrases:
            self._fuzzy_phrases[phrase] = FuzzyPhrase(phrase, self._index)
        return self._fuzzy_phrases[phrase]

    def expand(self, tree: Node, step: Step, *, found: bool) -> tuple[Node, list[Leaf]]:
        """The wider tree, and the leaves that are new in it. `found`: there are exact hits."""
        self._found = found
        typed = [leaf for leaf in leaves(tree) if not leaf.why]
        added: list[Leaf] = []
        if len(typed) > _MOST_PHRASES or sum(len(leaf.words) for leaf in typed) > _MOST_WORDS:
            return tree, added
        expanded = self._expand(tree, step, added)
        return expanded, sorted(added, key=lambda leaf: -leaf.closeness)

    def _expand(self, node: Node, step: Step, added: list[Leaf]) -> Node:
        if isinstance(node, Leaf):
            if node.literal or node.why:
                return node
            new: list[Node] = [*self._new_leaves(node, self._of_phrase(node, step), added)]
            if step is Step.CLOSE:
                new += self._apart(node, added)
            return Branch([node, *new], every=False) if new else node
        named = node.latin and is_name(words(node.latin), self._index)
        # The words of one name, such as "Larung Gar", are not expanded one by one.
        parts = [
            self._expand(part, step, added) if not named or self._is_wylie(part) else part
            for part in node.parts
        ]
        expanded = Branch(parts, node.every, node.latin)
        if node.latin and not self._is_settled_wylie(node):
            parts += self._new_leaves(expanded, self._of_latin(node.latin, step), added)
        return expanded

    def _apart(self, leaf: Leaf, added: list[Leaf]) -> list[Node]:
        """The phrase split into separate terms, at known names and at numbers.

        Chinese is typed without spaces, and a space in Wylie beside a number may not be a tsheg.
        """
        phrase = leaf.words
        chinese, numbered = any(map(is_ideograph, phrase)), any(map(str.isdigit, phrase))
        if len(phrase) < 2 or not (chinese or (numbered and not leaf.typed)):
            return []
        named = segments(phrase, self._index) if chinese else []
        cuts = {0, len(phrase), *(at for start, end, _ in named for at in (start, end))}
        cuts.update(
            at + side for at, word in enumerate(phrase) if word.isdigit() for side in (0, 1)
        )
        if len(cuts) == 2:
            return []
        names = {start: others for start, _, others in named}
        terms: list[Node] = []
        for start, end in pairwise(sorted(cuts)):
            if not all(map(is_light, phrase[start:end])):
                rewrites = [Rewrite(phrase[start:end], _APART, Why.PARTIAL)]
                rewrites += [
                    Rewrite(name, _NAME_APART, Why.VOCABULARY) for name in names.get(start, ())
                ]
                terms.append(Branch([*self._new_leaves(leaf, rewrites, added)], every=False))
        return [Branch(terms, every=True)] if terms else []

    @staticmethod
    def _is_wylie(reading: Node) -> bool:
        return all(is_syllable(leaf.words[0]) for leaf in leaves(reading) if not leaf.why)

    def _is_settled_wylie(self, readings: Branch) -> bool:
        """One word may be Wylie by chance, as "drol" is; several that have exact hits are not."""
        first = next(leaves(readings))
        return self._found and bool(first.forms and first.words[1:]) and is_syllable(first.words[0])

    def _is_sentence(self, fuzzy: FuzzyPhrase) -> bool:
        """Partial matching serves one better. A mantra or a name may differ in every syllable."""
        phrase = fuzzy.phrase
        if not fuzzy.is_sentence(self.count) or is_name(phrase, self._index):
            return False
        return 4 * sum(map(is_sanskrit, phrase)) < len(phrase)

    def _of_phrase(self, leaf: Leaf, step: Step) -> list[Rewrite]:
        fuzzy = self.fuzzy(leaf.words)
        if not self._found and self._is_sentence(fuzzy):
            return fuzzy.listed() if step is Step.VARIANT else []
        if step is Step.CLOSE:
            return [*fuzzy.fused(), *equivalents(leaf.words, self._index)]
        if self._found and len(leaf.words) > SHORT:
            # A long phrase with exact hits needs no variants: a page that differs in a syllable or
            # two leads the partial matches anyway. A mantra may differ in every syllable.
            mantra = step is Step.VARIANT and any(map(is_sanskrit, leaf.words))
            return fuzzy.variant() if mantra else []
        return fuzzy.variant() if step is Step.VARIANT else fuzzy.typos(self.count)

    def _of_latin(self, text: str, step: Step) -> list[Rewrite]:
        if step is Step.CLOSE:
            return equivalents(words(text), self._index)
        if step is not Step.VARIANT:
            return []
        misspelt = [] if self._found else misspelt_names(words(text), self._index)
        return misspelt + loose_readings(text, self._index, self.count)

    def _new_leaves(self, node: Node, rewrites: Iterable[Rewrite], added: list[Leaf]) -> list[Leaf]:
        title_only = next(leaves(node)).title_only
        known = {form for leaf in alternatives(node) for form in leaf.forms}
        new = []
        for phrase, cost, why in rewrites:
            forms = self._index.exact_forms(phrase)
            if forms := [form for form in forms if form not in known]:
                known.update(forms)
                closeness = exp(-cost / TUNING.cost_scale)
                new.append(Leaf(phrase, forms, False, title_only, None, why, closeness))
        added += new
        return new
