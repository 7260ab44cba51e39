"""How Tibetan names are spelt by ear in Latin letters: tashi delek, Chenrezig, Zhaxi.

A syllable is keyed by its sound: an onset and a rhyme. The tables give the spellings of
each sound with their costs, roughly the negative logarithm of how often writers choose them.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from tshol.text.pronunciation import FRONTING, initial_sound
from tshol.text.romanization.loose_wylie import skeletons, typed_skeleton
from tshol.text.structure import onsets, split_onset

# The tables below name each of the sounds of `pronunciation` in Latin letters.
_SOUNDS = "ཀ ཁ ག ང ཅ ཆ ཇ ཉ ཏ ཐ ད ན པ ཕ བ མ ཙ ཚ ཛ ཝ ཞ ཟ ཡ ར ལ ཤ ས ཧ ཨ ཀྱ ཁྱ གྱ ཏྲ ཐྲ དྲ ཧྲ ཤྲ སྲ ཧྥ ལྷ དབ"
_NAMES = (
    "k kh g ng c ch j ny t th d n p ph b m ts tsh dz w zh z y r l sh s h _"
    " ky khy gy tr thr dr hr sh sr f lh W"
)
_SOUND_NAMES = dict(zip(_SOUNDS.split(), _NAMES.split(), strict=True))
# Inside a word, a silent first letter may close the syllable before: Ka-ngyur, Do-rje, Lo-bsang.
_LINKS = {"འ": "N", "མ": "N", "ལ": "N", "ར": "R", "བ": "B", "ག": "G"}
_LINK_SPELLINGS = {"N": "n:0.5 m:0.7 ng:2", "R": "r:0.5", "B": "b:0.7 p:1", "G": "g:2 k:2"}

# "_" is no letter. W is དབ; V is a བ that may soften, as in Dawa.
_ONSET_SPELLINGS = {
    "k": "k g:2 ck:2.5 kh:3.5 c:4",
    "kh": "kh k:1.5",
    "g": "g k:1.5 gh:2.5 kh:3.5",
    "ky": "ky k:1.5 cky:1 ck:2 gy:2.5 ch:4",
    "khy": "khy ky:1.5 kh:2 ch:4",
    "gy": "gy ky:2 g:2 j:3 gi:4",
    "ng": "ng n:3",
    "c": "ch c:2 j:2 chh:3",
    "ch": "ch chh:1.5 q:1.5 c:3 j:4",
    "j": "j ch:2 chh:3 jh:2.5 q:3 by:2",
    "ny": "ny n:2 ni:3",
    "t": "t d:2 th:3.5",
    "th": "th t:0.7",
    "d": "d dh:1.5 t:2 th:3",
    "n": "n",
    "p": "p b:2 ph:3.5",
    "ph": "ph p:0.7 f:3",
    "b": "b p:2 bh:2 w:4 v:4",
    "V": "w b:0.5 p:2 v:2.5 bh:3",
    "W": "w _:0.5 y:3 v:3",
    "m": "m",
    "ts": "ts z:2.5 tz:2.5 dz:3.5",
    "tsh": "ts tsh:1 c:2 ch:4 tz:3",
    "dz": "dz z:0.7 j:3 ts:3",
    "w": "w v:2",
    "zh": "sh zh:0.3 x:1.5 j:3.5",
    "z": "z s:0.5",
    "_": "_ w:1.5 h:3.5",
    "y": "y",
    "r": "r",
    "l": "l lh:4",
    "lh": "lh l:2 hl:2",
    "sh": "sh x:1.5 s:3.5 sch:3",
    "s": "s z:3",
    "sr": "s sr:1 tr:3.5 sh:3.5",
    "h": "h",
    "hr": "hr sh:2 shr:2 r:2",
    "f": "f ph:2",
    "tr": "tr t:1 dr:2.5 zh:2.5 d:3.5 kr:3.5",
    "thr": "tr thr:0.5 t:1.5 th:1.5 ch:3 khr:3",
    "dr": "dr d:1.2 tr:2 t:2.5 dh:2.5 br:2.5 zh:2.5 gr:3.5",
}
_VOWEL_SPELLINGS = {
    "": "a aa:2.5 ah:3 e:4 o:4.5",
    "\u0f72": "i ee:2 e:2.5 y:3.5 ie:3.5",
    "\u0f74": "u oo:2 o:3 ue:3 ou:3.5",
    "\u0f7a": "e ey:1.5 ee:2 ay:2 i:2 ei:3 ai:3.5 a:4",
    "\u0f7c": "o u:2.5 oe:3 oo:3.5",
}
_FRONTED_VOWEL_SPELLINGS = _VOWEL_SPELLINGS | {
    "": "e a:0.5 ae:1 ay:1.5 ey:1.5 ai:1.5 ei:3 i:4",
    "\u0f74": "u ue:0.3 i:3 ui:2.5 oo:3 o:3",
    "\u0f7c": "o oe:0.3 oi:2 eu:2.5 e:3 u:2 i:3 oey:3",
}
_CODA_SPELLINGS = {
    "": "_",
    "ག": "k g:0.3 _:2 ck:3 kh:3.5 gh:3.5",
    "ང": "ng n:2 m:4 _:4",
    "ད": "_ d:1.5 t:2 th:4",
    "ན": "n m:2 ng:2.5 _:4",
    "བ": "b p:0.3 _:3 m:3.5",
    "མ": "m n:2.5 ng:4",
    "ར": "r _:3",
    "ལ": "l _:2 n:3.5",
    "ས": "_:0.2 s:2",
    "འི": "_:0.5",
    "འུ": "u o:1.5 wu:2 _:3",
    "འོ": "o u:2 wo:2",
    "འེ": "i e:1 y:2",
}
_DEAREST_SPELLING = 5.5
_SOFTENING_RHYMES = frozenset({"", "ར", "ས", "འི", "\u0f7c", "\u0f7cར", "\u0f7cས", "\u0f7cའི"})
_RHYME = re.compile("([\u0f72\u0f74\u0f7a\u0f7c]?)(?:(འ.)|འ$|(.?))")
# Sanskrit letters and marks as a Tibetan says them.
_AS_SPOKEN = str.maketrans(
    {"ཊ": "ཏ", "ཋ": "ཐ", "ཌ": "ད", "ཎ": "ན", "ཥ": "ཤ", "\u0f80": "\u0f72", "\u0fb7": None}
    | dict.fromkeys("\u0f71\u0f7f\u0f84\u0f39")
    | dict.fromkeys("\u0f7e\u0f82\u0f83", "མ")
)
_TYPED = re.compile("([^aeiou]*)([aeiou].*)|(.+)(y)")
_LOOSE = "="


@cache
def _onset_sounds(onset: str) -> list[str]:
    prefix, above, letter, below, _ = onsets()[onset]
    sound = _SOUND_NAMES[initial_sound(prefix, above, letter, below)]
    if sound == "lh":
        return [sound]
    links = {_LINKS.get(prefix), _LINKS.get(above), "N" if (letter, below) == ("ཟ", "ལ") else None}
    return [sound, *sorted(link + sound for link in links if link)]


@cache
def _rhyme_sound(rhyme: str) -> str:
    match = _RHYME.match(rhyme)
    return "".join(match.groups("")) if match else rhyme


def phonetic_keys(syllable: str) -> Iterator[str]:
    """The keys that `spelling_keys` and `loose_key` give for spellings of this syllable."""
    for skeleton in skeletons(syllable):
        yield _LOOSE + skeleton
    if halves := split_onset(syllable) or split_onset(syllable.translate(_AS_SPOKEN)):
        onset, rhyme = halves
        softens = onset == "བ" and rhyme in _SOFTENING_RHYMES
        for sound in ["V"] if softens else _onset_sounds(onset):
            yield f"{sound}-{_rhyme_sound(rhyme)}"


def loose_key(typed: str) -> str:
    """The key of the syllables for which this may be loose Wylie."""
    return _LOOSE + typed_skeleton(typed)


def priced(spellings: str) -> Iterator[tuple[str, float]]:
    """Reads an entry of a table, such as "k g:2 _:3"."""
    for item in spellings.split():
        spelling, _, cost = item.partition(":")
        yield spelling.strip("_"), float(cost or 0)


def _by_spelling(priced: Iterator[tuple[str, str, float]]) -> dict[str, dict[str, float]]:
    table: dict[str, dict[str, float]] = {}
    for spelling, sound, cost in priced:
        sounds = table.setdefault(spelling, {})
        sounds[sound] = min(cost, sounds.get(sound, cost))
    return table


@cache
def _onsets_by_spelling(*, linked: bool) -> dict[str, dict[str, float]]:
    occurring = {sound for onset in onsets() for sound in _onset_sounds(onset)} | {"V"}
    links = {"": "_"} | (_LINK_SPELLINGS if linked else {})
    return _by_spelling(
        (before + spelling, link + sound, link_cost + cost)
        for link, link_spellings in links.items()
        for sound, spellings in _ONSET_SPELLINGS.items()
        if link + sound in occurring
        for before, link_cost in priced(link_spellings)
        for spelling, cost in priced(spellings)
    )


@cache
def _rhymes_by_spelling() -> dict[str, dict[str, float]]:
    return _by_spelling(
        (vowel_spelling + coda_spelling, vowel + coda, vowel_cost + coda_cost)
        for coda, coda_spellings in _CODA_SPELLINGS.items()
        for vowel, vowel_spellings in (
            _FRONTED_VOWEL_SPELLINGS if coda in FRONTING else _VOWEL_SPELLINGS
        ).items()
        for vowel_spelling, vowel_cost in priced(vowel_spellings)
        for coda_spelling, coda_cost in priced(coda_spellings)
    )


@lru_cache(maxsize=1 << 8)
def spelling_keys(typed: str, *, inside_word: bool) -> dict[str, float]:
    """The keys of the sounds that these lower-case letters may spell, with their costs."""
    match = _TYPED.fullmatch(typed)
    if not match:
        return {}
    onset, rhyme = (part for part in match.groups() if part is not None)
    rhymes = _rhymes_by_spelling().get(rhyme, {})
    return {
        f"{onset_sound}-{rhyme_sound}": onset_cost + rhyme_cost
        for onset_sound, onset_cost in _onsets_by_spelling(linked=inside_word)
        .get(onset, {})
        .items()
        for rhyme_sound, rhyme_cost in rhymes.items()
        if onset_cost + rhyme_cost <= _DEAREST_SPELLING
    }
