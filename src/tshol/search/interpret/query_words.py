"""A query's words, each with the wordings by which a page may have it."""

from typing import NamedTuple

from tshol.search.core.index_view import IndexView, Words
from tshol.search.core.results import Why
from tshol.search.rewrite.lattice import Rewrite
from tshol.search.rewrite.syllable_candidates import variant_options
from tshol.search.rewrite.synonyms import equivalents
from tshol.search.rewrite.word_division import DOUBTFUL, Division, Sort
from tshol.text.abbreviations import written_out
from tshol.text.grammar.numerals import number_forms
from tshol.text.grammar.questions import question_places
from tshol.text.tokens import BREAK, spell

_OTHER_WORDINGS = 3
_MISSPELT_COST = 1.5
_SAME_WORD = (Why.SPELLING, Why.ABBREVIATION, Why.PARTICLE)


class QueryWord(NamedTuple):
    typed: str
    wordings: list[Rewrite]
    """Those that pages may hold, closest first. A word with none plays no part."""
    is_name: bool = False
    is_light: bool = False
    """A particle, a question word or their like, which has no wordings."""
    is_sure: bool = True
    """Otherwise it may be only a piece of a word."""
    has_particle: bool = False
    """Fused to it."""
    parts: tuple["QueryWord", ...] = ()
    """The words of a set phrase."""


def occurring(wordings: list[Rewrite], index: IndexView) -> list[Rewrite]:
    """The cheapest of each, closest first."""
    cheapest: dict[Words, Rewrite] = {}
    for wording in sorted(wordings, key=lambda w: w.cost):
        cheapest.setdefault(wording.words, wording)
    return [wording for wording in cheapest.values() if index.inflected_forms(wording.words)]


def numerals(phrase: Words, cost: float) -> list[Rewrite]:
    """A number in digits for one in words, or the other way about."""
    forms = [words for end, words in number_forms(phrase, 0) if end == len(phrase)]
    return [Rewrite(words, cost, Why.NUMBER) for words in forms[:1]]


def _respellings(word: Words, index: IndexView) -> list[Rewrite]:
    return [
        Rewrite((*word[:at], *option.words, *word[at + 1 :]), option.cost, Why.WORDS)
        for at, syllable in enumerate(word)
        for option in variant_options(syllable, index)
        if option.why in _SAME_WORD or (option.why is Why.VERB and at == len(word) - 1)
    ]


def tibetan_words(division: Division, index: IndexView, *, with_variants: bool) -> list[QueryWord]:
    phrase = division.phrase
    asking, found = question_places(phrase), []
    for start, end, plain, sort in division.words:
        if plain == (BREAK,):
            continue
        typed = spell(phrase[start:end])
        if sort is Sort.LIGHT or asking.issuperset(range(start, end)):
            found.append(QueryWord(typed, [], is_light=True))
            continue
        own = [Rewrite(plain, _MISSPELT_COST * (sort is Sort.MISSPELT), Why.WORDS)]
        if with_variants:
            others = [*equivalents(plain, index), *_respellings(plain, index), *numerals(plain, 1)]
            others = [w for w in others if all(w.words != word.plain for word in division.words)]
            own += (w._replace(why=Why.WORDS) for w in occurring(others, index)[:_OTHER_WORDINGS])
        is_fused = sort is Sort.KNOWN and plain[-1] != written_out(phrase[end - 1])
        is_sure = sort not in DOUBTFUL or plain[0].isdigit()
        found.append(
            QueryWord(typed, occurring(own, index), is_sure=is_sure, has_particle=is_fused)
        )
    return found
