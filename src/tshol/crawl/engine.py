"""The crawl's loop: a task for each host that has work, and a tick that starts them."""

import asyncio
import logging
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from tshol.clock import timestamp
from tshol.crawl.host_discovery import Probe, sites_to_probe
from tshol.crawl.net.http_client import HttpClient
from tshol.crawl.net.politeness import HostResting
from tshol.crawl.net.request_limiter import RequestLimiter
from tshol.crawl.ocr_lane import OcrLane
from tshol.crawl.pipeline.choose import Chooser
from tshol.crawl.pipeline.extract import Extractor
from tshol.crawl.pipeline.host_state import HostState, Visit
from tshol.crawl.pipeline.process_url import Pipeline
from tshol.crawl.pipeline.record import Recorder
from tshol.crawl.pipeline.results import ReadScan
from tshol.crawl.pipeline.session_host import SessionHost
from tshol.crawl.pipeline.soft404 import Soft404Detector
from tshol.crawl.pipeline.verify_changes import Verifier
from tshol.crawl.policy.scope import Scope
from tshol.crawl.rendering.renderer import Renderer
from tshol.crawl.state import url_state
from tshol.crawl.state.active_sites import ActiveSites
from tshol.crawl.state.frontier import Frontier
from tshol.crawl.state.host_table import HostTable
from tshol.crawl.state.progress import Progress, save_progress
from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.settings.crawl import CrawlSettings
from tshol.store import pages
from tshol.store.crawl import fetch_requests, pending_changes, scans, sites, urls
from tshol.store.crawl.urls import QUEUED, UrlRecord
from tshol.store.database import Store
from tshol.store.outcomes import Outcome, Reason
from tshol.urls.same_site import host_of

TICK_SECONDS = 0.5
_VISITS_BETWEEN_VERIFICATIONS = 500
_PROBES_AT_ONCE = 8

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunOptions:
    """What one run is asked to do. Its limits come before the sites' own."""

    forever: bool = False
    delay: float | None = None
    depth: int | None = None
    max_pages: int | None = None
    """To read in this run, from all sites together."""
    only: str | None = None
    """Serve the operator's requests and no queue, and read no scan but this URL's."""


class CrawlEngine:
    """The caller holds the crawl lock."""

    def __init__(
        self, store: Store, settings: CrawlSettings, options: RunOptions, client: HttpClient
    ) -> None:
        self.progress = Progress(started_at=timestamp())
        self.hosts: dict[int, HostState] = {}
        """Those that have had work in this run."""
        self._store, self._settings, self._options, self._client = store, settings, options, client
        flags = {"delay": options.delay, "depth": options.depth}
        self._sites = ActiveSites(
            store, settings, {k: v for k, v in flags.items() if v is not None}
        )
        self._buffer = buffer = WriteBuffer(store, self.progress)
        self._host_table = HostTable(buffer)
        self._frontier = Frontier(buffer, self._host_table.id_of)
        self._limiter = RequestLimiter(settings.hosts_at_once)
        self._chooser = Chooser(client, buffer, self._frontier)
        self._extractor = Extractor(store.directory)
        recorder = Recorder(buffer, self._frontier, self.progress)
        self._renderer = Renderer(
            settings,
            client,
            server_of=lambda url: self._host(self._host_table.id_of(host_of(url))).server,
            extract=partial(self._extractor.extract, encoding="", as_listing=False),
        )
        self._pipeline = Pipeline(buffer, self._chooser, self._extractor, self._renderer, recorder)
        self._ocr = OcrLane(store, self._extractor)
        self._sent_to_ocr: set[str] = set()
        """In this run, and not yet read. They count towards its limit of pages."""
        self._requested: set[str] = set()
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._probing: set[int] = set()
        self._next_discovery = 0.0
        self._unverified_hosts = set(pending_changes.unverified_hosts(store))
        self._visits_in_flight = 0
        self._saved_progress: Progress | None = None

    async def run(self, on_tick: Callable[[Progress], None]) -> None:
        """Until nothing is due, or for ever. What has been fetched is written on any exit."""
        try:
            while self._tick() or self._options.forever:
                on_tick(self.progress)
                if tasks := self._running():
                    await asyncio.wait(tasks, timeout=TICK_SECONDS, return_when="FIRST_EXCEPTION")
                else:
                    await asyncio.sleep(TICK_SECONDS)
        finally:
            for task in self._running():
                task.cancel()
            await asyncio.gather(*self._running(), return_exceptions=True)
            self._tasks.clear()
            self._buffer.checkpoint()
            self._save_progress()
            await self._renderer.close()

    def _running(self) -> list[asyncio.Task[None]]:
        return list(filter(None, (*self._tasks.values(), self._ocr.task)))

    def _tick(self) -> bool:
        """Start whatever is due. Returns whether anything is running."""
        for host_id in [host_id for host_id, task in self._tasks.items() if task.done()]:
            self._probing.discard(host_id)
            self._tasks.pop(host_id).result()
        self._buffer.checkpoint()
        self.progress.paused = self._lack_of_space()
        if not self.progress.paused:
            if self._sites.is_outdated:
                self._reload_sites()
            if (due := urls.next_due(self._store)) and due <= time.time():
                urls.queue_due(self._store, time.time())
            self._take_requests()
            self._ocr.tick(self._scope_for_ocr)
            self._start_hosts()
            if self._may_fetch():
                self._start_probes()
        self._save_progress()
        return bool(self._running())

    def _take_requests(self) -> None:
        for url in set(fetch_requests.waiting(self._store)) - self._requested:
            if record := self._frontier.add_requested(url):
                self._requested.add(url)
                host = self._host(record.host)
                host.requested.append(record)
                if host.server.record.postponements:  # A rest that the host asked for stands.
                    host.server.record.rest_until = 0
            else:
                fetch_requests.drop(self._store, url)

    def _scope_for_ocr(self, url: str, host: int, site: int) -> Scope | None:
        scope = self._sites.scopes.get(site)
        is_wanted = self._options.only in (None, url) and not self._host(host).server.is_resting
        return scope if scope and is_wanted and not scope.site.paused else None

    def _lack_of_space(self) -> str | None:
        total, _, free = shutil.disk_usage(self._store.directory)
        if free >= min(self._settings.min_free_megabytes * 1_000_000, total // 20):
            return None
        return f"the disk of {self._store.directory} is nearly full ({free // 1_000_000} MB free)"

    def _may_fetch(self) -> bool:
        cap = self._options.max_pages
        taken = self.progress.pages_read + self._visits_in_flight + len(self._sent_to_ocr)
        return not (self.progress.paused or self._options.only) and (cap is None or taken < cap)

    def _save_progress(self) -> None:
        progress = self.progress
        progress.requests = sum(host.server.requests for host in self.hosts.values())
        progress.active_hosts, progress.scans = len(self._tasks), scans.count(self._store)
        if progress != self._saved_progress and not self._options.only:
            progress.updated_at = timestamp()
            self._saved_progress = replace(progress)
            save_progress(self._store, progress)

    def _reload_sites(self) -> None:
        if self._sites.scopes:
            self._extractor.reload_tables()
        self._sites.reload()
        self._host_table.reload_rests()
        self._client.ip_filter = self._sites.ip_filter()
        scopes = self._sites.scopes.values()
        self._frontier.set_scopes(scopes)
        for scope in scopes:
            self._frontier.add_start(scope)
        logger.info("Sites to crawl: %d", len(scopes))

    def _host(self, host_id: int) -> HostState:
        if host_id not in self.hosts:
            table = self._host_table
            server = SessionHost(table[host_id], self._client, self._limiter, table.save)
            soft404 = Soft404Detector(server, self._extractor)
            self.hosts[host_id] = HostState(server, soft404, self._buffer)
        return self.hosts[host_id]

    def _start_hosts(self) -> None:
        with_work = {*self._ocr.finished, *(h.id for h in self.hosts.values() if h.requested)}
        if self._may_fetch():
            with_work.update(self._unverified_hosts, self._buffer.hosts_with_queued_urls())
        for host in map(self._host, with_work - self._tasks.keys()):
            if host.requested or not host.server.is_resting:
                self._tasks[host.id] = asyncio.create_task(self._crawl_host(host))

    def _start_probes(self) -> None:
        about_to_end = not (self._options.forever or self._tasks)
        if not self._settings.discover or not (about_to_end or time.time() > self._next_discovery):
            return
        self._next_discovery = time.time() + (10 if self._options.forever else 2)
        for site in sites_to_probe(self._store):
            if len(self._probing) >= _PROBES_AT_ONCE:
                break
            host = self._host(self._host_table.id_of(host_of(site.url)))
            if host.id not in self._tasks:
                scope = self._sites.scope_of(site)
                probe = Probe(self._store, self._client, self._extractor, host.server, scope)
                self._probing.add(host.id)
                self._tasks[host.id] = asyncio.create_task(probe.run())

    async def _crawl_host(self, host: HostState) -> None:
        """Until its queue is empty, it must rest, or the run may fetch no more."""
        started, visits = time.time(), 0
        host.last_page = pages.last_id(self._store)
        self._unverified_hosts.discard(host.id)
        try:
            await self._serve_out_of_turn(host, started)
            while self._may_fetch():
                batch = self._chooser.next_urls(host)
                for record in batch:
                    # A redirect may have led to it meanwhile.
                    if record.due == QUEUED and self._may_fetch():
                        await self._visit(host, record)
                        self._buffer.end_visit(host.id, may_wait=host.has_no_pause)
                visits += len(batch)
                if not batch or visits > _VISITS_BETWEEN_VERIFICATIONS:
                    visits = 0
                    await self._verify_changes(host, started)
                    if not batch:
                        self._requeue_over_budget(host)
                    if not self._buffer.queued(host.id, 1):
                        return
                await asyncio.sleep(0)
                await self._serve_out_of_turn(host, started)
        except HostResting:
            self._unverified_hosts.add(host.id)

    async def _serve_out_of_turn(self, host: HostState, started: float) -> None:
        """A scan that has been read, and what the operator wants now."""
        while host.requested:
            record = self._buffer.find_url(url := host.requested.pop(0).url)
            try:
                if record:
                    url_state.queue(record, unconditional=True)
                    self._buffer.update_url(record)
                    host.must_reread_robots = True
                    await self._visit(host, record, requested=True)
                    await self._verify_changes(host, started)
            except HostResting:
                pass  # It stays queued, and the operator is told why.
            fetch_requests.drop(self._buffer.committed(), url)
            self._requested.discard(url)
        if scan := self._ocr.finished.pop(host.id, None):
            self._sent_to_ocr.discard(scan.response.url)
            if record := self._buffer.find_url(scan.response.url):
                # If this visit is cut short, the scan is fetched and read again.
                url_state.queue(record)
                self._buffer.update_url(record)
                self._buffer.defer(scans.drop, record.id)
                # The limits were checked when it was fetched.
                await self._visit(host, record, requested=True, scan=scan)
                await self._verify_changes(host, started)

    async def _visit(
        self,
        host: HostState,
        record: UrlRecord,
        *,
        requested: bool = False,
        scan: ReadScan | None = None,
    ) -> None:
        if (scope := self._sites.scopes.get(record.site)) and not scope.covers(record.url):
            self._frontier.rehome(record)
        scope = self._sites.scopes.get(record.site)
        if scope is None:
            url_state.drop(record)
            self._buffer.defer(sites.delete, record.site)
        elif scope.site.paused:
            url_state.park(record)
            self._buffer.defer(urls.park, record.site)
        else:
            host.sites.add(record.site)
            self._visits_in_flight += 1
            try:
                await self._pipeline.process(Visit(host, scope, record, requested), scan)
            finally:
                self._visits_in_flight -= 1
            if record.verdict.reason is Reason.NEEDS_OCR:
                self._sent_to_ocr.add(record.url)

    async def _verify_changes(self, host: HostState, since: float) -> None:
        recovered, host.page_recovered = host.page_recovered, False
        changes = self._buffer.pending_changes(host.id)
        for site in {change.site for change in changes}:
            if (scope := self._sites.scopes.get(site)) and not scope.site.paused:
                visit = partial(self._visit, host)
                verifier = Verifier(self._buffer, scope, host.id, visit, since)
                replaced = await verifier.verify(page_recovered=recovered)
                self.progress.changed += replaced

    def _requeue_over_budget(self, host: HostState) -> None:
        if host.budget_recovered:
            host.budget_recovered = False
            for site in host.sites:
                self._buffer.defer(urls.queue_afresh, site, [Outcome.OVER_BUDGET])
