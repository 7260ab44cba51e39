"""Loopback hosts for the crawl benchmarks, and the cost of a process that crawls them."""

import asyncio
import mimetypes
import os
import subprocess
import tarfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

Respond = Callable[[int, str, str], tuple[str, bytes] | None]
"""From a host's number, its origin and a path to a content type and a body; None is a 404."""

_OWN_ORIGINS = (b"https://dzongsarinstitute.org.in", b"http://localhost:1313")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def run(command: list[str | Path]) -> Cost:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{command[:4]} failed")
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - started, cpu, usage.ru_maxrss / 1024, output)


class _Connection(asyncio.Protocol):
    def __init__(self, respond: Respond, host: int) -> None:
        self._respond, self._host, self._received = respond, host, b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self._transport = transport
        self._origin = f"http://127.0.0.1:{transport.get_extra_info('sockname')[1]}"

    def data_received(self, data: bytes) -> None:
        *requests, self._received = (self._received + data).split(b"\r\n\r\n")
        for request in requests:
            found = self._respond(self._host, self._origin, request.split(b" ", 2)[1].decode())
            kind, body = found or ("text/plain", b"")
            head = (
                f"HTTP/1.1 {'200 OK' if found else '404 Not Found'}\r\n"
                f"Content-Type: {kind}\r\nContent-Length: {len(body)}\r\n\r\n"
            )
            self._transport.write(head.encode() + body)


@contextmanager
def hosts(count: int, respond: Respond) -> Iterator[list[str]]:
    """Yields their origins."""
    loop = asyncio.new_event_loop()
    servers = [
        loop.run_until_complete(loop.create_server(partial(_Connection, respond, n), "127.0.0.1"))
        for n in range(count)
    ]
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield [f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}" for server in servers]
    finally:
        for server in servers:
            loop.call_soon_threadsafe(server.close)
        loop.call_soon_threadsafe(loop.stop)
        thread.join()


def real_site(data_dir: Path) -> Respond:
    """The site in site.tar.xz, with its links to itself turned to the host that serves it."""
    with tarfile.open(data_dir / "site.tar.xz") as archive:
        opened = ((member.name, archive.extractfile(member)) for member in archive)
        files = {name.removeprefix("."): file.read() for name, file in opened if file}

    def respond(host: int, origin: str, target: str) -> tuple[str, bytes] | None:
        path = unquote(target.partition("?")[0])
        path = path if path in files else path.rstrip("/") + "/index.html"
        if path not in files:
            return None
        body = files[path]
        for own in _OWN_ORIGINS:
            body = body.replace(own, origin.encode())
        return mimetypes.guess_type(path)[0] or "text/plain", body

    return respond
