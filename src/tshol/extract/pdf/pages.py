"""The lines of each page that has text of its own."""

import io
import logging
import re
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from tshol.extract.extracted import Unreadable
from tshol.extract.pdf.fonts.table import glyph_table
from tshol.extract.pdf.lines import LineDecoder, TextLine, is_lost
from tshol.extract.pdf.soundness import rubbish_reason
from tshol.extract.pdf.text_layer import read_text_layer
from tshol.text.dates import find_date

MOST_PAGES = 5000
_FEWEST_CHARACTERS = 60
"""A scan may have a stamp or a page number in text."""
_FEWEST_OUTLINES = 30
_LEAST_PICTURE = 0.15


class Pages(NamedTuple):
    lines: list[list[TextLine]]
    unread: dict[int, str | None]
    """The pages that may show text and gave none, with the fault of any text that they have."""
    title: str
    author: str
    date: str | None


def read_pages(body: bytes, *, learn: bool) -> Pages:
    """Call this in a child process. Without `learn`, the fonts' own claims are not judged."""
    logging.disable()  # The libraries log each flaw that they work around.
    try:
        with pypdfium2.PdfDocument(body) as document:
            return _read(document, body, learn)
    except pypdfium2.PdfiumError as error:
        cause = "needs a password" if "password" in str(error) else "is damaged or cut short"
        raise Unreadable(f"the PDF {cause}") from None
    except UnicodeError:
        raise Unreadable("the PDF is damaged or cut short") from None


def _read(document: pypdfium2.PdfDocument, body: bytes, learn: bool) -> Pages:
    if len(document) > MOST_PAGES:
        raise Unreadable(f"the PDF has more than {MOST_PAGES} pages")
    title, author, created = map(document.get_metadata_value, ("Title", "Author", "CreationDate"))
    date = find_date(re.sub(r"^(?:D:)?(\d{4})(\d\d)(\d\d).*", r"\1-\2-\3", created))
    is_encrypted = raw.FPDF_GetSecurityHandlerRevision(document) >= 0
    if is_encrypted or not raw.FPDF_DocumentHasValidCrossReferenceTable(document):
        document.save(mended := io.BytesIO(), flags=raw.FPDF_REMOVE_SECURITY)
        body = mended.getvalue()
    layer = read_text_layer(body)
    decoder = LineDecoder(glyph_table(body, layer))
    pages: list[list[TextLine]] = []
    unread: dict[int, str | None] = {}
    for number in range(len(document)):
        drawn = layer.pages[number] if number < len(layer.pages) else None
        lines = [line for line in map(decoder.decode, drawn or ()) if line.text]
        text = "\n".join(line.text for line in lines)
        if drawn is None:
            unread[number] = "the page is damaged"
        elif fault := rubbish_reason(text):
            unread[number], lines = fault, []
        elif len(text) < _FEWEST_CHARACTERS and _may_show_text(document[number]):
            unread[number] = None
        pages.append([line for line in lines if not is_lost(line)])
    return Pages(pages, unread, title, author, date.isoformat() if date else None)


def _may_show_text(page: pypdfium2.PdfPage) -> bool:
    """As a large picture, or as letters that were turned into outlines."""
    area, outlines = 0.0, 0
    for found in page.get_objects():
        if found.type == raw.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = found.get_bounds()
            area += (right - left) * (top - bottom) if found.level == 0 else float("inf")
        outlines += found.type == raw.FPDF_PAGEOBJ_PATH
    return outlines >= _FEWEST_OUTLINES or area > _LEAST_PICTURE * page.get_width() * page.get_height()
