"""Adding to a query's tree the other phrases that each near step accepts."""

from collections.abc import Iterable
from math import exp

from tshol.search.corpus import Corpus, Words
from tshol.search.latin import loose_readings
from tshol.search.lattice import Rewrite
from tshol.search.near import Near
from tshol.search.repairs import SHORT
from tshol.search.tier import Step
from tshol.search.tree import Branch, Leaf, Node, leaves
from tshol.search.vocabulary import equivalents
from tshol.text.spelling import is_sanskrit
from tshol.text.tokens import is_syllable, words

# A longer query is a pasted passage, which partial matching serves better.
_MOST_WORDS = 64
_MOST_PHRASES = 12
_COST_SCALE = 4.0


class Widener:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._found = False
        self._near: dict[Words, Near] = {}

    def near(self, phrase: Words) -> Near:
        """One for each phrase, so that the steps and the suggestions share their work."""
        if phrase not in self._near:
            self._near[phrase] = Near(phrase, self._corpus)
        return self._near[phrase]

    def widen(self, tree: Node, step: Step, *, found: bool) -> tuple[Node, list[Leaf]]:
        """The wider tree, and the leaves that are new in it. `found`: there are exact hits."""
        self._found = found
        typed = [leaf for leaf in leaves(tree) if not leaf.why]
        added: list[Leaf] = []
        if len(typed) > _MOST_PHRASES or sum(len(leaf.words) for leaf in typed) > _MOST_WORDS:
            return tree, added
        wider = self._widen(tree, step, added)
        return wider, sorted(added, key=lambda leaf: -leaf.closeness)

    def _widen(self, node: Node, step: Step, added: list[Leaf]) -> Node:
        if isinstance(node, Branch):
            parts = [self._widen(part, step, added) for part in node.parts]
            wider = Branch(parts, node.every, node.latin)
            if node.latin and not self._is_settled_wylie(node):
                parts += self._new_leaves(wider, self._of_latin(node.latin, step), added)
            return wider
        if node.literal or node.why:
            return node
        new = self._new_leaves(node, self._of_phrase(node, step), added)
        return Branch([node, *new], every=False) if new else node

    def _is_settled_wylie(self, readings: Branch) -> bool:
        """One word may be Wylie by chance, as "drol" is; several that have exact hits are not."""
        first = next(leaves(readings))
        return self._found and bool(first.forms and first.words[1:]) and is_syllable(first.words[0])

    def _of_phrase(self, leaf: Leaf, step: Step) -> list[Rewrite]:
        near = self.near(leaf.words)
        if step is Step.CLOSEST:
            return [*near.fused(), *equivalents(leaf.words, self._corpus)]
        if self._found and len(leaf.words) > SHORT:
            # It is spelt as some page spells it. One that differs in a place or two holds
            # nearly all of its pairs, and so leads the partial matches. A mantra may differ in all.
            mantra = step is Step.VARIANT and any(map(is_sanskrit, leaf.words))
            return near.variant() if mantra else []
        return near.variant() if step is Step.VARIANT else near.mistaken()

    def _of_latin(self, text: str, step: Step) -> list[Rewrite]:
        if step is Step.CLOSEST:
            return equivalents(words(text), self._corpus)
        return loose_readings(text, self._corpus) if step is Step.VARIANT else []

    def _new_leaves(self, node: Node, rewrites: Iterable[Rewrite], added: list[Leaf]) -> list[Leaf]:
        present = list(leaves(node))
        known = {form for leaf in present for form in leaf.forms}
        new = []
        for phrase, cost, why in rewrites:
            forms = self._corpus.exact_forms(phrase)
            if forms := [form for form in forms if form not in known]:
                known.update(forms)
                closeness = exp(-cost / _COST_SCALE)
                new.append(Leaf(phrase, forms, False, present[0].title_only, None, why, closeness))
        added += new
        return new
