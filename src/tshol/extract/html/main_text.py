"""Which of a page's lines are its main text.

Prose scores, and links and furniture cost. A box passes only part of its score to its
parent, so the best box is the tightest one that holds most of the prose.
"""

import re
from collections import defaultdict

from tshol.extract.html.class_hints import Hint
from tshol.extract.html.layout import Box, Layout, Line

_SHORT_LINE = 30
_SHORT_LINE_WORTH = 0.2
_LINK_COST = 0.3
_FURNITURE_COST = 0.05
_PASSED_TO_PARENT = 0.8
_MOSTLY_LINKS = 0.75
_CONTENT_BONUS = 1.4
_LEAST_PREAMBLE = 200
# A hint can be wrong, as when a wrapper of the whole page is named after its sidebar.
_TRUST = {Hint.BYLINE: 0.3, Hint.CHROME: 0.3, Hint.OTHER_TEXTS: 0.05, Hint.HIDDEN: 0.3}
_PARTS_OF_A_TEXT = frozenset(
    {"p", "pre", "blockquote", "ul", "ol", "li", "dl", "dd", "h1", "h2", "h3", "h4", "h5", "h6"}
)
_AUTHORED = frozenset({"p", "td", "blockquote"})
_AUTHORED_LINK_WORTH = 1
_IDEOGRAPH = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
_LONGEST_NOTICE = 200
_NOTICE = re.compile(
    r"©|版[权權]所有(?![人者权權])|ICP[备证備]|All [Rr]ights [Rr]eserved|Copyright\W+(?:c\W+)?\d{4}"
    "|པར་དབང་(?:ཡོངས|ཡོད།|བདག་ཏུ)"
    "|打印本页|关闭窗口|(?:当前位置|[您你].{0,3}位置|责任编辑|分享到) ?[:：]"
)
_OPENS_NOTICE = re.compile(r"\W?(?:[上下]一[篇条页]|(?:Advertisement|ADVERTISEMENT|广告)\W?$)")


def weight(text: str) -> int:
    """Length in letters, a Chinese character counting as three."""
    return len(text.encode()) if _IDEOGRAPH.search(text, 0, 24) else len(text)


def _is_notice(line: Line) -> bool:
    text = line.text
    return len(text) < _LONGEST_NOTICE and bool(_NOTICE.search(text) or _OPENS_NOTICE.match(text))


def _worth(line: Line, in_article: set[Box]) -> float:
    size = weight(line.text)
    if line.linked > _MOSTLY_LINKS:
        # An author's own links stand in paragraphs and tables. Menus are lists.
        if line.box.tag in _AUTHORED and line.box in in_article:
            return _AUTHORED_LINK_WORTH
    elif not _is_notice(line):
        size = round(size * (1 - line.linked))
        return max(size - _SHORT_LINE, size * _SHORT_LINE_WORTH)
    return -_LINK_COST * min(size, 2 * _SHORT_LINE)


def _in_article(layout: Layout) -> set[Box]:
    boxes: set[Box] = set()
    for box in reversed(layout.boxes):
        if box.parent in boxes or box.hint is Hint.CONTENT or box.tag in ("main", "article"):
            boxes.add(box)
    return boxes


def _scores(layout: Layout, worths: list[float]) -> dict[Box, float]:
    scores: dict[Box, float] = defaultdict(float)
    for line, worth in zip(layout.lines, worths, strict=True):
        scores[line.box] += worth
    for box in layout.boxes:
        if parent := box.parent:
            score = scores[box]
            if box.hint >= Hint.BYLINE:
                score = -_FURNITURE_COST * abs(score)
            elif score > 0 and not _is_part_of_a_text(box) and not _fills_parent(box, parent):
                score *= _PASSED_TO_PARENT
            scores[parent] += score
    return scores


def _is_part_of_a_text(box: Box) -> bool:
    return box.tag in _PARTS_OF_A_TEXT or (box.end - box.start == 1 and not box.names.strip())


def _fills_parent(box: Box, parent: Box) -> bool:
    return box.start == parent.start and box.end == parent.end


def _best_box(layout: Layout, scores: dict[Box, float]) -> Box:
    trust: dict[Box | None, float] = {None: 1}
    best, most = layout.boxes[-1], 0.0
    for box in reversed(layout.boxes):
        trust[box] = min(trust[box.parent], _TRUST.get(box.hint, 1))
        score = scores[box] * trust[box]
        if box.hint is Hint.CONTENT:
            score *= _CONTENT_BONUS
        if score > most:
            best, most = box, score
    return best


def _widen(best: Box, layout: Layout, scores: dict[Box, float]) -> Box:
    """From one paragraph or section of a text to the box that holds all of them."""
    children: dict[Box | None, list[Box]] = defaultdict(list)
    for box in layout.boxes:
        children[box.parent].append(box)
    while (parent := best.parent) and best.hint is Hint.NONE:
        if not (
            best.tag in _PARTS_OF_A_TEXT
            or _fills_parent(best, parent)
            or any(_belongs_with(box, best, scores[box]) for box in children[parent])
        ):
            break
        best = parent
    return best


def _belongs_with(sibling: Box, best: Box, score: float) -> bool:
    if sibling is best or sibling.hint is not Hint.NONE or score <= 0:
        return False
    if sibling.tag == "p":
        return score > _SHORT_LINE
    if (sibling.tag, sibling.names) == (best.tag, best.names) and best.names and best.tag != "td":
        return True
    # A preamble comes before the text. What follows it is more often a footer.
    is_preamble = sibling.start < best.start and score > _LEAST_PREAMBLE
    return is_preamble or sibling.tag == best.tag == "section"


def main_lines(layout: Layout) -> list[int]:
    """The numbers of the lines that make up the main text."""
    lines = layout.lines
    in_article = _in_article(layout)
    worths = [_worth(line, in_article) for line in lines]
    scores = _scores(layout, worths)
    best = _widen(_best_box(layout, scores), layout, scores)
    inside = {best}
    for box in reversed(layout.boxes):
        if box.parent in inside and box.hint < Hint.BYLINE:
            inside.add(box)
    kept = [n for n in range(best.start, best.end) if worths[n] >= 0 and lines[n].box in inside]
    if best.hint is Hint.CONTENT:
        return kept
    # Links before and after the text lead elsewhere.
    prose = [number for number in kept if lines[number].linked <= _MOSTLY_LINKS]
    return [number for number in kept if prose and prose[0] <= number <= prose[-1]]


def join_lines(layout: Layout, numbers: list[int]) -> str:
    pieces = []
    for before, number in zip([-2, *numbers], numbers, strict=False):
        line = layout.lines[number]
        pieces += ["\n" if line.continues and before == number - 1 else "\n\n", line.text]
    return "".join(pieces[1:])
