"""How often "did you mean" restores a phrase with one slip, and how often it doubts a sound one."""

import random
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any

from tshol.search.searcher import Searcher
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

# Spellings that Lhasa speech does not tell apart, tone included. The tables are model-written
# without sight of tshol's own rules of pronunciation, which they are there to test.
_ONSETS_ALIKE = (
    "ཀ དཀ བཀ རྐ ལྐ སྐ བརྐ བསྐ",
    "ཁ མཁ འཁ",
    "དག བག མག འག རྒ ལྒ སྒ བརྒ བསྒ",
    "ཀྱ དཀྱ བཀྱ རྐྱ སྐྱ བརྐྱ བསྐྱ",
    "ཁྱ མཁྱ འཁྱ",
    "དགྱ བགྱ མགྱ འགྱ རྒྱ སྒྱ བརྒྱ བསྒྱ",
    "དང མང རྔ ལྔ སྔ བརྔ བསྔ",
    "ཅ གཅ བཅ ལྕ པྱ དཔྱ སྤྱ",
    "ཆ མཆ འཆ ཕྱ འཕྱ",
    "ཇ བྱ",
    "མཇ འཇ རྗ ལྗ བརྗ འབྱ སྦྱ",
    "ཉ མྱ",
    "གཉ མཉ རྙ སྙ བརྙ བསྙ དམྱ རྨྱ སྨྱ",
    "ཏ གཏ བཏ རྟ ལྟ སྟ བརྟ བལྟ བསྟ",
    "ཐ མཐ འཐ",
    "གད བད མད འད རྡ ལྡ སྡ བརྡ བལྡ བསྡ ཟླ བཟླ",
    "གན མན རྣ སྣ བརྣ བསྣ",
    "པ དཔ ལྤ སྤ",
    "ཕ འཕ",
    "འབ རྦ ལྦ སྦ",
    "དམ རྨ སྨ སྨྲ",
    "ཙ གཙ བཙ རྩ སྩ བརྩ བསྩ རྩྭ",
    "ཚ མཚ འཚ ཚྭ",
    "ཛ མཛ འཛ རྫ བརྫ",
    "ཞ གཞ བཞ ཞྭ",
    "ཟ གཟ བཟ",
    "གཡ དབྱ",
    "ར རྭ",
    "ཀླ གླ བླ རླ སླ བཀླ བརླ བསླ",
    "ཤ གཤ བཤ",
    "ས གས བས སྲ བསྲ",
    "ཀྲ ཏྲ པྲ དཀྲ བཀྲ སྐྲ བསྐྲ དཔྲ སྤྲ",
    "ཁྲ ཐྲ ཕྲ མཁྲ འཁྲ འཕྲ",
    "གྲ དྲ བྲ གྲྭ དྲྭ",
    "དགྲ བགྲ མགྲ འགྲ སྒྲ བསྒྲ འདྲ འབྲ སྦྲ",
)
# A second ས is silent. ད, ས, ན, ལ and འི front the vowel, so that a is heard as e.
_RHYMES_ALIKE = (
    *(f"{vowel}{suffix} {vowel}{suffix}ས" for vowel in ("", *VOWELS) for suffix in "གངབམ"),
    *(f"{vowel}ད {vowel}ས" for vowel in "ིོུ"),
    *(f"{vowel}ལ {vowel}འི" for vowel in "ིོུ"),
    "ད ས ེད ེས",
    "ན ེན",
    "ལ འི ེལ ེའི",
)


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


def _alike(part: str, groups: Sequence[str]) -> list[str]:
    return next((group for group in map(str.split, groups) if part in group), [part])


def homophones(syllable: str) -> list[str]:
    """Other well-formed spellings, which differ in the onset or in the rhyme."""
    if not (halves := split_onset(syllable)):
        return []
    onset, rhyme = halves
    # A final འ has no sound. It marks the root where a prefix and a root stand alone.
    rhymes = ["", "འ"] if rhyme in ("", "འ") else [rhyme]
    spellings = [(o, r) for o in _alike(onset, _ONSETS_ALIKE) if o != onset for r in rhymes]
    spellings += [(onset, r) for r in _alike(rhyme, _RHYMES_ALIKE) if r != rhyme]
    return [o + r for o, r in spellings if split_onset(o + r) == (o, r)]


def _homophone(syllable: str, rng: random.Random) -> str:
    return rng.choice(homophones(syllable) or [syllable])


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

    def restores(typed: str, phrase: Phrase) -> bool:
        return [*map(words, searcher.search(typed).suggestions[:1])] == [phrase]

    restored, misheard, doubted = [], [], []
    for _ in range(PHRASES):
        phrase = sample_phrase(pages, rng, rng.choice(LENGTHS))
        restored.append(restores(damage(phrase, rng)[1], phrase))
        doubted.append(bool(searcher.search(TSHEG.join(phrase)).suggestions))
        if places := [at for at, syllable in enumerate(phrase) if homophones(syllable)]:
            typed, at = list(phrase), rng.choice(places)
            typed[at] = _homophone(phrase[at], rng)
            misheard.append(restores(TSHEG.join(typed), phrase))
    return {
        "first suggestion restores": fmean(restored),
        "the same, for homophones alone": fmean(misheard),
        "undamaged with a suggestion": fmean(doubted),
    }
