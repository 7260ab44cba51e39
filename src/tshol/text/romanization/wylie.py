"""Extended Wylie (EWTS), both ways.

pyewts converts one syllable at a time. It converts any letters at all, so this module
decides what is Wylie: a spelling that the syllable it gives would be written back as,
though it may leave out an inherent a. ACIP is read by way of Wylie.
"""

import re
from collections.abc import Container, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from tshol.text.normalize import INVISIBLE, normalize_syllable, strip_invisible
from tshol.text.romanization.acip import acip_to_wylie, is_evidently_acip
from tshol.text.structure import split_onset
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
_CLIPPED_PARTICLE = re.compile(r".[aeiou]'(?:ng|m)$")
_LONGEST_ACRONYM = 5


class _Syllable(NamedTuple):
    tibetan: str
    evident: bool
    """False where an English word could be spelt so by chance, as "unicode" is."""
    clipped: bool = False
    """Whether only a missing a makes it irregular, as in "kat" for kata, or in "cat"."""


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


def with_breaks_spelt(text: str) -> str:
    """Of the same length. Cut between any words, its pieces then give the Wylie of the whole."""
    return re.sub(f"(?<=[{_LETTER}])([{INVISIBLE}]*+) (?=[{INVISIBLE}]*+[{_LETTER}])", r"\1_", text)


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
        if not _ONE_VOWEL.search(typed) or not re.fullmatch(
            re.escape(usual).replace("a", "a?"), typed
        ):
            return None
        evident = "+" in wylie or bool(_CLIPPED_PARTICLE.search(wylie))
        return _Syllable(tibetan, evident, clipped=not evident)
    native = not warnings and _ONE_VOWEL.fullmatch(wylie)
    return _Syllable(tibetan, bool(native or _SANSKRIT_MARK.search(wylie)))


def read_syllable(wylie: str, known: Container[str] = (), *, clipped: bool = False) -> str | None:
    """The syllable that this well-formed Wylie spells. Odd ones must be among the known."""
    syllable = _read(wylie) if len(wylie) <= LONGEST_SYLLABLE else None
    if not syllable or (syllable.clipped and not clipped):
        return None
    if syllable.evident or all(word in known for word in words(syllable.tibetan)):
        return syllable.tibetan
    return None


def _has_sanskrit_mark(text: str) -> bool:
    return any(_SANSKRIT_MARK.search(word) and not word.isupper() for word in text.split())


def _convert(text: str, known: Container[str], clipped: bool) -> str | None:
    clipped = clipped or _has_sanskrit_mark(text)
    pieces: list[str] = []
    any_syllable = False
    for foreign, letters, number, sign in _WYLIE_PIECE.findall(text):
        if letters:
            syllable = read_syllable(letters, known, clipped=clipped)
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
    meant = _has_sanskrit_mark(text)
    order = (text, small_initial, lower) if meant else (lower, text, small_initial)
    return list(dict.fromkeys(order))


def _from_acip(text: str, known: Container[str], clipped: bool) -> str | None:
    wylie = acip_to_wylie(text)
    tibetan = wylie and _convert(wylie, known, clipped)
    if not tibetan or is_evidently_acip(text):
        return tibetan
    # The code stacks any letters, so CTA and DNA would be Sanskrit.
    odd = [word for word in words(tibetan) if not (split_onset(word) or word.isdigit())]
    is_acronym = len(text) <= _LONGEST_ACRONYM and text.isalpha()
    return None if any(is_acronym or word not in known for word in odd) else tibetan


def strict_conversions(
    text: str, known: Container[str] = (), *, clipped: bool = False
) -> Iterator[str]:
    """The text in Tibetan script for each way in which it is good Wylie or ACIP, best first.

    A known syllable may lack an a in text that is marked as Sanskrit, or with `clipped`.
    """
    text = straighten(text)
    found = [_convert(cased, known, clipped) for cased in _cases(text)]
    # Capitals alone may be plain Wylie, and so may one word such as tAM.
    acip_first = not text.isupper() and re.search("[ BCEGJKLOPVZ]", text)
    found.insert(0 if acip_first else 1, _from_acip(text, known, clipped))
    return filter(None, dict.fromkeys(found))


def from_wylie(text: str) -> str:
    """A preview of Wylie as it is being typed: empty where the text is not Wylie."""
    finished, _, unfinished = text.rpartition(" ")
    if tibetan := next(strict_conversions(text), ""):
        return tibetan
    # No syllable is complete before its vowel.
    if re.search("[aeiou]", unfinished, re.IGNORECASE):
        return ""
    return next(strict_conversions(finished + " "), "")
