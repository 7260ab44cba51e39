"""What the crawler is doing, and what is waiting on what."""

import time
from dataclasses import dataclass, field

import orjson

from tshol import locks
from tshol.clock import iso
from tshol.store import hosts, pending_changes, sites, urls
from tshol.store.database import Store

CRAWL_LOCK = "crawl"
_FACT = "crawl_progress"


@dataclass
class Progress:
    """The counts of one run, as it last reported them."""

    started_at: str | None = None
    updated_at: str | None = None
    requests: int = 0
    pages_read: int = 0
    added: int = 0
    changed: int = 0
    failed: int = 0
    active_hosts: int = 0
    paused: str | None = None
    """Why nothing is being fetched, such as a disk that is nearly full."""
    outcomes: dict[str, int] = field(default_factory=dict)
    latest: list[list[str]] = field(default_factory=list)
    """The last few URLs, newest last, each as [url, outcome]."""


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
    outcomes: dict[str, int]


def save_progress(store: Store, progress: Progress) -> None:
    store.set_fact(_FACT, orjson.dumps(progress))


def crawl_status(store: Store) -> CrawlStatus:
    running = locks.is_held(store.directory, CRAWL_LOCK)
    known, queued, held = (
        sites.all_sites(store),
        urls.queued_by_host(store),
        pending_changes.held_by_site(store),
    )
    turn = "its turn" if running else "a crawl: run `tshol crawl` or `tshol start`"
    waiting = [
        WaitingHost(host.name, queued[host.id], iso(host.rest_until), host.reason or turn)
        if host.rest_until > time.time()
        else WaitingHost(host.name, queued[host.id], None, turn)
        for host in hosts.all_hosts(store)
        if host.id in queued
    ]
    outcomes: dict[str, int] = {}
    for counts in urls.outcome_counts(store).values():
        for outcome, count in counts.items():
            outcomes[outcome] = outcomes.get(outcome, 0) + count
    saved = store.fact(_FACT)
    return CrawlStatus(
        running=running,
        progress=Progress(**orjson.loads(saved)) if saved else None,
        sites=len(known),
        paused_sites=[site.url for site in known if site.paused],
        queued=sum(queued.values()),
        next_due=iso(urls.next_due(store)),
        waiting=sorted(waiting, key=lambda host: (host.until is None, -host.queued)),
        held={site.url: held[site.id] for site in known if site.id in held},
        outcomes=dict(sorted(outcomes.items(), key=lambda item: -item[1])),
    )
