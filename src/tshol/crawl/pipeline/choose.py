"""Stage 1, choose: which URL of a host is next, and whether it may be requested."""

from tshol.crawl.net.http_client import FetchError, HttpClient
from tshol.crawl.net.robots import Robots
from tshol.crawl.pipeline.host_state import HostState, Visit
from tshol.crawl.pipeline.results import Hop
from tshol.crawl.state import url_state
from tshol.crawl.state.frontier import Frontier
from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.store.crawl import urls
from tshol.store.crawl.urls import QUEUED, UrlRecord
from tshol.store.outcomes import Outcome, Reason, Verdict
from tshol.store.removals import is_removed
from tshol.urls.normalize import normalize_url
from tshol.urls.parts import split

_READ_AHEAD = 32


class Chooser:
    def __init__(self, client: HttpClient, buffer: WriteBuffer, frontier: Frontier) -> None:
        self._client, self._buffer, self._frontier = client, buffer, frontier

    def next_urls(self, host: HostState) -> list[UrlRecord]:
        """The best of the host's queue: one, or several if requests follow each other at once."""
        return self._buffer.queued(host.id, _READ_AHEAD if host.has_no_pause else 1)

    async def refusal(self, visit: Visit) -> Verdict | None:
        """Why the URL may not be requested. Looks up its host and robots.txt if need be."""
        host, scope, record, requested = visit
        url, origin = record.url, split(record.url)[0]
        if verdict := scope.refusal(record, requested=requested):
            return verdict
        if is_removed(self._buffer.store, url):
            return Verdict(Outcome.REMOVED)
        if not (record.visited_at or requested) and (verdict := host.budgets.refusal(record)):
            return verdict
        robots = None if host.must_reread_robots else host.server.known_robots(url)
        if robots is None or origin not in host.addresses:
            host.addresses[origin] = await self._resolve(visit)
        if verdict := scope.rules_out_addresses(host.addresses[origin]):
            return verdict
        if robots is None:
            robots = await host.server.read_robots(url)
            host.soft404.forget()
            host.sessions.forget_failed_tests()
            host.sitemaps_queued.clear()
            if host.must_reread_robots:
                host.must_reread_robots = False
                self._queue_newly_allowed(scope.site.id, origin, robots)
        if (scope.site.id, origin) not in host.sitemaps_queued and scope.covers(url):
            host.sitemaps_queued.add((scope.site.id, origin))
            for sitemap in robots.sitemaps or ["/sitemap.xml"]:
                if sitemap_url := normalize_url(sitemap, url):
                    self._frontier.add_listing(scope, None, sitemap_url)
        return None if robots.allows(url) else Verdict(Outcome.ROBOTS)

    def _queue_newly_allowed(self, site: int, origin: str, robots: Robots) -> None:
        for row in urls.with_outcome(self._buffer.committed(), site, Outcome.ROBOTS):
            if split(row.url)[0] == origin and robots.allows(row.url):
                url_state.queue(record := self._buffer.tracked(row))
                self._buffer.update_url(record)

    async def _resolve(self, visit: Visit) -> list[str]:
        try:
            addresses = await self._client.addresses(visit.record.url)
        except FetchError as error:
            raise visit.host.server.postpone(str(error)) from None
        for address in addresses:
            self._buffer.count_fact(visit.scope.site.id, "address", address)
        return addresses

    def redirect_target(self, visit: Visit, hops: list[Hop]) -> UrlRecord | None:
        """Add the last hop's target to the frontier. Returns it if it is to be requested now."""
        hop = hops[-1]
        source = hop.record
        target = self._frontier.add_redirect(visit.scope, source, hop.redirect.url)
        if target is None:
            hop.out_of_scope = True
            return None
        if target.host != source.host and source.visited_at is None:
            visit.host.budgets.account(source, "", target.url, kept=False)
        if (target.host, target.site) != (source.host, source.site):
            return None
        if visit.requested:
            url_state.forget_validators(target)
            return target
        if target.due == QUEUED or any(target is passed.record for passed in hops):
            return target
        if target.verdict == Verdict(Outcome.DUPLICATE, Reason.ORIGINAL, source.url):
            # The page has moved to the URL of its duplicate, whose text must now be stored.
            url_state.forget_validators(target)
            return target
        # A page that sets a cookie and redirects back does so only when it is requested.
        is_cookie_check = target.outcome is Outcome.REDIRECTED and not hop.redirect.by_refresh
        return target if is_cookie_check else None
