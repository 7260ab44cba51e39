"""Hosts that put a visitor's session into their addresses."""

from typing import Any

from ada_url import join_url

from tshol.crawl.net.http_client import FetchError, Response
from tshol.crawl.net.politeness import PoliteHost
from tshol.crawl.pipeline.extract import Extractor
from tshol.crawl.policy.page_similarity import fingerprint
from tshol.crawl.policy.scope import Scope
from tshol.crawl.state.sessions import Sessions
from tshol.extract.extracted import Extracted, Unreadable
from tshol.urls.parts import split
from tshol.urls.tokens import tokens_of, without_tokens

_MOST_SESSION_REDIRECTS = 3


class SessionHost(PoliteHost):
    """Follows a redirect that only adds a session, and gives the answer as the URL's own."""

    sessions: Sessions

    async def _request(
        self, url: str, headers: dict[str, str] | None = None, *more: Any
    ) -> Response:
        response = await super()._request(url, headers, *more)
        for _ in range(_MOST_SESSION_REDIRECTS):
            redirect = response.redirect()
            if redirect is None or self.sessions.strip(redirect.url) != url:
                break
            written = join_url(response.url, response.header("Location") or "").partition("#")[0]
            if written == response.url or not self.allows(url, written):
                break
            response = await super()._request(written, headers, *more)
        if response.has_content:
            response.url = url
        return response

    def allows(self, url: str, variant: str) -> bool:
        """Whether another address at a URL's origin may be requested too."""
        robots = self.known_robots(url)
        return split(variant)[0] == split(url)[0] and (robots is None or robots.allows(variant))

    async def without_session(
        self, scope: Scope, url: str, document: Extracted, extractor: Extractor
    ) -> str | None:
        """The URL less a parameter without which it gives the same page, if it has one."""
        for name in self.sessions.to_test(url) if document.text else ():
            bare = without_tokens(url, [name])
            if not (scope.takes(bare) and self.allows(url, bare)):
                continue
            try:
                response = await self.get(bare)
                given = response.redirect()
                if given and without_tokens(given.url, [name]) == bare:
                    response = (
                        await self.get(given.url) if self.allows(url, given.url) else response
                    )
                other = await extractor.document(response, scope.options.encoding)
            except (FetchError, Unreadable):
                other = None
            shared = _share_of_links(document, other, bare, name) if other else 0
            if shared < 0.5:
                self.sessions.note_failure(name)
                continue
            self.sessions.note_pass(name, tokens_of(url)[name], fingerprint(document, bare))
            if self.sessions.is_learnt(name) or (shared == 1 and not given):
                return bare
        return None


def _share_of_links(page: Extracted, other: Extracted, url: str, name: str) -> float:
    """Of a page's, that the other has too. 0 if their words differ.

    The parts of a list may have the same words, and differ only in their links.
    """
    if page.title != other.title or fingerprint(page, url) != fingerprint(other, url):
        return 0
    ours, theirs = ({without_tokens(a.url, [name]) for a in each.links} for each in (page, other))
    return len(ours & theirs) / len(ours) if ours else 1
