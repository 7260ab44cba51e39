"""What a request gets when it cannot be answered: JSON from the API, else a page."""

import logging
import traceback
from typing import Any, NamedTuple

import falcon
from falcon import Request, Response

from tshol.errors import DeadlineError, NoIndexError, QueryError, TsholError
from tshol.web import parameters
from tshol.web.api.endpoints import send_json
from tshol.web.console.views import Console
from tshol.web.context import Context
from tshol.web.labels import N_
from tshol.web.view import View

logger = logging.getLogger(__name__)


class ErrorPage(NamedTuple):
    status: int
    heading: str
    advice: str


_BAD_REQUEST = ErrorPage(400, N_("This search cannot be made"), N_("Change it and try again."))
_NOT_FOUND = ErrorPage(
    404,
    N_("There is no such page"),
    N_("It may have been removed, or its site may not allow a saved copy."),
)
_NO_INDEX = ErrorPage(
    503,
    N_("Nothing to search yet"),
    N_("No pages have been published. Searching starts by itself when the first ones are."),
)
_TOO_SLOW = ErrorPage(
    503, N_("This search took too long"), N_("Try fewer words, or exact matches only.")
)
_UNAVAILABLE = ErrorPage(503, N_("Search is not available"), N_("Please try again in a moment."))
_FAULT = ErrorPage(500, N_("Something went wrong"), N_("Please try again in a moment."))


class ErrorHandler:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._last_cause = ""

    def handle(
        self, request: Request, response: Response, error: Exception, params: dict[str, Any]
    ) -> None:
        failure, detail = self._page_for(error)
        response.status = failure.status
        response.set_header("Cache-Control", "no-store")  # whatever the responder had set
        if isinstance(error, falcon.HTTPError):
            response.set_headers(error.headers or {})
        if failure.status == 503:
            response.set_header("Retry-After", "5")
        if request.path.startswith(("/api/", "/healthz")):
            send_json(response, {"error": detail or f"{failure.heading}. {failure.advice}"})
        elif f"{request.path}/".startswith("/console/"):
            Console(self._context).send_failure(request, response, failure.status, error)
        else:
            query = parameters.text(request, "q")
            view = View(self._context, request)
            view.send(response, "failure.html", failure=failure, detail=detail, query=query)

    def _page_for(self, error: Exception) -> tuple[ErrorPage, str]:
        """The page to show, and any detail that the reader may see."""
        match error:
            case QueryError():
                return _BAD_REQUEST, str(error)
            case NoIndexError():
                return _NO_INDEX, ""
            case DeadlineError():
                return _TOO_SLOW, ""
            case TsholError():
                # The cause names hosts and paths, so it goes to the operator, and only once.
                if str(error) != self._last_cause:
                    self._last_cause = str(error)
                    logger.error("%s", error)
                return _UNAVAILABLE, ""
            case falcon.HTTPServiceUnavailable():
                return _UNAVAILABLE, ""
            case falcon.HTTPNotFound():
                return _NOT_FOUND, ""
            case falcon.HTTPError():
                failure = ErrorPage(error.status_code, N_("This request was refused"), "")
                return failure, error.description or error.title
        log_unexpected(error)
        return _FAULT, ""


def log_unexpected(error: Exception) -> None:
    """Leaves out the exception's message, which may quote the query."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("Unexpected %s at\n%s", type(error).__name__, frames.rstrip())
