"""HTTP/1.1 by hand, for answers that browsers read and libcurl refuses.

libcurl still makes the connection, so the address check, the proxy and TLS are the same.
"""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import pycurl

from tshol.crawl.net.answer_reader import BROKE_OFF, MOST_HEADER_BYTES, AnswerReader
from tshol.crawl.net.response import Fault, FetchError

_POLL_SECONDS = 0.01
_PIECE = 1 << 16
_ABRUPT = re.compile("unexpected (?:tls )?eof", re.IGNORECASE)
_CHUNK_SIZE = re.compile(rb"([0-9a-fA-F]{1,15})[ \t]*(?:;.*)?\r?\n")


def is_abrupt_close(error: pycurl.error) -> bool:
    """Many servers end TLS without saying so."""
    code, message = error.args
    return code == pycurl.E_RECV_ERROR and bool(_ABRUPT.search(message))


class Connection:
    def __init__(self, curl: pycurl.Curl) -> None:
        self._curl, self._buffer = curl, bytearray()

    async def send(self, data: bytes) -> None:
        while data:
            try:
                data = data[self._curl.send(data) :]
            except BlockingIOError:
                await asyncio.sleep(_POLL_SECONDS)

    async def _receive(self) -> bool:
        await asyncio.sleep(0)
        while True:
            try:
                piece = self._curl.recv(_PIECE)
            except BlockingIOError:
                await asyncio.sleep(_POLL_SECONDS)
            except pycurl.error as error:
                if is_abrupt_close(error):
                    return False
                raise
            else:
                self._buffer += piece
                return bool(piece)

    async def read(self, most: int) -> bytes:
        """Empty at the end."""
        if not self._buffer:
            await self._receive()
        piece = bytes(self._buffer[:most])
        del self._buffer[:most]
        return piece

    async def line(self) -> bytes:
        while (end := self._buffer.find(b"\n")) < 0 and len(self._buffer) <= MOST_HEADER_BYTES:
            if not await self._receive():
                raise FetchError(Fault.TRANSIENT, BROKE_OFF)
        return await self.read(end + 1 or len(self._buffer))


@asynccontextmanager
async def connect(curl: pycurl.Curl) -> AsyncIterator[Connection]:
    """Uses up the handle. It gets a multi of its own, since it must stay in one while in use."""
    curl.setopt(pycurl.CONNECT_ONLY, 1)
    curl.setopt(pycurl.HTTPPROXYTUNNEL, 1)
    multi = pycurl.CurlMulti()
    multi.add_handle(curl)
    try:
        while multi.perform()[1]:
            await asyncio.sleep(_POLL_SECONDS)
        for _, code, message in multi.info_read()[2]:
            raise pycurl.error(code, message)
        yield Connection(curl)
    finally:
        multi.remove_handle(curl)
        multi.close()


async def read_answer(connection: Connection, reader: AnswerReader) -> None:
    while not reader.response:
        if not reader.add_line(await connection.line()):
            return
    if not reader.wants_body:
        return
    if not reader.is_chunked:
        await _read_body(connection, reader, reader.length)
        return
    line = await connection.line()
    if not _CHUNK_SIZE.fullmatch(line):  # A script wrote the header, and nothing made chunks.
        if reader.add_body(line):
            await _read_body(connection, reader, None)
        return
    while size := _CHUNK_SIZE.fullmatch(line):
        if not (length := int(size[1], 16)) or not await _read_body(connection, reader, length):
            return
        if (await connection.line()).strip():
            break
        line = await connection.line()
    raise FetchError(Fault.TRANSIENT, BROKE_OFF)


async def _read_body(connection: Connection, reader: AnswerReader, left: int | None) -> bool:
    """`left` bytes, or all until the connection closes. Returns whether the reader wants more."""
    while left != 0:
        if not (piece := await connection.read(min(left or _PIECE, _PIECE))):
            if left:
                raise FetchError(Fault.TRANSIENT, BROKE_OFF)
            break
        if not reader.add_body(piece):
            return False
        left = left and left - len(piece)
    return True
