"""Politeness: one request to a host at a time, a pause between them, and a rest when it fails."""

import asyncio
import logging
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz

from tshol.clock import DAY
from tshol.crawl.net.http_client import Fault, FetchError, HttpClient, Response
from tshol.crawl.net.redirects import Redirect, RedirectError, follow_redirects
from tshol.crawl.net.request_limiter import RequestLimiter
from tshol.crawl.net.robots import Robots
from tshol.store.crawl.hosts import HostRecord
from tshol.urls.parts import split
from tshol.urls.same_site import host_of

LONGEST_WAIT = 120.0
"""A host's task sleeps for up to this long. For a longer rest it ends, and is started again."""
FIRST_POSTPONEMENT = 300.0

FAILURES_TO_CHECK = 4
FAILURES_TO_POSTPONE = 8
BUSY = (429, 502, 503, 504)
_ROBOTS_RETRIES = 3
_LEAST_BACKOFF = 0.05


logger = logging.getLogger(__name__)


class HostResting(Exception):
    """The host is not to be asked for a while. Its URLs stay queued."""


def retry_after(response: Response) -> float | None:
    value = (response.header("Retry-After") or "").strip()
    try:
        if value.replace(".", "", 1).isdigit():
            return min(float(value), 7 * DAY)
        moment = parsedate_tz(value)
        return min(max(mktime_tz(moment) - time.time(), 0), 7 * DAY) if moment else None
    except (ValueError, OverflowError):
        return None


class PoliteHost:
    def __init__(
        self,
        record: HostRecord,
        client: HttpClient,
        limiter: RequestLimiter,
        save: Callable[[HostRecord], None],
    ) -> None:
        self.record = record
        self.requests = 0
        self.answered = False
        self.delay = 0.0
        """The operator's pause, for the site whose URL is being fetched."""
        self.rank = 0.0
        """That URL's priority among those of all hosts."""
        self._client, self._limiter, self._save = client, limiter, save
        self._robots: dict[str, Robots] = {}
        self._crawl_delay = self._backoff = self._last_answer = 0.0
        self._throttled = False
        self._failures = 0
        self._last_good: str | None = None
        self._turn = asyncio.Lock()
        """Pages of other hosts may be rendered with this one's scripts."""

    @property
    def pause(self) -> float:
        return max(self.delay, self._crawl_delay, self._backoff)

    @property
    def is_resting(self) -> bool:
        wait = self.record.rest_until - time.time()
        return wait > LONGEST_WAIT or (wait > 0 and self.record.postponements > 0)

    def _rest(self, seconds: float, reason: str, postponements: int = 0) -> None:
        self.record.rest_until = time.time() + seconds
        self.record.reason, self.record.postponements = reason, postponements
        self._save(self.record)
        if seconds:
            logger.info("%s rests for %.0f s: %s", self.record.name, seconds, reason)

    def postpone(self, reason: str) -> HostResting:
        """Rest for five minutes, and twice as long each time in a row, up to a day."""
        if self.record.rest_until - time.time() <= FIRST_POSTPONEMENT:
            times = self.record.postponements
            self._rest(min(FIRST_POSTPONEMENT * 2 ** min(times, 10), DAY), reason, times + 1)
        self._failures, self._backoff = 0, 0.0
        return HostResting()

    async def get(
        self, url: str, headers: dict[str, str] | None = None, *, post: bytes | None = None
    ) -> Response:
        if self._failures >= FAILURES_TO_CHECK:
            await self._check_health()
        response = await self._request(url, headers, post)
        if response.status in (200, 304) and post is None:
            self._last_good = url
            if self.record.postponements:
                self._rest(0, "")
        return response

    async def _check_health(self) -> None:
        """Tell a host that is down from a few broken pages, by asking for one that worked."""
        if self._last_good:
            url, self._last_good = self._last_good, None
            try:
                if (await self._request(url)).status == 200:
                    self._last_good = url
            except FetchError:
                pass
        if self._failures >= FAILURES_TO_POSTPONE:
            raise self.postpone(self.record.reason or "it keeps failing")

    async def _request(
        self, url: str, headers: dict[str, str] | None = None, post: bytes | None = None
    ) -> Response:
        async with self._turn:
            await self._wait_for_turn()
            return await self._request_now(url, headers, post)

    async def _request_now(
        self, url: str, headers: dict[str, str] | None, post: bytes | None
    ) -> Response:
        await self._limiter.enter(self.rank)
        try:
            self.requests += 1
            pause = min(self.pause, LONGEST_WAIT)
            response = await self._client.get(url, headers, post=post, pause=pause)
        except FetchError as error:
            if error.fault is not Fault.ANSWER:
                self._count_failure(str(error), 3 if error.fault is Fault.TIMEOUT else 1)
            raise
        finally:
            self._limiter.leave()
            self._last_answer = time.time()
        self.answered = True
        if response.status in BUSY:
            self._count_failure(f"it answers HTTP {response.status}", 1)
            self._throttled = response.status == 429
            if seconds := retry_after(response):
                self._rest(seconds, f"it asked for a rest (HTTP {response.status})")
        else:
            # After "too many requests", the pace comes back slowly.
            self._failures = 0
            self._backoff *= 0.9 if self._throttled and self._backoff > _LEAST_BACKOFF else 0
        return response

    def _count_failure(self, reason: str, weight: int) -> None:
        self._failures += weight
        self.record.reason = reason
        base = max(self.delay, _LEAST_BACKOFF)
        self._backoff = min(2 * max(self._backoff, base), 32 * base, LONGEST_WAIT)

    async def _wait_for_turn(self) -> None:
        wait = self._last_answer + self.pause - time.time()
        if wait > LONGEST_WAIT and self._crawl_delay > self.delay and not self.is_resting:
            self._rest(wait, f"its robots.txt asks for {self._crawl_delay:g} s between requests")
        if self.is_resting:
            raise HostResting
        wait = max(min(wait, self.pause), self.record.rest_until - time.time())
        if wait > 0:
            await asyncio.sleep(wait)

    def known_robots(self, url: str) -> Robots | None:
        robots = self._robots.get(split(url)[0])
        return None if robots is None or robots.expired else robots

    async def read_robots(self, url: str) -> Robots:
        """Fetch the rules for a URL's origin. If they are out of reach, the host is postponed."""
        origin = split(url)[0]
        try:
            response = await follow_redirects(f"{origin}/robots.txt", self._request_robots)
        except RedirectError:
            response = None  # RFC 9309 takes it as a file that does not exist.
        except FetchError as error:
            place = "robots.txt: " if error.fault is Fault.ANSWER else ""
            raise self.postpone(f"{place}{error}") from None
        if response and (response.status >= 500 or response.status == 429):
            raise self.postpone(f"its robots.txt answers HTTP {response.status}")
        robots = self._robots[origin] = Robots(response.body if response else b"")
        self._crawl_delay = max(known.delay for known in self._robots.values())
        if self._crawl_delay > LONGEST_WAIT:
            # Otherwise each run would spend its one request on robots.txt.
            self._last_answer = 0
        return robots

    async def _request_robots(self, url: str) -> Redirect | Response:
        if host_of(url) != self.record.name:
            # Another host's answers say nothing of this one's health.
            response = await self._client.get(url)
        else:
            for _ in range(1 + _ROBOTS_RETRIES):
                response = await self._request(url)
                if not (response.status in BUSY and retry_after(response)):
                    break
        return response.redirect() or response
