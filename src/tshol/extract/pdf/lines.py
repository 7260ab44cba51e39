"""A line of a page, once its glyphs have been read."""

import re

from tshol.extract.pdf.contents import TextLine
from tshol.extract.pdf.paragraphs import is_one_syllable
from tshol.extract.pdf.soundness import LOST
from tshol.extract.pdf.text_layer import GAP, WIDE_GAP, Line
from tshol.text.characters import LETTERS, TSHEGS

_SMALL_GAP = "\x01"
_LIGATURES = {
    0xFB00 + n: text for n, text in enumerate(("ff", "fi", "fl", "ffi", "ffl", "st", "st"))
}
_MARK = "\u0f35\u0f37\u0f39\u0f71-\u0f84\u0f8d-\u0fbc"
_LEADER = re.compile(f"[{TSHEGS}]{{5,}}|(?:[.·…_] ?){{6,}}")
# Justification opens gaps after tshegs and between Chinese characters.
_NO_SPACE = re.compile(
    f"(?<=[{TSHEGS}\u3000-\u9fff]){_SMALL_GAP}|[{_SMALL_GAP}\\s]+(?=[{_MARK}{TSHEGS}])"
)
_GAP_IN_SYLLABLE = re.compile(f"([{LETTERS}]+){_SMALL_GAP}(?=([{LETTERS}]+))")
_SPACES = re.compile(f"[{_SMALL_GAP}\\s]+")
_MOST_LOST = 0.4


class LineDecoder:
    def __init__(self, table: dict[int, str]) -> None:
        self._table = {code: text.translate(_LIGATURES) for code, text in table.items()}
        self._table |= {ord(GAP): _SMALL_GAP, ord(WIDE_GAP): " "}

    def decode(self, line: Line) -> TextLine:
        text = _NO_SPACE.sub("", _LEADER.sub(" ", line.symbols.translate(self._table)))
        if _SMALL_GAP in text:
            text = _GAP_IN_SYLLABLE.sub(_close_gap, text)
        text = _SPACES.sub(" ", text).strip()
        return TextLine(text, line.left, line.right, line.baseline, line.size, line.angle)


def is_lost(line: TextLine) -> bool:
    return line.text.count(LOST) > _MOST_LOST * len(line.text)


def _close_gap(match: re.Match[str]) -> str:
    return match[1] if is_one_syllable(match[1], match[2]) else match[0]
