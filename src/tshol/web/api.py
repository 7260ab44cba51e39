"""The JSON API."""

import falcon
import orjson
from falcon import Request, Response

from tshol.errors import NoIndexError
from tshol.search.results import Results
from tshol.web import parameters
from tshol.web.parameters import MODES, MOST_HITS, SORTS
from tshol.web.site import Site

MOST_COMPLETIONS = 20


def send_json(response: Response, value: object) -> None:
    response.content_type = falcon.MEDIA_JSON
    response.data = orjson.dumps(value)


class Api:
    def __init__(self, site: Site) -> None:
        self._site = site

    def on_get_search(self, request: Request, response: Response) -> None:
        results = self._site.searcher.search(
            parameters.text(request, "q"),
            limit=parameters.number(request, "limit", 10, 0, MOST_HITS),
            offset=parameters.number(request, "offset", 0, 0),
            mode=parameters.choice(request, "mode", MODES),
            sort=parameters.choice(request, "sort", SORTS),
            collapse=parameters.flag(request, "collapse", True),
            narrow=parameters.flag(request, "narrow", False),
        )
        self._send_results(request, response, results)

    def on_get_health(self, request: Request, response: Response) -> None:
        try:
            generation = self._site.searcher.generation()
        except NoIndexError:
            send_json(response, {"status": "empty", "generation": None, "pages": 0})
        else:
            health = {"status": "ok", "generation": generation.number, "pages": generation.pages}
            send_json(response, health)

    def _send_results(self, request: Request, response: Response, results: Results) -> None:
        if prefix := self._site.addresses.prefix(request):
            for hit in results.hits:
                for page in (hit, *hit.reposts):
                    page.snapshot = page.snapshot and prefix + page.snapshot
        send_json(response, results)
