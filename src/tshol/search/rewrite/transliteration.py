"""The Tibetan that a run of Latin letters may stand for."""

import re
from collections.abc import Container

from tshol.search.core.index_view import IndexView, PhraseCount, Words
from tshol.search.rewrite.lattice import Rewrite
from tshol.search.rewrite.phonetic_decoder import decode
from tshol.text.romanization.loose_wylie import without_diacritics
from tshol.text.romanization.wylie import strict_conversions
from tshol.text.tokens import clauses, is_ideograph, words

MOST_READINGS = 6
MOST_LETTERS = 120
"""Longer text is read only as strict Wylie."""

_WORD = re.compile(r"\d+|(?:[^\W\d_]|['+~`^])+(?:\.[yY][A-Za-z']+)?")


def wylie_readings(text: str, known: Container[str] = ()) -> list[list[Words]]:
    """The clauses of each strict reading, best first; none if the text is not Wylie.

    Pass the index's syllables as `known`: a loan such as "kirti" is Wylie only if it occurs.
    """
    readings = [clauses(tibetan) for tibetan in strict_conversions(text, known)]
    return [reading for i, reading in enumerate(readings) if reading not in readings[:i]]


def _typed_words(text: str) -> list[str]:
    return [word for word in _WORD.findall(without_diacritics(text)) if word.strip("'+~`^")]


def loose_readings(text: str, index: IndexView, count: PhraseCount) -> list[Rewrite]:
    """Phrases in the index that the whole text may spell loosely or by ear, cheapest first."""
    typed = _typed_words(text)
    if sum(map(len, typed)) > MOST_LETTERS or all(map(str.isdigit, typed)):
        return []
    strict = [reading[0] for reading in wylie_readings(text, index.syllables)[:1]]
    return [found for found in decode(typed, index, count) if found.words not in strict][
        :MOST_READINGS
    ]


def readings_by_sound(text: str, index: IndexView, count: PhraseCount) -> list[Rewrite]:
    """For a name that no list has, cheapest first. Ordinary English is never read by ear."""
    # Not at the top: a query in Tibetan script needs none of their tables.
    from tshol.search.rewrite.name_readings import chinese_readings, foreign_readings
    from tshol.search.rewrite.sanskrit import sanskrit_readings
    from tshol.text.romanization.english import is_english

    typed = words(text)
    if any(map(is_ideograph, typed)):
        return chinese_readings(typed, index, count)
    if all(word.isdigit() or is_english(word) for word in typed):
        return []
    found = loose_readings(text, index, count) + sanskrit_readings(text, index, count)
    if len(typed) == 1:
        found += foreign_readings(text, index, count)
    cheapest = {reading.words: reading for reading in sorted(found, key=lambda r: -r.cost)}
    return sorted(cheapest.values(), key=lambda reading: reading.cost)[:MOST_READINGS]
