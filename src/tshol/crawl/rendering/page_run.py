"""Runs one page until it is still, and answers every request that it makes."""

import asyncio
import time
from contextlib import suppress

from playwright.async_api import Error, Page, Route

from tshol.crawl.net.answer_reader import MOST_TIMEOUTS
from tshol.crawl.net.http_client import Fault, FetchError, Response
from tshol.crawl.net.redirects import Redirect
from tshol.crawl.net.response import escaped
from tshol.crawl.rendering import page_scripts
from tshol.crawl.rendering.browser import MOST_MEGABYTES
from tshol.crawl.rendering.page_requests import PageRequests, Trouble, Wanted
from tshol.settings.crawl import CrawlSettings
from tshol.urls.normalize import normalize_url

STILL_SECONDS = 0.5
"""A page is done when it has neither changed nor loaded anything for this long."""
EMPTY_SECONDS = 3.0
"""The same for a page with next to no text, which may be waiting for a timer."""
RESTLESS_SECONDS = 10.0
"""One that is never still is taken as it stands after this long, not counting its requests."""
_LITTLE_TEXT = 100
_STEP_SECONDS = 0.1
_MOST_LOADS = 3
_POLICY = (
    "sandbox allow-scripts allow-same-origin; worker-src 'none'; frame-src 'none'; "
    "object-src 'none'; img-src data:; media-src 'none'; font-src 'none'"
)
"""No popups, forms, downloads or dialogs either."""
_NOT_PASSED_ON = frozenset(
    """alt-svc connection content-disposition content-encoding content-length link location nel
    refresh report-to reporting-endpoints transfer-encoding""".split()
)


class PageRun:
    def __init__(self, page: Page, shell: Response, charset: str, requests: PageRequests) -> None:
        self._page, self._shell, self._charset, self._requests = page, shell, charset, requests
        self._loads = 0
        self._redirect: Redirect | None = None
        self._answering: set[asyncio.Task[None]] = set()
        self._last_answer = 0.0
        self._fault: BaseException | None = None

    async def run(self, settings: CrawlSettings) -> str | Redirect:
        """The page's markup, or where its scripts send the reader. Raises FetchError."""
        try:
            await self._page.add_init_script(page_scripts.BEFORE_THE_PAGE)
            await self._page.context.route("**/*", self._on_request)
            await self._page.goto(self._shell.url, wait_until="commit")
            await self._wait_until_still(settings.timeout)
            if self._redirect:
                return self._redirect
            limit = int(settings.max_megabytes * 1_000_000)
            serialize = self._page.evaluate(page_scripts.SERIALIZE, limit)
            markup = await asyncio.wait_for(serialize, settings.timeout)
        except TimeoutError:
            raise FetchError(Fault.ANSWER, "its scripts passed the time limit") from None
        except Error as error:
            if self._redirect:
                return self._redirect
            cause = "failed in the browser"
            if "crashed" in error.message:
                cause = f"crashed the browser, or took over {MOST_MEGABYTES} MB"
            raise FetchError(Fault.ANSWER, f"its scripts {cause}") from error
        finally:
            late = FetchError(Fault.TIMEOUT, "the page's time ran out")
            self._requests.troubles += [Trouble(url, late) for url in self._requests.pending]
            for task in self._answering:
                task.cancel()
        if not isinstance(markup, str) or len(markup.encode(errors="replace")) > limit:
            cause = f"larger than the limit of {settings.max_megabytes:g} MB"
            raise FetchError(Fault.ANSWER, f"the page that its scripts make is {cause}")
        return markup

    async def _wait_until_still(self, timeout: float) -> None:
        changed = now = time.monotonic()
        end, own_time, before = now + MOST_TIMEOUTS * timeout, 0.0, None
        while now < end and own_time < RESTLESS_SECONDS and not self._redirect:
            await asyncio.sleep(_STEP_SECONDS)
            if self._fault:
                raise self._fault
            state = await asyncio.wait_for(self._measure(), timeout)
            step, now = time.monotonic() - now, time.monotonic()
            if self._requests.pending:
                continue
            own_time += step
            if state != before or state is None or self._answering:
                before, changed = state, now
            needed = STILL_SECONDS if state and state[1] >= _LITTLE_TEXT else EMPTY_SECONDS
            if now - max(changed, self._last_answer) >= needed:
                return

    async def _measure(self) -> tuple[float, float] | None:
        """None while one document gives way to the next."""
        try:
            match await self._page.evaluate(page_scripts.MEASURE):
                case [int(size), int(text)]:
                    return size, text
        except Error as error:
            if "crashed" in error.message or self._page.is_closed():
                raise
        return None

    def _on_request(self, route: Route) -> None:
        task = asyncio.create_task(self._answer(route))
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)

    async def _answer(self, route: Route) -> None:
        try:
            with suppress(Error):  # The page may have gone meanwhile.
                await self._fulfil(route)
        except Exception as error:
            self._fault = error

    async def _fulfil(self, route: Route) -> None:
        request = route.request
        if request.resource_type == "stylesheet":
            # Bundlers wait for their styles, and fail if these fail.
            await route.fulfill(content_type="text/css", body="")
            return
        body = (request.post_data_buffer or b"") if request.method == "POST" else None
        url = request.url
        if (authority := url.partition("://")[2].partition("/")[0]).count("@"):
            url = url.replace(authority, authority.rpartition("@")[2], 1)
        asked = await request.all_headers()
        wanted = Wanted(url, request.resource_type, request.method, asked, body)
        if not request.is_navigation_request():
            response = await self._requests.load(wanted)
        else:
            is_main = request.frame is self._page.main_frame
            response = await self._navigate(wanted) if is_main else None
        if response is None:
            # With this code, a page whose navigation is refused stays as it is.
            await route.abort("aborted")
            return
        headers = {
            name: ("\n" if name == "set-cookie" else ", ").join(
                map(escaped, response.headers.getall(name))
            )
            for name in {name.lower() for name in response.headers} - _NOT_PASSED_ON
            if name.isascii() and name.replace("-", "").isalnum()
        }
        headers["content-type"] = response.content_type
        if request.is_navigation_request():
            headers["content-type"] = f"text/html; charset={self._charset}"
            headers["content-security-policy"] = _POLICY
        status = response.status if response.status < 600 else 500
        await route.fulfill(status=status, headers=headers, body=response.body)
        self._last_answer = time.monotonic()

    async def _navigate(self, wanted: Wanted) -> Response | None:
        """The page may reload itself, as after setting a cookie. Going elsewhere is a redirect."""
        self._loads += 1
        if self._loads == 1:
            return self._shell
        target = normalize_url(wanted.url)
        if target != self._shell.url.partition("#")[0]:
            self._redirect = Redirect(target, by_refresh=True) if target else None
            return None
        response = await self._requests.load(wanted) if self._loads <= _MOST_LOADS else None
        if response and response.has_content:
            return response
        self._redirect = response.redirect() if response else None
        return None
