"""When a URL is due again."""

import time

from tshol.clock import DAY, HOUR
from tshol.crawl.policy.scope import Scope
from tshol.settings.crawl import CrawlSettings
from tshol.store.urls import QUEUED, Outcome, UrlRecord

TRIES_IN_A_ROW = 3
_SOONER, _LATER = 0.5, 1.7
_BEHIND_THE_QUEUE = 400
_LONGEST_FOR_A_WAY_IN = DAY
"""Start pages and feeds are where new articles show, however long the site has been quiet."""
_RECONSIDERED = {Outcome.ROBOTS: 7 * DAY, Outcome.OVER_BUDGET: 30 * DAY, Outcome.REMOVED: 30 * DAY}


def _is_way_in(record: UrlRecord) -> bool:
    return record.depth == 0 or record.outcome == Outcome.LISTING


def _first_interval(record: UrlRecord) -> float:
    if _is_way_in(record):
        return 2 * HOUR
    if record.outcome not in (Outcome.KEPT, Outcome.NO_TEXT, Outcome.NOINDEX):
        return 7 * DAY if record.depth == 1 else 60 * DAY
    return DAY if record.depth == 1 else 14 * DAY


def after_visit(record: UrlRecord, scope: Scope, settings: CrawlSettings, changed: bool) -> None:
    """The interval shrinks while a page changes, and grows while it does not."""
    if record.revisit is None:
        interval = _first_interval(record)
    else:
        interval = record.revisit * (_SOONER if changed else _LATER)
    if _is_way_in(record):
        interval = min(interval, _LONGEST_FOR_A_WAY_IN)
    least, most = settings.revisit_min_minutes * 60, settings.revisit_max_days * DAY
    record.revisit = min(max(interval, least), most)
    record.visited_at = time.time()
    # The spread keeps pages that were found together from falling due together.
    spread = 0.9 + record.id * 37 % 100 / 1000
    wait = record.revisit * spread / 2 ** (scope.options.priority / 2)
    record.due = record.visited_at + min(max(wait, least), most)
    record.score += _BEHIND_THE_QUEUE * record.failures
    record.failures, record.error = 0, None


def after_failure(record: UrlRecord, settings: CrawlSettings, *, may_pass: bool) -> None:
    """A fault that may pass is tried again at the end of the queue, then ever more rarely."""
    record.failures += 1
    record.score -= _BEHIND_THE_QUEUE
    if may_pass and record.failures < TRIES_IN_A_ROW:
        record.due = QUEUED
        return
    wait = HOUR * 2 ** min(record.failures - (TRIES_IN_A_ROW if may_pass else -4), 20)
    most = min(settings.revisit_max_days * DAY, DAY if _is_way_in(record) else 90 * DAY)
    record.due = time.time() + min(wait, most)


def after_refusal(record: UrlRecord, outcome: Outcome) -> None:
    """Other refusals stand until the site's scope changes."""
    wait = _RECONSIDERED.get(outcome)
    if wait and _is_way_in(record):
        wait = _LONGEST_FOR_A_WAY_IN
    record.due = None if wait is None else time.time() + wait
