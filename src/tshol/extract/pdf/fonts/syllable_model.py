"""How likely a piece of text is as Tibetan, by the lexicon and the rules of spelling."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise

from tshol.lexicon.entries import entries
from tshol.text.characters import LETTERS, TSHEGS
from tshol.text.grammar.particles import LIGHT_WORDS, PARTICLES
from tshol.text.normalize import normalize_syllable
from tshol.text.spelling import fault
from tshol.text.structure import FUSED_LETTERS, MODERN_FUSED_PARTICLES, split_onset, stacks

# Natural logarithms of probabilities.
_WITH_FUSED_PARTICLE = -3.0
_UNLISTED = -13.0
_SANSKRIT, _SANSKRIT_STACK = -14.0, -1.5
_IMPOSSIBLE, _IMPOSSIBLE_LETTER = -22.0, -1.0
_USUAL, _COMMON = -8.0, -6.5
_OTHER_SIGN, _NO_TSHEG, _STRAY_TSHEG, _AFTER_A_SIGN = -4.0, -6.0, -6.0, -5.0
_ENDS = TSHEGS + "།༎༏༐༑༔༈ཿ \t"
_PARTICLE_COUNT = 200
_PIECES = re.compile(f"([{LETTERS}]+)|(.)", re.DOTALL)
_SYLLABLE = re.compile(f"[{LETTERS}]+")


@cache
def _lexicon() -> tuple[dict[str, float], frozenset[tuple[str, str]]]:
    forms = {form for entry in entries() for form in entry.forms}
    counts = Counter(syllable for form in forms for syllable in form)
    counts.update(dict.fromkeys(PARTICLES | LIGHT_WORDS, _PARTICLE_COUNT))
    total = counts.total()
    scores = {syllable: math.log(count / total) for syllable, count in counts.items()}
    return scores, frozenset(pair for form in forms for pair in pairwise(form))


@lru_cache(maxsize=1 << 17)
def _syllable_score(written: str) -> float:
    listed, syllable = _lexicon()[0], normalize_syllable(written)
    score = listed.get(syllable, -math.inf)
    if split_onset(syllable):
        for particle in (*MODERN_FUSED_PARTICLES, *FUSED_LETTERS):
            if syllable.endswith(particle):
                stem = syllable.removesuffix(particle)
                stem = stem if split_onset(stem) else stem + "འ"
                score = max(score, listed.get(stem, -math.inf) + _WITH_FUSED_PARTICLE)
        return max(score, _UNLISTED)
    if syllable in listed:
        return score
    if fault(syllable):
        return _IMPOSSIBLE + _IMPOSSIBLE_LETTER * len(syllable)
    return _SANSKRIT + _SANSKRIT_STACK * len(stacks(syllable))


@lru_cache(maxsize=1 << 17)
def oddness(text: str) -> float:
    """The log odds against a common syllable. Among common ones, only shapes should decide."""
    return _score(text, _USUAL)


@lru_cache(maxsize=1 << 17)
def likelihood(text: str) -> float:
    """The same where shapes say nothing, so that more of the common syllables are told apart."""
    return _score(text, _COMMON)


def _score(text: str, best: float) -> float:
    total, is_open, is_after_sign, count = 0.0, False, False, 0
    for syllable, sign in _PIECES.findall(text):
        if syllable:
            count += 1
            total += min(_syllable_score(syllable), best if count == 1 else _USUAL) - _USUAL
            total += _NO_TSHEG if is_open else _AFTER_A_SIGN if is_after_sign else 0
        elif sign not in _ENDS:
            total += _OTHER_SIGN
        elif sign in TSHEGS and not is_open:
            total += _STRAY_TSHEG
        is_after_sign = sign in tuple(_ENDS)
        is_open = bool(syllable) or (is_open and sign not in _ENDS)
    return total


def syllables(text: str) -> list[str]:
    return _SYLLABLE.findall(text)


def is_listed(syllable: str) -> bool:
    return _syllable_score(syllable) > _UNLISTED


def listed_share(texts: Iterable[str]) -> float:
    found = syllables(" ".join(texts))
    return sum(map(is_listed, found)) / max(len(found), 1)


def listed_syllables() -> dict[str, float]:
    """Each with the logarithm of its probability, fused particles included."""
    listed = [syllable for syllable in _lexicon()[0] if _SYLLABLE.fullmatch(syllable)]
    fused = (syllable + particle for syllable in listed for particle in ("འི", *FUSED_LETTERS))
    return {s: _syllable_score(s) for s in (*listed, *fused) if is_listed(s)}


def is_listed_pair(first: str, second: str) -> bool:
    return (first, second) in _lexicon()[1]


@cache
def listed_stacks() -> tuple[str, ...]:
    """The stacks of the lexicon's syllables, with and without their vowels."""
    found = {stack for syllable in _lexicon()[0] for stack in stacks(syllable)}
    found = {stack for stack in found if re.fullmatch("[ཀ-ཬ][\u0f71-\u0f7e\u0f80-\u0fbc]*", stack)}
    return tuple(sorted(found | {re.sub("[\u0f72\u0f7a-\u0f7e]", "", stack) for stack in found}))
