"""Prometheus metrics. Labels hold route patterns and status codes: never a query or an address."""

from collections.abc import Iterator
from datetime import datetime
from itertools import accumulate

from falcon import Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from tshol.errors import UnavailableError
from tshol.web.context import Context
from tshol.web.durations import BOUNDS, Durations

_BUCKET_NAMES = list(map(floatToGoString, BOUNDS))


class Metrics(Collector):
    def __init__(self, context: Context, durations: Durations) -> None:
        self._context = context
        self._durations = durations

    def on_get(self, request: Request, response: Response) -> None:
        response.content_type = CONTENT_TYPE_PLAIN_0_0_4
        response.data = generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        histogram = HistogramMetricFamily(
            "tshol_request_duration_seconds",
            "Time taken to answer a request, not counting its wait for a thread.",
            labels=("route", "status"),
        )
        for (route, status), counts, seconds in self._durations.totals():
            buckets = list(zip(_BUCKET_NAMES, accumulate(counts), strict=True))
            histogram.add_metric((route, str(status)), buckets, seconds)
        yield histogram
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
