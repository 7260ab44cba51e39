"""The JSON API."""

from collections.abc import Iterable

import falcon
import orjson
from falcon import Request, Response

from tshol.errors import NoIndexError, QueryError
from tshol.search.core.results import MODES, SORTS, Hit, Results
from tshol.search.query.parser import wylie_preview
from tshol.search.searcher import DEEPEST_OFFSET, MOST_HITS
from tshol.web import parameters
from tshol.web.api.site_query import SiteQuery
from tshol.web.context import Context
from tshol.web.parallels_request import ParallelsRequest, send_csv

MOST_COMPLETIONS = 20
LONGEST_TYPED = 300


def send_json(response: Response, value: object) -> None:
    response.content_type = falcon.MEDIA_JSON
    response.data = orjson.dumps(value)


def _typed(request: Request) -> str:
    typed = parameters.text(request, "q")
    if len(typed) > LONGEST_TYPED:
        raise QueryError(f"q may have at most {LONGEST_TYPED} characters here.")
    return typed


class Api:
    def __init__(self, context: Context) -> None:
        self._context = context

    def on_get_search(self, request: Request, response: Response) -> None:
        query = SiteQuery(parameters.text(request, "q"), parameters.text(request, "site"))
        results = self._context.searcher.search(
            query.text,
            limit=parameters.number(request, "limit", 10, 0, MOST_HITS),
            offset=parameters.number(request, "offset", 0, 0, DEEPEST_OFFSET),
            mode=parameters.choice(request, "mode", MODES),
            sort=parameters.choice(request, "sort", SORTS),
            collapse=parameters.flag(request, "collapse", True),
            narrow=parameters.flag(request, "narrow", False),
        )
        self._send_results(request, response, query.as_typed(results))

    def on_get_similar(self, request: Request, response: Response, key: str) -> None:
        limit = parameters.number(request, "limit", 10, 1, MOST_HITS)
        self._send_results(request, response, self._context.searcher.similar(key, limit=limit))

    def on_get_parallels(self, request: Request, response: Response) -> None:
        asked = ParallelsRequest.read(request)
        found = asked.answer(self._context)
        if asked.as_csv:
            send_csv(response, found)
        else:
            self._add_prefix(request, found.hits)
            send_json(response, found)

    on_post_parallels = on_get_parallels

    def on_get_complete(self, request: Request, response: Response) -> None:
        send_json(response, {"completions": self._completions(request)})

    def on_get_suggest(self, request: Request, response: Response) -> None:
        """Completions in the form that a browser's address bar reads."""
        send_json(response, [parameters.text(request, "q"), self._completions(request)])
        response.content_type = "application/x-suggestions+json"

    def on_get_wylie(self, request: Request, response: Response) -> None:
        send_json(response, {"tibetan": wylie_preview(_typed(request))})

    def on_get_health(self, request: Request, response: Response) -> None:
        try:
            generation = self._context.searcher.verify()
        except NoIndexError:
            send_json(response, {"status": "empty", "generation": None, "pages": 0})
        else:
            health = {"status": "ok", "generation": generation.number, "pages": generation.pages}
            send_json(response, health)

    def _completions(self, request: Request) -> list[str]:
        typed = _typed(request)
        limit = parameters.number(request, "limit", 8, 1, MOST_COMPLETIONS)
        return self._context.searcher.complete(typed, limit=limit) if typed.strip() else []

    def _send_results(self, request: Request, response: Response, results: Results) -> None:
        self._add_prefix(request, results.hits)
        send_json(response, results)

    def _add_prefix(self, request: Request, hits: Iterable[Hit]) -> None:
        if prefix := self._context.addresses.prefix(request):
            for hit in hits:
                hit.snapshot = hit.snapshot and prefix + hit.snapshot
                for repost in hit.reposts:
                    repost.snapshot = repost.snapshot and prefix + repost.snapshot
