"""Probing a candidate host, to see whether it has Tibetan pages."""

import logging
import time
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from tshol.clock import DAY
from tshol.crawl.net.http_client import FetchError, HttpClient
from tshol.crawl.net.politeness import HostResting, PoliteHost
from tshol.crawl.net.redirects import Redirect, follow_redirects
from tshol.crawl.pipeline.extract import Extractor
from tshol.crawl.pipeline.process_url import CRAWL_FAULTS, report_bug
from tshol.crawl.policy.link_priority import is_marked
from tshol.crawl.policy.scope import Scope
from tshol.extract.extracted import Unreadable
from tshol.store.crawl import candidates, sites
from tshol.store.crawl.sites import Site, SiteOptions
from tshol.store.database import Store
from tshol.store.removals import is_removed
from tshol.urls.parts import path_of, split
from tshol.urls.same_site import host_of

MAX_REQUESTS = 8
_LINKED_PAGES = 2
_PROBE_AGAIN_AFTER = 90 * DAY

logger = logging.getLogger(__name__)


class _Page(NamedTuple):
    url: str
    from_home: bool
    """Whether the home page leads to it."""


def sites_to_probe(store: Store) -> Iterator[Site]:
    """The site that each candidate would be, the best evidence first."""
    for candidate in candidates.undecided(store):
        if time.time() - (candidate.decided_at or 0) >= _PROBE_AGAIN_AFTER:
            home = f"{split(candidate.url)[0]}/"
            yield Site(0, home, "discovered", 0, SiteOptions(), False, "", 0, 0, None)


class Probe:
    def __init__(
        self, store: Store, client: HttpClient, extractor: Extractor, host: PoliteHost, scope: Scope
    ) -> None:
        self._store, self._client, self._extractor = store, client, extractor
        self._host, self._scope = host, scope
        self._pending: deque[_Page] = deque()
        self._requested: set[str] = set()

    async def run(self) -> None:
        """Note what was found, and add the host as a site if that is Tibetan text."""
        store, name, found = self._store, self._host.record.name, None
        try:
            found = await self._find_tibetan_page()
            note = "added" if found else "no Tibetan page found"
        except (HostResting, FetchError) as error:
            note = f"not reached: {str(error) or self._host.record.reason}"
        except CRAWL_FAULTS:
            raise
        except Exception as error:
            note = report_bug(error, name)
        logger.info("Probed %s: %s", name, note)
        with store.write():
            candidates.decide(store, name, note)
            if found and all(host_of(site.url) != name for site in sites.all_sites(store)):
                self._add_site(found)

    def _add_site(self, page: _Page) -> None:
        if page.from_home:
            sites.add(self._store, self._scope.site.url, SiteOptions(), "discovered")
        else:
            # One Tibetan blog does not make the platform that it is on a Tibetan site.
            folder = "/" + path_of(page.url).split("/")[1]
            sites.add(self._store, page.url, SiteOptions(prefixes=(folder,)), "discovered")

    async def _find_tibetan_page(self) -> _Page | None:
        scope, home = self._scope, self._scope.site.url
        if scope.options.ranges and scope.rules_out_addresses(await self._client.addresses(home)):
            return None
        linked = list(candidates.links_to(self._store, scope.host))[:_LINKED_PAGES]
        self._pending.extend([_Page(home, True), *(_Page(url, False) for url in linked)])
        self._host.delay = scope.delay
        while self._pending:
            url, from_home = self._pending.popleft()
            if found := await follow_redirects(url, partial(self._read, from_home=from_home)):
                return found
        return None

    async def _read(self, url: str, *, from_home: bool) -> Redirect | _Page | None:
        host, scope = self._host, self._scope
        if url in self._requested or len(self._requested) >= MAX_REQUESTS:
            return None
        if host_of(url) != scope.host or scope.rules_out(url) or is_removed(self._store, url):
            return None
        self._requested.add(url)
        if not (host.known_robots(url) or await host.read_robots(url)).allows(url):
            return None
        response = await host.get(url)
        try:
            page = await self._extractor.document(response, "")
        except Unreadable:
            return None
        if page is None:
            return response.redirect()
        if page.language != "other" and page.language in scope.options.languages:
            return _Page(url, from_home)
        if not page.nofollow:
            marked = [link.url for link in page.links if is_marked(link) and not link.nofollow]
            self._pending.extendleft(_Page(link, from_home) for link in marked[:_LINKED_PAGES])
        return Redirect(page.refresh, by_refresh=True) if page.refresh else None
