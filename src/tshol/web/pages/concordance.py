"""A search as a concordance: a line for each occurrence, on the page or as CSV."""

from io import BytesIO
from typing import NamedTuple

from falcon import Response

from tshol.exporting.kwic import Line, lines_of, sorted_lines, write_lines
from tshol.search.searcher import Searcher
from tshol.web.pages.search_params import SearchParams
from tshol.web.view import View

MOST_LINES = 10_000
LINES_PER_PAGE = 50


class Concordance(NamedTuple):
    lines: list[Line]
    is_cut: bool
    withheld: int
    """Pages that forbid a saved copy. Their lines could be pieced together into one."""


def _collect(searcher: Searcher, params: SearchParams) -> Concordance:
    lines: list[Line] = []
    withheld = 0
    pages = searcher.matching_pages(params.query, params.mode, params.sort, most=MOST_LINES + 1)
    for page in pages:
        if page.noarchive:
            withheld += 1
            continue
        lines += lines_of(page)
        if len(lines) > MOST_LINES:
            break
    is_cut = len(lines) > MOST_LINES or withheld + len({line.key for line in lines}) > MOST_LINES
    return Concordance(sorted_lines(lines[:MOST_LINES], params.by), is_cut, withheld)


def send_concordance(
    searcher: Searcher, params: SearchParams, view: View, response: Response
) -> None:
    found = _collect(searcher, params)
    if params.view == "csv":
        write_lines(found.lines, sheet := BytesIO())
        response.content_type = "text/csv; charset=utf-8"
        response.downloadable_as = f"concordance{f'-first-{MOST_LINES}' * found.is_cut}.csv"
        response.data = sheet.getvalue()
        return

    def address(line: Line) -> str:
        """Of the saved copy, at that very match."""
        link = view.link(f"snapshot/{line.key}", q=params.query, match=line.number or None)
        return f"{link}#m{line.number}" if line.number else link

    first = (params.page - 1) * LINES_PER_PAGE
    view.send(
        response,
        "concordance.html",
        params=params,
        found=found,
        first=first,
        lines=found.lines[first : first + LINES_PER_PAGE],
        address=address,
    )
