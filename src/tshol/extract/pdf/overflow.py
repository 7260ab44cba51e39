"""Leaving out the bits of a line that a browser draws again, unseen, on the page next to it."""

from collections.abc import Mapping
from itertools import pairwise

from tshol.extract.pdf.text_layer import Glyph, Line, TextLayer

_LINES_AT_AN_END = 4
"""A header and a footer may be drawn first or last."""
_LEAST_DISTANCE = 5
"""In ems. Two pages' heads are at one height, and a line and its copy are not."""
_TOLERANCE = 0.3


def drop_overflow(layer: TextLayer) -> None:
    """Tall vowels and deep stacks reach over the page break, and are clipped there."""
    for upper, lower in pairwise(layer.pages):
        for last in upper[-_LINES_AT_AN_END:]:
            for first in lower[:_LINES_AT_AN_END]:
                if first.baseline - last.baseline < _LEAST_DISTANCE * last.size:
                    continue
                if _is_part_of(last, first, layer.glyphs):
                    upper[:] = [line for line in upper if line is not last]
                elif _is_part_of(first, last, layer.glyphs):
                    lower[:] = [line for line in lower if line is not first]


def _is_part_of(part: Line, whole: Line, glyphs: Mapping[str, Glyph]) -> bool:
    if part.size != whole.size or part.left < whole.left - part.size:
        return False
    ours, theirs = _places(part, glyphs), _places(whole, glyphs)
    return len(ours) < len(theirs) and all(
        any(symbol == other and abs(x - at) < _TOLERANCE for other, at in theirs)
        for symbol, x in ours
    )


def _places(line: Line, glyphs: Mapping[str, Glyph]) -> list[tuple[str, float]]:
    return [
        (part, x + offset * line.size)
        for symbol, x in zip(line.symbols, line.positions[::3], strict=True)
        if symbol in glyphs
        for part, offset, _ in glyphs[symbol].parts or ((symbol, 0, 0),)
    ]
