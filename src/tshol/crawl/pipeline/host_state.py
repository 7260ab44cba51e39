"""The crawler's state for one host."""

from dataclasses import dataclass, field

from tshol.crawl.net.politeness import Host
from tshol.crawl.pipeline.soft404 import ErrorPages
from tshol.crawl.policy.traps import Budgets
from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.store import hosts


@dataclass(eq=False)
class HostState:
    host: Host
    ledger: WriteBuffer
    error_pages: ErrorPages
    addresses: dict[str, list[str]] = field(default_factory=dict)
    """By origin, as resolved with its robots.txt."""
    introduced: set[tuple[int, str]] = field(default_factory=set)
    """The sites and origins whose sitemaps have been queued."""
    sites: set[int] = field(default_factory=set)
    budget_revived: bool = False
    doubt_cleared: bool = False

    def __post_init__(self) -> None:
        self.id = self.host.record.id
        self.budgets = Budgets(hosts.budgets(self.ledger.store, self.id), self._budget_changed)

    def _budget_changed(self, pattern: str, allowance: float, revived: bool) -> None:
        self.ledger.allowances[self.id, pattern] = allowance
        self.budget_revived |= revived
