"""The saved copy of a page. A long one is shown in parts, so that no view of it is slow."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from operator import itemgetter

import falcon
from falcon import Request, Response

from tshol.index.offsets import Span
from tshol.search.core.results import MatchedPage
from tshol.text.romanization.wylie import to_wylie, with_breaks_spelt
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

    def at(self, offset: int) -> int:
        """The number of the part that holds it, from 1."""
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
        current = before + 1 if any(at == here for at, _ in matches) else None
        fragment = f"#m{current}" if current else "" if here is None else "#here"
        cited = matches[0][0] if here is None and matches else here
        marks = marks_of(page, part.start, part.start + len(part.text), here)

        def link(wylie: bool = wylie, **place: int | None) -> str:
            shown_as = "wylie" if wylie else None
            return view.link(
                f"snapshot/{page.key}", version=version, q=query, view=shown_as, **place
            )

        def same_place(wylie: bool) -> str:
            number = part.number if len(parts) > 1 else None
            return (
                link(wylie, part=number, match=current, offset=None if current else here) + fragment
            )

        def match_link(number: int) -> str:
            """Going past either end comes round to the other.

            The server is not told a fragment, so `match` lets it make the next arrows.
            """
            number = (number - 1) % max(len(page.highlights), 1) + 1
            return f"{link(match=number)}#m{number}"

        spell, prepare = (to_wylie, with_breaks_spelt) if wylie else (str, str)
        is_all_here = len(part.highlights) == len(page.highlights)
        after_last = "#m1" if is_all_here else match_link(part.before + len(part.highlights) + 1)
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
            current=current,
            fragment=fragment,
            previous_match=before,
            next_match=(current or before) + 1,
            link=link,
            same_place=same_place,
            match_link=match_link,
            title=typesetting.heading(prepare(page.title), page.title_highlights, spell),
            body=paragraphs_with_marks(
                prepare(part.text), part.highlights, marks, part.before + 1, after_last, spell
            ),
        )
