"""The saved copy of a page. A long one is shown in parts, so that no view of it is slow."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from operator import itemgetter

import falcon
from falcon import Request, Response

from tshol.index.offsets import Span
from tshol.text.romanization.wylie import to_wylie
from tshol.web import parameters, typesetting
from tshol.web.context import Context
from tshol.web.view import View

PART_LENGTH = 60_000
"""In characters: some forty printed pages."""
_PLACES_TO_CUT = ("\n", "། ", "。", " ", "་")
_VIEWS = ("original", "wylie", "text")
_start = itemgetter(0)


@dataclass(frozen=True)
class Part:
    number: int
    count: int
    text: str
    highlights: list[Span]
    """Offsets into this part's text."""
    before: int
    """How many highlights the earlier parts hold."""


class Parts:
    """Cuts depend on the text alone, so a part's address is the same for every query."""

    def __init__(self, text: str, highlights: list[Span]) -> None:
        self._text = text
        self._highlights = highlights
        self._starts = [0]
        while len(text) - self._starts[-1] > PART_LENGTH * 5 // 4:
            self._starts.append(_cut(text, self._starts[-1] + PART_LENGTH))

    def __len__(self) -> int:
        return len(self._starts)

    def holding(self, highlight: int) -> int:
        """The number of the part in which a highlight starts. Both count from 1."""
        return bisect_right(self._starts, self._highlights[highlight - 1][0])

    def part(self, number: int) -> Part:
        start, end = [*self._starts, len(self._text)][number - 1 : number + 1]
        first = bisect_left(self._highlights, start, key=_start)
        last = bisect_left(self._highlights, end, key=_start)
        spans = [(a - start, min(b, end) - start) for a, b in self._highlights[first:last]]
        return Part(number, len(self), self._text[start:end], spans, first)


def _cut(text: str, latest: int) -> int:
    for place in _PLACES_TO_CUT:
        found = text.rfind(place, latest - PART_LENGTH // 4, latest)
        if found >= 0:
            return found + len(place)
    return latest


class Snapshots:
    def __init__(self, context: Context) -> None:
        self._context = context

    def on_get(self, request: Request, response: Response, key: str) -> None:
        query = parameters.text(request, "q").strip()
        shown_as = parameters.choice(request, "view", _VIEWS)
        version = parameters.text(request, "version").strip()
        page = self._context.searcher.snapshot(key, query, version)
        if page is None:
            raise falcon.HTTPNotFound
        if shown_as == "text":
            # Exactly the bytes that the citation's hash was made from.
            response.content_type = falcon.MEDIA_TEXT
            response.text = page.text
            return
        view = View(self._context, request)
        wylie = shown_as == "wylie"
        parts = Parts(page.text, page.highlights)
        opening = parts.holding(1) if page.highlights else 1
        part = parts.part(min(parameters.number(request, "part", opening, 1), len(parts)))

        def address(number: int = part.number, wylie: bool = wylie) -> str:
            return view.link(
                f"snapshot/{page.key}",
                version=version,
                q=query,
                view="wylie" if wylie else None,
                part=number if len(parts) > 1 else None,
            )

        def address_of_highlight(highlight: int) -> str:
            """Going past either end comes round to the other."""
            if not page.highlights:
                return ""
            highlight = (highlight - 1) % len(page.highlights) + 1
            number = parts.holding(highlight)
            return f"{'' if number == part.number else address(number)}#m{highlight}"

        spell = to_wylie if wylie else str
        after_last = address_of_highlight(part.before + len(part.highlights) + 1)
        view.send(
            response,
            "snapshot.html",
            page=page,
            query=query,
            part=part,
            wylie=wylie,
            address=address,
            address_of_highlight=address_of_highlight,
            title=typesetting.marked(page.title, page.title_highlights, spell),
            body=typesetting.paragraphs(
                part.text, part.highlights, part.before + 1, after_last, spell
            ),
        )
