"""How Tibetan writes the sounds of other languages.

In exile a name comes through English or Hindi, with ཊ, ཌ and བྷ. In Tibet it comes through
Chinese, so that Kavanaugh is ཁ་ཝ་ནུའོ. Costs are as in `phonetics`; "_" is no letter.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from tshol.text.romanization.phonetics import priced

_LONG = "\u0f71"
_ONSET_LEFT_BEHIND, _CODA_SET_APART = 2.0, 1.0
_USUAL, _NO_TSHEG, _DEAREST = 0.5, 1.5, 4.0

# Capitals are the sounds that `respelt` makes of two letters; J is a g that may be soft.
_ONSETS = {
    "": "ཨ འ:1.5 ཡ:2",
    "b": "བྷ བ:.3 པ:.5 སྦ:1 འབ:1.5",
    "d": "ཌ དྷ ད:.3 ཏ:.5 ལྡ:1 ཊ:1.5 སྡ:2",
    "f": "ཧྥ ཕ:.7",
    "g": "གྷ ག:.3 ཀ:.5 སྒ:1.5",
    "h": "ཧ",
    "j": "ཇ ཅ:.3 འཇ:.7 ལྗ:1.5 ཡ:1.5",
    "J": "ཇ གྷ:.3 ཅ:.5 ག:.5 ཀ:.7 འཇ:.7",
    "k": "ཀ ཁ ཅ:2",
    "l": "ལ",
    "m": "མ སྨ:1",
    "n": "ན ཎ ཉ:1",
    "p": "པ ཕ",
    "r": "ར ལ:1.5",
    "s": "ས ཟ:1 ཛ:1.2 ཤ:1.2 ཞ:1.2",
    "t": "ཊ ཐ ཋ:.3 ཏ:.3 ཌ:1",
    "v": "ཝ བྷ:1 བ:1 ཧྥ:1.5",
    "w": "ཝ",
    "y": "ཡ དབྱ:1",
    "z": "ཛ ཟ ཙ:.7 ཇ:1.5 ས:1.5",
    "C": "ཆ ཅ:.3 ཁ:1.2 ཀ:1.5 ཤ:1.5 ཁྲ:1.5",
    "S": "ཤ ཞ:.3 ཧྲ:.5 ཥ:.5 ས:1.2",
    "T": "ཐ ཋ:.5 ཏ:1 ས:1.5",
    "Z": "ཀྲ ཞ:.5 ཇ:1",
    "br": "བྷྲ བྲ:1",
    "dr": "ཌྲ དྲ:.5 ཌ:1 ཀྲ:1.5",
    "fr": "ཧྥྲ ཕྲ:1",
    "gr": "གྷྲ གྲ:.7",
    "hw": "ཧྭ",
    "kr": "ཀྲ:.5 ཁྲ:.5",
    "kw": "ཁ:1 ཀ:1",
    "ky": "ཀྱ ཁྱ",
    "ny": "ཉ",
    "pr": "པྲ",
    "tr": "ཊྲ ཏྲ:.3 ཁྲ:.7 ཀྲ:1 ཊ:1",
    "ts": "ཙ ཚ",
}
_BEFORE_U = "ཨ ཡ:.3 འ:1.5"
_AFTER_VOWEL = "ཡ ཨ:.3 འ:.7 ཝ:1"
_VOWELS = {
    "": "ི:.5 ུ:.7 ེ:.7 ུའུ:.7 _:.8 ོ:1.5",
    "a": "_ ེ:.8 ོ:2 འེ:2 ི:2.5",
    "e": "ེ ི:1 _:1.2 འེ:1.5 ུའེ:1.5",
    "i": "ི ེ:1 འེ:1 ུའེ:2 _:2.5",
    "o": "ོ ུའོ:.3 འོ:.7 ོའུ:1 ུ:1.2 _:1.7 ུའུ:1.5 ེ:2",
    "u": "ུ ུའུ:.2 ིའུ:1 _:1.3 ོ:1.3",
    "aa": "_",
    "ae": "ེ འེ _:1",
    "ai": "འེ ེ:.3 འི:.5 _:1.5",
    "ao": "འོ འུ:.5 ོ:1",
    "au": "ོ འོ འུ:.3 ུའོ:.5 _:1.5",
    "ea": "ི ེ:.3 _:1.5",
    "ee": "ི ེ:.7",
    "ei": "ེ འེ:.3 ི:.5 ུའེ:1 _:1.5",
    "eu": "ུ ིའུ ོ:.7 ོའུ:.7 ུའུ:.7",
    "ia": "_:2.2 ེ:2.5",
    "ie": "ི ེ:.3 འེ:1",
    "io": "ོ:1.2",
    "iu": "ིའུ ུ:1",
    "oa": "ོ ུའོ:.5",
    "oe": "ོ ུའོ:.5 ེ:1",
    "oi": "ོའེ ོའི ོ:1 ུའོ:1",
    "oo": "ུ ུའུ:.3 ོ:1",
    "ou": "ོའུ ུ:.3 ོ:.3 འོ:.3 ུའུ:.5 འུ:.5 _:1.5",
    "ua": "ྭ ོ:1",
    "ue": "ུ ུའེ ེ:.7 ུའུ:.5",
    "ui": "ུའེ ི:.7 ུ:1 ེ:1",
    "uo": "ུའོ ོ:.5",
}
_CODAS = {
    "": "_",
    "b": "བ",
    "d": "ཌ ད:.3 ཊ:1",
    "f": "ཧྥ བ:.7 ཕ:.7",
    "g": "ག",
    "k": "ག ཀ:.5 ཁ:.5 གས:1",
    "l": "ལ ར:1.2",
    "m": "མ ན:1",
    "n": "ན ང:.8 ཎ:.5 མ:2",
    "ng": "ང ན:1",
    "p": "བ པ:.5",
    "r": "ར",
    "rk": "ག:.7 རཀ:1",
    "rt": "ཊ:.7 རཊ:1",
    "s": "ས:.7",
    "t": "ཊ ཏ:.3 ད:.7 ཋ:.5 ཐ:.7",
    "v": "བ:.5 ཝ:.5",
    "T": "ཐ ད:1",
}
_UNWRITTEN = {"h": 0.5, "G": 0.3, "r": 1.3, "l": 2, "e": 2, "t": 2, "d": 2, "k": 2.5, "s": 2.5}
_UNWRITTEN_AT_END = _UNWRITTEN | {"e": 0.2, "r": 1, "t": 1.5, "d": 1.2, "s": 1.5, "g": 2, "p": 2}
_RESPELLINGS = {
    "[st]ion": "San", "[cs](?=ia)": "S", "s?c(?=[eiy])": "s",
    "t?ch|q(?=i)": "C", "sh|sC|^x": "S", "th": "T",
    "zh": "Z", "ph": "f", "(?<=[iu])gh(?![aeiou])": "G", "g(?=[eiy])": "J", "qu": "kw",
    "ck|[cq]": "k", "x": "ks", "(?<=[bdgjklrw])h|h(?=[lmn])": "", "y(?![aeiou])": "i",
    "(?<=[aeo])w(?![aeiou])": "u", "(?<=[aeiou][nr])es$": "s", "ea$": "ia",
}  # fmt: skip
_PARTS = re.compile("([^aeiou]*)([aeiou]+)([^aeiou]*)|([^aeiou])([lmnr]?)()")
_DOUBLED = re.compile(r"([^aeiou])\1")

_PINYIN_ONSETS = {
    "": "ཨ འ:1", "b": "པ བྷ:.5 བ:1 སྦ:1.5", "p": "ཕ པ:1", "m": "མ སྨ:.7", "f": "ཧྥ ཕ:1",
    "d": "ཏ ཌ:.7 ད:1 དྷ:1 ཊ:1", "t": "ཐ ཊ:1 ཏ:1.2", "n": "ན ཉ:.7 ཎ:.7", "l": "ལ ར:1.5",
    "g": "ཀ ག:.7 གྷ:.7", "k": "ཁ ཀ:1", "h": "ཧ", "j": "ཅ ཇ:1 ཀ:1.5 ཁ:1.5 ཊ:2", "q": "ཆ ཅ:1.5",
    "x": "ཞ ཤ:.5 ས:2", "zh": "ཀྲ ཏྲ:1 གྲ:1.5 ཇ:2", "ch": "ཁྲ ཆ:1.5", "sh": "ཧྲ ཤ:1", "r": "ར",
    "z": "ཙ ཛ:1 ཟ:1.5", "c": "ཚ", "s": "ས", "y": "ཡ དབྱ:.3 གཡ:1 ཨ:1.5", "w": "ཝ ཨ:1.5 བ:2",
}  # fmt: skip
_PINYIN_RHYMES = {
    "a": "_", "ai": "འེ ེ:.5 འི:.7 ི:1.5", "an": "ན མ:1.5 ེན:1.5", "ang": "ང ན:1.5",
    "ao": "འོ ོ:.5 འུ:1", "e": "ེ ི:1.2 _:1.5 ོ:1.5", "ei": "ེ ུའེ:.3 འེ:.5 ི:1",
    "en": "ེན ིན:.3 ུན:.5 ན:1.5 ོན:1.5", "eng": "ེང ིང:.5 ུང:.7 ིན:1 ེན:1", "er": "ར ེར:.5",
    "i": "ི ིས:.5 ེ:1", "ia": "_ ྭ:1 ེ:1.5", "ian": "ན ེན:.3",
    "iang": "ང ན:1.5", "iao": "འོ ོ:.7 ིའོ:.5",
    "ie": "ེ ིའེ:.5", "in": "ིན ིང:1 ེན:1", "ing": "ིང ིན:.7 ེང:1.2", "iong": "ུང ོང:.5",
    "iu": "ིའུ ིའོ:.7 ུའུ:1 ིག:2", "o": "ོ ུའོ:.3 འོ:1 ེ:1.2 _:1.5", "ong": "ུང ོང:.3 ོན:1.2",
    "ou": "ོའུ ིའུ:.5 ུའུ:.7 ོ:1 འུ:1", "u": "ུའུ ུ:.3 ུས:.7", "ua": "ྭ _:1 ྭས:1",
    "uai": "ུའེ འེ:.5", "uan": "ོན ྭན:.3 ན:1.2", "uang": "ོང ྭང:.3", "ue": "ུའེ ོ:.7 ོས:.7 ེ:1",
    "ui": "ུའེ ུའི:.5 ེ:1 ོས:1", "un": "ུན ོན:.7 ིན:1.5", "uo": "ུའོ ོ:.2 འོ:1",
    "v": "ུས ུའུ:.5 ུའི:.5", "ve": "ུའེ ོ:1",
}  # fmt: skip


@cache
def _options(spellings: str) -> list[tuple[str, float]]:
    return list(priced(spellings))


@cache
def _short_or_long(spellings: str) -> list[tuple[str, float]]:
    short = _options(spellings)
    return short + [(_LONG + spelling, cost + 0.2) for spelling, cost in short]


def _syllables(onsets: str, vowels: str, codas: str) -> Iterator[tuple[str, float]]:
    for onset, onset_cost in _options(onsets):
        for vowel, vowel_cost in _short_or_long(vowels):
            for coda, coda_cost in _options(codas):
                if (cost := onset_cost + vowel_cost + coda_cost) <= _DEAREST:
                    yield onset + vowel + coda, cost


def respelt(name: str) -> str:
    """A name in lower-case ASCII, with one letter for each consonant that is said."""
    for written, said in _RESPELLINGS.items():
        name = re.sub(written, said, name)
    return name


def _one_syllable(letters: str, after_vowel: bool) -> Iterator[tuple[str, float]]:
    if match := _PARTS.fullmatch(_DOUBLED.sub(r"\1", letters)):
        onset, vowel, coda = match.group(1, 2, 3) if match[2] else match.group(4, 6, 5)
        if onset in _ONSETS and vowel in _VOWELS and coda in _CODAS:
            onsets = _ONSETS[onset]
            if not onset:
                onsets = _AFTER_VOWEL if after_vowel else _BEFORE_U if "u" in vowel else onsets
            yield from _syllables(onsets, _VOWELS[vowel], _CODAS[coda])


@lru_cache(maxsize=1 << 12)
def _usual(letters: str, after_vowel: bool) -> list[str]:
    return [syllable for syllable, cost in _one_syllable(letters, after_vowel) if cost <= _USUAL]


def loan_syllables(letters: str, *, after_vowel: bool) -> Iterator[tuple[str, float]]:
    """The ways to write a stretch of a `respelt` name between two tshegs, with their costs."""
    yield from _one_syllable(letters, after_vowel)
    for cut in range(1, len(letters)):
        if firsts := _usual(letters[:cut], after_vowel):
            for second in _usual(letters[cut:], letters[cut - 1] in "aeiou"):
                # Before one bare letter, the joined spelling would be a closed syllable.
                yield from ((first + second, _NO_TSHEG) for first in firsts if second[1:])


def cut_cost(name: str, start: int, end: int) -> float:
    """The cost of making a syllable of this stretch, given the letter before it."""
    if not start:
        return 0
    if name[start - 1] not in "aeiou":
        return _ONSET_LEFT_BEHIND if name[start] in "aeiou" else 0
    return _CODA_SET_APART if name[start:end] in ("l", "m", "n", "r") else 0


def unwritten_cost(name: str, place: int) -> float | None:
    """The cost of leaving out this letter of a `respelt` name, if it may be left out."""
    return (_UNWRITTEN if name[place + 1 :] else _UNWRITTEN_AT_END).get(name[place : place + 1])


def pinyin_syllables(initial: str, final: str, codas: str) -> Iterator[tuple[str, float]]:
    """The ways to write a syllable of Chinese, with their costs."""
    if final in _PINYIN_RHYMES:
        yield from _syllables(_PINYIN_ONSETS[initial], _PINYIN_RHYMES[final], codas)
