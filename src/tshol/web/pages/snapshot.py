"""The saved copy of a page. A long one is shown in parts, so that no view of it is slow."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from operator import itemgetter

import falcon
from falcon import Request, Response

from tshol.index.offsets import Span
from tshol.search.core.results import MatchedPage
from tshol.text.romanization.wylie import to_wylie
from tshol.web import parameters, typesetting
from tshol.web.context import Context
from tshol.web.pages.snapshot_places import asked_offset, marks_of, paragraphs_with_marks
from tshol.web.view import View

PART_LENGTH = 60_000
"""In characters: some forty printed pages."""
_PLACES_TO_CUT = ("\n", "། ", "。", " ", "་")
_VIEWS = ("original", "wylie", "text")
_MOST_MATCH_PLACES = 200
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
    start: int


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
        return self.at(self._highlights[highlight - 1][0])

    def at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def part(self, number: int) -> Part:
        start, end = [*self._starts, len(self._text)][number - 1 : number + 1]
        first = bisect_left(self._highlights, start, key=_start)
        last = bisect_left(self._highlights, end, key=_start)
        spans = [(a - start, min(b, end) - start) for a, b in self._highlights[first:last]]
        return Part(number, len(self), self._text[start:end], spans, first, start)


def _cut(text: str, latest: int) -> int:
    for place in _PLACES_TO_CUT:
        found = text.rfind(place, latest - PART_LENGTH // 4, latest)
        if found >= 0:
            return found + len(place)
    return latest


def _match_places(page: MatchedPage) -> list[tuple[str, int]]:
    """The first so many places that have a match, each with its first one's offset."""
    found: list[tuple[str, int]] = []
    for start, _ in page.highlights if page.places else ():
        if (label := page.locator(start)) and not (found and found[-1][0] == label):
            found.append((label, start))
            if len(found) == _MOST_MATCH_PLACES:
                break
    return found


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
        here, not_found = asked_offset(request, page)
        opening = parts.at(here if here is not None else min(page.highlights, default=(0, 0))[0])
        part = parts.part(min(parameters.number(request, "part", opening, 1), len(parts)))
        here = here if part.number == opening else None
        matches = [(at, page.locator(at)) for at in (part.start + a for a, _ in part.highlights)]
        # The arrows lead on from the place asked for, which may itself be a match.
        before = part.before if here is None else bisect_left(page.highlights, here, key=_start)
        is_at_match = any(at == here for at, _ in matches)
        cited = matches[0][0] if here is None and matches else here
        marks = marks_of(page, part.start, part.start + len(part.text), here)

        def address(number: int = part.number, wylie: bool = wylie) -> str:
            return view.link(
                f"snapshot/{page.key}",
                version=version,
                q=query,
                view="wylie" if wylie else None,
                part=number if len(parts) > 1 else None,
                offset=here if number == part.number else None,
            ) + ("#here" if here is not None and number == part.number else "")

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
            version=version,
            not_found=not_found,
            cited=cited,
            locator=None if cited is None else page.locator(cited),
            matches=matches if page.places else [],
            match_places=_match_places(page),
            previous_match=before,
            next_match=before + 1 + is_at_match,
            address=address,
            address_of_highlight=address_of_highlight,
            title=typesetting.marked(page.title, page.title_highlights, spell),
            body=paragraphs_with_marks(
                part.text, part.highlights, marks, part.before + 1, after_last, spell
            ),
        )
