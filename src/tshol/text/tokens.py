"""Text to words and clause ends, with their places in the original.

A "word" is the unit of matching in its normal form: a Tibetan syllable, a Chinese
character, or a word or number of another script.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

from tshol.text.characters import ALPHANUMERIC, COMBINING, HEAD_SIGNS, IDEOGRAPHS, LETTERS
from tshol.text.clauses import CLAUSE_END
from tshol.text.grammar.asides import (
    BLANK,
    MARKER,
    SEVEN,
    blank_asides,
    blank_notes,
    is_honorific,
    may_have_asides,
)
from tshol.text.normalize import (
    INVISIBLE,
    normalize_ideograph,
    normalize_syllable,
    normalize_word,
)

TSHEG = "་"
BREAK = "|"
"""The word that stands for the end of a clause."""

_HEAD = f"[{HEAD_SIGNS}](?=[\u0f71-\u0f84\u0f8d-\u0fbc])"
_NO_GAP = re.compile(f"[{BLANK}{HEAD_SIGNS}{INVISIBLE}]")
# The visarga closes a syllable, and the tsheg after it is usually left out.
_TOKEN = re.compile(
    f"((?:[{LETTERS}]|{_HEAD})[{LETTERS}{INVISIBLE}]*+(?:{_HEAD}[{LETTERS}{INVISIBLE}]*+)*+"
    "(?:\u0f7f[\u0f7f\u0f71-\u0f84]*)?)"
    f"|([{IDEOGRAPHS}])"
    f"|({ALPHANUMERIC}(?:[{INVISIBLE}]*+(?:{ALPHANUMERIC}|[{COMBINING}]))*+)"
)
_LONGEST_CACHED = 32
_NORMALIZED_AT_ONCE = 256
_SYLLABLE, _IDEOGRAPH, _OTHER = 1, 2, 3
_SAMPLES = {0: TSHEG, _SYLLABLE: "ཀ", _IDEOGRAPH: "中", _OTHER: "a"}
"""Whether a clause ends depends only on the kinds of word on each side."""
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
    in_context = _SAMPLES[before] + _NO_GAP.sub("", gap) + _SAMPLES[after]
    return CLAUSE_END.search(in_context) is not None


def tokenize(text: str) -> Iterator[Token]:
    """Words in order, with a BREAK token wherever a clause ends.

    The text's start counts as coming after a tsheg. After `blank_asides` no rule looks past
    a tsheg, so such a text can be cut at tshegs and its parts tokenized apart.
    """
    text = blank_asides(text)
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

    Their asides are blanked. Tokenized apart, they give the words and clause ends of the whole.
    """
    text = blank_asides(text)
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


@cache
def _token_or_marker() -> re.Pattern[str]:
    return re.compile(f"{_TOKEN.pattern}|{MARKER}")


def word_finder(text: str) -> Callable[[int], Iterator[re.Match[str]]]:
    """Gives where the words of `tokenize` stand from a place on, without reading them.

    A text that `may_split_a_syllable` must have its asides blanked first.
    """
    text = blank_notes(text)
    pattern = _token_or_marker() if "[" in text or "{" in text else _TOKEN

    def less_asides(start: int) -> Iterator[re.Match[str]]:
        for match in pattern.finditer(text, start):
            if match.lastindex and (match[0] != SEVEN or not is_honorific(text, match.start())):
                yield match

    return less_asides if may_have_asides(text) else partial(_TOKEN.finditer, text)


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
