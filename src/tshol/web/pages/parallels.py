"""A passage beside its parallels, or the stretches of a whole text that are found elsewhere."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import falcon
from falcon import Request, Response

from tshol.errors import QueryError
from tshol.search.parallels.results import Parallel, Segment
from tshol.search.searcher import MOST_HITS
from tshol.text.tokens import spell, tokenize
from tshol.web import parameters
from tshol.web.context import Context
from tshol.web.pages.snapshot import Parts
from tshol.web.parallels_request import ParallelsRequest, send_csv
from tshol.web.view import View

LONGEST_IN_AN_ADDRESS = 700
"""Characters. Proxies take addresses of 8 KB."""
MOST_STRETCHES = 500
_ROW = 240
_CHARACTERS_QUOTED = 120


def _rows(alignment: Sequence[Segment]) -> Iterator[list[Segment]]:
    """Short enough that the two sides stay level, or on a phone within one screen."""
    row: list[Segment] = []
    length = 0
    for segment in alignment:
        row.append(segment)
        length += max(len(segment.passage), len(segment.source))
        if length > _ROW and segment.kind == "same":
            yield row
            row, length = [], 0
    if row:
        yield row


def _query_for(hit: Parallel) -> str:
    """A phrase that opens the saved copy at the parallel."""
    source = "".join(segment.source for segment in hit.alignment)
    tokens = tokenize(source[: 2 * _CHARACTERS_QUOTED])
    phrase = spell(tuple(token.word for token in tokens if token.end <= _CHARACTERS_QUOTED))
    return f'"{phrase.strip()}"' if phrase else ""


class ParallelsPage:
    def __init__(self, context: Context) -> None:
        self._context = context

    def on_post(self, request: Request, response: Response) -> None:
        asked = ParallelsRequest.read(request, "html")
        if len(asked.passage) <= LONGEST_IN_AN_ADDRESS and not asked.as_csv:
            # So that the answer has an address to keep.
            view = View(self._context, request)
            raise falcon.HTTPSeeOther(
                self._address(view, asked, part=parameters.text(request, "part"))
            )
        self._answer(request, response, asked)

    def on_get(self, request: Request, response: Response) -> None:
        self._answer(request, response, ParallelsRequest.read(request, "html"))

    @staticmethod
    def _address(view: View, asked: ParallelsRequest, **more: object) -> str:
        values = {"q": asked.passage.strip(), "key": asked.key, "filters": asked.filters}
        return view.link("parallels", **values | {"limit": asked.limit} | more)

    def _answer(self, request: Request, response: Response, asked: ParallelsRequest) -> None:
        view, traced = View(self._context, request), asked
        page = part = found = error = None
        if asked.key and not asked.passage.strip():
            page = self._context.searcher.snapshot(asked.key)
            if page is None or not page.text:
                raise falcon.HTTPNotFound
            # A long work is traced in the parts of its saved copy. Its CSV has them all.
            parts = Parts(page.text, [])
            part = parts.part(min(parameters.number(request, "part", 1, 1), len(parts)))
            traced = asked if asked.as_csv else replace(asked, passage=part.text)
        try:
            found = traced.answer(self._context) if page or asked.passage.strip() else None
        except QueryError as refusal:
            response.status, error = falcon.HTTP_400, str(refusal)
        if found and asked.as_csv:
            send_csv(response, found)
            return
        view.send(
            response,
            "parallels.html",
            asked=asked,
            page=page,
            part=part,
            found=found,
            error=error,
            address=lambda **more: self._address(view, asked, **more),
            rows=_rows,
            query_for=_query_for,
            most_hits=MOST_HITS,
            most_stretches=MOST_STRETCHES,
        )
