"""Leaving out what is printed around a page's text: running heads, page numbers and side titles."""

import re
from collections import Counter
from itertools import pairwise

from tshol.extract.pdf.contents import TextLine

_EDGE_LINES = 2
_LONGEST_SIDE_TITLE = 80
_PAGE_NUMBER = re.compile(
    r"[\W_]*(?:(?:page|p\.|第|ཤོག་[\w\u0f71-\u0fbc]*)\W*)?"
    r"(?:\d{1,4}(?:(?: ?/ ?| of )\d{1,4})?|[ivx]{1,6})[\W_页頁]*",
    re.IGNORECASE,
)
_NUMBERS = re.compile(r"[\d\s]+")


def without_running_heads(pages: list[list[TextLine]]) -> list[list[TextLine]]:
    """A head is at the top or bottom, and recurs at that height on a page nearby."""
    if any(len(line.text) > _LONGEST_SIDE_TITLE for lines in pages for line in lines):
        pages = list(map(_without_side_titles, pages))
    edges = list(map(_edge_lines, pages))
    keys = [set(map(_key, lines)) for lines in edges]
    heads: set[tuple[int, TextLine]] = set()
    for number, lines in enumerate(edges):
        nearby = set().union(*keys[max(number - 2, 0) : number], *keys[number + 1 : number + 3])
        outermost = (lines[0].baseline, lines[-1].baseline) if lines else ()
        for line in lines:
            is_number = line.baseline in outermost and _PAGE_NUMBER.fullmatch(line.text)
            if is_number or (_key(line) in nearby and _is_set_off(line, pages[number])):
                heads.add((number, line))
    # The head of a short chapter does not recur, but it stands where the others do.
    at_height = Counter(_place(line) for lines in edges for line in lines)
    heads_at_height = Counter(_place(line) for _, line in heads)
    usual = {
        place for place, count in heads_at_height.items() if count > max(at_height[place] / 2, 2)
    }
    return [
        [
            line
            for line in lines
            if not (line in edge and ((number, line) in heads or _place(line) in usual))
        ]
        for number, (lines, edge) in enumerate(zip(pages, edges, strict=True))
    ]


def _without_side_titles(lines: list[TextLine]) -> list[TextLine]:
    """A pecha has its short title and its folio's number across each end of the lines."""
    lengths: Counter[int] = Counter()
    for line in lines:
        lengths[line.angle] += len(line.text)
    main = max(lengths, key=lengths.__getitem__, default=0)
    across = [line for line in lines if abs((line.angle - main) % 180 - 90) < 5]
    return [line for line in lines if line not in across or len(line.text) > _LONGEST_SIDE_TITLE]


def _edge_lines(lines: list[TextLine]) -> list[TextLine]:
    """From the lowest up."""
    heights = sorted({round(line.baseline) for line in lines})
    edges = {*heights[:_EDGE_LINES], *heights[-_EDGE_LINES:]}
    found = (line for line in lines if round(line.baseline) in edges)
    return sorted(found, key=lambda line: line.baseline)


def _place(line: TextLine) -> tuple[int, int]:
    return round(line.baseline / line.size), round(line.size)


def _key(line: TextLine) -> tuple[str, tuple[int, int]]:
    return _NUMBERS.sub("", line.text), _place(line)


def _is_set_off(line: TextLine, page: list[TextLine]) -> bool:
    """Smaller than the text, or apart from it. A refrain that starts two pages is neither."""
    others = [other for other in page if abs(other.baseline - line.baseline) > line.size / 2]
    if not others:
        return False
    nearest = min(others, key=lambda other: abs(other.baseline - line.baseline))
    heights = sorted({round(other.baseline) for other in others})
    steps = sorted(high - low for low, high in pairwise(heights))
    is_apart = bool(steps) and abs(nearest.baseline - line.baseline) > 1.2 * steps[len(steps) // 2]
    return is_apart or line.size < 0.92 * max(page, key=lambda other: len(other.text)).size
