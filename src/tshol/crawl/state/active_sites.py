"""The sites of a running crawl, kept in step with the operator's changes."""

from typing import Any
from zlib import crc32

from tshol.crawl.net.ip_filter import IpFilter
from tshol.crawl.policy.scope import Scope
from tshol.settings.crawl import CrawlSettings
from tshol.store import removals
from tshol.store.crawl import ranges, sites, urls
from tshol.store.crawl.ranges import RangeRecord
from tshol.store.crawl.sites import Site
from tshol.store.database import Store
from tshol.store.outcomes import Outcome
from tshol.urls.parts import hostname

_JUDGED_BY_SCOPE = (Outcome.OUT_OF_SCOPE, Outcome.TOO_FAR, Outcome.REMOVED, Outcome.LISTING)
_JUDGED_BY_CONTENT = (
    Outcome.OTHER_LANGUAGE,
    Outcome.OTHER_CHARSET,
    Outcome.KEPT,
    Outcome.UNREADABLE,
)


class ActiveSites:
    def __init__(self, store: Store, settings: CrawlSettings, forced: dict[str, Any]) -> None:
        """`forced` holds the site options that this run overrides."""
        self.scopes: dict[int, Scope] = {}
        """By site id."""
        self._store, self._settings, self._forced = store, settings, forced
        self._ranges: list[RangeRecord] = []
        self._version = -1

    @property
    def is_outdated(self) -> bool:
        return sites.version(self._store) != self._version

    def scope_of(self, site: Site) -> Scope:
        return Scope(site, self._settings, self._ranges, **self._forced)

    def ip_filter(self) -> IpFilter:
        given = (s.site.url for s in self.scopes.values() if s.site.origin == "operator")
        return IpFilter(map(hostname, given), self._ranges)

    def reload(self) -> None:
        """Writes to the store directly, so the write buffer must be empty."""
        store, before = self._store, self.scopes
        self._version = sites.version(store)
        self._ranges = ranges.all_ranges(store)
        self.scopes = {}
        for site in sites.all_sites(store):
            if known := before.get(site.id):
                # Visits in flight add to this object's counts.
                known.site.options, known.site.paused = site.options, site.paused
                site = known.site
            self.scopes[site.id] = self.scope_of(site)
        for removed in before.keys() - self.scopes.keys():
            sites.delete(store, removed)
        urls.unpark(store)
        addresses = [address[:2] for address in removals.removed_addresses(store)]
        shared_rules = crc32(repr((self._ranges, *addresses)).encode())
        for scope in self.scopes.values():
            self._requeue_if_rules_changed(scope, shared_rules)

    def _requeue_if_rules_changed(self, scope: Scope, shared_rules: int) -> None:
        site, signature = scope.site, f"{scope.content_signature}\n{scope.signature}{shared_rules}"
        if signature == site.applied_scope:
            return
        with self._store.write():
            urls.queue_afresh(self._store, site.id, _JUDGED_BY_SCOPE)
            if site.applied_scope.partition("\n")[0] != scope.content_signature:
                urls.queue_afresh(self._store, site.id, _JUDGED_BY_CONTENT)
            site.applied_scope = signature
            sites.update_progress(self._store, site)
