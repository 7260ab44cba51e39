"""Text to words and clause ends, with their places in the original.

A "word" is the unit of matching in its normal form: a Tibetan syllable, a Chinese
character, or a word or number of another script.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tshol.text.normalize import (
    INVISIBLE,
    normalize_ideograph,
    normalize_syllable,
    normalize_word,
    strip_invisible,
)

TSHEG = "་"
BREAK = "|"
"""The word that stands for the end of a clause."""

_LETTERS = "\u0f00\u0f39\u0f40-\u0f6c\u0f71-\u0f7e\u0f80-\u0f84\u0f86-\u0fbc"
_IDEOGRAPHS = (
    "\u2e80-\u2fdf\u3005\u3007\u3041-\u3096\u30a1-\u30fa\u3400-\u9fff\uf900-\ufaff"
    "\U00020000-\U000323af"
)
# \w leaves out combining marks, which Latin diacritics and the Indic scripts need.
_COMBINING = "\u0300-\u036f\u0900-\u0963\u0981-\u0df3\u1dc0-\u1dff"
_ALPHANUMERIC = f"[^\\W_\u0f00-\u0f1f\u0f2a-\u0fff{_IDEOGRAPHS}]"
# The visarga closes a syllable, and the tsheg after it is usually left out.
_TOKEN = re.compile(
    f"([{_LETTERS}][{_LETTERS}{INVISIBLE}]*(?:\u0f7f[\u0f7f\u0f71-\u0f84]*)?)"
    f"|([{_IDEOGRAPHS}])"
    f"|({_ALPHANUMERIC}(?:[{INVISIBLE}]*+(?:{_ALPHANUMERIC}|[{_COMBINING}]))*+)"
)
_TSHEGS = "་༌࿒"
_CLAUSE_END = re.compile(
    "[\u0f06-\u0f08\u0f0d-\u0f12\u0f14.,;:!?。，、；：！？．｡…‼⁇⁈⁉।॥\u2029\f]"
    # A line end is a paragraph's end, unless it only wraps the line after a tsheg.
    f"|(?:^|[^{_TSHEGS}\\s])[^\\S\\n\\r]*+[\\n\\r]"
    "|(?:\\r\\n|\\n|\\r(?!\\n))[^\\S\\n\\r]*+[\\n\\r]"
)
_LONGEST_CACHED = 32
_NORMALIZED_AT_ONCE = 256
_SYLLABLE, _IDEOGRAPH, _OTHER = 1, 2, 3
_NORMALIZERS = {
    _SYLLABLE: normalize_syllable,
    _IDEOGRAPH: normalize_ideograph,
    _OTHER: normalize_word,
}


class Token(NamedTuple):
    word: str
    start: int
    end: int


@lru_cache(maxsize=1 << 14)
def _normal_form(kind: int, raw: str) -> str:
    return _NORMALIZERS[kind](raw)


def _long_normal_form(kind: int, raw: str) -> str:
    """In slices, since Unicode normalisation is quadratic in a run of marks."""
    starts = range(0, len(raw), _NORMALIZED_AT_ONCE)
    return "".join(_NORMALIZERS[kind](raw[at : at + _NORMALIZED_AT_ONCE]) for at in starts)


def _ends_clause(before: int, gap: str, after: int) -> bool:
    """Whether the characters between two words end a clause. 0 is the text's edge."""
    if gap == TSHEG:
        return False
    gap = strip_invisible(gap)
    if before == after == _OTHER and gap in (".", ",", ":"):
        return False  # 3.14, 1,000, 10:30, example.org
    if _CLAUSE_END.search(gap if before else TSHEG + gap):
        return True
    return before == after == _SYLLABLE and gap.isspace()


def tokenize(text: str) -> Iterator[Token]:
    """Words in order, with a BREAK token wherever a clause ends.

    The text's start counts as coming after a tsheg. No rule looks back past a tsheg,
    so the parts of a text that is cut at tshegs can be tokenized apart.
    """
    position = before = 0
    for match in _TOKEN.finditer(text):
        kind = match.lastindex or 0
        start, end = match.span()
        if start > position and _ends_clause(before, text[position:start], kind):
            yield Token(BREAK, position, start)
        normalize = _normal_form if end - start <= _LONGEST_CACHED else _long_normal_form
        yield Token(normalize(kind, match[0]) or match[0], start, end)
        position, before = end, kind
    if position < len(text) and _ends_clause(before, text[position:], 0):
        yield Token(BREAK, position, len(text))


def cut_between_words(text: str, length: int) -> Iterator[tuple[int, str]]:
    """Parts of about `length` characters, and where each starts. Only a vast word or gap adds more.

    Tokenized apart, they give the words and clause ends of the whole text.
    """
    start = 0
    while len(text) - start > length:
        # The first match may begin inside a word, but it ends where that word does.
        matches = _TOKEN.finditer(text, start + length)
        last, following = next(matches, None), next(matches, None)
        if last is None or following is None:
            break
        gap = text[last.end() : following.start()]
        ends = _ends_clause(last.lastindex or 0, gap, following.lastindex or 0)
        yield start, text[start : last.end()] + ("།" if ends else "")
        start = following.start()
    yield start, text[start:]


def written_words(text: str, start: int) -> Iterator[re.Match[str]]:
    """Where the words of `tokenize` stand, from `start` on; much quicker than reading them."""
    return _TOKEN.finditer(text, start)


def clauses(text: str) -> list[tuple[str, ...]]:
    """The words of each clause."""
    found: list[list[str]] = [[]]
    for token in tokenize(text):
        if token.word == BREAK:
            found.append([])
        else:
            found[-1].append(token.word)
    return [tuple(clause) for clause in found if clause]


def words(text: str) -> tuple[str, ...]:
    """The words of a text, without its clause ends."""
    return tuple(token.word for token in tokenize(text) if token.word != BREAK)


def is_syllable(word: str) -> bool:
    return "\u0f39" <= word[:1] <= "\u0fbc"


def is_ideograph(word: str) -> bool:
    return (
        "\u3005" <= word[:1] <= "\u9fff"
        or "\uf900" <= word[:1] <= "\ufaff"
        or (word[:1] >= "\U00020000")
    )


def spell(phrase: tuple[str, ...]) -> str:
    """Words written out as a reader would type them."""
    written = ""
    for before, word in zip(("", *phrase), phrase, strict=False):
        if word == BREAK:
            written += "། " if is_syllable(before) else ", "
        elif before in ("", BREAK) or (is_ideograph(before) and not is_syllable(word)):
            written += word
        elif is_syllable(before) or is_syllable(word):
            written += TSHEG + word
        else:
            written += word if is_ideograph(word) else " " + word
    return written
