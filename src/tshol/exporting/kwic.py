"""Every hit of a query as a keyword-in-context table."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO, Literal, NamedTuple

from tshol.files.spreadsheets import write_sheet
from tshol.search.core.results import MatchedPage
from tshol.text.grammar.asides import blank_apparatus, without_blanks
from tshol.text.grammar.collation import SortKey, sort_key
from tshol.text.tokens import words

LineOrder = Literal["page", "left", "keyword", "right"]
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


class Context(NamedTuple):
    left: str
    keyword: str
    right: str


class Line(NamedTuple):
    """One occurrence. Its first fields are those of the HEADER."""

    left: str
    keyword: str
    right: str
    title: str
    url: str
    date: str | None
    language: str
    match: str | None
    field: str
    offset: int
    locator: str | None
    key: str
    number: int
    """Among the matches in the page's text, from 1; 0 for any other line."""
    plain: Context
    """Without an edition's markers and notes, for reading and sorting."""


def write_kwic(pages: Iterable[MatchedPage], stream: BinaryIO) -> int:
    """Write a CSV with a row for each occurrence, and return how many there were."""
    return write_lines((line for page in pages for line in lines_of(page)), stream)


def write_lines(lines: Iterable[Line], stream: BinaryIO) -> int:
    return write_sheet(stream, HEADER, (line[: len(HEADER)] for line in lines))


def lines_of(page: MatchedPage) -> Iterator[Line]:
    about = (_one_line(page.title), page.url, page.date, page.language, page.match)
    for field, text, spans in (
        ("title", page.title, page.title_highlights),
        ("text", page.text, page.highlights),
    ):
        blanked = blank_apparatus(text)
        has_apparatus = blanked != text
        for number, (start, end) in enumerate(spans, 1):
            plain = written = Context(*map(_one_line, _around(text, start, end)))
            if has_apparatus:
                plain = Context(*map(_one_line, map(without_blanks, _around(blanked, start, end))))
            locator = page.locator(start) if field == "text" else None
            place = (field, start, locator, page.key, number if field == "text" else 0)
            yield Line._make((*written, *about, *place, plain))
    if not page.highlights and not page.title_highlights:
        # A query of filters alone matches the page as a whole.
        place = ("text", 0, page.locator(0), page.key, 0)
        opening = Context("", "", _one_line(_right(page.text, 0)))
        yield Line._make((*opening, *about, *place, opening))


def sorted_lines(lines: list[Line], by: LineOrder) -> list[Line]:
    """In dictionary order, from the keyword outwards. Those with no neighbour go last."""

    def key(line: Line) -> tuple[list[SortKey], bool, list[SortKey]]:
        keyword = words(line.plain.keyword) if by == "keyword" else ()
        outwards = words(line.plain.left)[::-1] if by == "left" else words(line.plain.right)
        return [*map(sort_key, keyword)], not outwards, [*map(sort_key, outwards)]

    return lines if by == "page" else sorted(lines, key=key)


def _around(text: str, start: int, end: int) -> tuple[str, str, str]:
    return _left(text, start), text[start:end], _right(text, end)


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
