"""Running a crawl from ordinary code: its lock, its publishing, and what went wrong."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from aiohttp.abc import AbstractResolver

from tshol import locks
from tshol.clock import iso
from tshol.crawl.engine import CrawlEngine, RunOptions
from tshol.crawl.net.http_client import HttpClient
from tshol.crawl.state.progress import CRAWL_LOCK, Progress
from tshol.errors import TsholError
from tshol.settings import Settings
from tshol.store import hosts, sites, urls
from tshol.store.database import Store
from tshol.store.sites import Site
from tshol.store.urls import Outcome
from tshol.urls.same_site import host_of

FIRST_PUBLISH_SECONDS = 10.0
"""So that a new operator can soon search. Each wait then doubles, up to the setting."""
PAGES_PER_PUBLISH = 10_000
"""A quick crawl publishes sooner, since a publish takes memory for each of its pages."""
_REDIRECTS_LOOKED_AT = 10


class CrawlRunningError(TsholError):
    """Another process is crawling this data directory."""


@dataclass(frozen=True)
class Problem:
    site: str
    reason: str
    unreachable: bool
    """Otherwise the host is there, and the crawl may come back to it."""


@dataclass
class Summary:
    progress: Progress
    interrupted: bool = False
    sites_tried: int = 0
    problems: list[Problem] = field(default_factory=list)


class _Publisher:
    """Publishes on another thread, from time to time and whenever the crawl falls idle."""

    def __init__(
        self,
        store: Store,
        interval: float,
        publish: Callable[[], object],
        warn: Callable[[str], None],
    ) -> None:
        self._store, self._interval, self._publish, self._warn = store, interval, publish, warn
        self.thread = ThreadPoolExecutor(1)
        self._running: Future[object] | None = None
        self._published = -1
        self._pages = 0
        self._wait = min(FIRST_PUBLISH_SECONDS, interval)
        self._due = time.monotonic() + self._wait
        self._earliest = 0.0

    def tick(self, progress: Progress) -> None:
        now, pages = time.monotonic(), progress.added + progress.changed
        if self._running and self._running.done():
            try:
                self._running.result()
            except (TsholError, OSError) as error:
                self._warn(f"Publishing failed, and will be tried again: {error}")
                self._published, self._earliest = -1, now + self._interval
            self._wait = min(2 * self._wait, self._interval)
            self._running, self._due = None, now + self._wait
        early = not progress.active_hosts or pages - self._pages >= PAGES_PER_PUBLISH
        if self._running or now < self._earliest or not (early or now >= self._due):
            return
        change = self._store.last_change()
        if change and change != self._published:
            self._published, self._running = change, self.thread.submit(self._publish)
            self._pages = pages
            self._earliest = now + min(FIRST_PUBLISH_SECONDS, self._interval)


def run_crawl(
    settings: Settings,
    plan: RunOptions,
    *,
    publish: Callable[[], object] = lambda: None,
    on_progress: Callable[[Progress], None] = lambda progress: None,
    warn: Callable[[str], None] = lambda message: None,
    resolver: AbstractResolver | None = None,
) -> Summary:
    """Crawl until the plan is done or Ctrl-C is pressed. The last publish is the caller's.

    `publish` is called on another thread, and may fail with TsholError: it is then tried again.
    """
    started: list[CrawlEngine] = []

    async def crawl(store: Store, publisher: _Publisher) -> None:
        def on_tick(progress: Progress) -> None:
            if not progress.paused:
                publisher.tick(progress)
            on_progress(progress)

        # Name look-ups block a thread each, and one that hangs must not hold up the others.
        threads = ThreadPoolExecutor(settings.crawl.hosts_at_once + 4)
        asyncio.get_running_loop().set_default_executor(threads)
        async with HttpClient(settings.crawl, resolver) as fetcher:
            started.append(CrawlEngine(store, settings.crawl, plan, fetcher))
            await started[0].run(on_tick)

    with Store(settings.directory) as store:
        try:
            with locks.hold(settings.directory, CRAWL_LOCK, wait=1, busy=CRAWL_LOCK):
                publisher = _Publisher(store, settings.crawl.publish_minutes * 60, publish, warn)
                with publisher.thread:
                    asyncio.run(crawl(store, publisher))
        except KeyboardInterrupt:
            return Summary(started[0].progress if started else Progress(), interrupted=True)
        except locks.BusyError as error:
            if started:
                raise
            raise CrawlRunningError("Another crawl is running in this data directory.") from error
        return _summary(store, started[0])


def _summary(store: Store, crawler: CrawlEngine) -> Summary:
    summary = Summary(crawler.progress)
    records = {host.name: host for host in hosts.all_hosts(store)}
    for site in sites.all_sites(store):
        host = records.get(host_of(site.url))
        lane = crawler.lanes.get(host.id) if host else None
        if host is None or lane is None or site.paused:
            continue
        summary.sites_tried += 1
        if lane.host.is_resting:
            reason = f"{host.reason}; it will be tried again after {iso(host.rest_until)}"
            silent = bool(host.postponements and site.id in lane.sites and not lane.host.answered)
            summary.problems.append(Problem(site.url, reason, silent))
        elif site.last_success is None and (problem := _failed_start(store, site)):
            summary.problems.append(problem)
    return summary


def _failed_start(store: Store, site: Site) -> Problem | None:
    record = urls.find(store, site.url)
    for _ in range(_REDIRECTS_LOOKED_AT):
        if record and record.outcome == Outcome.REDIRECTED and record.detail:
            record = urls.find(store, record.detail.removeprefix("to ")) or record
    if record is None or record.outcome == Outcome.WAITING:
        return None
    detail = record.error or record.detail
    reason = f"its start page gave no text ({record.outcome}{f': {detail}' if detail else ''})"
    return Problem(site.url, reason, record.outcome in (Outcome.GONE, Outcome.FAILED))
