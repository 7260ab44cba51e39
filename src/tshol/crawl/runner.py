"""Running a crawl from ordinary code: its lock, its publishing, and its restarts."""

import asyncio
import gc
import logging
import sqlite3
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from tshol import locks
from tshol.crawl.admin.reextract import catching_up
from tshol.crawl.admin.sites import url_to_fetch
from tshol.crawl.admin.summary import Summary, summarize
from tshol.crawl.engine import CrawlEngine, RunOptions
from tshol.crawl.net.http_client import HttpClient, Resolver
from tshol.crawl.net.redirects import MAX_REDIRECTS
from tshol.crawl.pipeline.find_moves import final_record
from tshol.crawl.state.progress import CRAWL_LOCK, Progress, load_progress
from tshol.errors import TsholError
from tshol.settings import Settings
from tshol.store.crawl import fetch_requests, scans
from tshol.store.database import Store
from tshol.urls.same_site import host_of

FIRST_PUBLISH_SECONDS = 10.0
"""So that a new operator can soon search. Each wait then doubles, up to the setting."""
PAGES_PER_PUBLISH = 10_000
"""A quick crawl publishes sooner, since a publish takes memory for each of its pages."""
RESTART_SECONDS = 30
_FETCH_LOCK = "fetch"
_POLL_SECONDS = 0.1
_ALLOCATIONS_PER_COLLECTION = 20_000

logger = logging.getLogger(__name__)


class CrawlRunningError(TsholError):
    """Another process is crawling this data directory."""


class _Publisher:
    """Publishes on another thread, from time to time and whenever the crawl falls idle."""

    def __init__(self, store: Store, interval: float, publish: Callable[[], object]) -> None:
        self._store, self._interval, self._publish = store, interval, publish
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
                logger.warning("Publishing failed, and will be tried again: %s", error)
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


@contextmanager
def _less_garbage_collection() -> Iterator[None]:
    """Each page makes thousands of short-lived objects and almost no cycles."""
    usual = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
        gc.unfreeze()


def run_crawl(
    settings: Settings,
    options: RunOptions,
    *,
    publish: Callable[[], object] = lambda: None,
    on_progress: Callable[[Progress], None] = lambda progress: None,
    resolver: Resolver | None = None,
) -> Summary:
    """Crawl until nothing is due or Ctrl-C is pressed. The last publish is the caller's.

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
        async with HttpClient(settings.crawl, resolver) as client:
            started.append(CrawlEngine(store, settings.crawl, options, client))
            await started[0].run(on_tick)

    with Store(settings.directory) as store:
        try:
            if not options.only:
                # A fetch holds the crawl lock too, but would not take on this crawl's work.
                with locks.hold(settings.directory, _FETCH_LOCK):
                    pass
            with locks.hold(settings.directory, CRAWL_LOCK, wait=1, busy=CRAWL_LOCK):
                publisher = _Publisher(store, settings.crawl.publish_minutes * 60, publish)
                upgrade = catching_up(
                    settings, finish=options.max_pages is None and not options.only
                )
                with publisher.thread, _less_garbage_collection(), upgrade:
                    asyncio.run(crawl(store, publisher))
        except KeyboardInterrupt:
            return Summary(started[0].progress if started else Progress(), interrupted=True)
        except locks.BusyError as error:
            if started:
                raise
            raise CrawlRunningError("Another crawl is running in this data directory.") from error
        return summarize(store, started[0].progress, started[0].hosts.values())


def fetch_now(settings: Settings, address: str, resolver: Resolver | None = None) -> str:
    """Read one page now, or have the running crawl read it. The caller publishes.

    Returns the URL at which its redirects end.
    """
    with Store(settings.directory) as store:
        url = url_to_fetch(store, settings.crawl, address)
        for _ in range(MAX_REDIRECTS):
            _have_fetched(store, settings, url, resolver)
            end = final_record(store, url)
            if end is None or end.url == url:
                break
            # A visit keeps to its host, and leaves a scan at its end to the OCR lane.
            is_done = host_of(end.url) == host_of(url) and not scans.has(store, end.id)
            url = end.url
            if is_done:
                break
        return url


def _have_fetched(store: Store, settings: Settings, url: str, resolver: Resolver | None) -> None:
    fetch_requests.add(store, url)
    try:
        while url in fetch_requests.waiting(store):
            if locks.is_held(settings.directory, CRAWL_LOCK):
                progress = load_progress(store)
                time.sleep(_POLL_SECONDS)
            else:
                try:
                    with locks.hold(settings.directory, _FETCH_LOCK):
                        summary = run_crawl(settings, RunOptions(only=url), resolver=resolver)
                except CrawlRunningError:
                    continue
                if summary.interrupted:
                    raise KeyboardInterrupt
                progress = summary.progress
            if progress and progress.paused:
                raise TsholError(f"Nothing can be fetched: {progress.paused}.")
    finally:
        fetch_requests.drop(store, url)


def keep_crawling(crawl: Callable[[], object]) -> None:
    """Call `crawl` until it returns. A full disk, a busy store or another crawl may pass."""
    while True:
        try:
            crawl()
            return
        except (OSError, sqlite3.OperationalError, locks.BusyError, CrawlRunningError) as error:
            logger.warning("The crawl has paused for %d seconds: %s", RESTART_SECONDS, error)
            time.sleep(RESTART_SECONDS)
