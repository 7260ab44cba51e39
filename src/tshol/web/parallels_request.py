"""A request for parallels, which the page and the API read and answer alike."""

from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from threading import BoundedSemaphore
from typing import Self

import falcon
import orjson
from falcon import Request, Response

from tshol.errors import QueryError
from tshol.exporting.parallels import write_parallels
from tshol.search.parallels.results import CHARACTERS_PER_DEADLINE, Parallels
from tshol.search.searcher import MOST_HITS
from tshol.web import parameters
from tshol.web.bodies import read_body
from tshol.web.context import Context

LARGEST_BODY = 10_000_000
"""A form takes nine bytes for a Tibetan letter."""
LONG_TEXTS_AT_ONCE = 2
_long_texts = BoundedSemaphore(LONG_TEXTS_AT_ONCE)
"""They take many seconds, and must leave a worker's other threads to its readers."""


def _body_fields(request: Request) -> dict[str, object]:
    kind = (request.content_type or "text/plain").partition(";")[0].strip().lower()
    if kind not in (falcon.MEDIA_JSON, falcon.MEDIA_URLENCODED, "text/plain"):
        raise falcon.HTTPUnsupportedMediaType(description="Send JSON, a form, or text/plain.")
    try:
        body = read_body(request, LARGEST_BODY).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise QueryError("The body is not UTF-8.") from None
    if kind == falcon.MEDIA_JSON:
        with suppress(orjson.JSONDecodeError):
            if isinstance(fields := orjson.loads(body), dict):
                return fields
        raise QueryError('The body must be a JSON object, such as {"q": "…"}.')
    # curl calls any body a form.
    if kind == "text/plain" or "=" not in body:
        return {"q": body}
    return dict(falcon.uri.parse_query_string(body))


@dataclass(frozen=True)
class ParallelsRequest:
    passage: str
    key: str
    filters: str
    limit: int | None
    collapse: bool
    as_csv: bool

    @classmethod
    def read(cls, request: Request, usual_format: str = "json") -> Self:
        """A body's fields join the request's parameters, but for the text, which may be vast."""
        passage = parameters.text(request, "q")
        for name, value in _body_fields(request).items() if request.method == "POST" else ():
            if name == "q" and isinstance(value, str):
                passage = value
            elif isinstance(value, str | int) and name != "q":
                request.params[name] = str(value)  # type: ignore[index]
            elif value is not None:
                raise QueryError(f"{name[:40]} must be one piece of text.")
        sites = [f"site:{site}" for site in request.get_param_as_list("site") or () if site]
        as_csv = parameters.choice(request, "format", (usual_format, "csv")) == "csv"
        return cls(
            passage,
            parameters.text(request, "key").strip(),
            " ".join([parameters.text(request, "filters"), *sites]).strip(),
            parameters.number(request, "limit", 0, 1, MOST_HITS) or None,
            parameters.flag(request, "collapse", True) and not as_csv,
            as_csv,
        )

    def answer(self, context: Context) -> Parallels:
        stored = context.searcher.snapshot(self.key) if not self.passage.strip() else None
        is_long = len(stored.text if stored else self.passage) >= CHARACTERS_PER_DEADLINE
        if is_long and not _long_texts.acquire(blocking=False):
            raise falcon.HTTPServiceUnavailable
        try:
            return context.searcher.parallels(
                self.passage,
                key=self.key,
                filters=self.filters,
                limit=self.limit,
                collapse=self.collapse,
            )
        finally:
            if is_long:
                _long_texts.release()


def send_csv(response: Response, found: Parallels) -> None:
    write_parallels(found, stream := BytesIO())
    response.content_type = "text/csv; charset=utf-8"
    response.downloadable_as = "parallels.csv"
    response.data = stream.getvalue()
