"""Prometheus metrics. Labels hold route patterns and status codes: never a query or an address."""

import os
from collections.abc import Iterator
from datetime import datetime
from functools import cache

from falcon import Request, Response
from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    CollectorRegistry,
    Histogram,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from tshol.errors import UnavailableError
from tshol.web.context import Context

_DURATIONS = Histogram(
    "tshol_request_duration_seconds",
    "Time taken to answer a request, not counting its wait for a thread.",
    ("route", "status"),
    buckets=(0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1, 5),
    registry=None,
)


@cache
def durations(route: str, status: int) -> Histogram:
    return _DURATIONS.labels(route, status)


class Metrics(Collector):
    def __init__(self, context: Context) -> None:
        self._context = context

    def on_get(self, request: Request, response: Response) -> None:
        registry = CollectorRegistry()
        registry.register(self)
        MultiProcessCollector(registry, os.environ["PROMETHEUS_MULTIPROC_DIR"])  # type: ignore[no-untyped-call]
        response.content_type = CONTENT_TYPE_PLAIN_0_0_4
        response.data = generate_latest(registry)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            generation = self._context.searcher.generation()
        except UnavailableError:
            generation = None
        yield GaugeMetricFamily("tshol_index_up", "1 if searches can be made.", bool(generation))
        if generation:
            yield GaugeMetricFamily("tshol_generation", "The live generation.", generation.number)
            yield GaugeMetricFamily("tshol_pages", "Pages in it.", generation.pages)
            yield GaugeMetricFamily(
                "tshol_published_timestamp_seconds",
                "When it was published.",
                datetime.fromisoformat(generation.published_at).timestamp(),
            )
