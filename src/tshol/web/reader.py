"""The reader's pages: home, results, similar pages and help; and the feed of a search."""

import falcon
from falcon import Request, Response

from tshol.errors import QueryError
from tshol.search.results import Results
from tshol.web.asking import HITS_PER_PAGE, Asked, narrowings
from tshol.web.site import Site
from tshol.web.view import View

FEED_ENTRIES = 30


class Reader:
    def __init__(self, site: Site) -> None:
        self._site = site

    def on_get(self, request: Request, response: Response) -> None:
        view = View(self._site, request)
        asked = Asked.from_request(request)
        if not asked.query:
            view.send(response, "home.html", generation=self._site.searcher.generation())
            return
        results = self._search(asked, HITS_PER_PAGE, narrow=True)
        view.send(
            response,
            "results.html",
            asked=asked,
            results=results,
            narrowings=narrowings(asked, results.facets, results.total),
        )

    def on_get_similar(self, request: Request, response: Response, key: str) -> None:
        try:
            results = self._site.searcher.similar(key)
        except QueryError:
            raise falcon.HTTPNotFound from None
        page = self._site.searcher.snapshot(key)
        View(self._site, request).send(response, "similar.html", page=page, results=results)

    def on_get_help(self, request: Request, response: Response) -> None:
        View(self._site, request).send(response, "help.html")

    def on_get_feed(self, request: Request, response: Response) -> None:
        asked = Asked.from_request(request).but(sort="date")
        View(self._site, request).send(
            response,
            "feed.xml",
            asked=asked,
            results=self._search(asked, FEED_ENTRIES, narrow=False),
            generation=self._site.searcher.generation(),
        )
        response.content_type = "application/atom+xml; charset=utf-8"

    def on_get_description(self, request: Request, response: Response) -> None:
        View(self._site, request).send(response, "opensearch.xml")
        response.content_type = "application/opensearchdescription+xml; charset=utf-8"

    def on_get_robots(self, request: Request, response: Response) -> None:
        """Results and copies of other people's pages are not for other search engines."""
        response.content_type = falcon.MEDIA_TEXT
        response.text = "User-agent: *\nAllow: /$\nAllow: /help\nAllow: /static/\nDisallow: /\n"

    def _search(self, asked: Asked, limit: int, *, narrow: bool) -> Results:
        return self._site.searcher.search(
            asked.query,
            limit=limit,
            offset=asked.offset,
            mode=asked.mode,
            sort=asked.sort,
            collapse=asked.collapse,
            narrow=narrow,
        )
