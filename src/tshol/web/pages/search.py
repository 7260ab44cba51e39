"""The reader's pages: home, results, similar pages and help; and the feed of a search."""

import falcon
from falcon import Request, Response

from tshol.errors import QueryError
from tshol.web.context import Context
from tshol.web.pages.concordance import send_concordance
from tshol.web.pages.examples import examples, has_hits
from tshol.web.pages.search_params import HITS_PER_PAGE, LAST_PAGE, SearchParams, facet_links
from tshol.web.pages.timeline import timeline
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
        if params.view != "results":
            send_concordance(self._context.searcher, params, view, response)
            return
        results = self._context.searcher.search(
            params.query,
            limit=HITS_PER_PAGE,
            offset=params.offset,
            mode=params.mode,
            sort=params.sort,
            collapse=params.collapse,
            narrow=True,
        )
        view.send(
            response,
            "results.html",
            params=params,
            results=results,
            is_last_page=params.page == LAST_PAGE,
            facet_links=facet_links(params, results.facets, results.total),
            timeline=timeline(params, results.facets.year if results.facets else {}),
            offers={} if results.total else self._offers(params, results.within),
        )

    def on_get_similar(self, request: Request, response: Response, key: str) -> None:
        try:
            results = self._context.searcher.similar(key)
        except QueryError:
            raise falcon.HTTPNotFound from None
        page = self._context.searcher.heading(key)
        View(self._context, request).send(response, "similar.html", page=page, results=results)

    def on_get_help(self, request: Request, response: Response) -> None:
        View(self._context, request).send(response, "help.html", examples=examples(self._context))

    def on_get_feed(self, request: Request, response: Response) -> None:
        params, searcher = (
            SearchParams.from_request(request).changed(sort="date"),
            self._context.searcher,
        )
        total, entries = searcher.feed(
            params.query, mode=params.mode, limit=FEED_ENTRIES, collapse=params.collapse
        )
        times = [entry.first_stored_at for entry in entries]
        updated = max(times, default=None) or searcher.generation().published_at
        View(self._context, request).send(
            response, "feed.xml", params=params, total=total, entries=entries, updated=updated
        )
        response.content_type = "application/atom+xml; charset=utf-8"

    def on_get_description(self, request: Request, response: Response) -> None:
        View(self._context, request).send(response, "opensearch.xml")
        response.content_type = "application/opensearchdescription+xml; charset=utf-8"

    def on_get_robots(self, request: Request, response: Response) -> None:
        """Results and copies of other people's pages are not for other search engines."""
        response.content_type = falcon.MEDIA_TEXT
        response.text = "User-agent: *\nAllow: /$\nAllow: /help\nAllow: /static/\nDisallow: /\n"

    def _offers(self, params: SearchParams, within: str | None) -> dict[str, SearchParams]:
        """For a search that finds nothing: those like it that do find something."""
        others = {
            "everywhere": params.without_work(within) if within else params.changed(),
            "unfiltered": params.changed(query=params.words),
            "unquoted": params.unquoted(),
            "near": params.changed(mode="auto" if params.mode == "exact" else params.mode),
            "broad": params.changed(mode="broad"),
        }
        return {
            name: other
            for name, other in others.items()
            if other != params.changed()
            and has_hits(self._context.searcher, other.query, other.mode)
        }
