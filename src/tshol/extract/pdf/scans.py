"""Pages that are pictures of text, read by OCR."""

import math
from statistics import median

import pypdfium2

from tshol.extract.pdf.contents import TextLine
from tshol.extract.pdf.fonts.syllable_model import is_listed, listed_share, syllables
from tshol.extract.pdf.ocr import OcrLine, Pixels, read_page

_PIXELS = 5_000_000
"""An A4 page at 230 dots an inch. A scan's stated size means little."""
_LONGEST_SIDE = 8000
_DARK, _LEAST_INK_READ = 128, 0.95
_LEAST_CONFIDENCE = 50
_FEWEST_SYLLABLES = 4
_LEAST_LISTED_IN_PAGE, _LEAST_LISTED_IN_LINE = 0.8, 0.5


def read_scanned_pages(body: bytes, numbers: list[int]) -> list[list[TextLine]]:
    """No lines for a page that does not come out as Tibetan. Call this in a child process."""
    with pypdfium2.PdfDocument(body) as document:
        return [_read(document, number) for number in numbers]


def _read(document: pypdfium2.PdfDocument, number: int) -> list[TextLine]:
    try:
        page = document[number]
    except pypdfium2.PdfiumError:
        return []
    width, height = page.get_size()
    scale = min(math.sqrt(_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))
    image = page.render(scale=scale, grayscale=True).to_numpy()
    page.close()
    lines = _tibetan_lines(image, as_one_block=False)
    # Tesseract finds columns, but takes some Tibetan lines for pictures when it looks for them.
    if _share_of_ink(image, lines) < _LEAST_INK_READ:
        lines = max(lines, _tibetan_lines(image, as_one_block=True), key=_listed_count)
    if not lines or median(line.confidence for line in lines) < _LEAST_CONFIDENCE:
        return []
    texts = [line.text for line in lines]
    if (
        listed_share(texts) < _LEAST_LISTED_IN_PAGE
        or len(set(syllables(" ".join(texts)))) < _FEWEST_SYLLABLES
    ):
        return []
    # A line's height depends on its deepest stack, so all get the usual one.
    size = median(line.bottom - line.top for line in lines) / scale
    return [
        TextLine(line.text, line.left / scale, line.right / scale, -line.top / scale, size)
        for line in lines
    ]


def _tibetan_lines(image: Pixels, *, as_one_block: bool) -> list[OcrLine]:
    lines = read_page(image, as_one_block=as_one_block)
    return [line for line in lines if _is_tibetan(line) or line.text.isdigit()]


def _share_of_ink(image: Pixels, lines: list[OcrLine]) -> float:
    ink = image < _DARK
    total = int(ink.sum())
    for line in lines:
        ink[line.top : line.bottom, line.left : line.right] = False
    return 1 - int(ink.sum()) / max(total, 1)


def _listed_count(lines: list[OcrLine]) -> int:
    return sum(is_listed(syllable) for line in lines for syllable in syllables(line.text))


def _is_tibetan(line: OcrLine) -> bool:
    """The model turns Latin letters and pictures into digits and signs."""
    letters = sum(map(len, syllables(line.text)))
    return letters > len(line.text) / 3 and listed_share([line.text]) >= _LEAST_LISTED_IN_LINE
