"""Turns an empty shell into the page that its scripts make."""

import codecs
import html
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from multidict import CIMultiDict, CIMultiDictProxy

from tshol.crawl.net.http_client import Fault, FetchError, HttpClient, Response, user_agent
from tshol.crawl.net.politeness import PoliteHost
from tshol.crawl.net.redirects import Redirect
from tshol.crawl.policy.scope import Scope
from tshol.crawl.rendering.availability import find_chromium, missing_for_rendering
from tshol.crawl.rendering.page_requests import Network, PageRequests, Trouble
from tshol.extract.extracted import Extracted
from tshol.extract.sitemaps_feeds import Listing
from tshol.files.file_types import FileType
from tshol.settings.crawl import CrawlSettings
from tshol.urls.same_site import host_of

if TYPE_CHECKING:
    from tshol.crawl.rendering.browser import SealedBrowser

Content = Extracted | Listing | None
_SHORTEST_SOUND_TEXT = 200
"""A shorter text may be a spinner's or an error's, if the page could not load something."""

logger = logging.getLogger(__name__)


class Renderer:
    def __init__(
        self,
        settings: CrawlSettings,
        client: HttpClient,
        server_of: Callable[[str], PoliteHost],
        extract: Callable[[Response], Awaitable[Content]],
    ) -> None:
        self._settings, self._extract = settings, extract
        self._network = Network(client, server_of)
        self._browser: SealedBrowser | None = None

    async def complete(
        self, response: Response, content: Content, scope: Scope, last_visit: float | None
    ) -> tuple[Response, Content]:
        """The answer and its content as a browser has them. Most pages come back as they are.

        `needs_scripts` stays set if no browser ran, or it made nothing. Raises FetchError.
        """
        if not isinstance(content, Extracted) or not _needs_rendering(response, content):
            return response, content
        # A shell stays the same while its data changes, so it must never answer 304.
        headers = CIMultiDict(response.headers)
        for name in ("ETag", "Last-Modified"):
            headers.popall(name, None)
        response = replace(response, headers=CIMultiDictProxy(headers))
        if missing_for_rendering(self._settings):
            return response, content
        requests = PageRequests(self._network, scope, response.url, last_visit or 0.0)
        result = await self._run(response, content.encoding.partition("+")[0], requests)
        if isinstance(result, Redirect):
            return response, replace(content, text="", refresh=result.url, needs_scripts=False)
        result += _name_of_application(content.title, result)
        headers["Content-Type"] = "text/html; charset=utf-8"
        # The mark outranks a site's own `encoding` when the page is extracted again.
        body = codecs.BOM_UTF8 + result.encode(errors="replace")
        response = replace(response, body=body, file_type=FileType.HTML)
        if isinstance(rendered := await self._extract(response), Extracted):
            _check_complete(response.url, content, rendered, requests.troubles)
            _inherit(content, rendered)
        return response, rendered

    async def _run(self, shell: Response, charset: str, requests: PageRequests) -> str | Redirect:
        from playwright.async_api import Error

        from tshol.crawl.rendering.browser import BrowserError, SealedBrowser
        from tshol.crawl.rendering.page_run import PageRun

        settings = self._settings
        if self._browser is None:
            self._browser = SealedBrowser(find_chromium(settings) or "", user_agent(settings))
        try:
            async with self._browser.new_page() as page:
                return await PageRun(page, shell, charset, requests).run(settings)
        except BrowserError as error:
            logger.debug("Chromium does not start", exc_info=error)
            cause = f"it needs JavaScript, and Chromium does not start: {error}"
            raise FetchError(Fault.ANSWER, cause) from None
        except Error:
            raise FetchError(Fault.TRANSIENT, "the browser stopped") from None

    async def close(self) -> None:
        if self._browser:
            await self._browser.close()


def _name_of_application(shell_title: str, rendered: str) -> str:
    """A title that scripts neither change nor show is the whole site's, so a headline is better.

    That is said in the markup, to hold when the page is extracted again.
    """
    title, (head, _, body) = html.escape(shell_title, quote=False), rendered.partition("<body")
    if f"<title>{title}</title>" in head and "<h1" in body and f">{title}<" not in body:
        return f'<meta name="application-name" content="{html.escape(shell_title)}">'
    return ""


def _needs_rendering(response: Response, page: Extracted) -> bool:
    """Only scripts know what a hash route shows, whatever the shell holds."""
    is_route = "#" in response.url and response.file_type in (FileType.HTML, FileType.UNDECLARED)
    is_moot = (page.refresh and page.is_stub) or (page.noindex and page.nofollow)
    return (page.needs_scripts or is_route) and not is_moot


def _check_complete(url: str, shell: Extracted, page: Extracted, troubles: list[Trouble]) -> None:
    """A page that lacks its data has failed, and must not replace a text that is stored."""
    if len(page.text) >= _SHORTEST_SOUND_TEXT:
        return
    has_gained = page.language != "other" or len(page.links) > len(shell.links)
    for needed, error in sorted(troubles, key=lambda each: host_of(each.url) != host_of(url)):
        passes = error.fault in (Fault.TRANSIENT, Fault.TIMEOUT)
        if not has_gained or (passes and host_of(needed) == host_of(url)):
            fault = Fault.TRANSIENT if passes else Fault.ANSWER
            raise FetchError(fault, f"its scripts could not load {needed[:200]}: {error}")


def _inherit(shell: Extracted, page: Extracted) -> None:
    """Scripts cannot take back what the shell asked of crawlers."""
    page.encoding = shell.encoding
    page.needs_scripts = not page.text.strip() and len(page.links) <= len(shell.links)
    page.noindex |= shell.noindex
    page.nofollow |= shell.nofollow
    page.noarchive |= shell.noarchive
    page.nosnippet |= shell.nosnippet
