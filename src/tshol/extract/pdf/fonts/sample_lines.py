"""Chunks read by OCR, in lines that are put together for it.

Such a line has nothing in it but glyphs in doubt, upright, at one size and on a clean ground. A
few dozen cover a font, where the document's own lines would take hundreds.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from tshol.extract.pdf.fonts.chunks import Chunk
from tshol.extract.pdf.fonts.shapes import EM, Shape, Shapes, combine
from tshol.extract.pdf.ocr import Character, read_line
from tshol.extract.pdf.text_layer import Glyph
from tshol.text.characters import TSHEGS
from tshol.text.normalize import normalize_syllable

CHUNKS_IN_A_LINE = 16
_WIDEST_CHUNK = 14
_COMMON = 30
_SPACE, _MISCOUNT = 0.35, 1.0
"""In ems."""
_MARGIN = 0.06
"""Of the line's height."""


def choose(
    symbols: Iterable[str], chunks_of: Mapping[str, list[Chunk]], each: int, read: Counter[str]
) -> list[Chunk]:
    """Chunks that show each symbol so many times, taking first those least often `read`."""
    chosen: list[Chunk] = []
    shown: Counter[str] = Counter()
    for symbol in sorted(symbols, key=lambda symbol: (len(chunks_of[symbol]), symbol)):
        fresh = sorted(chunks_of[symbol][:50], key=lambda chunk: read[chunk.symbols])
        for chunk in fresh[: max(each - shown[symbol], 0)]:
            chosen.append(chunk)
            # A chunk that occurs once may be half Latin, so a common glyph must not rest on it.
            shown.update(
                s for s in set(chunk.symbols) if chunk.count > 1 or chunks_of[s][0].count < _COMMON
            )
            read[chunk.symbols] += 1
    return chosen


def read_chunks(
    chunks: list[Chunk], shapes: Shapes, glyphs: Mapping[str, Glyph], tshegs: set[str]
) -> Iterator[tuple[str, str]]:
    """The symbols of each chunk, with what OCR makes of them."""
    for start in range(0, len(chunks), CHUNKS_IN_A_LINE):
        placed: list[tuple[Shape, float, float]] = []
        shown, middles, pen = [], [], 0.0
        for chunk in chunks[start : start + CHUNKS_IN_A_LINE]:
            offsets = _offsets(chunk)
            width = max(x + glyphs[symbol].advance for symbol, x, _ in offsets)
            if width < _WIDEST_CHUNK and all(x > -2 and abs(y) < 2 for _, x, y in offsets):
                placed += [(shapes[symbol], pen + x, y) for symbol, x, y in offsets]
                shown.append(chunk.symbols)
                middles.append(pen + width / 2)
                pen += width if chunk.symbols[-1] in tshegs else width + _SPACE
        ink, left, _ = combine(placed)
        if ink.size:
            margin = max(round(_MARGIN * len(ink)), 1)
            characters = read_line(255 - np.pad(ink, ((margin, margin), (4 * margin, 4 * margin))))
            found = [(text, (x - 4 * margin + left) / EM) for text, x, _ in _syllables(characters)]
            texts = _share_out(found, middles)
            yield from (
                (s, normalize_syllable(text)) for s, text in zip(shown, texts, strict=True) if text
            )


def _offsets(chunk: Chunk) -> list[tuple[str, float, float]]:
    positions = chunk.line.positions[3 * chunk.start : 3 * (chunk.start + len(chunk.symbols))]
    x, y, size = positions[:3]
    placed = zip(chunk.symbols, positions[::3], positions[1::3], strict=True)
    return [(symbol, (at - x) / size, (rise - y) / size) for symbol, at, rise in placed]


def _syllables(characters: list[Character]) -> Iterator[Character]:
    """Tesseract places single characters only roughly, so each syllable moves as a whole."""
    run: list[Character] = []
    for character in characters:
        if run and (character.starts_word or re.search(f"[{TSHEGS}]$", run[-1].text)):
            yield _joined(run)
            run = []
        run.append(character)
    if run:
        yield _joined(run)


def _joined(run: list[Character]) -> Character:
    return Character("".join(c.text for c in run), run[(len(run) - 1) // 2].middle)


def _share_out(found: list[tuple[str, float]], middles: list[float]) -> list[str]:
    """The text of each chunk: in order, as near as may be, and by preference one syllable each."""
    # For each chunk, the cheapest way to have put the latest syllable there.
    ways: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]
    for _, place in found:
        ways = [
            min(
                (cost + abs(place - middle) + _MISCOUNT * abs(at - last - 1), (*taken, at))
                for cost, taken in ways
                if (last := taken[-1] if taken else -1) <= at
            )
            for at, middle in enumerate(middles)
        ]
    texts = [""] * len(middles)
    for (text, _), at in zip(found, min(ways)[1], strict=True):
        texts[at] += text
    return texts
