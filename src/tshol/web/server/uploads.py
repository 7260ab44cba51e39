"""Requests that wait for their bodies. They wait on an event loop, and so hold no thread."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from granian.rsgi import HTTPProtocol

GRACE_SECONDS = 30
SLOWEST_BYTES_PER_SECOND = 1000
THREADS = 4
MOST_COMPLETE = 32
"""Requests that have their bodies, and run or wait for a thread."""


class Uploads:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._threads = ThreadPoolExecutor(THREADS)
        self._room = asyncio.Semaphore(MOST_COMPLETE)
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def add(self, protocol: HTTPProtocol, limit: int, answer: Callable[[bytes], None]) -> None:
        """Returns at once. `answer` gets the body, on a thread that readers do not use."""
        asyncio.run_coroutine_threadsafe(self._finish(protocol, limit, answer), self._loop)

    async def _finish(
        self, protocol: HTTPProtocol, limit: int, answer: Callable[[bytes], None]
    ) -> None:
        try:
            body = await _receive(protocol, limit)
        except TimeoutError:
            _refuse(protocol, 408)
        except ConnectionError:
            _refuse(protocol, 400)
        else:
            if self._room.locked():
                _refuse(protocol, 503)
                return
            async with self._room:
                await self._loop.run_in_executor(self._threads, answer, body)


async def _receive(protocol: HTTPProtocol, limit: int) -> bytes:
    """The body, or enough of it to show that it is over the limit."""
    loop = asyncio.get_running_loop()
    arrivals: asyncio.Queue[tuple[bytes, bool] | None] = asyncio.Queue()

    def on_data(piece: bytes, last: bool) -> None:
        loop.call_soon_threadsafe(arrivals.put_nowait, (piece, last))

    def on_error() -> None:
        loop.call_soon_threadsafe(arrivals.put_nowait, None)

    reader, body, last = protocol.reader(), bytearray(), False
    started = loop.time()
    while not last and len(body) <= limit:
        abort = reader.read(on_data, on_error)
        try:
            async with asyncio.timeout_at(
                started + GRACE_SECONDS + len(body) / SLOWEST_BYTES_PER_SECOND
            ):
                arrival = await arrivals.get()
        except TimeoutError:
            abort()
            raise
        if arrival is None:
            raise ConnectionError
        piece, last = arrival
        body += piece
    return bytes(body)


def _refuse(protocol: HTTPProtocol, status: int) -> None:
    protocol.write(status, [("Connection", "close")])
