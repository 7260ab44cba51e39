"""The parts of a native Tibetan syllable: prefix, superscript, root, subscript, vowel, suffixes."""

import re
from functools import cache
from typing import NamedTuple

LETTERS = "ཀཁགངཅཆཇཉཏཐདནཔཕབམཙཚཛཝཞཟའཡརལཤསཧཨ"
VOWELS = "\u0f72\u0f74\u0f7a\u0f7c"
PREFIXES = "གདབམའ"
SUPERSCRIPTS = "རལས"
SUFFIXES = "གངདནབམརལས"
"""Without འ, which only shows where the root is."""
TAKE_SECOND_SA = "གངབམ"
WAZUR = "\u0fad"
FUSED_PARTICLES = ("འི", "འོ", "འམ", "འང", "འིས", "འིའོ", "འིའམ", "འིའང")
"""Particles that are written into an open syllable, and can be nothing else."""
FUSED_LETTERS = ("ར", "ས")
"""Particles that are written so too, but look like a suffix: མར is "to mother" or "butter"."""
MODERN_FUSED_PARTICLES = tuple(particle for particle in FUSED_PARTICLES if particle != "འིས")
"""Today's spelling has ས for འིས."""

_SUBJOINED_OFFSET = 0x50
_STACK = re.compile("[\u0f40-\u0f6c][^\u0f40-\u0f6c]*|[^\u0f40-\u0f6c]+")
_UNDER_SUPERSCRIPT = {
    "ར": "ཀ ག ང ཇ ཉ ཏ ད ན བ མ ཙ ཛ ཀྱ གྱ མྱ",
    "ལ": "ཀ ག ང ཅ ཇ ཏ ད པ བ ཧ",
    "ས": "ཀ ག ང ཉ ཏ ད ན པ བ མ ཙ ཀྱ གྱ པྱ བྱ མྱ ཀྲ གྲ ནྲ པྲ བྲ མྲ",
}
_OVER_SUBSCRIPT = {"ཡ": "ཀཁགཔཕབམཧ", "ར": "ཀཁགཏཐདཔཕབམཤསཧ", "ལ": "ཀགབཟརས"}
_AFTER_PREFIX = {
    "ག": "ཅ ཉ ཏ ད ན ཙ ཞ ཟ ཡ ཤ ས",
    "ད": "ཀ ག ང པ བ མ ཀྱ གྱ པྱ བྱ མྱ ཀྲ གྲ པྲ བྲ",
    "བ": "ཀ ག ཅ ཏ ད ཙ ཞ ཟ ཤ ས ཀྱ གྱ ཀྲ གྲ ཀླ ཟླ རླ སླ སྲ རྐ རྒ རྔ རྗ རྙ རྟ རྡ རྣ རྩ རྫ ལྟ ལྡ "
    "སྐ སྒ སྔ སྙ སྟ སྡ སྣ སྩ རྐྱ རྒྱ སྐྱ སྒྱ སྐྲ སྒྲ",
    "མ": "ཁ ག ང ཆ ཇ ཉ ཐ ད ན ཚ ཛ ཁྱ གྱ ཁྲ གྲ",
    "འ": "ཁ ག ཆ ཇ ཐ ད ཕ བ ཚ ཛ ཁྱ གྱ ཕྱ བྱ ཁྲ གྲ དྲ ཕྲ བྲ",
}
# འུ makes diminutives; all three write the diphthongs of loans (ཀྲུའུ, ཐའེ, ཀྲའོ).
_SECOND_VOWELS = ("འུ", "འེ", "འོ")
# Three bare letters that could also be read as prefix, root and ས.
_ROOT_FIRST = frozenset({"བགས", "མགས", "མངས", "དངས"})


class Parts(NamedTuple):
    """Letters are in their full form, also where they are written subjoined; "" if absent."""

    prefix: str
    superscript: str
    root: str
    subscript: str
    """ཡ, ར or ལ; or ཕ in ཧྥ, the f of loans."""
    wazur: bool
    vowel: str
    """The sign; "" for the inherent a."""
    suffix: str
    second_suffix: str
    ending: str
    """What is joined on with འ: a second vowel, fused particles or both (འུ, འི, འུར, འིའོ)."""


_Onset = tuple[str, str, str, str, bool]
_Rhyme = tuple[str, str, str, str]


def is_letter(character: str) -> bool:
    return "\u0f40" <= character <= "\u0f6c"


def is_subjoined(character: str) -> bool:
    return "\u0f90" <= character <= "\u0fbc"


def subjoined(letter: str) -> str:
    return chr(ord(letter) + _SUBJOINED_OFFSET)


def full_form(letter: str) -> str:
    return chr(ord(letter) - _SUBJOINED_OFFSET) if is_subjoined(letter) else letter


def stacks(syllable: str) -> list[str]:
    """Each full letter with all that is written under and over it."""
    return _STACK.findall(syllable)


@cache
def onsets() -> dict[str, _Onset]:
    """Everything that may come before the vowel."""
    bodies = {root: ("", root, "") for root in LETTERS}
    bodies["ཧྥ"] = ("", "ཧ", "ཕ")
    for below, roots in _OVER_SUBSCRIPT.items():
        bodies |= {root + subjoined(below): ("", root, below) for root in roots}
    for above, written in _UNDER_SUPERSCRIPT.items():
        for body in written.split():
            bodies[above + subjoined(body[0]) + body[1:]] = (above, body[0], full_form(body[1:]))
    found: dict[str, _Onset] = {body: ("", *parts, False) for body, parts in bodies.items()}
    for body, parts in bodies.items():
        if not parts[0] or body == "རྩ":
            found[body + WAZUR] = ("", *parts, True)
    for prefix, written in _AFTER_PREFIX.items():
        found |= {prefix + body: (prefix, *bodies[body], False) for body in written.split()}
    return found | {"བ" + root + WAZUR: ("བ", "", root, "", True) for root in "ཅས"}


@cache
def _rhymes() -> dict[str, _Rhyme]:
    tails = [("", "", ""), *((suffix, "", "") for suffix in SUFFIXES)]
    tails += [(suffix, "ས", "") for suffix in TAKE_SECOND_SA]
    tails += [("", "", fused) for fused in MODERN_FUSED_PARTICLES]
    after_vowel = ("", *FUSED_LETTERS, *MODERN_FUSED_PARTICLES)
    tails += [("", "", vowel + fused) for vowel in _SECOND_VOWELS for fused in after_vowel]
    found = {vowel + "".join(tail): (vowel, *tail) for vowel in ("", *VOWELS) for tail in tails}
    return found | {"འ": ("", "འ", "", "")}


def split_onset(syllable: str) -> tuple[str, str] | None:
    """A native syllable cut before its vowel; None if it breaks the native rules."""
    known_onsets, known_rhymes = onsets(), _rhymes()
    for cut in range(1 if syllable in _ROOT_FIRST else min(len(syllable), 4), 0, -1):
        onset = syllable[:cut]
        if onset in known_onsets and (rhyme := syllable[cut:]) in known_rhymes:
            # Two bare letters read as root and suffix; a final འ makes them prefix and root.
            needs_more = cut == 2 and is_letter(onset[1])
            if rhyme != ("" if needs_more else "འ"):
                return onset, rhyme
    return None


def parse(syllable: str) -> Parts | None:
    """The parts of a normalised syllable; None for Sanskrit, old and wrong spellings."""
    halves = split_onset(syllable)
    return Parts(*onsets()[halves[0]], *_rhymes()[halves[1]]) if halves else None
