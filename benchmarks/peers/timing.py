"""Measuring one server on one workload."""

import time
from collections.abc import Callable
from itertools import cycle
from typing import NamedTuple

from benchmarks.peers import load, processes
from benchmarks.peers.queries import Query, Workload

CLIENTS = 16
_WARM_UP_BATCH = 100
_STILL_WARMING = 1.04
_MOST_ROUNDS = 20
_PHRASE_PASSES = 15


class Server(NamedTuple):
    url: str
    pids: tuple[int, ...]
    encode: Callable[[str, Query], bytes]
    """The request for a query of some kind."""
    has_highlight: Callable[[bytes], bool]
    """Whether an answer's first hit has a highlighted snippet."""


class Timing(NamedTuple):
    alone: load.Run
    together: load.Run
    cpu_ms: float
    """The server's, for each request of the many clients."""
    highlighted_percent: float


def _warm(url: str, requests: list[bytes], round_seconds: float, least: int) -> None:
    """Until two rounds in a row bring no gain, and `least` requests have been answered."""
    starts = range(0, len(requests), _WARM_UP_BATCH)
    batches = cycle(requests[start : start + _WARM_UP_BATCH] for start in starts)
    rates: list[float] = []
    for _ in range(_MOST_ROUNDS):
        started, answered = time.monotonic(), 0
        while (elapsed := time.monotonic() - started) < round_seconds:
            answered += len(load.run(url, next(batches), 4).answers)
        rates.append(answered / elapsed)
        least -= answered
        if least <= 0 and len(rates) > 2 and max(rates[-2:]) < _STILL_WARMING * max(rates[:-2]):
            return


def measure(server: Server, workload: Workload, round_seconds: float) -> Timing:
    warm_up, alone, together = (
        [server.encode(workload.kind, query) for query in queries] for queries in workload[1:]
    )
    # Phrases come first, and a new JVM goes on gaining in steps for some 30,000 requests.
    least = _PHRASE_PASSES * len(warm_up) if workload.kind == "phrases" else 0
    _warm(server.url, warm_up, round_seconds, least)
    one = load.run(server.url, alone, 1)
    cpu_before = sum(map(processes.cpu_seconds, server.pids))
    many = load.run(server.url, together, CLIENTS)
    cpu_ms = 1000 * (sum(map(processes.cpu_seconds, server.pids)) - cpu_before) / len(together)
    return Timing(one, many, cpu_ms, 100 * sum(map(server.has_highlight, one.answers)) / len(alone))
