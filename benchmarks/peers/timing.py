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


def _warm(url: str, requests: list[bytes], round_seconds: float) -> None:
    """Round after round until two in a row bring no gain: a JVM can take minutes to settle."""
    batches = cycle(
        requests[n : n + _WARM_UP_BATCH] for n in range(0, len(requests), _WARM_UP_BATCH)
    )
    rates = [0.0]
    while len(rates) < 4 or max(rates[-2:]) > _STILL_WARMING * max(rates[:-2]):
        started, answered = time.monotonic(), 0
        while (elapsed := time.monotonic() - started) < round_seconds:
            answered += len(load.run(url, next(batches), 4).answers)
        rates.append(answered / elapsed)


def measure(server: Server, workload: Workload, round_seconds: float) -> Timing:
    warm_up, alone, together = (
        [server.encode(workload.kind, query) for query in queries] for queries in workload[1:]
    )
    _warm(server.url, warm_up, round_seconds)
    one = load.run(server.url, alone, 1)
    cpu_before = sum(map(processes.cpu_seconds, server.pids))
    many = load.run(server.url, together, CLIENTS)
    cpu_ms = 1000 * (sum(map(processes.cpu_seconds, server.pids)) - cpu_before) / len(together)
    return Timing(one, many, cpu_ms, 100 * sum(map(server.has_highlight, one.answers)) / len(alone))
