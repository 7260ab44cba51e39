"""Whether the text that came out of a PDF can be believed."""

import re
from collections import Counter

from tshol.text.spelling import fault
from tshol.text.tokens import is_syllable, words

LOST = "\ufffd"
"""Stands for a glyph whose text is not known."""
_SAMPLE = 20_000
_MOST_FAULTY, _MOST_FAULTY_IN_PAGE = 0.15, 0.4
_MOST_LOST_GLYPHS = 0.05
_MOST_GARBLED_WORDS = 0.4
_LOST_GLYPH = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\uf8ff\ufffe\uffff\U000f0000-\U0010ffff]"
)
_LATIN_RUN = re.compile("[!-~¡-ɏ‘-…]+")
_PLAIN_WORD = re.compile(r"\W{0,3}(?:(?:[^\W\d_]+(?:\W{1,3}|$)){1,4}+|[\d\W]+|\S*[/@.]\w\w\w+\S*)")


def lost_as_one(text: str) -> str:
    return _LOST_GLYPH.sub(LOST, text)


def rubbish_reason(text: str, *, leniently: bool = False) -> str | None:
    """Why a text must not be indexed, if there is a reason.

    `leniently` is for one page of a sound book, which may be all mantras, formulas or code.
    """
    step = max(len(text) // 10, _SAMPLE // 10)
    sample = "\n".join(text[start : start + _SAMPLE // 10] for start in range(0, len(text), step))
    if sample.count(LOST) > max(len(sample) * _MOST_LOST_GLYPHS, 1):
        return "its fonts do not say which letters they draw"
    syllables = Counter(filter(is_syllable, words(sample)))
    faulty = sum(count for syllable, count in syllables.items() if fault(syllable))
    if faulty > max(syllables.total() * (_MOST_FAULTY_IN_PAGE if leniently else _MOST_FAULTY), 1):
        return f"{faulty / syllables.total():.0%} of its syllables are impossible"
    if leniently:
        return None
    garbled = sum(len(run) for run in _LATIN_RUN.findall(sample) if not _is_plain_word(run))
    if garbled > len(sample) * _MOST_GARBLED_WORDS:
        return "it seems to be set in a legacy font"
    return None


def _is_plain_word(run: str) -> bool:
    if len(run) > 80 or not _PLAIN_WORD.fullmatch(run):
        return False
    accented = len(run) - len(run.encode("ascii", "ignore"))
    return accented <= len(run) // 2 + 1 and len(re.findall("[a-z][A-Z]", run)) < 2
