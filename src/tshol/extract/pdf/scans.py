"""Pages that are pictures of text, read by OCR."""

import math
from statistics import median

import pypdfium2

from tshol.extract.pdf.contents import TextLine
from tshol.extract.pdf.fonts.syllable_model import listed_share, syllables
from tshol.extract.pdf.ocr import OcrLine, read_page

_PIXELS = 5_000_000
"""An A4 page at 230 dots an inch. A scan's stated size means little."""
_LONGEST_SIDE = 8000
_LEAST_CONFIDENCE = 50
_LEAST_LISTED_IN_PAGE, _LEAST_LISTED_IN_LINE = 0.8, 0.5


def read_scanned_pages(body: bytes, numbers: list[int]) -> list[list[TextLine]]:
    """No lines for a page that does not come out as Tibetan. Call this in a child process."""
    with pypdfium2.PdfDocument(body) as document:
        return [_read(document[number]) for number in numbers]


def _read(page: pypdfium2.PdfPage) -> list[TextLine]:
    width, height = page.get_size()
    scale = min(math.sqrt(_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))
    image = page.render(scale=scale, grayscale=True).to_numpy()
    page.close()
    lines = [line for line in read_page(image) if _is_tibetan(line) or line.text.isdigit()]
    if not lines or median(line.confidence for line in lines) < _LEAST_CONFIDENCE:
        return []
    if listed_share(line.text for line in lines) < _LEAST_LISTED_IN_PAGE:
        return []
    # A line's height depends on its deepest stack, so all get the usual one.
    size = median(line.bottom - line.top for line in lines) / scale
    return [
        TextLine(line.text, line.left / scale, line.right / scale, -line.top / scale, size)
        for line in lines
    ]


def _is_tibetan(line: OcrLine) -> bool:
    """The model turns Latin letters and pictures into digits and signs."""
    letters = sum(map(len, syllables(line.text)))
    return letters > len(line.text) / 3 and listed_share([line.text]) >= _LEAST_LISTED_IN_LINE
