"""Letting the listed origins read the API and the font. No credential is ever allowed."""

from collections.abc import Iterable

from falcon import Request, Response

from tshol.web.assets import FONT


class Cors:
    def __init__(self, origins: Iterable[str]) -> None:
        self._origins = frozenset(origins)

    def process_response(
        self, request: Request, response: Response, resource: object, succeeded: bool
    ) -> None:
        """Errors get the headers too, or a page could not read their messages."""
        if not (request.path.startswith("/api/") or request.path == f"/static/{FONT}"):
            return
        # Even while none is listed: a cache keeps the font for a year, and the list may change.
        response.append_header("Vary", "Origin")
        origin = request.get_header("Origin", default="")
        if origin not in self._origins:
            return
        response.set_header("Access-Control-Allow-Origin", origin)
        if request.method == "OPTIONS":
            # GET and POST need no leave, but a body of JSON does.
            response.set_header("Access-Control-Allow-Headers", "Content-Type")
            response.set_header("Access-Control-Max-Age", "600")
        elif not succeeded:
            response.set_header("Access-Control-Expose-Headers", "Retry-After")
