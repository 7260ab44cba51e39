"""Query expansion for text in English, Chinese or phonetics."""

from dataclasses import replace
from math import exp

from tshol.search.core.index_view import IndexView, PhraseCount
from tshol.search.core.results import Why
from tshol.search.core.tuning import TUNING
from tshol.search.interpret.additions import Additions, Step
from tshol.search.interpret.query_words import QueryWord
from tshol.search.interpret.translation import Translation
from tshol.search.query.ast import Branch, Leaf, Node
from tshol.search.rewrite.fuzzy_phrase import FuzzyPhrase
from tshol.search.rewrite.lattice import Edge, Rewrite, best_paths
from tshol.search.rewrite.synonyms import misspelt_names, with_genitive
from tshol.search.rewrite.transliteration import readings_by_sound
from tshol.text.romanization.english import is_english
from tshol.text.tokens import is_ideograph, is_syllable, words

_JOINED_PHRASES = 4
_RESPELT_WORDINGS = 2


def _farther(node: Node, factor: float) -> Node:
    if isinstance(node, Leaf):
        return replace(node, closeness=node.closeness * factor)
    return Branch([_farther(part, factor) for part in node.parts], node.every, node.latin)


def _with_choices(node: Node, new: list[Node]) -> Node:
    if isinstance(node, Branch):
        return Branch([*node.parts, *new], every=False, latin=node.latin) if new else node
    return Branch([node, *new], every=False) if new else node


class ForeignExpander:
    """For one query."""

    def __init__(self, index: IndexView, count: PhraseCount) -> None:
        self._index, self._count = index, count
        self._translations: dict[str, list[QueryWord]] = {}

    def translation(self, text: str) -> list[QueryWord]:
        found = self._translations.get(text) or Translation(text, self._index, self._count).words()
        if self._count.is_final:
            self._translations[text] = found
        return found

    def expand(self, node: Node, text: str, added: Additions) -> Node:
        if added.step is Step.CLOSE:
            return self._translated(node, text, added)
        if added.step is not Step.VARIANT:
            return node
        rewrites = [] if added.found else misspelt_names(words(text), self._index)
        if not any(map(is_ideograph, words(text))) and self._may_be_one_name(text):
            rewrites += readings_by_sound(text, self._index, self._count)
        telling = [word for word in self.translation(text) if word.wordings]
        if len(telling) != 1:
            return _with_choices(node, added.phrases(node, rewrites))
        new = added.phrases(node, [*rewrites, *self._respelt(telling[0])])
        parts = telling[0].parts
        if parts[1:] and not telling[0].is_name and all(part.wordings for part in parts):
            new.append(added.every_word(node, parts, TUNING.apart_cost + TUNING.doubtful_word_cost))
        return _with_choices(node, new)

    def _respelt(self, word: QueryWord) -> list[Rewrite]:
        """Pages may spell a long name or term otherwise than the lexicon."""
        found: list[Rewrite] = []
        for phrase, cost, why in word.wordings[:_RESPELT_WORDINGS]:
            if why is Why.VOCABULARY and len(phrase) > 2 and is_syllable(phrase[0]):
                fuzzy = FuzzyPhrase(phrase, self._index)
                alike = (typo for typo in fuzzy.likely_typos() if typo.why is Why.SOUND)
                found += (Rewrite(r.words, cost + r.cost, why) for r in (*fuzzy.variant(), *alike))
        return found

    def _translated(self, node: Node, text: str, added: Additions) -> Node:
        telling = [word for word in self.translation(text) if word.wordings]
        if not 0 < len(telling) <= TUNING.most_words_apart:
            return node
        before = len(added.leaves)
        rewrites = telling[0].wordings if len(telling) == 1 else self._joined(telling)
        new = added.phrases(node, rewrites)
        if telling[1:]:
            new.append(added.every_word(node, telling, TUNING.apart_cost))
        if not new:
            return node
        # A page on the subject goes before one that has the typed word in a gloss.
        closest = max(leaf.closeness for leaf in added.leaves[before:])
        literal = _farther(node, closest * exp(-TUNING.literal_cost / TUNING.cost_scale))
        return _with_choices(literal, new)

    def _may_be_one_name(self, text: str) -> bool:
        """Then it is read by ear as a whole, as one word has been already."""
        translated = self.translation(text)
        ordinary = (word.typed for word in translated if word.wordings and not word.is_name)
        return len(translated) > 1 and not any(is_english(typed.lower()) for typed in ordinary)

    def _joined(self, telling: list[QueryWord]) -> list[Rewrite]:
        """The words' translations in a row, with or without a genitive between them."""
        is_name = all(word.is_name for word in telling)
        found: list[Rewrite] = []
        if len(telling) > TUNING.most_words_joined:
            return found
        for row in [telling, telling[::-1]] if len(telling) == 2 and not is_name else [telling]:
            edges = [
                Edge(at, at + 1, form, cost / len(row), Why.VOCABULARY)
                for at, word in enumerate(row)
                for phrase, cost, why in word.wordings
                if is_syllable(phrase[0]) and why is not Why.NUMBER
                for form in (phrase, *(with_genitive(phrase) if at < len(row) - 1 else ()))
            ]
            found += best_paths(edges, len(row), self._index, _JOINED_PHRASES)
        return sorted(found, key=lambda rewrite: rewrite.cost)[:_JOINED_PHRASES]
