"""Knowing when slow requests have taken a worker's threads."""

from threading import get_ident
from time import monotonic

from tshol.settings import Settings

SLOW_SECONDS = 1.0


def thread_count(settings: Settings) -> int:
    """Few, as they share one interpreter; more where they mostly wait for a cluster."""
    return 12 if settings.opensearch.url else 4


class Occupancy:
    """The last free thread refuses requests, which would otherwise queue for ever longer."""

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._started: dict[int, float] = {}

    def enter(self) -> bool:
        """Whether there is room. Call `leave` in either case."""
        now, others = monotonic(), list(self._started.values())
        self._started[get_ident()] = now
        return len(others) < self._threads - 1 or now - max(others) < SLOW_SECONDS

    def leave(self) -> None:
        self._started.pop(get_ident(), None)
