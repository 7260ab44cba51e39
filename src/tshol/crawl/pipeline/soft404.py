"""Soft 404s: learning what a host answers for a page that cannot exist."""

import secrets

from tshol.crawl.net.http_client import REDIRECTS, FetchError
from tshol.crawl.net.politeness import PATIENCE, Host
from tshol.crawl.pipeline import extract
from tshol.crawl.policy.page_similarity import ErrorPage
from tshol.crawl.policy.scope import Scope
from tshol.extract.extracted import Extracted, Unreadable
from tshol.urls.normalize import normalize_url
from tshol.urls.same_site import host_of, split

MAX_FOLDERS = 20
"""Probed on one host for each reading of its robots.txt."""
_HOPS = 3


def _folder(url: str) -> str:
    return url.partition("?")[0].rstrip("/").rpartition("/")[0] + "/"


class ErrorPages:
    """Those of one host, by folder."""

    def __init__(self, host: Host, reader: extract.Reader) -> None:
        self._host, self._reader = host, reader
        self._known: dict[str, ErrorPage | None] = {}

    def forget(self) -> None:
        self._known.clear()

    async def include(self, scope: Scope, url: str, document: Extracted) -> bool:
        origin, target = split(url)
        path = target.partition("?")[0]
        # Many sites and sections answer unknown paths with their home page.
        if path == "/" or self._known.get(origin + path.rstrip("/") + "/"):
            return False
        prefix = next(iter(scope.options.prefixes), "/")
        top = normalize_url(prefix.rpartition("/")[0] + "/", url) or f"{origin}/"
        if top not in self._known:
            self._known[top] = await self._probe(scope, top)
        pages = (self._known.get(top), self._known.get(_folder(url)))
        return any(page.matches(document, url) for page in pages if page)

    async def learn_from_duplicate(self, scope: Scope, url: str, document: Extracted) -> bool:
        """A folder may have an error page of its own. Returns whether this turns out to be it."""
        folder = _folder(url)
        if split(url)[1].partition("?")[0] == "/" or folder in self._known:
            return False
        if len(self._known) >= MAX_FOLDERS:
            return False
        page = self._known[folder] = await self._probe(scope, folder)
        return page is not None and page.matches(document, url)

    async def _probe(self, scope: Scope, folder: str) -> ErrorPage | None:
        host = self._host
        url: str | None = f"{folder}tshol-no-such-page-{secrets.token_hex(4)}"
        try:
            for _ in range(_HOPS if host.pause <= PATIENCE else 0):
                if url is None or host_of(url) != host.record.name:
                    break
                robots = host.known_robots(url)
                if robots is None or not robots.allows(url):
                    break
                response = await host.get(url)
                if response.status == 200 and extract.is_document(response):
                    document = await self._reader.document(response, scope.options.encoding)
                    return ErrorPage.of(document, url)
                url = response.redirect() if response.status in REDIRECTS else None
        except (FetchError, Unreadable):
            pass
        return None
