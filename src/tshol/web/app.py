"""The routes, and what holds for every response."""

import re
from time import perf_counter

import falcon
from falcon import Request, Response

from tshol.web.api.cors import Cors
from tshol.web.api.endpoints import Api
from tshol.web.api.openapi import OpenApi
from tshol.web.assets import Assets
from tshol.web.bodies import BODY, LIMIT
from tshol.web.console.views import Console
from tshol.web.context import Context
from tshol.web.durations import Durations
from tshol.web.embed.script import EmbedScript
from tshol.web.errors import ErrorHandler
from tshol.web.metrics import Metrics
from tshol.web.overload import Occupancy, thread_count
from tshol.web.pages.parallels import ParallelsPage
from tshol.web.pages.search import SearchPages
from tshol.web.pages.snapshot import Snapshots

_API_HEADERS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}
_FOR_ROBOTS = re.compile("/|/help/?|/static/.*")
"""As in robots.txt, which no robot finds if the site lies under a prefix."""
_PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
        "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


class _EveryRequest:
    def __init__(self, context: Context, durations: Durations) -> None:
        self._durations = durations
        self._addresses = context.addresses
        self._occupancy = Occupancy(thread_count(context.settings))

    def process_request(self, request: Request, response: Response) -> None:
        request.context.started = perf_counter()
        self._addresses.strip_prefix(request)
        if request.method == "HEAD":
            request.method = "GET"  # Granian leaves the body out.
        elif request.method != "GET":
            # Granian hangs up after a refusal that left the body unread; let the client know.
            response.set_header("Connection", "close")
        response.set_headers(_API_HEADERS if request.path.startswith("/api/") else _PAGE_HEADERS)
        if not _FOR_ROBOTS.fullmatch(request.path):
            response.set_header("X-Robots-Tag", "noindex, nofollow")
        # A request that has its body does not run on the readers' threads.
        if BODY not in request.env and not self._occupancy.enter():
            raise falcon.HTTPServiceUnavailable

    def process_response(
        self, request: Request, response: Response, resource: object, succeeded: bool
    ) -> None:
        self._occupancy.leave()
        if LIMIT in request.env:
            return  # It is counted when it runs again.
        seconds = perf_counter() - request.context.started
        self._durations.add(request.uri_template or "other", response.status_code, seconds)


def create_app(context: Context, durations: Durations) -> falcon.App[Request, Response]:
    origins = context.settings.server.allowed_origins
    app: falcon.App[Request, Response] = falcon.App(
        middleware=[_EveryRequest(context, durations), Cors(origins)]
    )
    app.req_options.strip_url_path_trailing_slash = True
    errors = ErrorHandler(context)
    app.add_error_handler(Exception, errors.handle)
    app.add_error_handler(falcon.HTTPError, errors.handle)

    api = Api(context)
    app.add_route("/api/search", api, suffix="search")
    app.add_route("/api/similar/{key}", api, suffix="similar")
    app.add_route("/api/parallels", api, suffix="parallels")
    app.add_route("/api/complete", api, suffix="complete")
    app.add_route("/api/suggest", api, suffix="suggest")
    app.add_route("/api/wylie", api, suffix="wylie")
    app.add_route("/healthz", api, suffix="health")
    app.add_route("/openapi.json", OpenApi(context))
    app.add_route("/metrics", Metrics(context, durations))

    search_pages = SearchPages(context)
    app.add_route("/", search_pages)
    app.add_route("/search", search_pages)
    app.add_route("/similar/{key}", search_pages, suffix="similar")
    app.add_route("/help", search_pages, suffix="help")
    app.add_route("/feed", search_pages, suffix="feed")
    app.add_route("/opensearch.xml", search_pages, suffix="description")
    app.add_route("/robots.txt", search_pages, suffix="robots")
    app.add_route("/parallels", ParallelsPage(context))
    app.add_route("/snapshot/{key}", Snapshots(context))
    app.add_route("/static/{name}", Assets())
    app.add_route("/embed.js", EmbedScript(origins))

    console = Console(context)
    app.add_route("/console", console)
    app.add_route("/console/{page}", console)
    return app
