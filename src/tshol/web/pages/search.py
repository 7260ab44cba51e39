"""The reader's pages: home, results, similar pages and help; and the feed of a search."""

import falcon
from falcon import Request, Response

from tshol.errors import QueryError
from tshol.search.core.results import Results
from tshol.web.context import Context
from tshol.web.pages.search_params import HITS_PER_PAGE, SearchParams, facet_links
from tshol.web.view import View

FEED_ENTRIES = 30


class SearchPages:
    def __init__(self, context: Context) -> None:
        self._context = context

    def on_get(self, request: Request, response: Response) -> None:
        view = View(self._context, request)
        params = SearchParams.from_request(request)
        if not params.query:
            view.send(response, "home.html", generation=self._context.searcher.generation())
            return
        results = self._search(params, HITS_PER_PAGE, narrow=True)
        view.send(
            response,
            "results.html",
            params=params,
            results=results,
            facet_links=facet_links(params, results.facets, results.total),
        )

    def on_get_similar(self, request: Request, response: Response, key: str) -> None:
        try:
            results = self._context.searcher.similar(key)
        except QueryError:
            raise falcon.HTTPNotFound from None
        page = self._context.searcher.snapshot(key)
        View(self._context, request).send(response, "similar.html", page=page, results=results)

    def on_get_help(self, request: Request, response: Response) -> None:
        View(self._context, request).send(response, "help.html")

    def on_get_feed(self, request: Request, response: Response) -> None:
        params = SearchParams.from_request(request).changed(sort="date")
        View(self._context, request).send(
            response,
            "feed.xml",
            params=params,
            results=self._search(params, FEED_ENTRIES, narrow=False),
            generation=self._context.searcher.generation(),
        )
        response.content_type = "application/atom+xml; charset=utf-8"

    def on_get_description(self, request: Request, response: Response) -> None:
        View(self._context, request).send(response, "opensearch.xml")
        response.content_type = "application/opensearchdescription+xml; charset=utf-8"

    def on_get_robots(self, request: Request, response: Response) -> None:
        """Results and copies of other people's pages are not for other search engines."""
        response.content_type = falcon.MEDIA_TEXT
        response.text = "User-agent: *\nAllow: /$\nAllow: /help\nAllow: /static/\nDisallow: /\n"

    def _search(self, params: SearchParams, limit: int, *, narrow: bool) -> Results:
        return self._context.searcher.search(
            params.query,
            limit=limit,
            offset=params.offset,
            mode=params.mode,
            sort=params.sort,
            collapse=params.collapse,
            narrow=narrow,
        )
