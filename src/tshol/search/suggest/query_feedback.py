"""What is said about the query itself: how it was read, and what may have been meant."""

from itertools import islice, product
from typing import NamedTuple

from tshol.index.session import Session
from tshol.search.core.index_view import IndexView, Words
from tshol.search.core.results import Misspelling, Why
from tshol.search.interpret.expansion import Expander
from tshol.search.interpret.interpretation import Interpretation, interpret
from tshol.search.query.ast import Leaf, patterns
from tshol.search.query.parser import ParsedQuery, parse
from tshol.search.query.script_resolution import searched_as
from tshol.search.retrieve.plans import exact_plans, filter_of
from tshol.search.rewrite.synonyms import equivalents, is_name
from tshol.search.suggest.did_you_mean import corrections
from tshol.search.suggest.spellcheck import check_spelling
from tshol.text.tokens import is_syllable, spell

_OTHER_READINGS = 3
_READINGS_TRIED = 12
_SUGGESTIONS = 3
_LONGEST_JOINED = 8
_CORRECTED_TERMS = 8
_CHECKED_QUERIES = 6
_READINGS = (Why.VOCABULARY, Why.PHONETIC, Why.TRANSLITERATION)


class Feedback(NamedTuple):
    searched_as: list[str]
    spelling: list[Misspelling]
    suggestions: list[str]
    """Whole queries that have exact hits, best first."""


class Adviser:
    def __init__(
        self, query: ParsedQuery, index: IndexView, session: Session, expander: Expander
    ) -> None:
        self._query, self._index, self._session, self._expander = query, index, session, expander
        self._count = expander.count

    def feedback(self, meaning: Interpretation, exact_total: int, *, exact_mode: bool) -> Feedback:
        if not meaning.levels:
            return Feedback([], [], [])
        with_operators = patterns(meaning.levels[0].tree)
        is_foreign = meaning.foreign or meaning.is_translated
        found = self._readings_found(meaning) if is_foreign else []
        checked = self._leaves_to_check(meaning, any(leaf.why in _READINGS for leaf in found))
        syllables = [
            word for leaf in (*checked, *with_operators) for word in leaf.words if is_syllable(word)
        ]
        spelling = check_spelling(syllables, self._index, self._session)
        suggestions = []
        # In exact mode, a well-spelt query that has hits gets no suggestions.
        if spelling or not (exact_mode and exact_total):
            misspelt = {misspelling.syllable for misspelling in spelling}
            leaves = checked[:_CORRECTED_TERMS]
            suggestions = self._suggestions(meaning, leaves, misspelt, exact_total)
        exact = searched_as(meaning.levels[0].tree)
        others = [spell(leaf.words) for leaf in found]
        if meaning.is_translated and meaning.telling_words > 1:
            firsts = (word.wordings[0].words for word in meaning.words if word.wordings)
            others = [spell(phrase) for phrase in firsts if is_syllable(phrase[0])]
        kept = exact if exact_total or not others else [leaf.typed for leaf in with_operators]
        readings = list(dict.fromkeys(kept + others))
        return Feedback(readings, spelling, suggestions)

    def _readings_found(self, meaning: Interpretation) -> list[Leaf]:
        """The Tibetan that pages have for text in another script."""
        tibetan = any(is_syllable(word) for leaf in meaning.chosen for word in leaf.words)
        readings = [
            leaf
            for leaf in meaning.rewrites
            if is_syllable(leaf.words[0]) and (leaf.why in _READINGS or not tibetan)
        ]
        found = (leaf for leaf in readings[:_READINGS_TRIED] if self._count(leaf.words))
        return list(islice(found, _OTHER_READINGS))

    def _leaves_to_check(self, meaning: Interpretation, is_read_otherwise: bool) -> list[Leaf]:
        """Latin text that matched as something other than Wylie is not spell-checked as Wylie."""
        text = self._query.text
        return [
            leaf
            for leaf in meaning.chosen
            if not is_read_otherwise or (leaf.source and is_syllable(text[leaf.source[0]]))
        ]

    def _corrections(self, leaf: Leaf, pages: int, misspelt: set[str]) -> list[Words]:
        own = misspelt.intersection(leaf.words)
        is_short = len(leaf.words) <= _LONGEST_JOINED
        if is_short and not own and self._expander.division(leaf.words).is_known_words:
            return []
        corrected = corrections(self._expander.fuzzy(leaf.words), self._count, pages, own)
        if corrected and is_name(leaf.words, self._index):
            # A name that the vocabulary knows is corrected only to another of its names.
            return [
                name for name, _, _ in equivalents(leaf.words, self._index) if name in corrected
            ]
        return corrected

    def _suggestions(
        self, meaning: Interpretation, leaves: list[Leaf], misspelt: set[str], exact_total: int
    ) -> list[str]:
        typed: list[Leaf] = [*patterns(meaning.levels[0].tree), *meaning.chosen]
        (first, *others) = typed
        is_plain = not (others or any(meaning.restriction) or first.literal or first.title_only)
        choices = []
        for leaf in leaves:
            if leaf.source and any(map(is_syllable, leaf.words)):
                pages = exact_total if is_plain else self._count(leaf.words)
                if corrected := self._corrections(leaf, pages, misspelt):
                    choices.append([(leaf.source, spell(name)) for name in corrected])
        found = []
        for changes in islice(product(*choices), _CHECKED_QUERIES):
            text = self._query.text
            for (start, end), written in sorted(changes, reverse=True):
                text = text[:start] + written + text[end:]
            if changes and (is_plain or self._has_hits(text)):
                found.append(text)
        return found[:_SUGGESTIONS]

    def _has_hits(self, text: str) -> bool:
        index = self._index
        meaning = interpret(parse(text, index.syllables), index, self._session)
        plan = exact_plans(meaning, index).exact_pages(filter_of(meaning.restriction, index))
        return bool(plan and self._session.count(plan))
