"""One light HTTP client for both sides: ready-made bytes on bare sockets, each query sent once.

wrk is no lighter by enough to matter, but it runs for a time rather than through a list, so the
two sides would answer different queries, and it adds made-up samples to the latencies.
"""

import re
import selectors
import socket
import statistics
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from urllib.parse import urlsplit

_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)
_SILENCE_SECONDS = 120


def request(path: str, body: bytes = b"") -> bytes:
    content = f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n" if body else ""
    method = "POST" if body else "GET"
    return f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{content}\r\n".encode() + body


@dataclass
class Run:
    seconds: float
    latencies: list[float]
    answers: list[bytes]
    """The bodies of the responses with status 200."""
    failures: list[tuple[bytes, bytes]]
    """Each other response, after its request."""

    @property
    def failed(self) -> int:
        return len(self.failures)

    @property
    def mean_ms(self) -> float:
        return 1000 * statistics.fmean(self.latencies)

    @property
    def p99_ms(self) -> float:
        return 1000 * statistics.quantiles(self.latencies, n=100, method="inclusive")[-1]

    @property
    def rate(self) -> float:
        return len(self.answers) / self.seconds


def run(url: str, requests: Sequence[bytes], clients: int) -> Run:
    """Each client sends its next request as soon as it has the last one's answer."""
    address, waiting = urlsplit(url), iter(requests)
    latencies: list[float] = []
    answers: list[bytes] = []
    failures: list[tuple[bytes, bytes]] = []
    in_flight: dict[socket.socket, tuple[float, bytes, bytearray]] = {}

    def send_next(connection: socket.socket) -> None:
        if (message := next(waiting, None)) is None:
            in_flight.pop(connection, None)
            selector.unregister(connection)
        else:
            in_flight[connection] = time.perf_counter(), message, bytearray()
            connection.sendall(message)

    def receive(connection: socket.socket) -> None:
        sent_at, message, received = in_flight[connection]
        if not (chunk := connection.recv(1 << 16)):
            raise ConnectionError(f"{url} hung up")
        received += chunk
        body_start = received.find(b"\r\n\r\n") + 4
        length = _LENGTH.search(received, 0, body_start)
        if length and len(received) >= body_start + int(length[1]):
            latencies.append(time.perf_counter() - sent_at)
            send_next(connection)
            if received.startswith(b"HTTP/1.1 200"):
                answers.append(bytes(received[body_start:]))
            else:
                failures.append((message, bytes(received)))

    with ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        for _ in range(clients):
            connection = socket.create_connection((address.hostname, address.port))
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            selector.register(stack.enter_context(connection), selectors.EVENT_READ, connection)
        started = time.perf_counter()
        for key in list(selector.get_map().values()):
            send_next(key.data)
        while in_flight:
            if not (ready := selector.select(_SILENCE_SECONDS)):
                raise TimeoutError(f"{url} stopped answering")
            for key, _ in ready:
                receive(key.data)
        return Run(time.perf_counter() - started, latencies, answers, failures)
