"""Requests of one worker take turns, in order of arrival.

Neither the interpreter's lock nor Granian's backpressure keeps order, so left to them the
unlucky requests starve. Here each request has a thread, which sleeps until its turn.
"""

import threading
from collections.abc import Iterable
from time import monotonic
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

MOST_RUNNING = 8
REFUSED = "tshol.refused"
"""Set in the environment of a request whose turn did not come in time."""


class _Place:
    """Two locks, each held until its event: the request leaves the queue; it is answered."""

    def __init__(self) -> None:
        self.queueing, self.unanswered = threading.Lock(), threading.Lock()


class InTurn:
    """The first in the queue lets the request before it finish, for `patience` seconds at most.

    Then it runs alongside, so a slow request delays the others only that long, and only once.
    """

    def __init__(self, app: WSGIApplication, *, patience: float, queue_seconds: float) -> None:
        self._app = app
        self._patience = patience
        self._queue_seconds = queue_seconds
        self._room = threading.Semaphore(MOST_RUNNING)
        self._joining = threading.Lock()
        self._last = _Place()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        deadline = monotonic() + self._queue_seconds
        place = _Place()
        with place.unanswered:
            with place.queueing:
                with self._joining:
                    ahead, self._last = self._last, place
                ahead.queueing.acquire()
                ahead.unanswered.acquire(timeout=self._patience)
                left = deadline - monotonic()
                admitted = left > 0 and self._room.acquire(timeout=left)
            environ[REFUSED] = not admitted
            try:
                return self._app(environ, start_response)
            finally:
                if admitted:
                    self._room.release()
