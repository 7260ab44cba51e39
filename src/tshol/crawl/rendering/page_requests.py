"""What one rendered page may load. Each request takes the crawler's own path to the network."""

import asyncio
import hashlib
import logging
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from tshol.crawl.net.http_client import Fault, FetchError, HttpClient, Response
from tshol.crawl.net.ip_filter import is_public, real_address
from tshol.crawl.net.politeness import HostResting, PoliteHost
from tshol.crawl.net.redirects import MAX_REDIRECTS
from tshol.crawl.policy.scope import Scope
from tshol.crawl.rendering.resource_cache import ResourceCache
from tshol.urls.parts import hostname, is_web_url, split
from tshol.urls.same_site import host_of, in_domains

MOST_REQUESTS = 150
MOST_FOR_ONE_PATH = 30
"""Ends polling with a changing query."""
MOST_HOSTS = 12
MOST_POSTED_BYTES = 100_000
_LONGEST_URL = 8000
_KEPT_SECONDS = {"script": 3600, "xhr": 600, "fetch": 600}
_OWN_HEADERS = frozenset(
    """accept-encoding accept-language connection content-length cookie expect host if-match
    if-modified-since if-none-match range te transfer-encoding upgrade user-agent""".split()
)
# A model-written list of counters and advertisers. No text comes from them.
_TRACKERS = tuple(
    """google-analytics.com analytics.google.com googletagmanager.com googletagservices.com
    googlesyndication.com googleadservices.com doubleclick.net connect.facebook.net hm.baidu.com
    zz.bdstatic.com push.zhanzhang.baidu.com cnzz.com umeng.com 51.la mc.yandex.ru hotjar.com
    clarity.ms cloudflareinsights.com plausible.io segment.com segment.io mixpanel.com sentry.io
    sentry-cdn.com nr-data.net newrelic.com statcounter.com histats.com addthis.com sharethis.com
    addtoany.com disqus.com stats.wp.com scorecardresearch.com platform.twitter.com""".split()
)

logger = logging.getLogger(__name__)


@dataclass
class Network:
    """What all the pages of a crawl share."""

    client: HttpClient
    server_of: Callable[[str], PoliteHost]
    """The one that spaces the requests to a URL's host."""
    cache: ResourceCache = field(default_factory=ResourceCache)


class Wanted(NamedTuple):
    url: str
    kind: str
    """The browser's resource type."""
    method: str
    headers: dict[str, str]
    body: bytes | None


class Trouble(NamedTuple):
    url: str
    error: FetchError


class PageRequests:
    def __init__(self, network: Network, scope: Scope, url: str, last_visit: float) -> None:
        """Nothing cached before `last_visit` is used, so that a revisit sees every change."""
        self.troubles: list[Trouble] = []
        self.pending: list[str] = []
        """The URLs that wait for their turn or their answer."""
        self._network, self._scope, self._url, self._last_visit = network, scope, url, last_visit
        self._paths: Counter[str] = Counter()
        self._hosts: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._bytes_left = 2 * scope.settings.max_megabytes * 1_000_000

    async def load(self, wanted: Wanted) -> Response | None:
        """None if it is not needed, not allowed or not to be had."""
        if not _is_needed(wanted):
            return None
        self.pending.append(wanted.url)
        try:
            response = await self._follow(wanted)
            if response.status >= 400:
                passes = response.status >= 500 or response.status in (408, 429)
                fault = Fault.TRANSIENT if passes else Fault.ANSWER
                self._note(wanted.url, FetchError(fault, f"HTTP {response.status}"))
            return response
        except HostResting:
            self._note(wanted.url, FetchError(Fault.TRANSIENT, "its host rests"))
        except FetchError as error:
            self._note(wanted.url, error)
        finally:
            self.pending.remove(wanted.url)
        return None

    def _note(self, url: str, error: FetchError) -> None:
        logger.debug("%s could not load %s: %s", self._url, url, error)
        if len(self.troubles) < MOST_REQUESTS:
            self.troubles.append(Trouble(url, error))

    async def _follow(self, wanted: Wanted) -> Response:
        """The browser would follow a redirect without asking, so it is shown only the end."""
        for _ in range(MAX_REDIRECTS + 1):
            response = await self._load_one(wanted)
            if wanted.kind == "document" or not (redirect := response.redirect()):
                return response
            if split(redirect.url)[0] != split(wanted.url)[0]:
                headers = {k: v for k, v in wanted.headers.items() if k != "authorization"}
                wanted = wanted._replace(headers=headers)
            if response.status < 307:
                wanted = wanted._replace(method="GET", body=None)
            wanted = wanted._replace(url=redirect.url)
        raise FetchError(Fault.ANSWER, "it redirects too often")

    async def _load_one(self, wanted: Wanted) -> Response:
        url, cache = wanted.url, self._network.cache
        headers = {
            name.title(): value
            for name, value in wanted.headers.items()
            if name not in _OWN_HEADERS and not name.startswith(("sec-", "proxy-", ":"))
        }
        # A page's address may choose the data, but hardly a script.
        varies = "" if wanted.kind == "script" else sorted(headers.items())
        asked = repr((self._scope.site.id, url, wanted.body, varies))
        key = hashlib.sha256(asked.encode()).digest()
        self._check_limits(wanted)
        async with self._hosts[host_of(url)]:
            since = max(self._last_visit, time.time() - _KEPT_SECONDS.get(wanted.kind, -1))
            if not (response := cache.get(key, since)):
                server = await self._permitted_server(url)
                self._adopt_cookies(url, wanted.headers.get("cookie", ""))
                response = await server.get(url, headers, post=wanted.body)
                if response.status < 400 or response.status == 404:
                    cache.put(key, response)
        self._bytes_left -= len(response.body)
        return response

    def _check_limits(self, wanted: Wanted) -> None:
        path = wanted.url.partition("?")[0]
        if len(wanted.url) > _LONGEST_URL or len(wanted.body or b"") > MOST_POSTED_BYTES:
            limit = "the size of a request"
        elif self._paths.total() >= MOST_REQUESTS or self._paths[path] >= MOST_FOR_ONE_PATH:
            limit = "requests"
        elif host_of(wanted.url) not in self._hosts and len(self._hosts) >= MOST_HOSTS:
            limit = "hosts"
        elif self._bytes_left < 0:
            limit = "bytes"
        else:
            self._paths[path] += 1
            return
        raise FetchError(Fault.ANSWER, f"the page has passed the limit on {limit}")

    async def _permitted_server(self, url: str) -> PoliteHost:
        client, scope = self._network.client, self._scope
        if scope.forbids(url):
            raise FetchError(Fault.ANSWER, "the site's rules exclude it")
        addresses = await client.addresses_in_use(url)
        if scope.rules_out_addresses(addresses):
            raise FetchError(Fault.ADDRESS, "it is outside the site's IP ranges")
        if all(refusals := [client.ip_filter.refusal(address) for address in addresses]):
            raise FetchError(Fault.ADDRESS, str(refusals[0]))
        # That the operator crawls an intranet does not open it to the scripts of other sites.
        if _any_private(addresses) and not _any_private(await client.addresses_in_use(self._url)):
            raise FetchError(Fault.ADDRESS, "a public page may not load from a private address")
        server = self._network.server_of(url)
        server.delay = max(server.delay, scope.delay)
        if not (server.known_robots(url) or await server.read_robots(url)).allows(url):
            raise FetchError(Fault.ANSWER, "robots.txt forbids it")
        return server

    def _adopt_cookies(self, url: str, sent: str) -> None:
        """Those that scripts have set."""
        if sent:
            jar = self._network.client.cookies
            for pair in set(sent.split("; ")).difference(jar.pairs(url)):
                jar.add(url, f"{pair}; path=/")


def _is_needed(wanted: Wanted) -> bool:
    if not is_web_url(wanted.url) or in_domains(hostname(wanted.url), _TRACKERS):
        return False
    if wanted.kind in ("xhr", "fetch"):  # Many sites read their articles by POST.
        return wanted.method in ("GET", "POST")
    return wanted.kind in ("script", "document") and wanted.method == "GET"


def _any_private(addresses: list[str]) -> bool:
    return not all(is_public(real_address(address)) for address in addresses)
