"""Words as the engines see them. A change here needs a new ANALYSER_VERSION.

Each common Tibetan letter becomes one ASCII character. Terms are then a third as long to
hash, store and scan, and still name exactly one word.
"""

from collections.abc import Iterable, Sequence
from zlib import crc32

from tshol.text.tokens import BREAK, is_ideograph, is_syllable

ANALYSER_VERSION = 2
PAIR_JOINT = "-"
_OTHER_SCRIPT = "_"
_LONGEST_TERM = 60  # OpenSearch cuts a term, and so a pair, at 255 characters.

_LETTERS = "ཀཁགངཅཆཇཉཏཐདནཔཕབམཙཚཛཝཞཟའཡརལཤསཧཨཊཋཌཎཥ"
_SUBJOINED = "".join(chr(ord(letter) + 0x50) for letter in "ཀཁགངཅཇཉཏཐདནཔཕབམཙཚཛཝཡརལཤསཧཊཋཌཎཥ")
_SIGNS = "\u0f71\u0f72\u0f74\u0f7a\u0f7b\u0f7c\u0f7d\u0f7e\u0f7f\u0f80\u0f82\u0f83\u0f84"
_RESERVED = BREAK + PAIR_JOINT + _OTHER_SCRIPT + '"\\0123456789'
_CODES = "".join(code for code in map(chr, range(0x21, 0x7F)) if code not in _RESERVED)
_TIBETAN = _LETTERS + _SUBJOINED + _SIGNS
_ENCODE = str.maketrans(_TIBETAN, _CODES[: len(_TIBETAN)])
_DECODE = {code: letter for letter, code in _ENCODE.items()}
_ESCAPE = {ord(sign): "\\" + sign for sign in ".?+*|{}[]()^$"}
_ANY_LETTERS = "[^ _|\\-]*"
ANY_TERM = "[^ |\\-]+"
"""A regular expression for any term but BREAK."""


def to_term(word: str) -> str:
    if is_syllable(word):
        term = word.translate(_ENCODE)
    elif word == BREAK or is_ideograph(word):
        term = word
    else:
        term = _OTHER_SCRIPT + word
    if len(term) > _LONGEST_TERM:
        return f"{_OTHER_SCRIPT * 2}{term[:40]}{len(term)}{crc32(term.encode()):08x}"
    return term


def to_word(term: str) -> str:
    """The inverse of `to_term`, but for overlong words."""
    return term[1:] if term.startswith(_OTHER_SCRIPT) else term.translate(_DECODE)


def escaped(term: str) -> str:
    """As a regular expression that Python, tantivy and Lucene all read alike."""
    return term.translate(_ESCAPE)


def glob_of(pieces: Sequence[str]) -> str:
    """A regular expression for the words that are these pieces with any letters between them."""
    script = "" if any(map(is_syllable, pieces)) else _OTHER_SCRIPT
    return script + _ANY_LETTERS.join(escaped(piece.translate(_ENCODE)) for piece in pieces)


def to_stream(words: Iterable[str]) -> str:
    """Terms with a space on each side, so that a phrase is a substring of a text's stream."""
    return f" {' '.join(map(to_term, words))} "
