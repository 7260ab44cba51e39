"""A crawl: one task for each host that has URLs queued, and a clock that minds the rest."""

import asyncio
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from zlib import crc32

from tshol.clock import DAY, iso
from tshol.crawl import host_discovery
from tshol.crawl.admin.sites import list_candidates
from tshol.crawl.net.http_client import HttpClient
from tshol.crawl.net.ip_filter import IpFilter
from tshol.crawl.net.politeness import Host, HostResting
from tshol.crawl.net.request_limiter import RequestLimiter
from tshol.crawl.pipeline import verify_changes
from tshol.crawl.pipeline.host_state import HostState
from tshol.crawl.pipeline.process_url import Visitor
from tshol.crawl.pipeline.soft404 import ErrorPages
from tshol.crawl.policy.scope import Scope
from tshol.crawl.state.frontier import Frontier
from tshol.crawl.state.progress import Progress, save_progress
from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.settings.crawl import CrawlSettings
from tshol.store import hosts, pending_changes, ranges, sites, urls
from tshol.store.database import Store
from tshol.store.hosts import HostRecord
from tshol.store.sites import Site, SiteOptions
from tshol.store.urls import PARKED, QUEUED, Outcome, UrlRecord
from tshol.urls.same_site import hostname, split

TICK = 0.5
IN_FLIGHT_PER_HOST = 8
IN_FLIGHT = 64
"""With no pause between requests, so many answers may wait to be written together."""
_READ_AHEAD = 32
_NO_PAUSE = 0.05
_VISITS_BETWEEN_INQUESTS = 500
_PROBES_AT_ONCE = 8
_PROBE_AGAIN_AFTER = 90 * DAY
_JUDGED_BY_SCOPE = (Outcome.OUT_OF_SCOPE, Outcome.TOO_FAR, Outcome.REMOVED, Outcome.LISTING)
_JUDGED_BY_READING = (
    Outcome.OTHER_LANGUAGE,
    Outcome.OTHER_CHARSET,
    Outcome.KEPT,
    Outcome.UNREADABLE,
)


@dataclass(frozen=True)
class RunOptions:
    """What one run is asked to do. Its limits come before the sites' own."""

    forever: bool = False
    delay: float | None = None
    depth: int | None = None
    max_pages: int | None = None
    """To read in this run, from all sites together."""


class CrawlEngine:
    """The caller holds the crawl lock."""

    def __init__(
        self, store: Store, settings: CrawlSettings, plan: RunOptions, fetcher: HttpClient
    ) -> None:
        self.progress = Progress(started_at=iso(time.time()))
        self.lanes: dict[int, HostState] = {}
        self._store, self._settings, self._plan, self._fetcher = store, settings, plan, fetcher
        self._ledger = WriteBuffer(store, self.progress)
        self._frontier = Frontier(self._ledger, self._host_id)
        self._visitor = Visitor(settings, fetcher, self._ledger, self._frontier)
        self._gate = RequestLimiter(settings.hosts_at_once)
        self._hosts = {host.id: host for host in hosts.all_hosts(store)}
        self._host_ids = {host.name: host.id for host in self._hosts.values()}
        self._scopes: dict[int, Scope] = {}
        self._sites_version = -1
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._probing: set[int] = set()
        self._next_discovery = 0.0
        self._unsettled = set(pending_changes.unsettled_hosts(store))
        self._visiting = 0
        self._reported: Progress | None = None

    async def run(self, on_tick: Callable[[Progress], None]) -> None:
        """Until nothing is due, or for ever. What has been fetched is written on any exit."""
        try:
            while self._tick() or self._plan.forever:
                on_tick(self.progress)
                if self._tasks:
                    await asyncio.wait(
                        self._tasks.values(), timeout=TICK, return_when="FIRST_EXCEPTION"
                    )
                else:
                    await asyncio.sleep(TICK)
        finally:
            for task in self._tasks.values():
                task.cancel()
            await asyncio.gather(*self._tasks.values(), return_exceptions=True)
            self._tasks.clear()
            self._report()

    def _tick(self) -> bool:
        """Start whatever is due. Returns whether anything is running."""
        for host in [host for host, task in self._tasks.items() if task.done()]:
            self._probing.discard(host)
            self._tasks.pop(host).result()
        self.progress.paused = self._lack_of_space()
        if not self.progress.paused:
            self._ledger.flush()
            if sites.version(self._store) != self._sites_version:
                self._read_sites()
            if (due := urls.next_due(self._store)) and due <= time.time():
                urls.queue_due(self._store, time.time())
            if self._has_room():
                self._start_lanes()
                self._start_probes()
        self._report()
        return bool(self._tasks)

    def _lack_of_space(self) -> str | None:
        total, _, free = shutil.disk_usage(self._store.directory)
        if free >= min(self._settings.min_free_megabytes * 1_000_000, total // 20):
            return None
        return f"the disk of {self._store.directory} is nearly full ({free // 1_000_000} MB free)"

    def _has_room(self) -> bool:
        cap = self._plan.max_pages
        return not self.progress.paused and (
            cap is None or self.progress.pages_read + self._visiting < cap
        )

    def _report(self) -> None:
        progress = self.progress
        progress.requests = sum(lane.host.requests for lane in self.lanes.values())
        progress.active_hosts = len(self._tasks)
        self._ledger.flush(tallies=True)
        if progress != self._reported:
            progress.updated_at = iso(time.time())
            self._reported = replace(progress)
            save_progress(self._store, progress)

    def _scope(self, site: Site, registry: list[ranges.RangeRecord]) -> Scope:
        flags = {"delay": self._plan.delay, "depth": self._plan.depth}
        forced = {name: value for name, value in flags.items() if value is not None}
        return Scope(site, self._settings, registry, **forced)

    def _read_sites(self) -> None:
        store = self._store
        self._sites_version = sites.version(store)
        registry, before = ranges.all_ranges(store), self._scopes
        self._scopes = {}
        for site in sites.all_sites(store):
            if known := before.get(site.id):
                # Visits in flight count on this object.
                known.site.options, known.site.paused = site.options, site.paused
                site = known.site
            self._scopes[site.id] = self._scope(site, registry)
        given = [s.site.url for s in self._scopes.values() if s.site.origin == "operator"]
        self._fetcher.guard = IpFilter(map(hostname, given), registry)
        for stored in hosts.all_hosts(store):
            self._hosts[stored.id].rest_until = stored.rest_until
        for removed in before.keys() - self._scopes.keys():
            sites.delete(store, removed)
        if before:
            self._visitor.reader.reload_tables()
        urls.unpark(store)
        self._frontier.set_scopes(self._scopes.values())
        surroundings = crc32(repr((registry, *store.db.execute("SELECT * FROM removals"))).encode())
        for scope in self._scopes.values():
            self._reconsider(scope, surroundings)
        for scope in self._scopes.values():
            self._frontier.add_start(scope)
        self._ledger.flush()

    def _reconsider(self, scope: Scope, surroundings: int) -> None:
        """Queue again what was judged under other rules."""
        site, signature = scope.site, f"{scope.reading_signature}\n{scope.signature}{surroundings}"
        if signature == site.applied_scope:
            return
        with self._store.write():
            urls.queue_afresh(self._store, site.id, _JUDGED_BY_SCOPE)
            if site.applied_scope.partition("\n")[0] != scope.reading_signature:
                urls.queue_afresh(self._store, site.id, _JUDGED_BY_READING)
            site.applied_scope = signature
            sites.update_progress(self._store, site)

    def _host_id(self, name: str) -> int:
        if name not in self._host_ids:
            host = HostRecord(len(self._hosts) + 1, name)
            self._hosts[host.id], self._host_ids[name] = host, host.id
            self._ledger.save_host(host)
        return self._host_ids[name]

    def _lane(self, host_id: int) -> HostState:
        if host_id not in self.lanes:
            host = Host(self._hosts[host_id], self._fetcher, self._gate, self._ledger.save_host)
            self.lanes[host_id] = HostState(
                host, self._ledger, ErrorPages(host, self._visitor.reader)
            )
        return self.lanes[host_id]

    def _start_lanes(self) -> None:
        with_work = self._unsettled.union(hosts.with_queued_urls(self._store))
        for host_id in with_work - self._tasks.keys():
            lane = self._lane(host_id)
            if not lane.host.is_resting:
                self._tasks[host_id] = asyncio.create_task(self._work(lane))

    def _start_probes(self) -> None:
        about_to_end = not (self._plan.forever or self._tasks)
        if not self._settings.discover or not (about_to_end or time.time() > self._next_discovery):
            return
        self._next_discovery = time.time() + (10 if self._plan.forever else 2)
        registry = ranges.all_ranges(self._store)
        for candidate in list_candidates(self._store):
            if len(self._probing) >= _PROBES_AT_ONCE:
                break
            if time.time() - (candidate.decided_at or 0) < _PROBE_AGAIN_AFTER:
                continue
            lane = self._lane(self._host_id(candidate.host))
            if lane.id not in self._tasks:
                home = f"{split(candidate.url)[0]}/"
                site = Site(0, home, "discovered", 0, SiteOptions(), False, "", 0, 0, None)
                tools = (self._store, self._fetcher, self._visitor.reader, lane.host)
                self._probing.add(lane.id)
                self._tasks[lane.id] = asyncio.create_task(
                    host_discovery.probe(*tools, self._scope(site, registry))
                )

    async def _work(self, lane: HostState) -> None:
        started, visits = time.time(), 0
        self._unsettled.discard(lane.id)
        try:
            while self._has_room():
                size = _READ_AHEAD if lane.host.pause < _NO_PAUSE else 1
                batch = self._ledger.queued(lane.id, size)
                for record in batch:
                    # It may have been the target of a redirect meanwhile.
                    if record.due == QUEUED and self._has_room():
                        await self._visit(lane, record)
                        self._write_if_due(lane)
                visits += len(batch)
                if not batch or visits > _VISITS_BETWEEN_INQUESTS:
                    visits = 0
                    await self._catch_up(lane, started, idle=not batch)
                    if not self._ledger.queued(lane.id, 1):
                        return
                await asyncio.sleep(0)
        except HostResting:
            self._unsettled.add(lane.id)

    def _write_if_due(self, lane: HostState) -> None:
        unwritten = self._ledger.visits
        unwritten[lane.id] += 1
        most = IN_FLIGHT_PER_HOST if lane.host.pause < _NO_PAUSE else 1
        if unwritten[lane.id] >= most or unwritten.total() >= IN_FLIGHT:
            self._ledger.flush()

    async def _visit(self, lane: HostState, record: UrlRecord) -> None:
        scope = self._scopes.get(record.site)
        if scope is None and sites.version(self._store) != self._sites_version:
            self._ledger.flush()
            self._read_sites()
            scope = self._scopes.get(record.site)
        if scope is None:
            record.due = None
            self._ledger.later(partial(sites.delete, self._store, record.site))
        elif scope.site.paused:
            self._ledger.later(partial(urls.park, self._store, record.site))
            record.due = PARKED
        else:
            lane.sites.add(record.site)
            self._visiting += 1
            try:
                await self._visitor.visit(lane, scope, record)
            finally:
                self._visiting -= 1

    async def _catch_up(self, lane: HostState, started: float, *, idle: bool) -> None:
        """Settle the host's doubts, and give URLs whose budget has recovered another chance."""
        self._ledger.flush()
        cleared, lane.doubt_cleared = lane.doubt_cleared, False
        open_cases = pending_changes.on_host(self._store, lane.id)
        for site in {doubt.site for doubt in open_cases if cleared or not doubt.held}:
            if site in self._scopes and not self._scopes[site].site.paused:
                await verify_changes.settle(
                    self._ledger,
                    site,
                    lane.id,
                    partial(self._visit, lane),
                    busy_since=started,
                    keep_gone=self._settings.keep_gone,
                )
        if idle and lane.budget_revived:
            lane.budget_revived = False
            for site in lane.sites:
                urls.queue_afresh(self._store, site, [Outcome.OVER_BUDGET])
