"""Requests of one worker take turns, in order of arrival."""

import threading
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

PATIENCE_SECONDS = 0.02


class InTurn:
    """Threads that compete for the interpreter get it in no order, and the unlucky ones starve.

    So each request waits for the one before it, but only briefly: past a slow request, the next
    runs alongside, and the rest queue behind that one.
    """

    def __init__(self, app: WSGIApplication) -> None:
        self._app = app
        self._joining = threading.Lock()
        self._last = threading.Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        unfinished = threading.Lock()
        with unfinished:
            with self._joining:
                ahead, self._last = self._last, unfinished
            ahead.acquire(timeout=PATIENCE_SECONDS)
            return self._app(environ, start_response)
