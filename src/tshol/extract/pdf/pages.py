"""The lines of each page that has text of its own."""

import io
import logging
import re

import pikepdf
import pypdfium2
from playa.exceptions import PDFException
from pypdfium2 import raw

from tshol.extract.extracted import Unreadable
from tshol.extract.legacy_encodings import Tables, convert_legacy
from tshol.extract.pdf.contents import Contents, TextLine
from tshol.extract.pdf.fonts.table import glyph_table
from tshol.extract.pdf.lines import LineDecoder, is_lost
from tshol.extract.pdf.overflow import drop_overflow
from tshol.extract.pdf.soundness import rubbish_reason
from tshol.extract.pdf.text_layer import TextLayer, read_text_layer
from tshol.text.dates import find_date

MOST_PAGES = 5000
_FEWEST_CHARACTERS = 60
"""A scan may have a stamp or a page number in text."""
_FEWEST_OUTLINES = 30
_LEAST_PICTURE = 0.15


def read_pages(body: bytes, tables: Tables) -> Contents:
    """Call this in a child process."""
    logging.disable()  # The libraries log each flaw that they work around.
    try:
        with pypdfium2.PdfDocument(body) as document:
            return _read(document, body, tables)
    except pypdfium2.PdfiumError as error:
        cause = "needs a password" if "password" in str(error) else "is damaged or cut short"
        raise Unreadable(f"the PDF {cause}") from None
    except (UnicodeError, PDFException, pikepdf.PdfError):
        raise Unreadable("the PDF is damaged or cut short") from None


def _read(document: pypdfium2.PdfDocument, body: bytes, tables: Tables) -> Contents:
    if len(document) > MOST_PAGES:
        raise Unreadable(f"the PDF has more than {MOST_PAGES:,} pages")
    title, created = map(document.get_metadata_value, ("Title", "CreationDate"))
    date = find_date(re.sub(r"^(?:D:)?(\d{4})(\d\d)(\d\d).*", r"\1-\2-\3", created))
    is_encrypted = raw.FPDF_GetSecurityHandlerRevision(document) >= 0
    if is_encrypted or not raw.FPDF_DocumentHasValidCrossReferenceTable(document):
        document.save(mended := io.BytesIO(), flags=raw.FPDF_REMOVE_SECURITY)
        body = mended.getvalue()
    layer = read_text_layer(body)
    drop_overflow(layer)
    table = _vendor_table(layer, tables) or glyph_table(body, layer, tables.codes)
    decoder, is_sound = LineDecoder(table), not rubbish_reason(layer.sample().translate(table))
    pages: list[list[TextLine]] = []
    unread: dict[int, str | None] = {}
    for number in range(len(document)):
        drawn = layer.pages[number] if number < len(layer.pages) else None
        lines = [line for line in map(decoder.decode, drawn or ()) if line.text]
        text = "\n".join(line.text for line in lines)
        if drawn is None or number in layer.damaged:
            unread[number] = "the page is damaged"
        elif fault := rubbish_reason(text, leniently=is_sound):
            unread[number], lines = fault, []
        elif len(text) < _FEWEST_CHARACTERS and _may_show_text(document[number]):
            unread[number] = None
        pages.append([line for line in lines if not is_lost(line)])
    return Contents(pages, unread, title, date.isoformat() if date else None)


def _vendor_table(layer: TextLayer, tables: Tables) -> dict[int, str] | None:
    """For the operator's table of the encoding that the PDF's text is in, if there is one."""
    claimed = {ord(symbol): glyph.claim for symbol, glyph in layer.glyphs.items()}
    name = tables.vendors and convert_legacy(layer.sample().translate(claimed), tables).encoding
    if not (vendor := next((vendor for vendor in tables.vendors if vendor.name == name), None)):
        return None
    glyphs = layer.glyphs.values()
    faces = {glyph.face for glyph in glyphs if glyph.claim in tuple(vendor.tshegs)}
    return claimed | {
        ord(symbol): glyph.claim.translate(vendor.characters)
        for symbol, glyph in layer.glyphs.items()
        if glyph.face in faces
    }


def _may_show_text(page: pypdfium2.PdfPage) -> bool:
    """As a large picture, or as letters that were turned into outlines."""
    area, outlines = 0.0, 0
    for found in page.get_objects():
        if found.type == raw.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = found.get_bounds()
            area += (right - left) * (top - bottom) if found.level == 0 else float("inf")
        outlines += found.type == raw.FPDF_PAGEOBJ_PATH
    return (
        outlines >= _FEWEST_OUTLINES or area > _LEAST_PICTURE * page.get_width() * page.get_height()
    )
