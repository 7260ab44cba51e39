"""One form for each way of encoding a syllable, a Chinese character or a word."""

import re
import unicodedata
from functools import cache
from typing import Any

# Format controls, variation selectors, and the Tibetan emphasis, chant and astrological marks.
INVISIBLE = (
    "\u00ad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufe00-\ufe0f\ufeff"
    "\u0f18\u0f19\u0f35\u0f37\u0f3e\u0f3f\u0f86\u0f87\u0fc6"
)
_INVISIBLE = re.compile(f"[{INVISIBLE}]")

# Glyph choices that Unicode gives no decomposition.
_GLYPH_VARIANTS = str.maketrans(
    {"ༀ": "ཨོཾ", "\u0f6a": "ར", "\u0fba": "\u0fad", "\u0fbb": "\u0fb1", "\u0fbc": "\u0fb2"}
)
_MARKS = re.compile("[\u0f39\u0f71-\u0f84\u0f8d-\u0fbc]{2,}")
_SIGN_ORDER = "\u0f39\u0f71\u0f74\u0f72\u0f80\u0f7a\u0f7b\u0f7c\u0f7d\u0f84\u0f7e\u0f82\u0f83\u0f7f"
_DIPHTHONGS = (("\u0f7a", "\u0f7b"), ("\u0f7c", "\u0f7d"))


def _order_marks(match: re.Match[str]) -> str:
    """Subjoined letters keep their order; the signs follow in a fixed one, each once."""
    marks = match[0]
    for single, double in _DIPHTHONGS:
        if marks.count(single) > 1 or double in marks:
            marks = marks.replace(single, double)
    subjoined = [mark for mark in marks if mark >= "\u0f8d"]
    return "".join(subjoined + [sign for sign in _SIGN_ORDER if sign in marks])


def strip_invisible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def normalize_syllable(syllable: str) -> str:
    """Decomposed, without invisible marks, each stack as letter, subjoined letters, signs."""
    plain = unicodedata.normalize("NFKD", strip_invisible(syllable)).translate(_GLYPH_VARIANTS)
    return _MARKS.sub(_order_marks, plain)


@cache
def _simplifier() -> Any:
    from opencc import OpenCC

    return OpenCC("tw2s")


def normalize_ideograph(character: str) -> str:
    """The simplified form. One character at a time, so that context cannot split a pair."""
    form = unicodedata.normalize("NFKC", character)[:1]
    # A Taiwan variant may lead to a character that is itself traditional.
    for _ in range(3):
        form = _simplifier().convert(form)
    return form


def normalize_word(word: str) -> str:
    """A word or number in any other script: case folded, with ASCII digits."""
    if word.isascii():
        return word.lower()
    folded = unicodedata.normalize("NFKC", strip_invisible(word)).casefold()
    return "".join(
        str(unicodedata.decimal(character, character))
        for character in folded
        if character.isalnum() or unicodedata.category(character)[0] == "M"
    )
