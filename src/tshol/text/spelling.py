"""Whether a syllable is well formed, as a native word, a loan or Sanskrit, and if not, why."""

import re
from enum import StrEnum
from functools import cache, lru_cache
from itertools import pairwise

from tshol.text.structure import (
    FUSED_LETTERS,
    MODERN_FUSED_PARTICLES,
    PREFIXES,
    SUFFIXES,
    SUPERSCRIPTS,
    full_form,
    is_letter,
    onsets,
    split_onset,
    stacks,
    subjoined,
)


class Fault(StrEnum):
    STRAY_MARK = "stray_mark"
    VOWELS = "vowels"
    STACK = "stack"
    UNSTACKED = "unstacked"
    PREFIX = "prefix"
    SUFFIX = "suffix"
    SECOND_SUFFIX = "second_suffix"
    MISSING_TSHEG = "missing_tsheg"
    ARCHAIC = "archaic"
    MALFORMED = "malformed"

    @property
    def message(self) -> str:
        return _MESSAGES[self]


_MESSAGES = {
    Fault.STRAY_MARK: "A vowel sign or subjoined letter has no letter to stand on.",
    Fault.VOWELS: "One letter has two vowel signs.",
    Fault.STACK: "These letters cannot be stacked.",
    Fault.UNSTACKED: "A letter stands beside the one that it should be under.",
    Fault.PREFIX: "This prefix cannot come before this root letter.",
    Fault.SUFFIX: "This letter cannot end a syllable.",
    Fault.SECOND_SUFFIX: "This second suffix cannot follow this suffix.",
    Fault.MISSING_TSHEG: "A tsheg seems to be missing between two syllables.",
    Fault.ARCHAIC: "This is an old spelling.",
    Fault.MALFORMED: "These letters do not make a syllable.",
}

# A subjoined འ is often typed for the length mark, which it looks like.
_SIGNS = re.compile("[\u0f39\u0f71-\u0f87\u0fb0]")
_TWO_VOWELS = re.compile("[\u0f72\u0f74\u0f7a-\u0f7d\u0f80]{2}")
# Long vowels, diphthongs, nasal signs, visarga, retroflexes and the letters added for loans.
_FOREIGN_SIGN = re.compile("[\u0f39\u0f71\u0f7b\u0f7d-\u0f8fཊཋཌཎཥཫཬ\u0f9a-\u0f9e\u0fb0\u0fb5]")
_NOT_SANSKRIT = re.compile("[ཅཆཇཞཟའ\u0f95-\u0f97\u0fae\u0faf]")
_FUSED_ENDING = re.compile(f"(?<=.)(?:{'|'.join((*MODERN_FUSED_PARTICLES, *FUSED_LETTERS))})$")
_LOAN_RHYME = re.compile("(?<=.)འ[\u0f72\u0f74\u0f7a\u0f7c]?[ངནམལརས]$")
_DA_DRAG = re.compile("(?<=.[ནརལ])ད$")


@cache
def _sanskrit_pairs() -> frozenset[tuple[str, str]]:
    """Each letter with one that stands directly under it in some common stack."""
    from tshol.text.legacy import common_stacks

    clusters = {_SIGNS.sub("", stack) for text in common_stacks() for stack in stacks(text)}
    return frozenset(
        pair
        for cluster in clusters
        if not _NOT_SANSKRIT.search(cluster)
        for pair in pairwise(map(full_form, cluster))
    )


def _is_sanskrit_cluster(cluster: str) -> bool:
    # Loans mark a foreign sound with a subjoined ཧ under almost any letter.
    return _sanskrit_pairs().issuperset(pairwise(map(full_form, cluster.removesuffix("\u0fb7"))))


def _is_rare_stack(cluster: str, syllable: str) -> bool:
    """Whether the standards list it, and it is not where a slip in a native word would put it."""
    from tshol.text.legacy import is_standard_stack

    before, _, after = syllable.partition(cluster)
    as_native = before in ("", *PREFIXES) and split_onset("ཀ" + after)
    is_slip = as_native and (before or after[-1:] in tuple(SUFFIXES))
    return (not is_slip or bool(_FOREIGN_SIGN.search(cluster))) and is_standard_stack(cluster)


def _is_two_syllables(text: str) -> bool:
    cuts = range(1, min(len(text), 12))
    return any(split_onset(text[:cut]) and split_onset(text[cut:]) for cut in cuts)


def _is_unstacked(syllable: str) -> bool:
    """Whether subjoining one letter before the vowel makes it native, as in རགྱུས."""
    return any(
        is_letter(syllable[at])
        and (syllable[at - 1] in SUPERSCRIPTS or syllable[at] in "ཡརལ")
        and at + 1 < len(syllable)
        and split_onset(syllable[:at] + subjoined(syllable[at]) + syllable[at + 1 :])
        for at in range(1, min(len(syllable), 4))
    )


def _is_plain_sanskrit(syllable: str) -> bool:
    """A word such as ཀརྨ or ཙཀྲ: native stacks, of which the second closes the first's syllable."""
    stem = _FUSED_ENDING.sub("", syllable)
    first, *rest = (_SIGNS.sub("", stack) for stack in stacks(stem))
    if len(rest) != 1 or len(rest[0]) != 2 or _NOT_SANSKRIT.search(stem):
        return False
    return stem[:2] != first + rest[0][0] or first not in PREFIXES or rest[0][0] == "ར"


def _native_fault(syllable: str) -> Fault:
    if split_onset(_DA_DRAG.sub("", syllable)):
        return Fault.ARCHAIC
    if _is_unstacked(syllable):
        return Fault.UNSTACKED
    rest, stem = syllable[1:], syllable[:-1]
    if syllable[0] in PREFIXES and len(rest) > 1 and (split_onset(rest) or rest[1:] == "འ"):
        return Fault.PREFIX
    if is_letter(syllable[-1]) and (halves := split_onset(stem)):
        if halves[1] and halves[1][-1] in SUFFIXES:
            return Fault.SECOND_SUFFIX
        return Fault.ARCHAIC if syllable[-1] == "འ" else Fault.SUFFIX
    return Fault.MISSING_TSHEG if _is_two_syllables(syllable) else Fault.MALFORMED


@lru_cache(maxsize=1 << 14)
def fault(syllable: str, added_stacks: frozenset[str] = frozenset()) -> Fault | None:
    """What is wrong with a normalised syllable. `added_stacks` are accepted as they are."""
    if split_onset(syllable):
        return None
    if not is_letter(syllable[:1]) and not "\u0f88" <= syllable[:1] <= "\u0f8c":
        return Fault.STRAY_MARK
    foreign = bool(_FOREIGN_SIGN.search(syllable))
    for stack in stacks(syllable):
        cluster = _SIGNS.sub("", stack)
        if stack not in added_stacks and _TWO_VOWELS.search(stack):
            return Fault.VOWELS
        if len(cluster) > 1 and cluster not in onsets():
            added = added_stacks & {stack, cluster}
            if not (added or _is_sanskrit_cluster(cluster) or _is_rare_stack(cluster, syllable)):
                return Fault.STACK
            foreign = True
    if foreign or split_onset(_LOAN_RHYME.sub("", syllable)):
        return None
    found = _native_fault(syllable)
    return None if found != Fault.UNSTACKED and _is_plain_sanskrit(syllable) else found


@lru_cache(maxsize=1 << 12)
def is_sanskrit(word: str) -> bool:
    """Whether it is a well-formed syllable, but not by the native rules."""
    return not split_onset(word) and not fault(word)
