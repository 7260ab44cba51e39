"""Lines and pages joined again, where they were broken only to fit."""

import re
from itertools import pairwise
from statistics import median

from tshol.extract.pdf.contents import TextLine
from tshol.text.characters import LETTERS, TSHEGS
from tshol.text.editions.places import Place
from tshol.text.spelling import fault
from tshol.text.tokens import is_ideograph

_SHORT_BY = 4.0
"""A line that stops so many ems before its neighbours do ends a paragraph."""
_LAST_LETTERS = re.compile(f"[{LETTERS}]+$")
_FIRST_LETTERS = re.compile(f"[{LETTERS}]+")
_PAGE_ORNAMENT = re.compile(f"^[༄-༇][༄-༇།༔ ]*(?=[{LETTERS}])")
"""A pecha starts each leaf with it, even in the middle of a word."""
_CHINESE = re.compile("[\u3000-\u9fff\uff00-\uffef]")
_LONGEST_SYLLABLE = 12
_TAKES_NO_SHAD = re.compile("[ཀགཤ][\u0f72-\u0f7d]?$")


def join_pages(pages: list[list[TextLine]]) -> tuple[str, tuple[Place, ...]]:
    """The text, and where each page starts. Pages count from the first in the file."""
    pieces: list[str] = []
    places: list[Place] = []
    length, last, was_full = 0, None, False
    for number, lines in enumerate(pages, 1):
        steps = [a.baseline - b.baseline for a, b in pairwise(lines)]
        leading = median([step for step in steps if step > 0] or [0])
        for at, line in enumerate(lines):
            if at == 0 and last and last.text[-1] in TSHEGS:
                line = line._replace(text=_PAGE_ORNAMENT.sub("", line.text))
            if last:
                is_apart = at > 0 and steps[at - 1] > 1.4 * leading
                end, joint = _joint(last, line, goes_on=was_full and not is_apart)
                pieces[-1] = pieces[-1][: len(pieces[-1]) - end] + joint
                length += len(joint) - end
            if at == 0 and len(pages) > 1:
                places.append(Place(length, f"p. {number}"))
            pieces.append(line.text)
            length += len(line.text)
            last, was_full = line, _is_full(line, lines[max(at - 3, 0) : at + 4])
    return "".join(pieces), tuple(places)


def _is_full(line: TextLine, around: list[TextLine]) -> bool:
    column = (other.right for other in around if other.left < line.right)
    return line.right > max(column, default=line.right) - _SHORT_BY * line.size


def _joint(last: TextLine, line: TextLine, *, goes_on: bool) -> tuple[int, str]:
    """How many characters to take off the last line, and what to put between the two."""
    before, after = last.text, line.text
    is_same_size = abs(last.size - line.size) < 0.15 * line.size
    goes_on = goes_on and is_same_size
    if after[0] in TSHEGS:
        return 0, ""
    if before[-1] in TSHEGS:
        return 0, "" if goes_on else "\n"  # Neither ends a clause.
    if before[-1] == "\xad" or (
        before[-1] in "-‐" and before[-2:-1].isalpha() and after[0].islower()
    ):
        return 1, ""
    if is_same_size and is_ideograph(before[-1]) and is_ideograph(after[0]):
        return 0, ""
    if not goes_on:
        return 0, " " if before[-1].isalnum() and after[0].islower() else "\n"
    ending = _LAST_LETTERS.search(before[-_LONGEST_SYLLABLE:])
    if ending and (start := _FIRST_LETTERS.match(after)):
        return 0, "" if is_one_syllable(ending[0], start[0]) else " "
    return 0, "" if _CHINESE.match(before[-1]) and _CHINESE.match(after) else " "


def is_one_syllable(first: str, second: str) -> bool:
    """Whether two runs of letters with no tsheg between them were parted only by the layout."""
    if fault(first + second):
        return False
    return not _TAKES_NO_SHAD.search(first) or bool(fault(first) or fault(second)) or second == "ས"
