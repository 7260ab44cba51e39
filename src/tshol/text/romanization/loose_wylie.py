"""Transliteration that is not strict Wylie: marks left out, library diacritics, IAST."""

import re
import unicodedata
from functools import cache

from tshol.text.romanization.wylie import straighten, to_wylie
from tshol.text.structure import split_onset, subjoined

_ASPIRATE = re.compile("(?<=[kctps])ʻ(?=[aeiouyrw])")
# Elsewhere ḥ is the visarga.
_A_CHUNG = re.compile(r"(?<![aeiouāīū])ḥ|ḥ(?=[aeiou])|(?<=\b[gdbm][kgpdzsṅ]a)ḥ|(?<=\bm[kct]ha)ḥ")
_LIBRARY_LETTERS = str.maketrans(
    {
        **{"ṅ": "ng", "ŋ": "ng", "ń": "ng", "ñ": "ny", "ź": "zh", "ž": "zh", "č": "c", "ǰ": "j"},
        **{"ś": "sh", "š": "sh", "ç": "sh", "ẖ": "'", "ʹ": ".", "ä": "ae", "ö": "oe", "ü": "ue"},
        **{"ṭ": "T", "ḍ": "D", "ṇ": "N", "ṣ": "Sh", "ā": "A", "ī": "I", "ū": "U"},
        **{"ṃ": "M", "ṁ": "M", "ḥ": "H", "ṛ": "ri", "ṝ": "rI", "ḷ": "li"},
    }
)
_MARKS = str.maketrans("", "", "+.'-~`^?&")
# Tibetan writes Sanskrit c, j and v as ts, dz and b or w, and doubles letters at will.
_SANSKRIT_LETTERS = (("ts", "c"), ("dz", "j"), ("v", "b"), ("w", "b"), ("ng", "n"), ("ny", "n"))
_DOUBLED = re.compile(r"(.)\1+")
_MIDDLE_D = re.compile("ad(?=m)")


def strip_accents(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))


def without_diacritics(text: str) -> str:
    """Library letters as Wylie's (ṅ as ng, ṭ as T), umlauts as ae, oe and ue."""
    if text.isascii():
        return text
    text = _ASPIRATE.sub("h", unicodedata.normalize("NFC", text))
    if not straighten(text).isascii():
        text = _A_CHUNG.sub("'", text.lower()).translate(_LIBRARY_LETTERS)
    return strip_accents(straighten(text))


def _unmarked(wylie: str) -> str:
    return wylie.translate(_MARKS).lower()


def _as_sanskrit(unmarked: str) -> str:
    for written, folded in _SANSKRIT_LETTERS:
        unmarked = unmarked.replace(written, folded)
    return _DOUBLED.sub(r"\1", unmarked[:1] + unmarked[1:].replace("h", ""))


def _consonants(unmarked: str) -> str:
    return _as_sanskrit(unmarked).replace("a", "").replace("h", "")


def typed_skeleton(typed: str) -> str:
    """What every loose spelling of a syllable has in common."""
    return _DOUBLED.sub(r"\1", _consonants(_unmarked(typed)))


@cache
def _skeleton_letters() -> dict[int, str]:
    letters = [chr(code) for code in range(0x0F40, 0x0F6A) if code != 0x0F48]
    table = {ord(letter): typed_skeleton(to_wylie(letter)) for letter in letters}
    table |= {ord(subjoined(letter)): table[ord(letter)] for letter in letters}
    for sign in map(chr, (0x0F39, *range(0x0F71, 0x0F88))):
        table[ord(sign)] = typed_skeleton(to_wylie("ཨ" + sign).replace("ཨ", ""))
    return table


def skeletons(syllable: str) -> list[str]:
    """The `typed_skeleton` of each way to type the syllable, found without converting it."""
    letters = syllable.translate(_skeleton_letters())
    found = [_DOUBLED.sub(r"\1", letters)]
    if "དྨ" in syllable:
        found.append(found[0].replace("dm", "em"))
    return found


def looseness(typed: str, syllable: str) -> float | None:
    """How far a spelling is from the syllable's Wylie, from 0 up; None if it is another's."""
    wylie = to_wylie(syllable)
    if wylie in (typed, typed.lower()):
        return 0
    typed_letters, letters = _unmarked(typed), _unmarked(wylie)
    if typed_letters == letters:
        # People leave marks out far more often than they add them.
        added = sum(typed.count(mark) > wylie.count(mark) for mark in "'.+AIUMHTDNS")
        return (0.5 if typed.replace("+", "") == wylie.replace("+", "") else 1.5) + 2 * added
    if split_onset(syllable):
        return None
    # A final letter may be read with or without its a; and པདྨ is said "pema".
    spoken = {letters, letters + "a", _MIDDLE_D.sub("e", letters)}
    if typed_letters in spoken:
        return 1.5
    return 4 if _as_sanskrit(typed_letters) in map(_as_sanskrit, spoken) else None
