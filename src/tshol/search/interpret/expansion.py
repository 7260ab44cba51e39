"""Query expansion: adds to the tree the other phrases that each near step accepts."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from enum import IntEnum
from math import exp

from tshol.search.core.index_view import IndexView, PhraseCount, Words
from tshol.search.core.results import Why
from tshol.search.core.tuning import TUNING
from tshol.search.interpret.query_words import QueryWord, tibetan_words
from tshol.search.interpret.translation import Translation
from tshol.search.query.ast import Branch, Leaf, Node, alternatives, join, leaves
from tshol.search.rewrite import dictionary
from tshol.search.rewrite.edit_search import SHORT
from tshol.search.rewrite.fuzzy_phrase import FuzzyPhrase
from tshol.search.rewrite.lattice import Edge, Rewrite, best_paths
from tshol.search.rewrite.synonyms import equivalents, is_name, misspelt_names, with_genitive
from tshol.search.rewrite.transliteration import readings_by_sound
from tshol.search.rewrite.word_division import Division, Sort, known_form, sound_alike_words
from tshol.text.foreign_words import FUNCTION_WORDS
from tshol.text.grammar.questions import question_places
from tshol.text.spelling import is_sanskrit
from tshol.text.tokens import BREAK, is_ideograph, is_syllable, words

# A longer query is a pasted passage, which partial matching serves better.
_MOST_WORDS = 64
_MOST_PHRASES = 12
_LONGEST_DIVIDED = 16
_LONGEST_SPACED = 8
_JOINED_PHRASES = 4
_SPACED_COST = 0.6
_INFLECTED = (Why.VOCABULARY, Why.PHONETIC, Why.TRANSLITERATION, Why.WORDS)


class Step(IntEnum):
    """How far a phrase may be from the one typed."""

    EXACT = 0
    CLOSE = 1
    VARIANT = 2
    TYPO = 3


def _farther(node: Node, factor: float) -> Node:
    if isinstance(node, Leaf):
        return replace(node, closeness=node.closeness * factor)
    return Branch([_farther(part, factor) for part in node.parts], node.every, node.latin)


def _is_tibetan(node: Node) -> bool:
    typed = (word for leaf in leaves(node) if not leaf.why for word in leaf.words)
    return any(map(is_syllable, typed))


class Expander:
    """For one query. It remembers only work, so asking again gives the same."""

    def __init__(self, index: IndexView, count: PhraseCount) -> None:
        self._index, self.count = index, count
        self._found = False
        self._fuzzy_phrases: dict[Words, FuzzyPhrase] = {}
        self._translations: dict[str, list[QueryWord]] = {}
        self._divisions: dict[Words, Division] = {}

    def fuzzy(self, phrase: Words) -> FuzzyPhrase:
        """One for each phrase, so that the steps and the suggestions share their work."""
        if phrase not in self._fuzzy_phrases:
            self._fuzzy_phrases[phrase] = FuzzyPhrase(phrase, self._index)
        return self._fuzzy_phrases[phrase]

    def translation(self, text: str) -> list[QueryWord]:
        found = self._translations.get(text) or Translation(text, self._index, self.count).words()
        if self.count.is_final:
            self._translations[text] = found
        return found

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
        # Its first reading is all Wylie, if it can be.
        typed_leaves = (leaf for leaf in leaves(node.parts[0]) if not leaf.why)
        if not all(_is_tibetan(leaf) or leaf.words[0].isdigit() for leaf in typed_leaves):
            return node.latin
        # "song" and "red dog" are Wylie by chance.
        typed = [word for word in words(node.latin) if word not in FUNCTION_WORDS]
        is_english = 0 < len(typed) <= 2 and node.latin.replace(" ", "").isalpha()
        is_english = is_english and all(len(w) > 2 and dictionary.is_ordinary(w) for w in typed)
        return node.latin if is_english else ""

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
        if not node.is_typed:
            return node
        if text := self.foreign_text(node):
            return self._expand_foreign(node, text, step, added)
        if isinstance(node, Leaf):
            if node.literal or not (_is_tibetan(node) or any(map(str.isdigit, node.words))):
                return node
            new: list[Node] = [*self._new_leaves(node, self._of_phrase(node, step), added)]
            new += self._words_apart(node, step, added)
            return Branch([node, *new], every=False) if new else node
        parts = [self._expand(part, step, added) for part in node.parts]
        expanded = Branch(parts, node.every, node.latin)
        if node.latin and not self._is_settled_wylie(node):
            parts += self._new_leaves(expanded, self._of_latin(node.latin, step), added)
        return expanded

    def _expand_foreign(self, node: Node, text: str, step: Step, added: list[Leaf]) -> Node:
        if step is not Step.CLOSE:
            if isinstance(node, Leaf) or step is not Step.VARIANT:
                return node
            rewrites = [] if self._found else misspelt_names(words(text), self._index)
            if self._may_be_one_name(text):
                rewrites += readings_by_sound(text, self._index, self.count)
            new: list[Node] = [*self._new_leaves(node, rewrites, added)]
            return Branch([*node.parts, *new], node.every, node.latin) if new else node
        telling = [word for word in self.translation(text) if word.wordings]
        if len(telling) > TUNING.most_words_apart:
            return node
        before = len(added)
        rewrites = telling[0].wordings if len(telling) == 1 else self._joined(telling)
        new = [*self._new_leaves(node, rewrites, added)]
        if telling[1:]:
            new.append(self._every_word(node, telling, TUNING.apart_cost, added))
        if not new:
            return node
        # A page on the subject goes before one that has the typed word in a gloss.
        closest = max(leaf.closeness for leaf in added[before:])
        literal = _farther(node, closest * exp(-TUNING.literal_cost / TUNING.cost_scale))
        if isinstance(literal, Branch):
            return Branch([*literal.parts, *new], every=False, latin=literal.latin)
        return Branch([literal, *new], every=False)

    def _may_be_one_name(self, text: str) -> bool:
        """Then it is read by ear as a whole, as one word has been already."""
        translated = self.translation(text)
        return len(translated) > 1 and all(w.is_name or not w.wordings for w in translated)

    def _joined(self, telling: list[QueryWord]) -> list[Rewrite]:
        """The words' translations in a row, with or without a genitive between them."""
        is_name = all(word.is_name for word in telling)
        found = []
        for row in [telling, telling[::-1]] if len(telling) == 2 and not is_name else [telling]:
            edges = [
                Edge(at, at + 1, form, cost / len(row), why)
                for at, word in enumerate(row)
                for phrase, cost, why in word.wordings
                if is_syllable(phrase[0]) and why is not Why.NUMBER
                for form in (phrase, *(with_genitive(phrase) if at < len(row) - 1 else ()))
            ]
            found += best_paths(edges, len(row), self._index, _JOINED_PHRASES)
        return sorted(found, key=lambda rewrite: rewrite.cost)[:_JOINED_PHRASES]

    def _every_word(
        self, node: Node, telling: list[QueryWord], cost: float, added: list[Leaf]
    ) -> Node:
        title_only = next(leaves(node)).title_only
        choices = [
            [self._leaf(w._replace(cost=w.cost + cost), title_only, ()) for w in word.wordings]
            for word in telling
        ]
        added += (leaf for choice in choices for leaf in choice)
        return Branch([join([*choice], every=False) for choice in choices], every=True)

    def _words_apart(self, leaf: Leaf, step: Step, added: list[Leaf]) -> list[Node]:
        """Tibetan is typed with a tsheg between words too, and pages may have them anywhere."""
        phrase, index = leaf.words, self._index
        if step is Step.CLOSE or not 2 <= len(phrase) <= _LONGEST_DIVIDED:
            return []
        division, asking = self.division(phrase), question_places(phrase)
        sorts = [
            w.sort for w in division.words if w.sort is not Sort.LIGHT and w.start not in asking
        ]
        # A number often stands apart from its neighbours, whatever they are.
        doubtful = 0 if any(map(str.isdigit, phrase)) else sorts.count(Sort.SYLLABLE)
        if len(division.words) < 2 or not 0 < len(sorts) <= TUNING.most_words_apart:
            return []
        # A piece of a word may be a typo, so the typos get their turn.
        is_sure = not doubtful and Sort.MISSPELT not in sorts
        if step is not (Step.VARIANT if is_sure else Step.TYPO) or doubtful * 2 > len(sorts):
            return []
        if self._found and not (division.is_known_words or any(map(str.isdigit, phrase))):
            return []
        telling = [w for w in tibetan_words(division, index, with_variants=True) if not w.is_light]
        if not all(word.wordings for word in telling):
            return []
        cost = TUNING.apart_cost + TUNING.doubtful_word_cost * (doubtful + max(0, len(telling) - 2))
        return [self._every_word(leaf, telling, cost, added)]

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

    def _spaced(self, phrase: Words) -> Iterator[Rewrite]:
        """As in a text that has a space, and no tsheg, after each word or each syllable."""
        if not 3 <= len(phrase) <= _LONGEST_SPACED or BREAK in phrase:
            return
        for longest in (len(phrase) - 1, 3, 1):
            divided = [phrase[w.start : w.end] for w in self.division(phrase).of_at_most(longest)]
            spaced = tuple(syllable for word in divided for syllable in (BREAK, *word))[1:]
            yield Rewrite(spaced, _SPACED_COST * (1 if longest > 1 else 2), Why.SPELLING)

    def _of_phrase(self, leaf: Leaf, step: Step) -> list[Rewrite]:
        phrase, index = leaf.words, self._index
        fuzzy = self.fuzzy(phrase)
        spaced = list(self._spaced(phrase)) if step is Step.CLOSE else []
        if not self._found and self._is_sentence(fuzzy):
            return fuzzy.listed() if step is Step.VARIANT else spaced
        if step is Step.CLOSE:
            return [*fuzzy.fused(), *equivalents(phrase, index), *spaced]
        if self._found and len(phrase) > SHORT:
            # A long phrase with exact hits needs no variants: a page that differs in a syllable or
            # two leads the partial matches anyway. A mantra may differ in every syllable.
            mantra = step is Step.VARIANT and any(map(is_sanskrit, phrase))
            return fuzzy.variant() if mantra else []
        if step is Step.TYPO:
            return fuzzy.likely_typos() if self._found else fuzzy.typos(self.count)
        by_ear = [] if known_form(phrase, index) else sound_alike_words(phrase, index)[:2]
        return [*fuzzy.variant(), *by_ear]

    def _of_latin(self, text: str, step: Step) -> list[Rewrite]:
        if step is Step.CLOSE:
            return equivalents(words(text), self._index)
        if step is not Step.VARIANT:
            return []
        misspelt = [] if self._found else misspelt_names(words(text), self._index)
        return misspelt + readings_by_sound(text, self._index, self.count)

    def _leaf(self, rewrite: Rewrite, title_only: bool, known: Container[Words]) -> Leaf:
        phrase, cost, why = rewrite
        spellings = self._index.inflected_forms if why in _INFLECTED else self._index.exact_forms
        forms = [form for form in spellings(phrase) if form not in known]
        return Leaf(phrase, forms, False, title_only, None, why, exp(-cost / TUNING.cost_scale))

    def _new_leaves(self, node: Node, rewrites: Iterable[Rewrite], added: list[Leaf]) -> list[Leaf]:
        title_only = next(leaves(node)).title_only
        known = {form for leaf in alternatives(node) for form in leaf.forms}
        new = []
        for rewrite in rewrites:
            if (leaf := self._leaf(rewrite, title_only, known)).forms:
                known.update(leaf.forms)
                new.append(leaf)
        added += new
        return new
