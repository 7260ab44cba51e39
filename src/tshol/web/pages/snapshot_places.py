"""Places in a snapshot: the one that a reader asks for, and their marks in the text."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter

from falcon import Request
from markupsafe import Markup

from tshol.errors import QueryError
from tshol.index.offsets import Span
from tshol.search.core.results import MatchedPage
from tshol.text.editions.places import find_place, is_numbered
from tshol.web import parameters, typesetting

_LONGEST_TYPED = 1000
_HERE = Markup('<span id="here"></span>')
# The style sheet shows the label, so that it is not copied with the text.
_LABEL = Markup('<span class="place" lang="en" data-label="{}"></span>')


def asked_offset(request: Request, page: MatchedPage) -> tuple[int | None, str]:
    """By `at`, as a reader types it, `match` or `offset`; and an `at` that the page lacks."""
    if typed := parameters.text(request, "at").strip():
        if len(typed) > _LONGEST_TYPED:
            raise QueryError(f"at may have at most {_LONGEST_TYPED:,} characters.")
        place = find_place(page.places, typed)
        return (place.offset, "") if place else (None, typed)
    if (match := parameters.number(request, "match", 0, 1)) and page.highlights:
        return page.highlights[min(match, len(page.highlights)) - 1][0], ""
    offset = parameters.number(request, "offset", -1, 0)
    # The page may have been shortened since the link was made.
    return offset if 0 <= offset <= len(page.text) else None, ""


def marks_of(page: MatchedPage, start: int, end: int, here: int | None) -> list[tuple[int, Markup]]:
    """For a stretch of the text, with offsets into it. A marker is its own label."""
    marks = [
        (offset - start, _LABEL.format(label))
        for offset, label in page.places
        if start <= offset < end and is_numbered(label) and not page.text.startswith("[", offset)
    ]
    marks += [(here - start, _HERE)] if here is not None and start <= here <= end else []
    return sorted(marks, key=itemgetter(0))


def paragraphs_with_marks(
    text: str,
    highlights: Sequence[Span],
    marks: Sequence[tuple[int, Markup]],
    first: int,
    after_last: str,
    spell: Callable[[str], str],
) -> Markup:
    """As `typesetting.paragraphs`. A mark that falls inside a highlight goes after it."""

    def pieces() -> Iterator[str]:
        start = done = 0
        for at, mark in (*marks, (len(text), Markup())):
            upto = bisect_left(highlights, at, key=itemgetter(0))
            end = max(at, highlights[upto - 1][1] if upto else 0)
            spans = [(a - start, b - start) for a, b in highlights[done:upto]]
            onward = after_last if upto == len(highlights) else f"#m{first + upto}"
            piece = typesetting.paragraphs(text[start:end], spans, first + done, onward, spell)
            yield str(piece).removeprefix("<p>").removesuffix("</p>") + str(mark)
            start, done = end, upto

    return Markup(f"<p>{''.join(pieces())}</p>")
