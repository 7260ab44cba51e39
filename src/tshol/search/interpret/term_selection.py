"""Selects a query's words and pairs for partial matching, and weighs them by IDF."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from tshol.search.core.index_view import IndexView, PhraseCount, Words
from tshol.search.core.results import Why
from tshol.search.query.ast import Leaf
from tshol.search.rewrite.syllable_candidates import variant_options
from tshol.search.rewrite.synonyms import segments
from tshol.search.rewrite.transliteration import loose_terms
from tshol.text.grammar.fusion import without_fused
from tshol.text.grammar.numerals import number_forms
from tshol.text.grammar.particles import (
    PARTICLES,
    QUESTION_ENDINGS,
    QUESTION_PHRASES,
    QUESTION_WORDS,
    is_light,
)
from tshol.text.tokens import BREAK, is_ideograph, is_syllable

_MOST_WORDS = 40
_MOST_PAIRS = 40
_TELLING_WORDS = 12
_SHORT_QUERY = 6
_NAMES_ADDED = 2
_CORRECTIONS = (Why.TYPO, Why.SOUND, Why.SPELLING, Why.ABBREVIATION)
_SAME_WORD = (Why.SPELLING, Why.ABBREVIATION)
_READINGS = (Why.PHONETIC, Why.TRANSLITERATION)


class WeightedTerm(NamedTuple):
    rarity: float
    words: Words
    pages: int


class SelectedTerms(NamedTuple):
    phrases: list[Words]
    words: list[WeightedTerm]
    """Rarest first, like `pairs`."""
    pairs: list[WeightedTerm]
    wordings: list[list[Words]]
    """The phrases again, as ways of putting the whole query. The typed one is first."""

    @property
    def telling_words(self) -> list[WeightedTerm]:
        """Any one of these makes a page match in `broad` mode."""
        single = self.words[:_TELLING_WORDS]
        return [unit for unit in single if not is_light(unit.words[0])] or single


def _without_questions(phrase: Words) -> Iterator[Words]:
    """The phrase cut at its question words, which an answer would not contain."""
    asking = {at for at, word in enumerate(phrase) if word in QUESTION_WORDS or word == BREAK}
    for at, pair in enumerate(pairwise(phrase)):
        if pair in QUESTION_PHRASES:
            asking.update((at, at + 1))
    if asking or phrase[-1] in QUESTION_ENDINGS:
        # The auxiliaries that end a question go too.
        tail = takewhile(
            lambda at: at in asking or is_light(phrase[at]), range(len(phrase) - 1, 0, -1)
        )
        asking.update(list(tail))
    for before, after in pairwise([-1, *sorted(asking), len(phrase)]):
        if after > before + 1:
            yield phrase[before + 1 : after]


def _in_tibetan(typed: list[Words], index: IndexView, count: PhraseCount) -> Iterator[Words]:
    """Other names for the query's terms, and readings of its Latin words one by one."""
    whole = tuple(word for phrase in typed for word in phrase)
    if len(whole) > _SHORT_QUERY and all(is_syllable(w) or w.isdigit() for w in whole):
        return
    unnamed = dict(enumerate(whole))
    for start, end, names in segments(whole[: _MOST_WORDS * 2], index):
        yield from sorted(names, key=lambda name: not is_syllable(name[0]))[:_NAMES_ADDED]
        for at in range(start, end if names else start):
            del unnamed[at]
    latin = [w for w in unnamed.values() if w.isalpha() and not (is_syllable(w) or is_ideograph(w))]
    for _, readings in loose_terms(" ".join(w for w in latin if not is_light(w)), index, count):
        # Nearly any short English word sounds like some one syllable.
        yield from (reading.words for reading in readings[:1] if len(reading.words) > 1)


def _respellings(word: str, index: IndexView) -> list[Words]:
    if word.isdigit():
        return [words for _, words in number_forms((word,), 0)[:1]]
    return [words for words, _, why in variant_options(word, index) if why in _SAME_WORD]


def _usually_spelt(phrases: list[Words], index: IndexView) -> list[Words]:
    """The phrases that change if each word is given the commonest of its spellings."""
    options = {word: [(word,), *_respellings(word, index)] for p in phrases for word in p}
    asked = [option[:2] for listed in options.values() if len(listed) > 1 for option in listed]
    pages = dict(zip(asked, index.frequencies(asked), strict=True))
    usual = {
        word: listed[-1] if word.isdigit() else max(listed, key=lambda o: pages.get(o[:2], 0))
        for word, listed in options.items()
    }
    respelt = [tuple(part for word in phrase for part in usual[word]) for phrase in phrases]
    return [phrase for phrase in respelt if phrase not in phrases]


def _units(candidates: list[Words], index: IndexView, limit: int) -> list[WeightedTerm]:
    wanted = [words for words in dict.fromkeys(candidates) if not PARTICLES.issuperset(words)]
    found = zip(wanted, index.frequencies(wanted), strict=True)
    units = [WeightedTerm(index.rarity(pages), words, pages) for words, pages in found if pages]
    return sorted(units, reverse=True)[:limit]


def select_terms(
    chosen: Sequence[Leaf], rewrites: Sequence[Leaf], index: IndexView, count: PhraseCount
) -> SelectedTerms:
    typed = [leaf.words for leaf in chosen]
    phrases = [part for phrase in typed for part in _without_questions(phrase)] or typed
    wordings = [phrases, list(_in_tibetan(phrases, index, count))]
    respelt = _usually_spelt([*wordings[0], *wordings[1]], index)
    for reasons in (_READINGS, _CORRECTIONS):
        wordings.append([leaf.words for leaf in rewrites if leaf.why in reasons][:1])
    phrases = [*(phrase for wording in wordings for phrase in wording), *respelt]
    words: list[Words] = [(word,) for phrase in phrases for word in phrase]
    pairs: list[Words] = [pair for phrase in phrases for pair in pairwise(phrase)]
    # A page may have a name without the particle that the query fused to it, or with one.
    pairs += [(first, without_fused(second)) for first, second in pairs]
    pairs += [form for p in phrases if len(p) > 1 for form in index.exact_forms(p[-2:])]
    words += [(without_fused(word),) for (word,) in words]
    return SelectedTerms(
        phrases,
        _units(words, index, _MOST_WORDS),
        _units(pairs, index, _MOST_PAIRS),
        [wording for wording in wordings if wording],
    )
