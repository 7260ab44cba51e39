"""Builds a Response from an answer's lines and chunks as they arrive, within size and time."""

import asyncio
import re

from multidict import CIMultiDict, CIMultiDictProxy

from tshol.crawl.net.response import Fault, FetchError, Response
from tshol.files.content_encoding import decode_content
from tshol.files.file_types import FileType, served_type

LEAST_BYTES_PER_SECOND = 20_000
"""Each time this many bytes arrive, an answer gets a second more."""
MOST_TIMEOUTS = 10
"""No answer gets more than this many times the time-out; one of no stated length, twice."""
MOST_HEADER_BYTES = 256 << 10
NOT_HTTP = "the URL or the answer is not valid HTTP"
BROKE_OFF = "the answer broke off or cannot be decompressed"

_DRAINED_BYTES, _DRAINED_SECONDS = 1 << 16, 0.5
"""An unwanted body is read this far, which keeps the connection for the next request."""
_STATUS = re.compile(r".{0,4}HTTP\S*\s+([0-9]{3})\b", re.IGNORECASE)
_READ_BY_CURL = ("content-length", "transfer-encoding", "set-cookie")


class AnswerReader:
    def __init__(self, url: str, max_bytes: int, timeout: float) -> None:
        self.response: Response | None = None
        """Set once the head is whole."""
        self.length: int | None = None
        self.is_chunked = self.wants_body = self.misleads_curl = False
        self.error: FetchError | None = None
        self.size = 0
        self.deadline = asyncio.timeout(timeout)
        """To be entered by whoever feeds the reader. A body that flows well moves it."""
        self._url, self._max_bytes, self._timeout = url, max_bytes, timeout
        self._status = self._head_size = 0
        self._started = 0.0
        self._fields: list[tuple[str, list[str]]] = []
        """Each name, with the lines over which its value is folded."""
        self._chunks: list[bytes] = []

    def add_line(self, raw: bytes) -> bool:
        """Takes a line of the head. Returns whether to read on."""
        if self.response:  # A trailer.
            return True
        self._head_size += len(raw)
        if self._head_size > MOST_HEADER_BYTES:
            return self._fail(f"its headers are larger than {MOST_HEADER_BYTES >> 10} KB")
        line = raw.decode(errors="surrogateescape").rstrip("\r\n")
        if not self._status:
            if status := _STATUS.match(line):
                self._status = int(status[1])
            elif line.strip():
                return self._fail(NOT_HTTP)
        elif not line:
            return self._end_head()
        elif line[0] in " \t" and self._fields:
            self._fields[-1][1].append(line.strip())
        else:
            for part in line.split("\r"):
                written, colon, value = part.partition(":")
                if colon:
                    name = written.strip()
                    self.misleads_curl |= name != written and name.lower() in _READ_BY_CURL
                    self._fields.append((name, [value.strip(" \t")]))
        return True

    def _end_head(self) -> bool:
        fields = [(name, " ".join(filter(None, lines))) for name, lines in self._fields]
        status, headers = self._status, CIMultiDictProxy(CIMultiDict(fields))
        if status < 200:
            self._status, self._fields = 0, []
            return True
        self.response = response = Response(self._url, status, headers)
        response.file_type = served_type(response.content_type)
        self.is_chunked = "chunked" in ",".join(headers.getall("Transfer-Encoding", ())).lower()
        stated = ",".join(headers.getall("Content-Length", ())).split(",")
        lengths = {int(n) for n in map(str.strip, stated) if n.isdecimal() and len(n) < 30}
        if status in (204, 304):
            self.length, self.is_chunked = 0, False
        elif len(lengths) == 1 and not self.is_chunked:
            self.length = lengths.pop()
        self.wants_body = status < 300 and response.file_type is not FileType.MEDIA
        self._started = asyncio.get_running_loop().time()
        if not self.wants_body:
            self._move_deadline(self._started + _DRAINED_SECONDS)
        return self._is_small_enough(self.length or 0)

    def add_body(self, chunk: bytes) -> bool:
        """Returns whether to read on."""
        self.size += len(chunk)
        if self.wants_body:
            self._chunks.append(chunk)
            if self.size != self.length and (due := self.deadline.when()):
                latest = self._started + (MOST_TIMEOUTS if self.length else 2) * self._timeout
                self._move_deadline(min(due + len(chunk) / LEAST_BYTES_PER_SECOND, latest))
        return self._is_small_enough(self.size)

    def _move_deadline(self, when: float) -> None:
        if not self.deadline.expired():
            self.deadline.reschedule(when)

    def _is_small_enough(self, size: int) -> bool:
        if not self.wants_body:
            return size <= _DRAINED_BYTES
        return size <= self._max_bytes or self._fail(
            f"the answer is larger than the limit of {self._max_bytes / 1_000_000:g} MB"
        )

    def _fail(self, reason: str) -> bool:
        self.error = FetchError(Fault.ANSWER, reason)
        return False

    def result(self, failure: FetchError | None) -> Response:
        """`failure` ended the transfer early. That is no matter if only the head is wanted,
        or if the page has come to its end and only its length or last chunk is wrong.
        """
        # An idle handle still refers to its last reader, which must not keep the body alive.
        response, self.response = self.response, None
        if response and not self.wants_body:
            return response
        if self.error or not response:
            raise self.error or failure or FetchError(Fault.ANSWER, NOT_HTTP)
        response.body = b"".join(self._chunks)
        self._chunks.clear()
        if codings := response.headers.getall("Content-Encoding", ()):
            try:
                response.body = decode_content(response.body, ",".join(codings), self._max_bytes)
            except ValueError:
                raise failure or FetchError(Fault.TRANSIENT, BROKE_OFF) from None
            if not self._is_small_enough(len(response.body)) and self.error:
                raise self.error
        if failure and not response.body[-200:].rstrip().lower().endswith(b"</html>"):
            raise failure
        response.file_type = served_type(response.content_type, response.body)
        return response
