"""Query expansion: adds to the tree the other phrases that each near step accepts."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from tshol.search.core.index_view import IndexView, PhraseCount, Words
from tshol.search.core.results import Why
from tshol.search.core.tuning import TUNING
from tshol.search.interpret.additions import Additions, Step
from tshol.search.interpret.query_words import tibetan_words
from tshol.search.query.ast import Branch, Leaf, Node, leaves
from tshol.search.rewrite.edit_search import SHORT
from tshol.search.rewrite.fuzzy_phrase import FuzzyPhrase
from tshol.search.rewrite.lattice import Rewrite
from tshol.search.rewrite.synonyms import equivalents, is_name, misspelt_names
from tshol.search.rewrite.transliteration import readings_by_sound
from tshol.search.rewrite.word_division import (
    DOUBTFUL,
    Division,
    Sort,
    known_form,
    sound_alike_words,
)
from tshol.text.grammar.questions import question_places
from tshol.text.spelling import is_sanskrit
from tshol.text.tokens import BREAK, is_ideograph, is_syllable, words

if TYPE_CHECKING:
    from tshol.search.interpret.foreign_expansion import ForeignExpander

# A longer query is a pasted passage, which partial matching serves better.
_MOST_WORDS = 64
_MOST_PHRASES = 12
_LONGEST_DIVIDED = 20
_LONGEST_SPACED = 8
_SPACED_COST = 0.6


def _is_tibetan(node: Node) -> bool:
    typed = (word for leaf in leaves(node) if not leaf.why for word in leaf.words)
    return any(map(is_syllable, typed))


def _is_long_wylie(readings: Branch) -> bool:
    """One word may be Wylie by chance, as "drol" is; several that have exact hits are not."""
    first = next(leaves(readings))
    return bool(first.forms and first.words[1:]) and is_syllable(first.words[0])


class Expander:
    """For one query. It remembers only work, so asking again gives the same."""

    def __init__(self, index: IndexView, count: PhraseCount) -> None:
        self._index, self.count = index, count

        self._fuzzy_phrases: dict[Words, FuzzyPhrase] = {}

        self._divisions: dict[Words, Division] = {}

    def fuzzy(self, phrase: Words) -> FuzzyPhrase:
        """One for each phrase, so that the steps and the suggestions share their work."""
        if phrase not in self._fuzzy_phrases:
            self._fuzzy_phrases[phrase] = FuzzyPhrase(phrase, self._index)
        return self._fuzzy_phrases[phrase]

    @cached_property
    def foreign(self) -> "ForeignExpander":
        # Not at the top: a query in Tibetan script should not wait for its modules.
        from tshol.search.interpret.foreign_expansion import ForeignExpander

        return ForeignExpander(self._index, self.count)

    def division(self, phrase: Words) -> Division:
        if phrase not in self._divisions:
            self._divisions[phrase] = Division(phrase, self._index)
        return self._divisions[phrase]

    def foreign_text(self, node: Node) -> str:
        """What was typed, if it is in Chinese, or in Latin letters but not Wylie."""
        if isinstance(node, Leaf):
            is_open = not (node.literal or node.why)
            return node.typed if is_open and any(map(is_ideograph, node.words)) else ""
        if not node.latin:
            return ""
        from tshol.search.rewrite.dictionary import is_english_too

        # Its first reading is all Wylie, if it can be.
        typed_leaves = (leaf for leaf in leaves(node.parts[0]) if not leaf.why)
        if not all(_is_tibetan(leaf) or leaf.words[0].isdigit() for leaf in typed_leaves):
            return node.latin
        return node.latin if is_english_too(node.latin) else ""

    def expand(self, tree: Node, step: Step, *, found: bool) -> tuple[Node, list[Leaf]]:
        """The wider tree, and the leaves that are new in it. `found`: there are exact hits."""
        typed = [leaf for leaf in leaves(tree) if not leaf.why]
        added = Additions(step, self._index, self.count, found=found)
        if len(typed) > _MOST_PHRASES or sum(len(leaf.words) for leaf in typed) > _MOST_WORDS:
            return tree, []
        expanded = self._expand(tree, added)
        return expanded, sorted(added.leaves, key=lambda leaf: -leaf.closeness)

    def _expand(self, node: Node, added: Additions) -> Node:
        if not node.is_typed:
            return node
        if text := self.foreign_text(node):
            return self.foreign.expand(node, text, added)
        if isinstance(node, Leaf):
            if node.literal or not (_is_tibetan(node) or any(map(str.isdigit, node.words))):
                return node
            new = added.phrases(node, self._of_phrase(node, added.step, found=added.found))
            new += self._words_apart(node, added)
            return Branch([node, *new], every=False) if new else node
        parts = [self._expand(part, added) for part in node.parts]
        expanded = Branch(parts, node.every, node.latin)
        if node.latin and not (added.found and _is_long_wylie(node)):
            parts += added.phrases(
                expanded, self._of_latin(node.latin, added.step, found=added.found)
            )
        return expanded

    def _words_apart(self, leaf: Leaf, added: Additions) -> list[Node]:
        """Tibetan is typed with a tsheg between words too, and pages may have them anywhere."""
        phrase, index, step = leaf.words, self._index, added.step
        if step is Step.CLOSE or not 2 <= len(phrase) <= _LONGEST_DIVIDED:
            return []
        division, asking = self.division(phrase), question_places(phrase)
        sorts = [
            w.sort for w in division.words if w.sort is not Sort.LIGHT and w.start not in asking
        ]
        # A number often stands apart from its neighbours, whatever they are.
        doubtful = 0 if any(map(str.isdigit, phrase)) else sum(sort in DOUBTFUL for sort in sorts)
        if len(division.words) < 2 or not 0 < len(sorts) <= TUNING.most_words_apart:
            return []
        # A piece of a word may be a typo, so the typos get their turn.
        is_sure = not doubtful and Sort.MISSPELT not in sorts
        if step is not (Step.VARIANT if is_sure else Step.TYPO) or doubtful * 2 > len(sorts):
            return []
        if added.found and sorts.count(Sort.KNOWN) < 2 and not any(map(str.isdigit, phrase)):
            return []
        is_few = len(sorts) <= TUNING.most_words_joined
        if not (is_few or is_sure):
            return []
        telling = [
            w for w in tibetan_words(division, index, with_variants=is_few) if not w.is_light
        ]
        if not all(word.wordings for word in telling):
            return []
        cost = TUNING.apart_cost + TUNING.doubtful_word_cost * (doubtful + (len(telling) > 2))
        return [added.every_word(leaf, telling, cost)]

    def _is_sentence(self, fuzzy: FuzzyPhrase) -> bool:
        """Partial matching serves one better. A mantra or a name may differ in every syllable."""
        phrase = fuzzy.phrase
        if not fuzzy.is_sentence(self.count) or is_name(phrase, self._index):
            return False
        return 4 * sum(map(is_sanskrit, phrase)) < len(phrase)

    def _spaced(self, phrase: Words) -> Iterator[Rewrite]:
        """As in a text that has a space, and no tsheg, after each word or each syllable."""
        if not 3 <= len(phrase) <= _LONGEST_SPACED or BREAK in phrase:
            return
        for longest in (len(phrase) - 1, 3, 1):
            divided = [phrase[w.start : w.end] for w in self.division(phrase).of_at_most(longest)]
            spaced = tuple(syllable for word in divided for syllable in (BREAK, *word))[1:]
            yield Rewrite(spaced, _SPACED_COST * (1 if longest > 1 else 2), Why.SPELLING)

    def _of_phrase(self, leaf: Leaf, step: Step, *, found: bool) -> list[Rewrite]:
        phrase, index = leaf.words, self._index
        fuzzy = self.fuzzy(phrase)
        spaced = list(self._spaced(phrase)) if step is Step.CLOSE else []
        if not found and self._is_sentence(fuzzy):
            return fuzzy.listed() if step is Step.VARIANT else spaced
        if step is Step.CLOSE:
            return [*fuzzy.fused(), *equivalents(phrase, index), *spaced]
        if found and len(phrase) > SHORT:
            # A long phrase with exact hits needs no variants: a page that differs in a syllable or
            # two leads the partial matches anyway. A mantra may differ in every syllable.
            mantra = step is Step.VARIANT and any(map(is_sanskrit, phrase))
            return fuzzy.variant() if mantra else []
        if step is Step.TYPO:
            return fuzzy.likely_typos() if found else fuzzy.typos(self.count)
        by_ear = [] if known_form(phrase, index) else sound_alike_words(phrase, index)[:2]
        return [*fuzzy.variant(), *by_ear]

    def _of_latin(self, text: str, step: Step, *, found: bool) -> list[Rewrite]:
        if step is Step.CLOSE:
            return equivalents(words(text), self._index)
        if step is not Step.VARIANT:
            return []
        misspelt = [] if found else misspelt_names(words(text), self._index)
        return misspelt + readings_by_sound(text, self._index, self.count)
