"""Soft 404s: learning what a host answers for a page that cannot exist."""

import secrets

from tshol.crawl.net.http_client import FetchError
from tshol.crawl.net.politeness import LONGEST_WAIT, PoliteHost
from tshol.crawl.net.redirects import Redirect, RedirectError, follow_redirects
from tshol.crawl.pipeline.extract import Extractor
from tshol.crawl.policy.page_similarity import ErrorPage
from tshol.crawl.policy.scope import Scope
from tshol.extract.extracted import Extracted, Unreadable
from tshol.urls.normalize import normalize_url
from tshol.urls.parts import path_of, split
from tshol.urls.same_site import host_of

MAX_FOLDERS = 20
"""Probed on one host for each reading of its robots.txt."""
_MAX_REDIRECTS = 2


def _folder(url: str) -> str:
    return url.partition("?")[0].rstrip("/").rpartition("/")[0] + "/"


class Soft404Detector:
    """Knows the error pages of one host, by folder."""

    def __init__(self, host: PoliteHost, extractor: Extractor) -> None:
        self._host, self._extractor = host, extractor
        self._known: dict[str, ErrorPage | None] = {}

    def forget(self) -> None:
        self._known.clear()

    async def is_error_page(self, scope: Scope, url: str, document: Extracted) -> bool:
        origin, path = split(url)[0], path_of(url)
        # Many sites and sections answer unknown paths with their home page.
        if path == "/" or self._known.get(origin + path.rstrip("/") + "/"):
            return False
        prefix = next(iter(scope.options.prefixes), "/")
        top = normalize_url(prefix.rpartition("/")[0] + "/", url) or f"{origin}/"
        if top not in self._known:
            self._known[top] = await self._probe(scope, top)
        pages = (self._known.get(top), self._known.get(_folder(url)))
        return any(page.matches(document, url) for page in pages if page)

    async def probe_folder(self, scope: Scope, url: str, document: Extracted) -> bool:
        """A folder may have an error page of its own. Returns whether this turns out to be it."""
        folder = _folder(url)
        if path_of(url) == "/" or folder in self._known:
            return False
        if len(self._known) >= MAX_FOLDERS:
            return False
        page = self._known[folder] = await self._probe(scope, folder)
        return page is not None and page.matches(document, url)

    async def _probe(self, scope: Scope, folder: str) -> ErrorPage | None:
        host = self._host

        async def request(url: str) -> Redirect | ErrorPage | None:
            robots = host.known_robots(url) if host_of(url) == host.record.name else None
            if robots is None or not robots.allows(url):
                return None
            response = await host.get(url)
            document = await self._extractor.document(response, scope.options.encoding)
            return ErrorPage.of(document, url) if document else response.redirect()

        if host.pause > LONGEST_WAIT:
            return None
        made_up = f"{folder}tshol-no-such-page-{secrets.token_hex(4)}"
        try:
            return await follow_redirects(made_up, request, _MAX_REDIRECTS)
        except (FetchError, RedirectError, Unreadable):
            return None
