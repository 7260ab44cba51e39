"""What the crawler keeps in memory about one host, and one visit to a URL of it."""

import time
from typing import NamedTuple

from tshol.crawl.pipeline.session_host import SessionHost
from tshol.crawl.pipeline.soft404 import Soft404Detector
from tshol.crawl.policy.scope import Scope
from tshol.crawl.policy.traps import Budgets
from tshol.crawl.state.sessions import Sessions
from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.store.crawl import hosts
from tshol.store.crawl.urls import UrlRecord

_NO_PAUSE = 0.05


class HostState:
    def __init__(self, server: SessionHost, soft404: Soft404Detector, buffer: WriteBuffer) -> None:
        self.id = server.record.id
        self.server, self.soft404, self._buffer = server, soft404, buffer
        self.sessions = server.sessions = Sessions(buffer, server.record)
        self.requested: list[UrlRecord] = []
        """What the operator wants read now."""
        self.must_reread_robots = False
        self.budgets = Budgets(hosts.budgets(buffer.store, self.id), self._save_budget)
        self.addresses: dict[str, list[str]] = {}
        """By origin, as resolved when its robots.txt was read."""
        self.sitemaps_queued: set[tuple[int, str]] = set()
        """For these sites and origins."""
        self.sites: set[int] = set()
        """Those that it has been visited for."""
        self.budget_recovered = False
        self.page_recovered = False
        """Whether a page that failed, or seemed gone or replaced, has answered as before."""
        self.last_page = 0
        """The newest stored page when the host's task began."""
        self._run_started = time.time()

    def recent(self, scope: Scope) -> float:
        """What has been seen of the host since this moment need not be seen again."""
        return max(self._run_started, time.time() - 60 * scope.settings.revisit_min_minutes)

    @property
    def has_no_pause(self) -> bool:
        return self.server.pause < _NO_PAUSE

    def _save_budget(self, pattern: str, allowance: float, recovered: bool) -> None:
        self._buffer.save_budget(self.id, pattern, allowance)
        self.budget_recovered |= recovered


class Visit(NamedTuple):
    """What every stage of the pipeline is given."""

    host: HostState
    scope: Scope
    record: UrlRecord
    requested: bool = False
    """Whether the operator has asked for it."""
