"""How long a URL waits before it is fetched again. All times are in seconds."""

from tshol.clock import DAY, HOUR
from tshol.settings.crawl import CrawlSettings
from tshol.store.crawl.urls import UrlRecord
from tshol.store.outcomes import Outcome

TRIES_IN_A_ROW = 3
_SOONER, _LATER = 0.5, 1.7
_LONGEST_FOR_AN_ENTRY_POINT = DAY
"""Start pages and feeds are where new articles show, however long the site has been quiet."""
_RECONSIDERED = {Outcome.ROBOTS: 7 * DAY, Outcome.OVER_BUDGET: 30 * DAY, Outcome.REMOVED: 30 * DAY}


def _is_entry_point(record: UrlRecord) -> bool:
    return record.depth == 0 or record.outcome is Outcome.LISTING


def _first_interval(record: UrlRecord) -> float:
    if _is_entry_point(record):
        return 2 * HOUR
    if record.outcome not in (Outcome.KEPT, Outcome.ARCHIVE, Outcome.NO_TEXT, Outcome.NOINDEX):
        return 7 * DAY if record.depth == 1 else 60 * DAY
    return DAY if record.depth == 1 else 14 * DAY


def _within_limits(seconds: float, settings: CrawlSettings) -> float:
    return min(max(seconds, settings.revisit_min_minutes * 60), settings.revisit_max_days * DAY)


def next_interval(record: UrlRecord, settings: CrawlSettings, *, changed: bool) -> float:
    """The interval shrinks while a page changes, and grows while it does not."""
    if record.revisit is None:
        interval = _first_interval(record)
    else:
        interval = record.revisit * (_SOONER if changed else _LATER)
    if _is_entry_point(record):
        interval = min(interval, _LONGEST_FOR_AN_ENTRY_POINT)
    return _within_limits(interval, settings)


def wait_after_visit(url_id: int, interval: float, priority: int, settings: CrawlSettings) -> float:
    # The jitter keeps pages that were found together from falling due together.
    jitter = 0.9 + url_id * 37 % 100 / 1000
    return _within_limits(interval * jitter / 2 ** (priority / 2), settings)


def wait_in_doubt(elapsed: float, settings: CrawlSettings, *, must_last: bool) -> float:
    """A lost or replaced page is rechecked soon, and ever more rarely while that goes on."""
    return _within_limits(max(6 * HOUR if must_last else HOUR, 2 * elapsed), settings)


def wait_after_failure(record: UrlRecord, settings: CrawlSettings, *, transient: bool) -> float:
    """0 for the first few transient failures; after that the wait doubles with each one."""
    if transient and record.failures < TRIES_IN_A_ROW:
        return 0
    wait = HOUR * 2.0 ** min(record.failures - (TRIES_IN_A_ROW if transient else -4), 20)
    return min(wait, settings.revisit_max_days * DAY, DAY if _is_entry_point(record) else 90 * DAY)


def wait_after_refusal(record: UrlRecord, outcome: Outcome) -> float | None:
    """None for a refusal that stands until the site's scope changes."""
    wait = _RECONSIDERED.get(outcome)
    return _LONGEST_FOR_AN_ENTRY_POINT if wait and _is_entry_point(record) else wait


def misses_change(visited_at: float, listed: float) -> bool:
    """Whether a visit may have come before the change that a sitemap or a feed announces.

    A midnight stands for its whole day, in a zone that may be unknown.
    """
    return visited_at < listed + (36 * HOUR if listed % 900 == 0 else 0)
