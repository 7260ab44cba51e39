"""The forms under which a name in the vocabulary is kept and found."""

import re
from functools import lru_cache

from tshol.text.romanization.loose_wylie import strip_accents
from tshol.text.tokens import TSHEG, is_ideograph, is_syllable, words

_QUALIFIER = re.compile(r"[(（༼][^()（）༼༽]*[)）༽][\s།་]*$|(?:, |，).*")
_TONE_NUMBER = re.compile("(?:(?<=[a-z][aeiouvnr])|(?<=ng))[1-5](?![0-9])")
_V_FOR_UMLAUT = re.compile("(?<=[ln])v")


def identity(written: str) -> str:
    """Equal for two names that differ only in encoding, case, Chinese script or punctuation."""
    return " ".join(words(written))


def unqualified(written: str) -> str:
    """As a page would write it: "Georgia (U.S. state)" and "Muscat, Oman" lose their ends."""
    bare = _QUALIFIER.sub("", written).strip()
    return bare if words(bare) else written


@lru_cache(maxsize=1 << 14)
def key_part(word: str) -> str:
    """A name is found by its words' parts run together, so pinyin's spaces and tones drop out."""
    if is_syllable(word) or word.isdigit():
        return word + TSHEG
    if is_ideograph(word):
        return word
    return _V_FOR_UMLAUT.sub("u", _TONE_NUMBER.sub("", strip_accents(word)))


def changed_key(name: tuple[str, ...]) -> str:
    """Marks in a generation's vocabulary that the operator added or removed it, in any form."""
    from tshol.text.grammar.foreign_words import stem

    return "!" + "".join(stem(part) if part.isascii() else part for part in map(key_part, name))
