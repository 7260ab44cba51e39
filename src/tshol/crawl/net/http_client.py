"""The one path to the network: one request, to a checked address, within limits."""

import asyncio
import logging
import os
import re
import resource
import socket
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self
from urllib.parse import quote

import pycurl

from tshol.crawl.net import legacy_tls, raw_http
from tshol.crawl.net.answer_reader import BROKE_OFF, NOT_HTTP, AnswerReader
from tshol.crawl.net.cookies import CookieJar
from tshol.crawl.net.ip_filter import IpFilter
from tshol.crawl.net.redirects import Redirect, RedirectError, follow_redirects
from tshol.crawl.net.resolver import Resolver, SystemResolver
from tshol.crawl.net.response import (
    REDIRECT_STATUSES,
    VISIBLE_ASCII,
    Fault,
    FetchError,
    Response,
    escaped,
)
from tshol.crawl.net.trust_store import find_trust_store
from tshol.errors import TsholError
from tshol.settings.crawl import CrawlSettings
from tshol.urls.normalize import normalize_url
from tshol.urls.parts import hostname, split
from tshol.version import VERSION

__all__ = ["REDIRECT_STATUSES", "Fault", "FetchError", "HttpClient", "Resolver", "Response"]

AGENT = "tshol"
_DNS_SECONDS = 300
_OTHER_FILES = 96
"""Open files left for the store, the publisher, name look-ups and the browser."""
_MOST_CONNECTIONS = 1000
_CIPHERS = "DEFAULT:!PSK:!SRP:@SECLEVEL=1"
"""Level 2 refuses old servers that prefer 1,024-bit Diffie-Hellman."""
_NO_USABLE_TLS = re.compile("wrong version number|unsupported protocol|alert protocol version")
_NO_PARTIAL_CHAIN = 1 << 2
_E_WEIRD_SERVER_REPLY, _E_TOO_LARGE = 8, 100
_TOO_STRICT = (
    pycurl.E_UNSUPPORTED_PROTOCOL,
    pycurl.E_BAD_CONTENT_ENCODING,
    _E_WEIRD_SERVER_REPLY,
    _E_TOO_LARGE,
)

logger = logging.getLogger(__name__)


class _CurlRefuses(Exception):
    """libcurl cannot read the answer, but a browser might."""


class _UnknownIssuer(FetchError):
    """The certificate leads to no trusted root, perhaps for want of an intermediate."""


@dataclass(slots=True)
class _Request:
    url: str
    headers: dict[str, str]
    body: bytes | None
    route: list[str] = field(default_factory=list)
    """The host's addresses, in the form of CURLOPT_RESOLVE."""
    refusals: list[str | None] = field(default_factory=list)
    """The filter's word on each address tried."""


def user_agent(settings: CrawlSettings) -> str:
    contact = f"; +{quote(settings.contact, safe=VISIBLE_ASCII)}" if settings.contact else ""
    return f"{AGENT}/{VERSION} (Tibetan search crawler{contact})"


def _proxy(settings: CrawlSettings) -> str:
    if not settings.proxy:
        return ""
    proxy = settings.proxy if "://" in settings.proxy else f"http://{settings.proxy}"
    if normalize_url(proxy) is None:
        raise TsholError("The setting crawl.proxy must look like http://HOST:PORT.")
    return proxy


def _connections_allowed() -> int:
    """While it is being made, a connection may hold two sockets."""
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if files == resource.RLIM_INFINITY:
        return _MOST_CONNECTIONS
    return max(4, min((files - _OTHER_FILES) // 2, _MOST_CONNECTIONS))


class HttpClient:
    """Follows no redirect, so that each hop is checked like any other request."""

    def __init__(self, settings: CrawlSettings, resolver: Resolver | None = None) -> None:
        self.ip_filter = IpFilter()
        self.cookies = CookieJar()
        self._timeout = settings.timeout
        self._max_bytes = int(settings.max_megabytes * 1_000_000)
        self._proxy = _proxy(settings)
        self._resolver = resolver or SystemResolver()
        self._trust = find_trust_store()
        self._headers = {
            "User-Agent": user_agent(settings),
            "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
            "Accept-Language": "bo,dz;q=0.9,*;q=0.5",
            "Accept-Encoding": "gzip, deflate",
        }
        connections = _connections_allowed()
        self._slots = asyncio.Semaphore(connections)
        self._multi = pycurl.AsyncCurlMulti()
        self._multi.setopt(pycurl.M_MAXCONNECTS, connections)
        self._multi.setopt(pycurl.M_MAX_TOTAL_CONNECTIONS, connections)
        self._idle: list[pycurl.Curl] = []
        self._names: dict[str, tuple[float, list[str]]] = {}
        self._chains: dict[str, bytes] = {}
        """By origin, the issuers of a certificate that is served without them."""
        self._read_by_hand: set[str] = set()
        """The origins that have given an answer that libcurl refuses."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._multi.aclose()
        for curl in self._idle:
            curl.close()

    async def addresses(self, url: str) -> list[str]:
        name = hostname(url)
        if _is_address(name):
            return [name.strip("[]")]
        found: Any = ()
        with suppress(OSError, UnicodeError):
            async with asyncio.timeout(self._timeout):
                found = await self._resolver.resolve(name, 0, socket.AF_UNSPEC)
        if not found:
            raise FetchError(Fault.TRANSIENT, f"the name {name} was not found")
        return list(dict.fromkeys(result["host"] for result in found))

    async def addresses_in_use(self, url: str) -> list[str]:
        """Those that a request would go to now. They are looked up every few minutes."""
        name, now = hostname(url), time.monotonic()
        if name not in self._names or self._names[name][0] < now:
            self._names[name] = (now + _DNS_SECONDS, await self.addresses(url))
        return self._names[name][1]

    async def get(
        self,
        url: str,
        headers: dict[str, str] | None = None,
        *,
        post: bytes | None = None,
        pause: float = 0.0,
    ) -> Response:
        """Only a successful answer's body is read, and not if it is a picture, sound or film.

        An origin's first answer that libcurl refuses is asked for again, after `pause` seconds.
        """
        request = _Request(url, self._headers | headers if headers else self._headers, post)
        await self._find_route(request)
        try:
            try:
                response = await self._send(request, pause)
            except _UnknownIssuer:
                if not await self._mend_chain(request):
                    raise
                response = await self._send(request, pause)
        except FetchError as error:
            logger.debug("GET %s: %s", url, error)
            raise
        logger.debug("GET %s: HTTP %d, %d bytes", url, response.status, len(response.body))
        return response

    async def _find_route(self, request: _Request) -> None:
        url, name = request.url, hostname(request.url)
        if self._proxy:
            # The proxy may pick any of the addresses.
            for address in await self.addresses(url):
                if refusal := self.ip_filter.refusal(address):
                    raise FetchError(Fault.ADDRESS, refusal)
        elif not _is_address(name):
            found = (address.partition("%")[0] for address in await self.addresses_in_use(url))
            listed = ",".join(f"[{address}]" if ":" in address else address for address in found)
            port = url.split("/", 3)[2][len(name) + 1 :] or (443 if url[4] == "s" else 80)
            request.route = [f"{name}:{port}:{listed}"]

    async def _send(self, request: _Request, pause: float) -> Response:
        origin = split(request.url)[0]
        if origin not in self._read_by_hand:
            try:
                return await self._exchange(request, by_hand=False)
            except _CurlRefuses:
                self._read_by_hand.add(origin)
                await asyncio.sleep(pause)
        return await self._exchange(request, by_hand=True)

    async def _exchange(self, request: _Request, *, by_hand: bool) -> Response:
        async with self._slots:
            reader = AnswerReader(request.url, self._max_bytes, self._timeout)
            failure = None
            try:
                async with reader.deadline:
                    await (self._by_hand if by_hand else self._by_curl)(request, reader)
            except TimeoutError:
                failure = FetchError(Fault.TIMEOUT, f"timed out after {self._timeout:g} s")
                if reader.response:
                    failure = FetchError(Fault.ANSWER, "the answer passed the time limit")
            except FetchError as error:
                failure = error
        return reader.result(failure)

    async def _by_curl(self, request: _Request, reader: AnswerReader) -> None:
        is_plain = request.body is None and split(request.url)[0] not in self._chains
        curl = self._idle.pop() if is_plain and self._idle else self._new_handle()
        self._aim(curl, request)
        lines = _header_lines(request.headers)
        if request.body is not None:
            curl.setopt(pycurl.POSTFIELDS, request.body)
            lines.append("Expect:")
        curl.setopt(pycurl.HTTPHEADER, lines)
        is_connected = not self._proxy

        def on_connected(*_: object) -> int:
            nonlocal is_connected
            is_connected = True
            return int(pycurl.PREREQFUNC_OK)

        def on_line(line: bytes) -> int | None:
            """A proxy's own answer comes first. Returning 0 stops the transfer."""
            stops = is_connected and (not reader.add_line(line) or reader.misleads_curl)
            return 0 if stops else None

        if self._proxy:
            curl.setopt(pycurl.PREREQFUNCTION, on_connected)
        curl.setopt(pycurl.HEADERFUNCTION, on_line)
        curl.setopt(pycurl.WRITEFUNCTION, lambda chunk: None if reader.add_body(chunk) else 0)
        try:
            await self._multi.add_handle(curl)
        except asyncio.CancelledError:
            # At once, so that no callback comes to a reader whose deadline has ended.
            with suppress(RuntimeError):
                self._multi.remove_handle(curl)
            raise
        except pycurl.error as error:
            code, message = error.args
            is_bad_chunk = code == pycurl.E_RECV_ERROR and "chunk" in message and not reader.size
            if reader.misleads_curl or code in _TOO_STRICT or is_bad_chunk:
                raise _CurlRefuses from None
            ends_at_close = reader.response and reader.length is None and not reader.is_chunked
            if not (ends_at_close and raw_http.is_abrupt_close(error)):
                raise self._fetch_error(error, curl, request, reader) from None
        else:
            if is_plain:
                self._idle.append(curl)

    async def _by_hand(self, request: _Request, reader: AnswerReader) -> None:
        url, body = request.url, request.body
        origin, target = split(url.partition("#")[0])
        headers = {"Host": origin.partition("://")[2], **request.headers, "Connection": "close"}
        if body is not None:
            headers["Content-Length"] = str(len(body))
        lines = [f"{'GET' if body is None else 'POST'} {target} HTTP/1.1", *_header_lines(headers)]
        if cookies := self.cookies.pairs(url):
            lines.append(f"Cookie: {'; '.join(cookies)}")
        head = "\r\n".join([*lines, "", ""]).encode(errors="surrogateescape")
        with closing(self._new_handle()) as curl:
            self._aim(curl, request)
            try:
                async with raw_http.connect(curl) as connection:
                    await connection.send(head + (body or b""))
                    await raw_http.read_answer(connection, reader)
            except pycurl.error as error:
                raise self._fetch_error(error, curl, request, reader) from None
        for cookie in reader.response.headers.getall("Set-Cookie", ()) if reader.response else ():
            self.cookies.add(url, cookie)

    def _new_handle(self) -> pycurl.Curl:
        curl = pycurl.Curl()
        legacy_tls.allow_legacy_servers()
        self.cookies.attach(curl)
        options: dict[int, Any] = {
            pycurl.PROTOCOLS: pycurl.PROTO_HTTP | pycurl.PROTO_HTTPS,
            pycurl.HTTP_VERSION: pycurl.CURL_HTTP_VERSION_1_1,
            pycurl.PATH_AS_IS: 1,
            pycurl.NOSIGNAL: 1,
            pycurl.BUFFERSIZE: 1 << 16,
            # Set even if empty, so that the environment's variables are not read.
            pycurl.PROXY: self._proxy,
            pycurl.NOPROXY: "",
            pycurl.SSLVERSION: pycurl.SSLVERSION_TLSv1_2,
            pycurl.SSL_CIPHER_LIST: _CIPHERS,
            pycurl.SSL_OPTIONS: _NO_PARTIAL_CHAIN,
            pycurl.CAINFO: self._trust.file,
            pycurl.CAPATH: self._trust.folder,
            pycurl.PROXY_CAINFO: self._trust.file,
            pycurl.PROXY_CAPATH: self._trust.folder,
        }
        for option, value in options.items():
            curl.setopt(option, value)
        return curl

    def _aim(self, curl: pycurl.Curl, request: _Request) -> None:
        curl.setopt(pycurl.URL, request.url)
        curl.setopt(pycurl.RESOLVE, request.route or None)
        if not self._proxy:
            curl.setopt(pycurl.OPENSOCKETFUNCTION, partial(self._open_socket, request.refusals))
        if self._chains and (chain := self._chains.get(split(request.url)[0])):
            curl.setopt(pycurl.CAINFO_BLOB, chain)

    def _open_socket(self, refusals: list[str | None], _: int, address: Any) -> socket.socket | int:
        # Checked here, a name cannot resolve to one address for the check and another for use.
        refusals.append(refusal := self.ip_filter.refusal(address.addr[0]))
        if not refusal:
            with suppress(OSError):
                return socket.socket(address.family, address.socktype, address.protocol)
        return int(pycurl.SOCKET_BAD)

    async def _mend_chain(self, request: _Request) -> bool:
        """Look for the intermediates that a server leaves out. Returns whether to try again."""
        from tshol.crawl.net.certificate_chains import complete_chain

        origin = split(request.url)[0]
        self._chains.pop(origin, None)
        with closing(self._new_handle()) as curl:
            # Only to see the certificates. Nothing is sent on this connection.
            self._aim(curl, request)
            curl.setopt(pycurl.SSL_VERIFYPEER, 0)
            curl.setopt(pycurl.OPT_CERTINFO, 1)
            try:
                async with self._slots, asyncio.timeout(self._timeout), raw_http.connect(curl):
                    shown = curl.getinfo_raw(pycurl.INFO_CERTINFO)
            except (pycurl.error, TimeoutError):
                return False
        served = b"\n".join(value for fields in shown for key, value in fields if key == b"Cert")
        if chain := await complete_chain(served, self._trust.read(), self._download_issuer):
            self._chains[origin] = chain
        return chain is not None

    async def _download_issuer(self, address: str) -> bytes:
        async def request(url: str) -> Redirect | bytes:
            # Not `get`, which could go on to mend this server's chain, and so on for ever.
            download = _Request(url, self._headers, None)
            await self._find_route(download)
            response = await self._send(download, 0)
            return response.redirect() or response.body

        with suppress(FetchError, RedirectError):
            if url := normalize_url(address):
                return await follow_redirects(url, request, limit=3)
        return b""

    def _fetch_error(
        self, error: pycurl.error, curl: pycurl.Curl, request: _Request, reader: AnswerReader
    ) -> FetchError:
        code, message = error.args
        unreached = code in (pycurl.E_COULDNT_CONNECT, pycurl.E_COULDNT_RESOLVE_PROXY)
        if request.refusals and all(request.refusals):
            return FetchError(Fault.ADDRESS, str(request.refusals[0]))
        if code in (pycurl.E_URL_MALFORMAT, pycurl.E_BAD_FUNCTION_ARGUMENT):
            return FetchError(Fault.ANSWER, NOT_HTTP)
        if code == pycurl.E_PEER_FAILED_VERIFICATION and any(self._trust):
            cause = escaped(message.rpartition(": ")[2])
            kind = _UnknownIssuer if "issuer" in cause or "chain" in cause else FetchError
            return kind(Fault.TRANSIENT, f"its TLS certificate is not valid: {cause}")
        if code in (pycurl.E_PEER_FAILED_VERIFICATION, pycurl.E_SSL_CACERT_BADFILE):
            cause = "this machine trusts no certificates: install ca-certificates"
        elif code == pycurl.E_SSL_CONNECT_ERROR and legacy_tls.REFUSAL in message:
            cause = "it lacks secure renegotiation: allow UnsafeLegacyServerConnect in OPENSSL_CONF"
        elif code == pycurl.E_SSL_CONNECT_ERROR:
            cause = "no TLS connection could be made"
            if _NO_USABLE_TLS.search(message):
                cause += ": it does not speak TLS 1.2 or later, so try its http:// address"
        elif self._proxy and (unreached or curl.getinfo(pycurl.HTTP_CONNECTCODE) >= 300):
            cause = "the proxy cannot be reached, or refuses"
        elif reader.response:
            cause = BROKE_OFF
        elif unreached or code == pycurl.E_OPERATION_TIMEDOUT:
            number = curl.getinfo(pycurl.OS_ERRNO)
            cause = os.strerror(number).lower() if number else "no connection could be made"
        else:
            cause = "the server closed the connection"
        return FetchError(Fault.TRANSIENT, cause)


def _is_address(name: str) -> bool:
    return name.startswith("[") or name.replace(".", "").isdigit()


def _header_lines(headers: dict[str, str]) -> list[str]:
    return [f"{name}: {escaped(value)}" for name, value in headers.items()]
