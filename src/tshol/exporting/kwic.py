"""Every hit of a query as a keyword-in-context table."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from tshol.files.spreadsheets import write_sheet
from tshol.search.core.results import MatchedPage

CONTEXT_CHARACTERS = 60
HEADER = (
    "left",
    "keyword",
    "right",
    "title",
    "url",
    "date",
    "language",
    "match",
    "field",
    "offset",
    "locator",
)
_BREAKS = frozenset("་༌།༎༔ \n，。、")


def write_kwic(pages: Iterable[MatchedPage], stream: BinaryIO) -> int:
    """Write a CSV with a row for each occurrence, and return how many there were."""
    return write_sheet(stream, HEADER, (row for page in pages for row in _rows(page)))


def _rows(page: MatchedPage) -> Iterator[tuple[object, ...]]:
    about = (_one_line(page.title), page.url, page.date, page.language, page.match)
    for field, text, spans in (
        ("title", page.title, page.title_highlights),
        ("text", page.text, page.highlights),
    ):
        for start, end in spans:
            cells = (_left(text, start), text[start:end], _right(text, end))
            locator = page.locator(start) if field == "text" else None
            yield (*map(_one_line, cells), *about, field, start, locator)
    if not page.highlights and not page.title_highlights:
        # A query of filters alone matches the page as a whole.
        yield ("", "", _one_line(_right(page.text, 0)), *about, "text", 0, page.locator(0))


def _left(text: str, end: int) -> str:
    """The text before `end`, from the start of a syllable or word where there is one."""
    if end <= CONTEXT_CHARACTERS:
        return text[:end]
    limit = end - CONTEXT_CHARACTERS
    start = next((i for i in range(limit, end) if text[i - 1] in _BREAKS), limit)
    return text[start:end]


def _right(text: str, start: int) -> str:
    limit = start + CONTEXT_CHARACTERS
    if limit >= len(text):
        return text[start:]
    end = next((i for i in range(limit, start + 1, -1) if text[i - 1] in _BREAKS), limit)
    return text[start:end]


def _one_line(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())
