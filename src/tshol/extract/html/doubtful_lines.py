"""Lines outside the main text that may be the page's own, and so are kept.

One page cannot tell its lead or its second section from its site's motto. The store can, from
the site's other pages, and `extract.template` gives it the means.
"""

import re
from functools import lru_cache, partial

from tshol.extract.html.class_hints import Hint
from tshol.extract.html.layout import HEADINGS, Box, Layout, Line
from tshol.extract.html.main_text import MainText, inherited, is_notice, weight

_LEAST_PROSE = 40
_LONGEST_LABEL = 120
_MOST_LINKED = 0.5
_LINES_ABOVE_TEXT = 12
_MOST_TEASER_LINES = 4
_TIBETAN = re.compile("[ཀ-ྼ][་།༔ ]")
# A time, a counter or a telephone. Such a line would also change from one visit to the next.
_FIGURES = re.compile(r"\d[-./:།]\d|[:：] ?\d|\d{4}|[།་] ?\d++\W*+$")
_CLAUSE = re.compile("[ཀ-ྼ]++(?:་[ཀ-ྼ]++)*+")
_ENDS_VERSE = re.compile("(?:། ?།|[ཀག][ི-ོ]? །|༔)$")
_METRES = (7, 8, 9, 11, 13, 15)
_MANTRA = re.compile("[ཾཿྂྃ]|མངྒ")
_SITE_FRAME = re.compile(r"head|foot|bottom|side|right|left|\btop")


def doubtful_lines(layout: Layout, main: MainText) -> list[int]:
    """Their numbers, in order."""
    if not main.lines:
        return []
    lines, start, sure = layout.lines, main.lines[0], set(main.lines)
    around = _ancestors(main.box)
    article = next((box for box in around if box.tag in ("article", "main")), None)
    # The boxes that hold the main text are no furniture, whatever they are called.
    hints = dict.fromkeys(around, Hint.NONE)
    is_tibetan = article and any(
        _TIBETAN.search(lines[number].text, 0, 80) for number in main.lines[:20]
    )
    beside = article or next((box for box in around if _is_wider(box, main.box)), main.box)
    own_hint = partial(_hint, article or main.box)
    found: list[int] = []
    for number, line in enumerate(lines):
        if number in sure or line.linked > _MOST_LINKED:
            continue
        is_among = number - 1 in sure or number + 1 in sure
        if is_among and _is_misnamed(line, lines[number + 1 if number + 1 in sure else number - 1]):
            found.append(number)
            continue
        if line.box.hint > Hint.BYLINE:
            continue
        is_headline = line.box.tag == "h1" and start - _LINES_ABOVE_TEXT <= number < start
        is_beside = beside.start <= number < beside.end
        # In a Tibetan article, other scripts are mostly its translation.
        if not (is_headline or (is_tibetan and is_beside) or _TIBETAN.search(line.text, 0, 200)):
            continue
        hint = inherited(line.box, hints, own_hint)
        if hint < Hint.CHROME and (is_headline or _may_be_own(lines, number, hint, is_beside)):
            found.append(number)
    # A heading goes with what it heads.
    kept = sure.union(found)
    for number in reversed(found):
        tag = lines[number].box.tag
        if tag != "h1" and tag in HEADINGS and kept.isdisjoint((number + 1, number + 2)):
            kept.remove(number)
    texts = {lines[number].text for number in sure} if found else ()
    return [number for number in found if number in kept and lines[number].text not in texts]


def is_liturgy(lines: list[Line], number: int) -> bool:
    """Prayers share their refrains, dedications and mantras, which are no template for that."""
    text = lines[number].text
    if _MANTRA.search(text):
        return True
    if not (own := _syllable_counts(text)) or not set(own).issubset(_METRES):
        return False
    beside = [line.text for line in lines[max(number - 1, 0) : number + 2]]
    is_metrical = _syllable_counts("\n".join(beside)).count(own[0]) > 1 and len(set(own)) == 1
    return is_metrical or _ENDS_VERSE.search(text) is not None


def _syllable_counts(text: str) -> list[int]:
    return [clause.count("་") + 1 for clause in _CLAUSE.findall(text)]


def _is_misnamed(line: Line, neighbour: Line) -> bool:
    """One of the text's paragraphs or headings, in a style that is named like furniture."""
    box, text = line.box, line.text
    if box.parent is not neighbour.box.parent or box.hint not in (Hint.BYLINE, Hint.CHROME):
        return False
    if box.tag != "p" and box.tag not in HEADINGS:
        return False
    return bool(_TIBETAN.search(text) and not (_FIGURES.search(text) or is_notice(text)))


def _is_teaser(lines: list[Line], box: Box) -> bool:
    """A summary under a link, which changes whenever the site has news."""
    for row in (box, box.parent or box):
        if 1 < row.end - row.start <= _MOST_TEASER_LINES and lines[row.start].linked > _MOST_LINKED:
            return True
    return False


def _ancestors(box: Box) -> list[Box]:
    boxes = [box]
    while parent := boxes[-1].parent:
        boxes.append(parent)
    return boxes


def _is_wider(box: Box, other: Box) -> bool:
    return box.end - box.start > other.end - other.start


def _hint(article: Box, box: Box) -> Hint:
    is_outside = not article.start <= box.start < article.end
    return (
        Hint.BYLINE
        if box.hint < Hint.BYLINE and is_outside and _is_frame(box.names[:300])
        else box.hint
    )


@lru_cache(maxsize=1 << 10)
def _is_frame(names: str) -> bool:
    return _SITE_FRAME.search(names.lower()) is not None


def _may_be_own(lines: list[Line], number: int, hint: Hint, is_beside: bool) -> bool:
    line, text = lines[number], lines[number].text
    if is_notice(text) or _is_teaser(lines, line.box):
        return False
    if line.box.tag in HEADINGS:
        return is_beside or hint < Hint.BYLINE
    if len(text) < _LONGEST_LABEL and _FIGURES.search(text) and line.box.tag != "p":
        return False
    if hint is Hint.BYLINE:
        return is_beside and weight(text) >= _LEAST_PROSE
    is_prose = weight(text) >= _LEAST_PROSE or (is_beside and line.box.tag == "p")
    return is_prose or is_liturgy(lines, number)
