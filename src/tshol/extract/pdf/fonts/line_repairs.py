"""Changes to the lines' symbols that leave less to learn."""

import re
from collections import Counter

from tshol.extract.pdf.fonts.claims import is_tibetan
from tshol.extract.pdf.fonts.shapes import Shapes
from tshol.extract.pdf.fonts.solver import Table
from tshol.extract.pdf.text_layer import GAP, WIDE_GAP, TextLayer

_LEAST_LEADING_SHARE = 0.25


def merge_same_shapes(layer: TextLayer, symbols: set[str], shapes: Shapes, table: Table) -> None:
    """A book that was joined from parts has each glyph in many subsets, under other codes."""
    first: dict[object, str] = {}
    same: Table = {}
    for symbol in sorted(symbols):
        (ink, left, top), text = shapes[symbol], table[ord(symbol)]
        advance = round(layer.glyphs[symbol].advance, 2)
        key = (ink.tobytes(), ink.shape, left, top, advance, is_tibetan(text) and text)
        if first.setdefault(key, symbol) != symbol:
            same[ord(symbol)] = first[key]
    for line in layer.lines() if same else ():
        line.symbols = line.symbols.translate(same)


def put_marks_after_their_stacks(layer: TextLayer, marks: set[str], breaks: set[str]) -> None:
    """In some fonts a vowel is typed first. Only such a mark often starts a syllable."""
    if not marks:
        return
    text = GAP + GAP.join(line.symbols for line in layer.lines())
    not_stacks = "".join(breaks | marks) + GAP + WIDE_GAP
    ends = "".join(breaks) + GAP + WIDE_GAP
    leading = Counter(re.findall(f"[{ends}]([{''.join(marks)}])[^{not_stacks}]", text))
    early = [
        m for m, count in leading.items() if count > max(_LEAST_LEADING_SHARE * text.count(m), 2)
    ]
    if not early:
        return
    pattern = re.compile(f"[{''.join(early)}][^{not_stacks}]")
    for line in layer.lines():
        for match in pattern.finditer(line.symbols):
            at, positions = 3 * match.start(), line.positions
            positions[at : at + 6] = positions[at + 3 : at + 6] + positions[at : at + 3]
        line.symbols = pattern.sub(lambda match: match[0][::-1], line.symbols)
