"""Extended Wylie (EWTS), both ways.

pyewts converts one syllable at a time. It converts any letters at all, so this module
decides what is Wylie: a spelling that the syllable it gives would be written back as.
"""

import re
from collections.abc import Container, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from tshol.text.normalize import normalize_syllable, strip_invisible
from tshol.text.tokens import TSHEG, words

LONGEST_SYLLABLE = 64

_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼʻʾʿ′´＇", "'"))
_LETTER = "\u0f00\u0f39\u0f40-\u0f6c\u0f71-\u0f84\u0f86-\u0fbc"
_TIBETAN_PIECE = re.compile(
    f"[{_LETTER}]{{1,{LONGEST_SYLLABLE}}}(?: (?=[{_LETTER}]))?|[\u0f01-\u0fda]"
)
# A hyphen is a tsheg, except in the reversed i of kr-i; a full stop is Wylie only in g.y.
_WYLIE_PIECE = re.compile(
    r"\[([^\[\]]*)\]"
    r"|((?:[A-Za-z'+~`^]|[.?](?=[A-Za-z])|(?<=[A-Za-z])-(?=[iI]))+)"
    r"|(\d+(?:[.,:]\d+)*)"
    r"|(.)",
    re.DOTALL,
)
_SIGNS = {"/": "།", ";": "༏", "|": "༑", ":": "༔", "_": " ", "*": "༌", "@": "༄", "#": "༅"}
_TIBETAN_DIGITS = str.maketrans("0123456789", "༠༡༢༣༤༥༦༧༨༩")
_ONE_VOWEL = re.compile(r"[^aeiou]*[aeiou](?:'[aeiou])*[^aeiou]*", re.IGNORECASE)
_SANSKRIT_MARK = re.compile(r"[+~]|.[AIUMHTDNS]")


class _Syllable(NamedTuple):
    tibetan: str
    evident: bool
    """False where an English word could be spelt so by chance, as "unicode" is."""


@cache
def _converter() -> Any:
    from pyewts import pyewts

    return pyewts()


@lru_cache(maxsize=1 << 13)
def _spell(piece: str) -> str:
    if piece.endswith(" "):
        return _spell(piece[:-1]) + "_"
    wylie: str = _converter().toWylie(normalize_syllable(piece))
    # A sign that Wylie has no letters for reads better as itself than as an escape.
    return piece if "\\" in wylie else wylie


def to_wylie(text: str) -> str:
    """The text with its Tibetan in Wylie. Other scripts and the layout stay as they are."""
    return _TIBETAN_PIECE.sub(lambda match: _spell(match[0]), strip_invisible(text))


def _without_joiners(wylie: str) -> str:
    return wylie.replace("+", "").replace(".", "")


@lru_cache(maxsize=1 << 13)
def _read(wylie: str) -> _Syllable | None:
    warnings: list[str] = []
    try:
        # The sloppy mode guesses at case, and mangles a leading M.
        tibetan = normalize_syllable(_converter().toUnicode(wylie, warnings, sloppy=False))
    except IndexError:
        return None
    if not all("\u0f39" <= character <= "\u0fbc" for character in tibetan):
        return None
    typed, usual = _without_joiners(wylie), _without_joiners(_spell(tibetan))
    # Three bare letters ending in sa have two readings: mngas and mangs.
    if len(tibetan) == 3 and typed.endswith("as") and sorted(typed) == sorted(usual):
        return _Syllable(tibetan, evident=True)
    if typed != usual:
        return None
    native = not warnings and _ONE_VOWEL.fullmatch(wylie)
    return _Syllable(tibetan, bool(native or _SANSKRIT_MARK.search(wylie)))


def read_syllable(wylie: str, known: Container[str] = ()) -> str | None:
    """The syllable that this well-formed Wylie spells. Odd ones must be among the known."""
    syllable = _read(wylie) if len(wylie) <= LONGEST_SYLLABLE else None
    if syllable and (syllable.evident or all(word in known for word in words(syllable.tibetan))):
        return syllable.tibetan
    return None


def _convert(text: str, known: Container[str]) -> str | None:
    pieces: list[str] = []
    any_syllable = False
    for foreign, letters, number, sign in _WYLIE_PIECE.findall(text):
        if letters:
            syllable = read_syllable(letters, known)
            if syllable is None:
                return None
            pieces.append(syllable)
            any_syllable = True
        elif number:
            pieces.append(number.translate(_TIBETAN_DIGITS))
        elif sign.isalnum() or "\u0300" <= sign <= "\u036f":
            return None
        elif sign.isspace() or sign == "-":
            last = pieces[-1][-1:] if pieces else TSHEG
            if last not in (TSHEG, " "):
                pieces.append(" " if last in _SIGNS.values() else TSHEG)
        else:
            pieces.append(foreign or _SIGNS.get(sign, sign))
    return "".join(pieces) if any_syllable else None


def straighten(text: str) -> str:
    """With the plain apostrophe for each curly or modifier one."""
    return text if text.isascii() else strip_invisible(text).translate(_APOSTROPHES)


def _cases(text: str) -> list[str]:
    """Capitals are Wylie letters, but phones add one at the start and scholars at names."""
    text = text.replace("gY", "g.y")  # An older way to mark the prefix
    lower = text.lower()
    if text == lower:
        return [text]
    small_initial = re.sub("[A-Za-z]", lambda match: match[0].lower(), text, count=1)
    meant = any(_SANSKRIT_MARK.search(word) and not word.isupper() for word in text.split())
    order = (text, small_initial, lower) if meant else (lower, text, small_initial)
    return list(dict.fromkeys(order))


def strict_conversions(text: str, known: Container[str] = ()) -> Iterator[str]:
    """The text in Tibetan script for each way in which it is well-formed Wylie, best first."""
    for cased in _cases(straighten(text)):
        if tibetan := _convert(cased, known):
            yield tibetan


def from_wylie(text: str) -> str:
    """A preview of Wylie as it is being typed: empty where the text is not Wylie."""
    finished, _, unfinished = text.rpartition(" ")
    if tibetan := next(strict_conversions(text), ""):
        return tibetan
    # No syllable is complete before its vowel.
    if re.search("[aeiou]", unfinished, re.IGNORECASE):
        return ""
    return next(strict_conversions(finished + " "), "")
