"""How a run went: its counts, and the sites that it could not crawl."""

from collections.abc import Collection
from dataclasses import dataclass, field

from tshol.clock import iso
from tshol.crawl.admin.messages import reason_text, short_text
from tshol.crawl.net.redirects import MAX_REDIRECTS
from tshol.crawl.pipeline.host_state import HostState
from tshol.crawl.state.progress import Progress
from tshol.store.crawl import sites, urls
from tshol.store.crawl.sites import Site
from tshol.store.database import Store
from tshol.store.outcomes import Outcome, Reason
from tshol.urls.same_site import host_of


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

    def has_failed(self, named: Collection[str]) -> bool:
        """Whether one of the sites named could not be reached, or no site could."""
        unreachable = {problem.site for problem in self.problems if problem.unreachable}
        return not unreachable.isdisjoint(named) or 0 < len(unreachable) == self.sites_tried


def summarize(store: Store, progress: Progress, hosts: Collection[HostState]) -> Summary:
    summary = Summary(progress)
    by_name = {host.server.record.name: host for host in hosts}
    for site in sites.all_sites(store):
        host = by_name.get(host_of(site.url))
        if host is None or site.paused:
            continue
        summary.sites_tried += 1
        if host.server.is_resting:
            rest = host.server.record
            reason = f"{rest.reason}; it will be tried again after {iso(rest.rest_until)}"
            silent = bool(rest.postponements and site.id in host.sites and not host.server.answered)
            summary.problems.append(Problem(site.url, reason, silent))
        elif site.last_success is None and (problem := _failed_start(store, site)):
            summary.problems.append(problem)
    return summary


def _failed_start(store: Store, site: Site) -> Problem | None:
    record = urls.find(store, site.url)
    for _ in range(MAX_REDIRECTS):
        if record is None or record.outcome is not Outcome.REDIRECTED:
            break
        _, reason, target = record.verdict
        if reason is not Reason.REDIRECT or not target:
            break
        record = urls.find(store, target) or record
    if record is None or record.outcome is Outcome.WAITING:
        return None
    cause = short_text(record.outcome, record.error or reason_text(record.verdict, record.url))
    unreachable = record.outcome in (Outcome.GONE, Outcome.FAILED)
    return Problem(site.url, f"its start page gave no text ({cause})", unreachable)
