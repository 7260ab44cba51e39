"""`author:` with a name in another script or spelling, read as a query's words are."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tshol.index.field_tags import author_filter
from tshol.index.plan import Combined, Plan
from tshol.index.session import Session
from tshol.search.core.index_view import IndexView, PhraseCount, Words, any_of
from tshol.search.query.parser import Filter
from tshol.search.rewrite import dictionary
from tshol.search.rewrite.phonetic_decoder import names_spelt_by
from tshol.search.rewrite.synonyms import is_operators, terms_at
from tshol.search.rewrite.transliteration import readings_by_sound, wylie_readings
from tshol.text.romanization.english import is_english
from tshol.text.tokens import is_ideograph, is_syllable, spell, words

_MOST_READINGS = 72
"""For all of a query's names. Each takes some ten of the 1,024 terms that a cluster allows."""


def _listed(name: Words, index: IndexView) -> list[Words]:
    """The other names for the whole of it. Those that no page's text has count too."""
    found = [n for term in terms_at(name, 0, index) if term.end == len(name) for n in term.names]
    if not (is_syllable(name[0]) or is_operators(name, index)):
        look_up = dictionary.from_chinese if is_ideograph(name[0]) else dictionary.from_english
        # Mr Smith is no blacksmith.
        if (translations := look_up(name)) and translations.name:
            found += translations.weights
    return found


def _any_name(names: Iterable[Words], most: int) -> Plan:
    return Combined(should=tuple(author_filter(spell(n)) for n in [*dict.fromkeys(names)][:most]))


def _plan(typed: str, index: IndexView, count: PhraseCount, most: int) -> Plan:
    name = words(typed)
    whole = _listed(name, index)
    plans = [author_filter(typed)]
    if not (any(map(is_syllable, name)) or wylie_readings(typed)):
        whole += (reading.words for reading in readings_by_sound(typed, index, count))
        if not any(map(is_ideograph, name)) and not all(map(is_english, name)):
            each = ([*_listed((word,), index), *names_spelt_by(word, index)] for word in name)
            plans.append(Combined(tuple(_any_name(n, most * 3 // 4 // len(name)) for n in each)))
    return any_of([*plans, _any_name(whole, most // 4)])


def with_other_names(filters: Sequence[Filter], index: IndexView, session: Session) -> list[Filter]:
    named = [given for given in filters if given.name == "author" and words(given.value)]
    count = PhraseCount(index, session)
    return [
        replace(given, plan=_plan(given.value, index, count, _MOST_READINGS // len(named)))
        if given in named
        else given
        for given in filters
    ]
