"""How a run went: its counts, and the sites that it could not crawl."""

from collections.abc import Collection
from dataclasses import dataclass, field

from tshol.clock import iso
from tshol.crawl.admin.empty_sites import empty_sites
from tshol.crawl.pipeline.host_state import HostState
from tshol.crawl.state.progress import Progress
from tshol.store.crawl import sites, urls
from tshol.store.database import Store
from tshol.store.outcomes import Outcome
from tshol.urls.same_site import host_of


@dataclass(frozen=True)
class Problem:
    site: str
    reason: str
    unreachable: bool
    """Otherwise the host is there, and the crawl may come back to it."""
    is_empty: bool = False
    """Whether its crawl has ended with no page."""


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
    empty = empty_sites(store, urls.outcome_counts(store))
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
        elif cause := empty.get(site.id):
            is_dead = site.last_success is None and cause.kind in (Outcome.GONE, Outcome.FAILED)
            summary.problems.append(Problem(site.url, cause.text, is_dead, is_empty=True))
    return summary
