"""One Chromium, started when it is needed, that can reach nothing by itself."""

import asyncio
import os
import signal
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from playwright.async_api import Browser, Error, Page, async_playwright

PAGES_AT_ONCE = 2
MOST_MEGABYTES = 1000
"""For the process of one page."""
_IDLE_SECONDS = 120
_WATCH_SECONDS = 0.2
_CLOSING_SECONDS = 10
_FLAGS = [
    # No name or address resolves, and all traffic is for a proxy that therefore cannot be found.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-server=http://no-network.invalid",
    "--proxy-bypass-list=<-loopback>",
    # UDP goes round both.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-3d-apis",
    "--disable-gpu",
    "--blink-settings=imagesEnabled=false",
    f"--js-flags=--max-old-space-size={MOST_MEGABYTES // 2}",
]


class BrowserError(Exception):
    """Chromium does not start. The message is the cause."""


class SealedBrowser:
    def __init__(self, program: str, user_agent: str) -> None:
        self._program, self._user_agent = program, user_agent
        self._browser: Browser | None = None
        self._running = AsyncExitStack()
        self._changing = asyncio.Lock()
        self._room = asyncio.Semaphore(PAGES_AT_ONCE)
        self._pages = 0
        self._closer: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def new_page(self) -> AsyncIterator[Page]:
        """It shares no storage with any other."""
        async with self._room:
            self._pages += 1
            try:
                browser = await self._started()
                context = await browser.new_context(
                    user_agent=self._user_agent,
                    locale="bo",
                    # Tall, for pages that load their text as it comes into view.
                    viewport={"width": 1280, "height": 4000},
                    service_workers="block",
                    accept_downloads=False,
                )
                watch = asyncio.create_task(_limit_memory(browser))
                try:
                    yield await context.new_page()
                finally:
                    watch.cancel()
                    with suppress(Error, TimeoutError):
                        await asyncio.wait_for(context.close(), _CLOSING_SECONDS)
            finally:
                self._pages -= 1
                if self._closer:
                    self._closer.cancel()
                self._closer = asyncio.create_task(self._close_when_idle())

    async def _started(self) -> Browser:
        async with self._changing:
            if self._browser and self._browser.is_connected():
                return self._browser
            await self._stop()
            try:
                playwright = await self._running.enter_async_context(async_playwright())
                self._browser = await playwright.chromium.launch(
                    executable_path=self._program,
                    args=_FLAGS,
                    ignore_default_args=["--disable-popup-blocking"],
                    chromium_sandbox=os.geteuid() != 0,  # Chromium has none for root.
                    handle_sigint=False,
                )
            except (Error, OSError) as error:
                is_sandbox = "sandboxing failed" in str(error) or "usable sandbox" in str(error)
                cause = "its sandbox does not work here" if is_sandbox else str(error)
                raise BrowserError(cause.partition("\n")[0][:200]) from error
            return self._browser

    async def _close_when_idle(self) -> None:
        await asyncio.sleep(_IDLE_SECONDS)
        self._closer = None
        async with self._changing:
            if not self._pages:
                await self._stop()

    async def _stop(self) -> None:
        self._browser = None
        with suppress(Error, OSError):
            await self._running.aclose()  # Playwright ends the browsers that it started.

    async def close(self) -> None:
        if self._closer:
            self._closer.cancel()
        async with self._changing:
            await self._stop()


async def _limit_memory(browser: Browser) -> None:
    """The limit on the script heap leaves out buffers and the DOM. This one needs Linux."""
    with suppress(Error):
        session = await browser.new_browser_cdp_session()
        try:
            while True:
                await asyncio.sleep(_WATCH_SECONDS)
                for process in (await session.send("SystemInfo.getProcessInfo"))["processInfo"]:
                    if process["type"] == "renderer":
                        _end_if_too_large(process["id"])
        finally:
            await session.detach()


def _end_if_too_large(pid: int) -> None:
    with suppress(OSError):
        resident = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        if resident * os.sysconf("SC_PAGE_SIZE") > MOST_MEGABYTES * 1_000_000:
            os.kill(pid, signal.SIGKILL)
