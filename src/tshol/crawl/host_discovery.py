"""Probing a candidate host, to see whether it has Tibetan pages."""

from collections import deque

from tshol.crawl.net.http_client import REDIRECTS, FetchError, HttpClient
from tshol.crawl.net.ip_filter import real_address
from tshol.crawl.net.politeness import Host, HostResting
from tshol.crawl.pipeline import extract
from tshol.crawl.policy import link_priority
from tshol.crawl.policy.scope import Scope
from tshol.extract.extracted import Unreadable
from tshol.store import candidates, sites
from tshol.store.database import Store
from tshol.store.removals import is_removed
from tshol.store.sites import SiteOptions
from tshol.urls.same_site import host_of, split

MAX_REQUESTS = 8
_LINKED_PAGES = 2


async def probe(
    store: Store, fetcher: HttpClient, reader: extract.Reader, host: Host, scope: Scope
) -> None:
    """`scope` is the one that the candidate would have, with its home page as the start."""
    name = host.record.name
    try:
        found = await _tibetan_page(store, fetcher, reader, host, scope)
        verdict = "added" if found else "no Tibetan page found"
    except (HostResting, FetchError) as error:
        found, verdict = None, f"not reached: {str(error) or host.record.reason}"
    with store.write():
        candidates.decide(store, name, verdict)
        if found and all(host_of(site.url) != name for site in sites.all_sites(store)):
            url, from_home = found
            # One Tibetan blog does not make the platform that it is on a Tibetan site.
            folder = "/" + split(url)[1].partition("?")[0].split("/")[1]
            options = SiteOptions() if from_home else SiteOptions(prefixes=(folder,))
            sites.add(store, scope.site.url if from_home else url, options, "discovered")


async def _tibetan_page(
    store: Store, fetcher: HttpClient, reader: extract.Reader, host: Host, scope: Scope
) -> tuple[str, bool] | None:
    """A Tibetan page, and whether the home page leads to it."""
    home = scope.site.url
    if scope.ranges and not all(
        real_address(address) in scope.ranges for address in await fetcher.addresses(home)
    ):
        return None
    linked = list(candidates.links_to(store, host.record.name))[:_LINKED_PAGES]
    pending = deque([(home, True), *((url, False) for url in linked)])
    asked: set[str] = set()
    host.delay = scope.delay
    while pending and len(asked) < MAX_REQUESTS:
        url, from_home = pending.popleft()
        if url in asked or host_of(url) != host.record.name:
            continue
        if scope.rules_out(url) or is_removed(store, url):
            continue
        asked.add(url)
        if not (host.known_robots(url) or await host.read_robots(url)).allows(url):
            continue
        response = await host.get(url)
        target = response.redirect() if response.status in REDIRECTS else None
        if response.status == 200 and extract.is_document(response):
            try:
                page = await reader.document(response, "")
            except Unreadable:
                continue
            if page.language != "other" and page.language in scope.options.languages:
                return url, from_home
            target = page.refresh
            marked = [
                link for link in page.links if link_priority.is_marked(link) and not link.nofollow
            ]
            if not page.nofollow:
                pending.extendleft((link.url, from_home) for link in marked[:_LINKED_PAGES])
        if target:
            pending.appendleft((target, from_home))
    return None
