"""What a writer may have meant by a syllable, and how unlikely each typo is.

A cost is about the negative natural logarithm of the typo's chance, given that one was made.
"""

import re
from collections.abc import Iterator, Set
from functools import cache
from itertools import permutations

from tshol.text.structure import (
    LETTERS,
    PREFIXES,
    SUFFIXES,
    SUPERSCRIPTS,
    VOWELS,
    full_form,
    is_letter,
    is_subjoined,
    subjoined,
)

DROPPED = 3.5
CONFUSED = 3.8
"""Letters that look or sound alike, two vowels, a stacked and a full letter, or a swap."""
SILENT = 3.8
"""One letter that makes no difference to the sound."""
ADDED_AFFIX = 4.6
"""A vowel, prefix, suffix or doubled letter too many, or one such for another."""
SOUND_ALIKE = 4.8
ANY_LETTER = 6.5
ANY_SIGN = 8.0
MISSING_TSHEG = 2.8
EXTRA_TSHEG = 3.8
MOVED_TSHEG = 5.0

_FULL = LETTERS + "ཊཋཌཎཥ"
_SIGNS = VOWELS + "\u0f71\u0f7b\u0f7d\u0f7e\u0f80\u0f83"
_ALPHABET = (*_FULL, *map(subjoined, _FULL), *_SIGNS)
_SUBSCRIPTS = "\u0fb1\u0fb2\u0fb3\u0fad"
_ALIKE = (
    # To the eye.
    "པཕབ ངདཇ དཏ དན ཅཙ ཆཚ ཇཛ ཙཚཛ ཞཤ ཤཥ པཡ བཝ མས པས ལཡ འཞ ཏཧ ཉཏ ཀག ཁག ནཎ ཏཊ ཐཋ དཌ ཨཡ "
    # To the ear.
    "ཀཁག ཅཆཇ ཏཐད ཟས འཨ ངནམ"
)
_TWO_VOWELS = re.compile(f"([{VOWELS}])([{VOWELS}])")
_SUBJOINED_SUFFIX = re.compile(f"([\u0f90-\u0fbc])([{VOWELS}])")
_ASPIRATE = re.compile("[གཌདབཛ]\u0fb7")
_LONGEST = 14


@cache
def _confusable() -> frozenset[str]:
    """Each pair of characters that are often taken for one another, as a string of two."""
    groups = _ALIKE.split()
    groups += ["".join(map(subjoined, group)) for group in groups]
    groups += [letter + subjoined(letter) for letter in _FULL]
    groups += [
        VOWELS,
        _SUBSCRIPTS[:3],
        "\u0f72\u0f80",
        "\u0f7a\u0f7b",
        "\u0f7c\u0f7d",
        "\u0f7e\u0f83",
    ]
    return frozenset(a + b for group in groups for a, b in permutations(group, 2))


def _replacement_cost(typed: str, at: int, meant: str) -> float:
    wrong = typed[at]
    if wrong + meant in _confusable():
        return CONFUSED
    if at == 0:
        affixes = SUPERSCRIPTS if is_subjoined(typed[1:2]) else PREFIXES
    else:
        affixes = SUFFIXES + "འ" if at >= len(typed) - 2 else ""
    if wrong in affixes and meant in affixes and len(typed) > 1:
        return ADDED_AFFIX
    same_kind = is_letter(wrong) == is_letter(meant) and is_subjoined(wrong) == is_subjoined(meant)
    return ANY_LETTER if same_kind else ANY_SIGN


def _addition_cost(typed: str, at: int) -> float:
    added = typed[at]
    if added in VOWELS:
        return CONFUSED
    if (
        added == typed[at - 1 : at]
        or (at == 0 and added in PREFIXES)
        or (at == len(typed) - 1 and added in "སའད")
    ):
        return ADDED_AFFIX
    likelier = added in _SUBSCRIPTS or (at == len(typed) - 1 and added in SUFFIXES)
    return ANY_LETTER - likelier


def _single_edits(typed: str, known: Set[str]) -> Iterator[tuple[str, float]]:
    for at in range(len(typed) + 1):
        head, tail, rest = typed[:at], typed[at:], typed[at + 1 :]
        for meant in known & {f"{head}{character}{tail}" for character in _ALPHABET}:
            yield meant, DROPPED
        if tail:
            for meant in known & {f"{head}{character}{rest}" for character in _ALPHABET}:
                yield meant, _replacement_cost(typed, at, meant[at])
            yield head + rest, _addition_cost(typed, at)
        if rest:
            yield head + rest[0] + tail[0] + rest[1:], CONFUSED


def _restackings(typed: str) -> Iterator[tuple[str, float]]:
    """Typos at the top of a stack, which also change the form of the letter under it."""
    for at, letter in enumerate(typed[:2]):
        head, rest = typed[:at], typed[at + 1 :]
        if not is_letter(letter):
            continue
        for above in SUPERSCRIPTS:
            yield head + above + subjoined(letter) + rest, CONFUSED
        if is_subjoined(rest[:1]):
            yield head + full_form(rest[0]) + rest[1:], ADDED_AFFIX + 1
            yield head + full_form(rest[0]) + subjoined(letter) + rest[1:], ADDED_AFFIX
    # Normalising moves a suffix that was typed subjoined in front of the vowel.
    if match := _SUBJOINED_SUFFIX.search(typed):
        yield (
            typed[: match.start()] + match[2] + full_form(match[1]) + typed[match.end() :],
            ADDED_AFFIX,
        )
    flat = [at for at in range(1, min(len(typed), 4)) if is_letter(typed[at])]
    for at in flat:
        if at + 1 in flat:
            yield (
                typed[:at] + "".join(map(subjoined, typed[at : at + 2])) + typed[at + 2 :],
                CONFUSED,
            )


def intended(typed: str, known: Set[str]) -> dict[str, float]:
    """The known syllables that one typo turns into this one, with its cost."""
    found: dict[str, float] = {}
    if len(typed) > _LONGEST:
        return found
    # Normalising has put two vowel signs in order, so how they were typed is lost.
    forms = {typed, _TWO_VOWELS.sub(r"\2\1", typed)}
    # One key gives a Sanskrit aspirate, which is two characters; let one stand for both.
    forms.add(_ASPIRATE.sub("ཬ", typed, count=1))
    for form in forms:
        for meant, cost in (*_single_edits(form, known), *_restackings(form)):
            if meant in known and cost < found.get(meant, ANY_SIGN + 1):
                found[meant] = cost
    found.pop(typed, None)
    return found


def cuts(text: str, known: Set[str]) -> list[tuple[str, str]]:
    """Each way to cut letters into two known syllables."""
    return [
        (text[:at], text[at:])
        for at in range(max(1, len(text) - _LONGEST), min(len(text), _LONGEST))
        if text[:at] in known and text[at:] in known
    ]


def cuts_at_a_letter(text: str, known: Set[str]) -> list[tuple[str, str]]:
    """Each way to take one character for a mistyped tsheg between two known syllables."""
    halves = ((text[:at], text[at + 1 :]) for at in range(1, min(len(text) - 1, _LONGEST)))
    return [pair for pair in halves if pair[0] in known and pair[1] in known]


def joined_by_a_letter(first: str, second: str, known: Set[str]) -> Set[str]:
    """The known syllables that have a character where these two have their tsheg."""
    return known & {f"{first}{character}{second}" for character in _ALPHABET}
