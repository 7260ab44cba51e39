"""The numbers behind the console's two plots. The templates draw them as SVG."""

import time
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from tshol.clock import iso
from tshol.crawl.admin.sites import SiteReport
from tshol.store.database import Store
from tshol.store.outcomes import Outcome
from tshol.store.page_statistics import count_by_time_stored, first_stored_at
from tshol.web.labels import N_

STEPS = 100
SHORTEST_SPAN_SECONDS = 600
GROUPS = {
    "kept": N_("Kept"),
    "waiting": N_("Waiting"),
    "language": N_("Other language"),
    "skipped": N_("Redirects, copies and other skips"),
    "failed": N_("Failed or gone"),
}
_GROUP_OF: dict[str, str] = {
    Outcome.KEPT: "kept",
    Outcome.WAITING: "waiting",
    Outcome.OTHER_LANGUAGE: "language",
    Outcome.GONE: "failed",
    Outcome.WITHDRAWN: "failed",
    Outcome.SOFT_404: "failed",
    Outcome.UNREADABLE: "failed",
    Outcome.FAILED: "failed",
    Outcome.IN_DOUBT: "failed",
}


class Growth(NamedTuple):
    points: str
    """On a canvas STEPS wide and 100 high."""
    pages: int
    start: str
    end: str


class Bar(NamedTuple):
    site: SiteReport
    total: int
    segments: list[tuple[str, float, float]]
    """The group, its start and its width, in per cent of the bar."""


def growth(store: Store) -> Growth | None:
    """How many of today's searchable pages had been stored by each moment."""
    first = first_stored_at(store)
    if first is None:
        return None
    end = max(int(time.time()), first)
    span = max(int((end - first) * 1.05), SHORTEST_SPAN_SECONDS)
    added = count_by_time_stored(store, end - span, span, STEPS)
    totals = list(accumulate((added.get(step, 0) for step in range(STEPS)), initial=0))
    pages = max(totals[-1], 1)
    points = " ".join(f"{x},{100 - 100 * total / pages:.1f}" for x, total in enumerate(totals))
    return Growth(points, pages, iso(end - span), iso(end))


def outcome_bars(sites: Iterable[SiteReport]) -> list[Bar]:
    """The largest site first."""
    bars = []
    for site in sites:
        counts: Counter[str] = Counter()
        for outcome, count in site.outcomes.items():
            counts[_GROUP_OF.get(outcome, "skipped")] += count
        if total := counts.total():
            widths = [100 * counts[group] / total for group in GROUPS]
            segments = zip(GROUPS, accumulate(widths, initial=0.0), widths, strict=False)
            bars.append(Bar(site, total, [segment for segment in segments if segment[2]]))
    return sorted(bars, key=lambda bar: -bar.total)
