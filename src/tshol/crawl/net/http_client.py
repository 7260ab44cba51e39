"""The one path to the network: one request, to a checked address, within limits."""

import asyncio
import errno
import logging
import os
import socket
import time
from dataclasses import dataclass
from enum import Enum, auto
from typing import Self
from urllib.parse import quote

import aiohttp
from aiohttp.abc import AbstractResolver
from multidict import CIMultiDictProxy
from yarl import URL

from tshol.crawl.net.ip_filter import IpFilter
from tshol.crawl.net.redirects import Redirect
from tshol.errors import TsholError
from tshol.files.file_types import FileType, served_type
from tshol.settings.crawl import CrawlSettings
from tshol.urls.normalize import normalize_url
from tshol.urls.parts import hostname
from tshol.version import VERSION

AGENT = "tshol"
LEAST_BYTES_PER_SECOND = 20_000
"""Each time this many bytes arrive, an answer gets a second more."""
MOST_TIMEOUTS = 10
"""No answer gets more than this many times the time-out; one of no stated length, twice."""
REDIRECT_STATUSES = (301, 302, 303, 307, 308)
_VISIBLE_ASCII = "".join(map(chr, range(0x20, 0x7F)))


logger = logging.getLogger(__name__)


class Fault(Enum):
    TRANSIENT = auto()
    """The network or the server failed in a way that often passes."""
    TIMEOUT = auto()
    """The host sent nothing in time."""
    ANSWER = auto()
    """This one answer is too large, too slow, malformed or a refusal."""
    ADDRESS = auto()


class FetchError(Exception):
    def __init__(self, fault: Fault, reason: str) -> None:
        super().__init__(reason)
        self.fault = fault


@dataclass(slots=True)
class Response:
    url: str
    status: int
    headers: CIMultiDictProxy[str]
    body: bytes = b""
    file_type: FileType = FileType.UNDECLARED

    @property
    def content_type(self) -> str:
        return self.header("Content-Type") or ""

    @property
    def has_content(self) -> bool:
        return self.status in (200, 203)

    def header(self, name: str) -> str | None:
        """Safe to store and to send back: other bytes than visible ASCII are escaped."""
        value = self.headers.get(name)
        if value is None or (value.isascii() and value.isprintable()):
            return value
        return quote(value, safe=_VISIBLE_ASCII, errors="surrogateescape")

    def redirect(self) -> Redirect | None:
        """None unless the status is a redirect's, and it leads to an http or https URL."""
        location = self.header("Location") if self.status in REDIRECT_STATUSES else None
        target = None if location is None else normalize_url(location, self.url)
        return Redirect(target) if target else None


def user_agent(settings: CrawlSettings) -> str:
    contact = f"; +{quote(settings.contact, safe=_VISIBLE_ASCII)}" if settings.contact else ""
    return f"{AGENT}/{VERSION} (Tibetan search crawler{contact})"


def _proxy(settings: CrawlSettings) -> str | None:
    if not settings.proxy:
        return None
    proxy = settings.proxy if "://" in settings.proxy else f"http://{settings.proxy}"
    if normalize_url(proxy) is None:
        raise TsholError("The setting crawl.proxy must look like http://HOST:PORT.")
    return proxy


class HttpClient:
    """Follows no redirect, so that each hop is checked like any other request."""

    def __init__(self, settings: CrawlSettings, resolver: AbstractResolver | None = None) -> None:
        self.ip_filter = IpFilter()
        self._timeout = settings.timeout
        self._max_bytes = int(settings.max_megabytes * 1_000_000)
        self._proxy = _proxy(settings)
        self._resolver = resolver or aiohttp.ThreadedResolver()
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0,
                resolver=self._resolver,
                ttl_dns_cache=300,
                socket_factory=None if self._proxy else self._filtered_socket,
            ),
            cookie_jar=aiohttp.CookieJar(unsafe=True),
            headers={
                "User-Agent": user_agent(settings),
                "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
                "Accept-Language": "bo,dz;q=0.9,*;q=0.5",
            },
            timeout=aiohttp.ClientTimeout(),
            proxy=self._proxy,
            max_line_size=32_768,
            max_field_size=32_768,
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    def _filtered_socket(self, address: aiohttp.AddrInfoType) -> socket.socket:
        # Checked here, a name cannot resolve to one address for the check and another for use.
        family, kind, protocol, _, place = address
        if refusal := self.ip_filter.refusal(str(place[0])):
            raise OSError(errno.EPERM, refusal)
        return socket.socket(family, kind, protocol)

    async def addresses(self, url: str) -> list[str]:
        name = hostname(url)
        if name.startswith("[") or name.replace(".", "").isdigit():
            return [name.strip("[]")]
        try:
            async with asyncio.timeout(self._timeout):
                found = await self._resolver.resolve(name, 0, socket.AF_UNSPEC)
        except (OSError, UnicodeError):
            raise FetchError(Fault.TRANSIENT, f"the name {name} was not found") from None
        return list(dict.fromkeys(result["host"] for result in found))

    async def get(self, url: str, headers: dict[str, str] | None = None) -> Response:
        """Only a successful answer's body is read, and not if it is a picture, sound or film."""
        if self._proxy:
            # The proxy may pick any of the addresses.
            for address in await self.addresses(url):
                if refusal := self.ip_filter.refusal(address):
                    raise FetchError(Fault.ADDRESS, refusal)
        response = None
        try:
            async with (
                asyncio.timeout(self._timeout) as deadline,
                self._session.get(
                    URL(url, encoded=True), headers=headers, allow_redirects=False
                ) as answer,
            ):
                response = Response(url, answer.status, answer.headers)
                declared = response.content_type
                if 200 <= answer.status < 300 and served_type(declared) is not FileType.MEDIA:
                    response.body = await self._read(answer, deadline)
                response.file_type = served_type(declared, response.body)
                logger.debug("GET %s: HTTP %d, %d bytes", url, answer.status, len(response.body))
                return response
        except TimeoutError:
            if response:
                raise FetchError(Fault.ANSWER, "the answer passed the time limit") from None
            raise FetchError(Fault.TIMEOUT, f"timed out after {self._timeout:g} s") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            logger.debug("GET %s: %s", url, type(error).__name__)
            raise _fetch_error(error) from None

    async def _read(self, answer: aiohttp.ClientResponse, deadline: asyncio.Timeout) -> bytes:
        chunks: list[bytes] = []
        size, started = 0, time.monotonic()
        while chunk := await answer.content.readany():
            chunks.append(chunk)
            size += len(chunk)
            if max(size, answer.content_length or 0) > self._max_bytes:
                limit = f"{self._max_bytes / 1_000_000:g} MB"
                raise FetchError(Fault.ANSWER, f"the answer is larger than the limit of {limit}")
            if not answer.content.is_eof() and (due := deadline.when()):
                latest = started + (MOST_TIMEOUTS if answer.content_length else 2) * self._timeout
                deadline.reschedule(min(due + len(chunk) / LEAST_BYTES_PER_SECOND, latest))
        return b"".join(chunks)


def _fetch_error(error: Exception) -> FetchError:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        cause = getattr(error.certificate_error, "verify_message", "")
        return FetchError(Fault.TRANSIENT, f"its TLS certificate is not valid: {cause}")
    if isinstance(error, aiohttp.ClientSSLError):
        return FetchError(Fault.TRANSIENT, "no TLS connection could be made")
    if isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientHttpProxyError):
        return FetchError(Fault.TRANSIENT, "the proxy cannot be reached, or refuses")
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return FetchError(Fault.TRANSIENT, f"the name {error.host} was not found")
    if isinstance(error, OSError):
        if error.errno == errno.EPERM:
            return FetchError(Fault.ADDRESS, str(error.strerror))
        cause = os.strerror(error.errno).lower() if error.errno else "no connection could be made"
        return FetchError(Fault.TRANSIENT, cause)
    if isinstance(error, aiohttp.ClientConnectionError):
        return FetchError(Fault.TRANSIENT, "the server closed the connection")
    if isinstance(error, aiohttp.ClientPayloadError):
        return FetchError(Fault.TRANSIENT, "the answer broke off or cannot be decompressed")
    return FetchError(Fault.ANSWER, "the URL or the answer is not valid HTTP")
