"""The glyphs that a PDF draws, gathered into lines.

Each distinct glyph gets a character of its own, its symbol, so that a line is a string: it can be
split with `re` and decoded with `str.translate`.
"""

import math
from array import array
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import median, median_low
from typing import NamedTuple

import playa
from playa.content import MarkedContent, TextObject
from playa.exceptions import PDFException
from playa.font import CIDFont, Font, Type3Font
from playa.pdftypes import PDFObject
from playa.utils import decode_text, mult_matrix

from tshol.extract.extracted import Unreadable

GAP, WIDE_GAP = " ", "\t"
"""The symbols of room that is left with no glyph in it."""
FIRST_SYMBOL = 0x10000
MOST_GLYPHS = 200_000
LEAST_ADVANCE = 0.03
"""In ems, as the rest are. A glyph that moves the pen less stands on another one."""
_LEAST_GAP, _LEAST_WIDE_GAP = 0.12, 0.9
_MOST_RISE, _MOST_MARK_RISE = 0.55, 1.6
_MOST_STEP_BACK = 1.5
_OVERPRINT = 0.06


class Face(NamedTuple):
    """A font, and how to set it so that it stands upright at a usual size."""

    font: Font
    units_per_em: float
    is_flipped: bool


class Glyph(NamedTuple):
    face: Face
    code: int
    claim: str
    """The text that the PDF says it stands for."""
    advance: float
    parts: tuple[tuple[str, float, float], ...] = ()
    """For a cluster that the PDF gives one text: the symbols that draw it, and their offsets."""

    @property
    def is_missing(self) -> bool:
        """Whether it is the box that a font draws for a character that it lacks."""
        return self.code == 0 and isinstance(self.face.font, CIDFont)


class _Drawn(NamedTuple):
    symbol: str
    x: float
    """Along the line, in points."""
    y: float
    end: float
    size: float
    angle: int


@dataclass(slots=True)
class Line:
    symbols: str
    positions: "array[float]"
    """x, y and size for each symbol."""
    left: float
    right: float
    baseline: float
    size: float
    angle: int


@dataclass
class TextLayer:
    document: playa.Document
    """The fonts live as long as it does."""
    glyphs: dict[str, Glyph] = field(default_factory=dict)
    pages: list[list[Line]] = field(default_factory=list)
    damaged: set[int] = field(default_factory=set)

    def lines(self) -> Iterator[Line]:
        return (line for page in self.pages for line in page)

    def sample(self) -> str:
        """The symbols of some pages, from first to last."""
        pages = self.pages[:: len(self.pages) // 10 + 1]
        return "\n".join(line.symbols for page in pages for line in page)


def read_text_layer(body: bytes) -> TextLayer:
    layer = TextLayer(playa.parse(body, space="page"))
    reader = _GlyphReader(layer.glyphs)
    seen: dict[int, object] = {}
    for number, page in enumerate(_pages(layer.document)):
        try:
            _forbid_guessed_maps(page.resources, seen)
            layer.pages.append(list(map(_line, _split_lines(reader.drawn(page.texts)))))
        except (Unreadable, MemoryError):
            raise
        except Exception:  # A damaged page fails in any way, and may still be read by OCR.
            layer.pages.append([])
            layer.damaged.add(number)
    return layer


def _pages(document: playa.Document) -> Iterator[playa.Page]:
    """As far as the tree of pages can be followed."""
    with suppress(PDFException, TypeError, ValueError, LookupError):
        yield from document.pages


def _forbid_guessed_maps(resources: PDFObject, seen: dict[int, object]) -> None:
    """playa reads the font program of a font with no map, and loses the font if that fails."""
    if not isinstance(resources := playa.resolve(resources), dict) or id(resources) in seen:
        return
    seen[id(resources)] = resources
    for kind in ("Font", "XObject"):
        listed = playa.resolve(resources.get(kind))
        for found in map(playa.resolve, listed.values() if isinstance(listed, dict) else ()):
            # Once compiled, ContentStream takes any mapping for an instance.
            if type(found) is playa.ContentStream:
                _forbid_guessed_maps(found.get("Resources"), seen)
            elif isinstance(found, dict) and "DescendantFonts" in found:
                found.setdefault("ToUnicode", None)


class _GlyphReader:
    def __init__(self, glyphs: dict[str, Glyph]) -> None:
        self._glyphs = glyphs
        self._faces: dict[tuple[Font, bool], tuple[Face, dict[int, tuple[str, float]]]] = {}
        self._clusters: dict[tuple[str, bytes], str] = {}

    def drawn(self, texts: Iterable[TextObject]) -> list[_Drawn]:
        drawn: list[_Drawn] = []
        span, start = None, 0
        for text in texts:
            inside = next((mark for mark in text.mcstack if "ActualText" in mark.props), None)
            if inside is not span:
                self._close_cluster(drawn, start, span)
                span, start = inside, len(drawn)
            self._draw(text, drawn)
        self._close_cluster(drawn, start, span)
        return drawn

    def _add(self, glyph: Glyph) -> str:
        if len(self._glyphs) >= MOST_GLYPHS:
            raise Unreadable(f"the PDF has more than {MOST_GLYPHS:,} different glyphs")
        symbol = chr(FIRST_SYMBOL + len(self._glyphs))
        self._glyphs[symbol] = glyph
        return symbol

    def _draw(self, text: TextObject, drawn: list[_Drawn]) -> None:
        """playa's own iteration makes an object of each glyph, and takes five times as long."""
        state = text.gstate
        if (font := state.font) is None:
            return
        a, b, c, d, e, f = mult_matrix(text.text_matrix, text.ctm)
        stretch = state.fontsize * state.scaling / 100
        run_x, run_y = (-c, -d) if font.vertical else (a * stretch, b * stretch)
        if not (length := math.hypot(run_x, run_y)) or not state.fontsize:
            return
        cos, sin = run_x / length, run_y / length
        angle = round(math.degrees(math.atan2(sin, cos)))
        e, f = e + c * state.rise, f + d * state.rise
        x, y = e * cos + f * sin, f * cos - e * sin
        length *= state.fontsize if font.vertical else 1
        face, known = self._face(font, (a * d - b * c) * state.scaling < 0)
        size = length * face.units_per_em
        spacing = length * state.charspace / state.fontsize
        word_spacing = 0 if isinstance(font, CIDFont) else length * state.wordspace / state.fontsize
        for shown in text.args:
            if not isinstance(shown, bytes):
                x += shown * length / (1000 if font.vertical else -1000)
                continue
            for written, code in _codes(font, shown):
                if code not in known:
                    moved = -font.vdisp(code) if font.vertical else font.hdisp(code)
                    advance = moved / face.units_per_em
                    glyph = Glyph(face, code, _claim(font, written), advance)
                    known[code] = self._add(glyph), advance
                symbol, advance = known[code]
                end = x + advance * size
                drawn.append(_Drawn(symbol, x, y, end, size, angle))
                x = end + spacing + (word_spacing if code == 32 else 0)

    def _face(self, font: Font, is_flipped: bool) -> tuple[Face, dict[int, tuple[str, float]]]:
        if (key := (font, is_flipped)) not in self._faces:
            units = 1.0
            if isinstance(font, Type3Font):  # Its size may be in any unit.
                usual = median([abs(font.hdisp(c)) for c, w in font.widths.items() if w] or [1])
                units = units if 0.1 < usual < 2 or not usual else 2 * usual
            self._faces[key] = Face(font, units, is_flipped), {}
        return self._faces[key]

    def _close_cluster(self, drawn: list[_Drawn], start: int, span: MarkedContent | None) -> None:
        """Put one symbol in the place of the glyphs that have an ActualText."""
        if span is None or start == len(drawn):
            return
        if not isinstance(written := playa.resolve(span.props["ActualText"]), bytes):
            return
        first, parts = drawn[start], drawn[start:]
        end = max(part.end for part in parts)
        if (key := ("".join(part.symbol for part in parts), written)) not in self._clusters:
            x, y, size = first.x, first.y, first.size
            offsets = tuple((p.symbol, (p.x - x) / size, (p.y - y) / size) for p in parts)
            face = self._glyphs[first.symbol].face
            cluster = Glyph(face, -1, decode_text(written), (end - x) / size, offsets)
            self._clusters[key] = self._add(cluster)
        drawn[start:] = [
            _Drawn(self._clusters[key], first.x, first.y, end, first.size, first.angle)
        ]


def _codes(font: Font, shown: bytes) -> Iterable[tuple[bytes, int]]:
    if isinstance(font, CIDFont):
        return font.cmap.decode(shown)
    return ((bytes((code,)), code) for code in shown)


def _claim(font: Font, written: bytes) -> str:
    """One code at a time, so that a faulty map cannot put the texts out of step."""
    if isinstance(font, CIDFont) and not font.unicode_map and not font.spec.get("ToUnicode"):
        return ""
    if isinstance(font, CIDFont) and font.tounicode:
        return font.tounicode.bytes2unicode.get(written, "")
    return "".join(text for _, text in font.decode(written))


def _split_lines(drawn: list[_Drawn]) -> Iterator[list[_Drawn]]:
    """In the order of drawing, which is nearly always that of reading."""
    line: list[_Drawn] = []
    base, in_order = None, True
    for glyph in drawn:
        _, x, y, end, size, angle = glyph
        is_mark = end - x < LEAST_ADVANCE * size
        if base is not None:
            em = max(size, base.size)
            rise, back = abs(y - base.y) / em, (base.x - x) / em
            has_returned = back > _MOST_STEP_BACK
            is_over = is_mark or -0.15 < back < 0.5
            most_rise = 0.25 if has_returned else _MOST_MARK_RISE if is_mark else _MOST_RISE
            if angle != base.angle or rise > most_rise:
                yield line if in_order else _left_to_right(line)
                line, base, in_order = [], None, True
            elif has_returned:
                in_order = False
            elif is_over and abs(back) < _OVERPRINT:
                in_order = in_order and (is_mark or glyph.symbol != base.symbol)
        line.append(glyph)
        if base is None or not is_mark:
            base = glyph
    if line:
        yield line if in_order else _left_to_right(line)


def _left_to_right(line: list[_Drawn]) -> list[_Drawn]:
    """For a line that is drawn in several passes: font by font, or twice over to look bold."""
    stacks: list[list[_Drawn]] = []
    for glyph in line:
        is_mark = glyph.end - glyph.x < LEAST_ADVANCE * glyph.size
        if stacks and is_mark and abs(glyph.x - stacks[-1][0].end) < glyph.size:
            stacks[-1].append(glyph)
        else:
            stacks.append([glyph])
    kept: list[_Drawn] = []
    for glyph in (g for stack in sorted(stacks, key=lambda stack: stack[0].x) for g in stack):
        near = _OVERPRINT * glyph.size
        if not any(g.symbol == glyph.symbol and abs(g.x - glyph.x) < near for g in kept[-4:]):
            kept.append(glyph)
    return kept


def _line(drawn: list[_Drawn]) -> Line:
    pen, rooms = drawn[0].x, []
    for _, x, _, end, size, _ in drawn:
        is_mark = end - x < LEAST_ADVANCE * size
        rooms.append(0.0 if is_mark else (x - pen) / size)
        pen = pen if is_mark else max(pen, end)
    # Justified and letter-spaced lines leave some room after every glyph.
    least = _LEAST_GAP + min(max(median_low(rooms), 0), 0.3)
    symbols, positions = [], array("f")
    for (symbol, x, y, _, size, _), room in zip(drawn, rooms, strict=True):
        if room > least:
            symbols.append(WIDE_GAP if room > _LEAST_WIDE_GAP else GAP)
            positions.extend((x, y, size))
        symbols.append(symbol)
        positions.extend((x, y, size))
    baseline, size = median_low(positions[1::3]), median_low(positions[2::3])
    return Line("".join(symbols), positions, drawn[0].x, pen, baseline, size, drawn[0].angle)
