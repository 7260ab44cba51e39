"""How often "did you mean" restores a phrase with one slip, and how often it doubts a sound one."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tshol.search.searcher import Searcher
from tshol.text.pronunciation import sound_key
from tshol.text.structure import (
    LETTERS,
    PREFIXES,
    SUFFIXES,
    VOWELS,
    full_form,
    is_letter,
    is_subjoined,
    onsets,
    split_onset,
    subjoined,
)
from tshol.text.tokens import TSHEG, clauses, is_syllable, words

PHRASES = 1000
LENGTHS = range(3, 7)

Phrase = tuple[str, ...]
Slip = Callable[[str, random.Random], str]

_LOOK_ALIKES = ("པབཕ", "ངད", "ཅཙ", "ཆཚ", "ཇཛ", "ཞཤ", "ཏད", "སམ", "ནཎ")


def _at(syllable: str, rng: random.Random, change: Callable[[str], str]) -> str:
    at = rng.randrange(len(syllable))
    return syllable[:at] + change(syllable[at]) + syllable[at + 1 :]


def _in_form_of(model: str, letter: str) -> str:
    return subjoined(letter) if is_subjoined(model) else letter


def _wrong_letter(syllable: str, rng: random.Random) -> str:
    return _at(syllable, rng, lambda c: c if c in VOWELS else _in_form_of(c, rng.choice(LETTERS)))


def _dropped_letter(syllable: str, rng: random.Random) -> str:
    return _at(syllable, rng, lambda _: "") or syllable


def _added_letter(syllable: str, rng: random.Random) -> str:
    return _at(syllable, rng, lambda c: c + rng.choice((c, rng.choice(LETTERS))))


def _swapped_letters(syllable: str, rng: random.Random) -> str:
    at = rng.randrange(len(syllable))
    return syllable[:at] + syllable[at : at + 2][::-1] + syllable[at + 2 :]


def _vowel(syllable: str, rng: random.Random) -> str:
    onset, rhyme = split_onset(syllable) or (syllable, "")
    return onset + rng.choice(("", *VOWELS)) + rhyme.lstrip(VOWELS)


def _prefix(syllable: str, rng: random.Random) -> str:
    onset, _ = split_onset(syllable) or ("ཀ", "")
    return rng.choice(("", *PREFIXES)) + syllable.removeprefix(onsets()[onset][0])


def _suffix(syllable: str, rng: random.Random) -> str:
    stem = syllable[:-1] if syllable[-1] in SUFFIXES and syllable[1:] else syllable
    return rng.choice((stem, syllable + "ས", stem + rng.choice(SUFFIXES)))


def _stacking(syllable: str, rng: random.Random) -> str:
    return _at(syllable, rng, lambda c: subjoined(c) if is_letter(c) else full_form(c))


def _look_alike(syllable: str, rng: random.Random) -> str:
    def alike(c: str) -> str:
        group = next((group for group in _LOOK_ALIKES if full_form(c) in group), None)
        return _in_form_of(c, rng.choice(group)) if group else c

    return _at(syllable, rng, alike)


def _homophone(syllable: str, rng: random.Random) -> str:
    _, rhyme = split_onset(syllable) or ("", "")
    sound = sound_key(syllable)
    return rng.choice([o + rhyme for o in onsets() if sound_key(o + rhyme) == sound] or [syllable])


def _extra_tsheg(syllable: str, rng: random.Random) -> str:
    return _at(syllable, rng, lambda c: TSHEG + c if is_letter(c) else c)


SLIPS: dict[str, Slip | None] = {
    "wrong letter": _wrong_letter,
    "dropped letter": _dropped_letter,
    "added letter": _added_letter,
    "swapped letters": _swapped_letters,
    "vowel": _vowel,
    "prefix": _prefix,
    "suffix": _suffix,
    "stacking": _stacking,
    "look-alike": _look_alike,
    "homophone": _homophone,
    "extra tsheg": _extra_tsheg,
    "missing tsheg": None,
}


def sample_phrase(pages: Sequence[Mapping[str, Any]], rng: random.Random, length: int) -> Phrase:
    while True:
        found = [clause for clause in clauses(rng.choice(pages)["text"]) if len(clause) >= length]
        if found:
            [clause] = rng.choices(found, [len(clause) for clause in found])
            start = rng.randrange(len(clause) - length + 1)
            if all(map(is_syllable, phrase := clause[start : start + length])):
                return phrase


def damage(phrase: Phrase, rng: random.Random) -> tuple[str, str]:
    """The kind of slip, and the phrase as typed with it."""
    while True:
        kind, slip = rng.choice(list(SLIPS.items()))
        # Staying with a kind keeps the mix even, although some suit few syllables.
        for _ in range(20):
            typed, at = list(phrase), rng.randrange(len(phrase))
            typed[at : at + (1 if slip else 2)] = [
                slip(phrase[at], rng) if slip else "".join(phrase[at : at + 2])
            ]
            if words(text := TSHEG.join(typed)) != phrase:
                return kind, text


def run(
    searcher: Searcher, pages: Sequence[Mapping[str, Any]], rng: random.Random
) -> dict[str, float]:
    """Shares of phrases of 3 to 6 syllables, drawn from pages that the searcher has indexed."""
    restored = doubted = 0
    for _ in range(PHRASES):
        phrase = sample_phrase(pages, rng, rng.choice(LENGTHS))
        _, typed = damage(phrase, rng)
        restored += [*map(words, searcher.search(typed).suggestions[:1])] == [phrase]
        doubted += bool(searcher.search(TSHEG.join(phrase)).suggestions)
    return {
        "first suggestion restores": restored / PHRASES,
        "undamaged with a suggestion": doubted / PHRASES,
    }
