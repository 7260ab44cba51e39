"""What each glyph looks like, from a specimen sheet that is set in the document's own fonts."""

import io
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pikepdf
import pypdfium2
from playa.font import CIDFont, Font, Type3Font

from tshol.extract.pdf.ocr import Pixels
from tshol.extract.pdf.text_layer import LEAST_ADVANCE, Glyph, TextLayer

EM = 64
"""In pixels."""
_CELL, _ORIGIN = 4 * EM, 3 * EM // 2
_COLUMNS, _ROWS = 12, 12
_FAINT = 40
_WIDEST_MARK = 0.1


class Shape(NamedTuple):
    ink: Pixels
    """White on black, cut to its bounds. Empty for a space."""
    left: int
    top: int
    """Rightwards and downwards from the glyph's origin."""

    def is_mark(self, advance: float) -> bool:
        """Whether it stands on another glyph: it takes far less room than it covers."""
        return advance < LEAST_ADVANCE or advance < min(_WIDEST_MARK, self.ink.shape[1] / EM / 2.5)


class Shapes:
    def __init__(self, body: bytes, layer: TextLayer) -> None:
        self._glyphs = layer.glyphs
        self._source = pikepdf.open(io.BytesIO(body))
        self._fonts: dict[Font, pikepdf.Object] = {
            layer.document.get_font(found.objgen[0]): found
            for found in self._source.objects
            if isinstance(found, pikepdf.Dictionary) and found.get("/Type") == "/Font"
        }
        self._shapes: dict[str, Shape] = {}

    def __getitem__(self, symbol: str) -> Shape:
        return self._shapes[symbol]

    def is_embedded(self, symbol: str) -> bool:
        font = self._glyphs[symbol].face.font
        return isinstance(font, Type3Font) or any(
            key.startswith("FontFile") for key in font.descriptor
        )

    def draw(self, symbols: Iterable[str]) -> None:
        """Many at once, as each sheet has to load its fonts."""
        wanted = set(symbols) - self._shapes.keys()
        clusters = [symbol for symbol in wanted if self._glyphs[symbol].parts]
        wanted.update(part[0] for symbol in clusters for part in self._glyphs[symbol].parts)
        single = sorted(wanted - self._shapes.keys() - set(clusters))
        if single:
            glyphs = [self._glyphs[symbol] for symbol in single]
            self._shapes.update(zip(single, _cut_out(self._specimen(glyphs)), strict=False))
        for symbol in clusters:
            parts = self._glyphs[symbol].parts
            near = [(self[part], x, y) for part, x, y in parts if abs(x) < 20 and abs(y) < 2]
            self._shapes[symbol] = combine(near)

    def _specimen(self, glyphs: list[Glyph]) -> bytes:
        sheet = pikepdf.new()
        for start in range(0, len(glyphs), _COLUMNS * _ROWS):
            fonts, content = pikepdf.Dictionary(), []
            for cell, glyph in enumerate(glyphs[start : start + _COLUMNS * _ROWS]):
                font, units_per_em, is_flipped = glyph.face
                if font not in self._fonts:
                    continue
                copy = sheet.copy_foreign(self._fonts[font])
                if isinstance(font, CIDFont):  # The code has already been through the font's CMap.
                    copy.Encoding = pikepdf.Name("/Identity-H")
                fonts[name := f"/F{copy.objgen[0]}"] = copy
                row, column = divmod(cell, _COLUMNS)
                x, y = column * _CELL + _ORIGIN, (_ROWS - row) * _CELL - _ORIGIN
                content.append(
                    f"BT {name} {EM / units_per_em:f} Tf 1 0 0 {-1 if is_flipped else 1} {x} {y} Tm"
                    f" <{glyph.code:0{4 if isinstance(font, CIDFont) else 2}X}> Tj ET"
                )
            rows = -(-min(len(glyphs) - start, _COLUMNS * _ROWS) // _COLUMNS)
            page = sheet.add_blank_page()
            page.MediaBox = [0, (_ROWS - rows) * _CELL, _COLUMNS * _CELL, _ROWS * _CELL]
            page.Resources = pikepdf.Dictionary(Font=fonts)
            page.Contents = sheet.make_stream("\n".join(content).encode())
        sheet.save(saved := io.BytesIO(), compress_streams=False)
        return saved.getvalue()


def _cut_out(specimen: bytes) -> Iterator[Shape]:
    with pypdfium2.PdfDocument(specimen) as document:
        for page in document:
            sheet = 255 - page.render(grayscale=True).to_numpy()
            for top in range(0, len(sheet), _CELL):
                for left in range(0, _COLUMNS * _CELL, _CELL):
                    yield _trimmed(sheet[top : top + _CELL, left : left + _CELL])
            page.close()


def _trimmed(cell: Pixels) -> Shape:
    rows, columns = (np.flatnonzero(cell.max(axis) > _FAINT) for axis in (1, 0))
    if not len(rows):
        return Shape(cell[:0, :0].copy(), 0, 0)
    ink = cell[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
    return Shape(ink, int(columns[0]) - _ORIGIN, int(rows[0]) - _ORIGIN)


def combine(placed: Iterable[tuple[Shape, float, float]]) -> Shape:
    """One shape of several, each with its origin at an offset in ems, rightwards and upwards."""
    boxes = [
        (shape.ink, shape.left + round(x * EM), shape.top - round(y * EM))
        for shape, x, y in placed
        if shape.ink.size
    ]
    if not boxes:
        return Shape(np.zeros((0, 0), np.uint8), 0, 0)
    left, top = min(box[1] for box in boxes), min(box[2] for box in boxes)
    width = max(x + ink.shape[1] for ink, x, _ in boxes) - left
    height = max(y + ink.shape[0] for ink, _, y in boxes) - top
    canvas = np.zeros((height, width), np.uint8)
    for ink, x, y in boxes:
        region = canvas[y - top : y - top + ink.shape[0], x - left : x - left + ink.shape[1]]
        np.maximum(region, ink, out=region)
    return Shape(canvas, left, top)
