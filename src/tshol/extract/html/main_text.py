"""Which of a page's lines are its main text.

Prose scores, and links and furniture cost. A box passes only part of its score to its
parent, so the best box is the tightest one that holds most of the prose.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from tshol.extract.html.class_hints import Hint
from tshol.extract.html.layout import HEADINGS, Box, Layout, Line

T = TypeVar("T", bound=float)
_SHORT_LINE = 30
_SHORT_LINE_WORTH = 0.2
_LINK_COST = 0.3
_FURNITURE_COST = 0.05
_PASSED_TO_PARENT = 0.8
_MOSTLY_LINKS = 0.75
_CONTENT_BONUS = 1.4
_LEAST_PREAMBLE = 200
_FEWEST_TEASERS = 3
_MOST_TEASER_LINES = 6
_LONGEST_TEASER = 700
# A hint can be wrong, as when a wrapper of the whole page is named after its sidebar.
_TRUST = {Hint.BYLINE: 0.3, Hint.CHROME: 0.3, Hint.OTHER_TEXTS: 0.05, Hint.HIDDEN: 0.3}
_PARTS_OF_A_TEXT = frozenset(
    {"p", "pre", "blockquote", "ul", "ol", "li", "dl", "dd", "h1", "h2", "h3", "h4", "h5", "h6"}
)
_AUTHORED = frozenset({"p", "td", "blockquote"})
_AUTHORED_LINK_WORTH = 1
_IDEOGRAPH = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
_LONGEST_NOTICE = 200
# `re` scans far faster when every choice starts with a plain character.
_NOTICE = re.compile(
    r"©|版[权權]所有(?![人者权權])|ICP[备证備]|All [Rr]ights [Rr]eserved|Copyright\W+(?:c\W+)?\d{4}"
    "|པར་དབང་(?:ཡོངས|ཡོད།|བདག་ཏུ)"
    "|打印本页|关闭窗口|当前位置 ?[:：]|您.{0,3}位置 ?[:：]|你.{0,3}位置 ?[:：]"
    "|责任编辑 ?[:：]|分享到 ?[:：]"
)
_OPENS_NOTICE = re.compile(
    r"\W?(?:[上下]一[篇条页]|(?:Advertisement|ADVERTISEMENT|广告)\W?$"
    r"|我要(?:跟帖|评论|留言)$|发表评论$)"
)


class MainText(NamedTuple):
    box: Box
    lines: list[int]
    """Their numbers."""


def weight(text: str) -> int:
    """Length in letters, a Chinese character counting as three."""
    is_ideographic = not text.isascii() and _IDEOGRAPH.search(text, 0, 24)
    return len(text.encode()) if is_ideographic else len(text)


def is_notice(text: str) -> bool:
    return len(text) < _LONGEST_NOTICE and bool(_NOTICE.search(text) or _OPENS_NOTICE.match(text))


def _worth(line: Line, in_article: dict[Box, bool]) -> float:
    size = weight(line.text)
    if line.linked > _MOSTLY_LINKS:
        # An author's own links stand in paragraphs and tables. Menus are lists.
        if line.box.tag in _AUTHORED and inherited(line.box, in_article, _is_article):
            return _AUTHORED_LINK_WORTH
    elif not is_notice(line.text):
        if line.linked:
            size = round(size * (1 - line.linked))
        return max(size - _SHORT_LINE, size * _SHORT_LINE_WORTH)
    return -_LINK_COST * min(size, 2 * _SHORT_LINE)


def _is_article(box: Box) -> bool:
    return box.hint is Hint.CONTENT or box.tag in ("main", "article")


def inherited(box: Box, known: dict[Box, T], own: Callable[[Box], T]) -> T:
    """The greatest value of a box and of those around it. `known` holds those found so far."""
    path = [box]
    while path[-1] not in known and (parent := path[-1].parent):
        path.append(parent)
    top = path.pop()
    value = known[top] if top in known else own(top)
    for step in reversed(path):
        value = known[step] = max(value, own(step))
    return value


def _score_boxes(layout: Layout, worths: list[float]) -> None:
    for line, worth in zip(layout.lines, worths, strict=True):
        line.box.score += worth
    for box in layout.boxes:
        if parent := box.parent:
            score = box.score
            if box.hint in _TRUST:
                score = -_FURNITURE_COST * abs(score)
            elif score > 0 and not _fills_parent(box, parent) and not _is_part_of_a_text(box):
                score *= _PASSED_TO_PARENT
            parent.score += score


def _is_part_of_a_text(box: Box) -> bool:
    return box.tag in _PARTS_OF_A_TEXT or (box.end - box.start == 1 and not box.names.strip())


def _fills_parent(box: Box, parent: Box) -> bool:
    return box.start == parent.start and box.end == parent.end


def _best_box(layout: Layout) -> Box:
    distrust: dict[Box, float] = {}
    best, most = layout.boxes[-1], 0.0
    for box in reversed(layout.boxes):
        if box.score * _CONTENT_BONUS > most:
            score = box.score * -inherited(box, distrust, lambda box: -_TRUST.get(box.hint, 1))
            if box.hint is Hint.CONTENT:
                score *= _CONTENT_BONUS
            if score > most:
                best, most = box, score
    return best


def _widen(best: Box, layout: Layout) -> Box:
    """From one paragraph or section of a text to the box that holds all of them."""
    if best.hint is not Hint.NONE:
        return best
    children: dict[Box | None, list[Box]] = defaultdict(list)
    for box in layout.boxes:
        if box.score > 0:
            children[box.parent].append(box)
    while (parent := best.parent) and best.hint is Hint.NONE:
        if not (
            best.tag in _PARTS_OF_A_TEXT
            or _fills_parent(best, parent)
            or any(_belongs_with(box, best) for box in children[parent])
        ):
            break
        best = parent
    return best


def _belongs_with(sibling: Box, best: Box) -> bool:
    score = sibling.score
    if sibling is best or sibling.hint is not Hint.NONE:
        return False
    if sibling.tag == "p":
        return score > _SHORT_LINE
    if (sibling.tag, sibling.names) == (best.tag, best.names) and best.names and best.tag != "td":
        return True
    # A preamble comes before the text. What follows it is more often a footer.
    is_preamble = sibling.start < best.start and score > _LEAST_PREAMBLE
    return is_preamble or sibling.tag == best.tag == "section"


def _mark_teasers(layout: Layout) -> None:
    """Rows of a link and a summary, where the page's headline has a text of its own elsewhere."""
    lines = layout.lines
    rows = [
        box
        for box in layout.boxes
        if 1 < box.end - box.start <= _MOST_TEASER_LINES
        and lines[box.start].linked > _MOSTLY_LINKS
        and _SHORT_LINE < _prose(lines[box.start + 1 : box.end]) < _LONGEST_TEASER
    ]
    if len(rows) < _FEWEST_TEASERS:
        return
    groups: dict[Box | None, list[Box]] = defaultdict(list)
    for box in rows:
        groups[box.parent].append(box)
    teasers = [box for group in groups.values() if len(group) >= _FEWEST_TEASERS for box in group]
    own = _headed_box(layout, {n for box in teasers for n in range(box.start, box.end)})
    if own is None:
        return
    for box in teasers:
        if not own.start <= box.start < own.end:
            box.hint = Hint.OTHER_TEXTS


def _prose(lines: list[Line]) -> int:
    return sum(weight(line.text) for line in lines if line.linked <= _MOSTLY_LINKS)


def _headed_box(layout: Layout, teasers: set[int]) -> Box | None:
    """The box around the first prose under the page's headline, and around that headline."""
    lines = layout.lines
    for tag in ("h1", "h2") if teasers else ():
        for top in (n for n, line in enumerate(lines) if line.box.tag == tag and not line.linked):
            for number in range(top + 1, min(top + _MOST_TEASER_LINES, len(lines))):
                if number in teasers:
                    break
                if _prose(lines[number : number + 1]) > 2 * _SHORT_LINE:
                    box = lines[number].box
                    while box.parent and box.start > top:
                        box = box.parent
                    return box
    return None


def find_main_text(layout: Layout) -> MainText:
    lines = layout.lines
    _mark_teasers(layout)
    in_article: dict[Box, bool] = {}
    worths = [_worth(line, in_article) for line in lines]
    _score_boxes(layout, worths)
    best = _widen(_best_box(layout), layout)
    inside = {best}
    headers: set[Box] = set()
    for box in reversed(layout.boxes):
        if box.parent in inside and box.hint not in _TRUST:
            inside.add(box)
        elif (box.parent in inside or box.parent in headers) and box.hint <= Hint.BYLINE:
            (inside if _is_subheading(box) else headers).add(box)
    kept = [n for n in range(best.start, best.end) if worths[n] >= 0 and lines[n].box in inside]
    if best.hint is Hint.CONTENT:
        return MainText(best, kept)
    # Links before and after the text lead elsewhere.
    prose = [number for number in kept if lines[number].linked <= _MOSTLY_LINKS]
    return MainText(best, [number for number in kept if prose and prose[0] <= number <= prose[-1]])


def _is_subheading(box: Box) -> bool:
    """In the header of a section or a panel, and not in a box about the author."""
    names = f"{box.names} {box.parent.tag} {box.parent.names}" if box.parent else ""
    return (box.tag in HEADINGS and "header" in names) or "accordion" in box.names


def join_lines(layout: Layout, numbers: list[int]) -> str:
    pieces = []
    for before, number in zip([-2, *numbers], numbers, strict=False):
        line = layout.lines[number]
        pieces += ["\n" if line.continues and before == number - 1 else "\n\n", line.text]
    return "".join(pieces[1:])
