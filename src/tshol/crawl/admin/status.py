"""What the crawler is doing, and what is waiting on what."""

import time
from dataclasses import dataclass
from enum import StrEnum

from tshol import locks
from tshol.clock import iso
from tshol.crawl.admin.empty_sites import Cause, empty_sites
from tshol.crawl.state.progress import CRAWL_LOCK, Progress, load_progress
from tshol.store.crawl import hosts, pending_changes, scans, sites, urls
from tshol.store.database import Store
from tshol.store.extraction import reextraction


class Activity(StrEnum):
    IDLE = "idle"
    """No crawl has run, or the last one left work and none runs now."""
    CRAWLING = "crawling"
    WAITING = "waiting"
    """For hosts that rest, or for room on the disk."""
    FINISHED = "finished"
    """Until a page is due again."""


@dataclass(frozen=True)
class WaitingHost:
    host: str
    queued: int
    until: str | None
    reason: str


@dataclass(frozen=True)
class CrawlStatus:
    running: bool
    progress: Progress | None
    """Of the running crawl, or else of the last one."""
    sites: int
    paused_sites: list[str]
    queued: int
    next_due: str | None
    waiting: list[WaitingHost]
    """Hosts with queued URLs: first those that rest, then the longest queues."""
    held: dict[str, int]
    """Sites that mostly vanished, and how many of their pages wait for the operator."""
    in_doubt: dict[str, int]
    """For each site, the pages that seem replaced or withdrawn, and stay until that has lasted."""
    outcomes: dict[str, int]
    to_reextract: int
    """Stored pages that this version of tshol has yet to extract again."""
    empty_sites: dict[str, Cause]
    """Why each site that has been tried has no page."""
    waiting_for_ocr: int
    has_new_sites: bool
    """That no crawl has taken on yet."""

    @property
    def activity(self) -> Activity:
        if not self.running:
            has_work = self.queued or self.waiting_for_ocr or self.has_new_sites
            return Activity.IDLE if has_work or not self.progress else Activity.FINISHED
        if self.progress and self.progress.paused:
            return Activity.WAITING
        is_due = self.has_new_sites or any(host.until is None for host in self.waiting)
        if is_due or self.waiting_for_ocr or not self.progress or self.progress.active_hosts:
            return Activity.CRAWLING
        return Activity.WAITING if self.queued else Activity.FINISHED


def crawl_status(store: Store) -> CrawlStatus:
    running = locks.is_held(store.directory, CRAWL_LOCK)
    known, queued, held = (
        sites.all_sites(store),
        urls.queued_by_host(store),
        pending_changes.count_by_site(store, held=True),
    )
    in_doubt = pending_changes.count_by_site(store, held=False)
    turn = "its turn" if running else "a crawl: run `tshol crawl` or `tshol start`"
    waiting = [
        WaitingHost(host.name, queued[host.id], iso(host.rest_until), host.reason or turn)
        if host.rest_until > time.time()
        else WaitingHost(host.name, queued[host.id], None, turn)
        for host in hosts.all_hosts(store)
        if host.id in queued
    ]
    outcomes: dict[str, int] = {}
    by_site = urls.outcome_counts(store)
    empty = empty_sites(store, by_site)
    for counts in by_site.values():
        for outcome, count in counts.items():
            outcomes[outcome] = outcomes.get(outcome, 0) + count
    return CrawlStatus(
        running=running,
        progress=load_progress(store),
        sites=len(known),
        paused_sites=[site.url for site in known if site.paused],
        queued=sum(queued.values()),
        next_due=iso(urls.next_due(store)),
        waiting=sorted(waiting, key=lambda host: (host.until is None, -host.queued)),
        held={site.url: held[site.id] for site in known if site.id in held},
        in_doubt={site.url: in_doubt[site.id] for site in known if site.id in in_doubt},
        outcomes=dict(sorted(outcomes.items(), key=lambda item: -item[1])),
        to_reextract=reextraction.count_due(store),
        empty_sites={site.url: empty[site.id] for site in known if site.id in empty},
        waiting_for_ocr=scans.count(store),
        has_new_sites=any(not (site.paused or site.applied_scope) for site in known),
    )
