"""Running the site: Granian supervises a few worker processes."""

import errno
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection, Pipe

from tshol import log
from tshol.child_process import ChildDiedError, ChildProcess, core_count, send_error
from tshol.errors import TsholError
from tshol.settings import Settings
from tshol.web.addresses import checked_public_url
from tshol.web.durations import memory_for
from tshol.web.overload import thread_count
from tshol.web.server import worker

MOST_DEFAULT_WORKERS = 4
MAX_OPEN_REQUESTS = 96
"""Granian refuses more in one worker. Requests that wait for their client do not count."""
STOP_SECONDS = 3


def serve(settings: Settings, on_ready: Callable[[str], None] | None = None) -> None:
    """Serve until Ctrl-C or SIGTERM. Call it from the main thread.

    Once requests are answered, prints the URL and passes it to `on_ready`, on another thread.
    """

    def announce(url: str) -> None:
        print(f"Serving on {url}", flush=True)
        if on_ready:
            on_ready(url)

    _supervise(settings, announce)


@contextmanager
def serving(settings: Settings, on_loss: Callable[[], None] = lambda: None) -> Iterator[str]:
    """Serve from another process, which ends with this one. Yields the URL and prints nothing.

    If that process ends unasked, `on_loss` is called on another thread.
    """
    with ChildProcess(__name__, partial(_serve_for_parent, settings), detach=True) as child:
        try:
            url = child.receive()
        except ChildDiedError:
            raise TsholError("The server stopped before it was ready.") from None
        asked_to_stop = threading.Event()

        def watch() -> None:
            child.wait()
            if not asked_to_stop.is_set():
                on_loss()

        threading.Thread(target=watch, daemon=True).start()
        try:
            yield url
        finally:
            asked_to_stop.set()


def _serve_for_parent(settings: Settings, connection: Connection) -> None:
    """The other end of `serving`. The closing of the connection is the sign to stop."""

    def stop_with_parent() -> None:
        connection.poll(None)
        os.kill(os.getpid(), signal.SIGTERM)

    def send_url(url: str) -> None:
        with suppress(ConnectionError):
            connection.send(url)

    threading.Thread(target=stop_with_parent, daemon=True).start()
    try:
        _supervise(settings, send_url)
    except TsholError as error:
        send_error(connection, error)


def _supervise(settings: Settings, on_ready: Callable[[str], None]) -> None:
    from granian import Granian
    from granian.constants import HTTPModes, Interfaces, PyRuntimes
    from granian.log import LogLevels
    from granian.server.mp import WorkerProcess

    checked_public_url(settings.server.public_url)
    workers = settings.server.workers or min(core_count(), MOST_DEFAULT_WORKERS)
    stopped = threading.Event()
    failures: list[str] = []
    reports, workers_end = Pipe(duplex=False)
    os.register_at_fork(after_in_child=reports.close)
    with (
        workers_end,
        _reserve(settings.server.host, settings.server.port) as reserved,
        # After SIGHUP, a worker's successor starts before it stops.
        memory_for(2 * workers) as memory,
    ):
        address, port = reserved.getsockname()[:2]
        local = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)

        def await_workers() -> None:
            with reports, suppress(EOFError):
                for _ in range(workers):
                    if problem := reports.recv():
                        failures.append(problem)
                        os.kill(os.getpid(), signal.SIGTERM)
                        return
            while not stopped.wait(0.02):
                if _accepts(local, port):
                    on_ready(f"http://{f'[{local}]' if ':' in local else local}:{port}")
                    return

        server = Granian(
            "tshol",
            address=address,
            port=port,
            interface=Interfaces.RSGI,
            py_runtime=PyRuntimes.threading,
            http=HTTPModes.http1,
            websockets=False,
            workers=workers,
            blocking_threads=thread_count(settings),
            backpressure=MAX_OPEN_REQUESTS,
            backpressure_timeout=100,
            respawn_failed_workers=True,
            respawn_interval=0,
            workers_kill_timeout=STOP_SECONDS,
            log_level=LogLevels.error,
            log_dictconfig=_LOG_TO_STDERR,
        )
        if sys.platform == "linux":  # Elsewhere the system's libraries do not survive a fork.
            worker.preload()
            WorkerProcess._spawn_method = "fork"  # Granian has no option for it.
        server.on_startup(threading.Thread(target=await_workers, daemon=True).start)
        try:
            server.serve(
                target_loader=partial(
                    worker.start, settings, memory, workers_end, log.is_verbose()
                ),
                wrap_loader=False,
            )
        except SystemExit:
            failures.append("The server's workers keep stopping; the cause is printed above.")
        finally:
            stopped.set()
    if failures:
        raise TsholError(failures[0])


_LOG_TO_STDERR = {
    "handlers": {
        name: {"class": "logging.StreamHandler", "stream": "ext://sys.stderr"}
        for name in ("console", "access")
    }
}


@contextmanager
def _reserve(host: str, port: int) -> Iterator[socket.socket]:
    """Hold the port without listening.

    The workers bind with SO_REUSEPORT, so by themselves they would share a port with another
    tshol and not notice.
    """
    if not 0 <= port <= 65535:
        raise TsholError(f"The port must be between 0 and 65535, not {port}.")
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise TsholError(f"Cannot listen on {host!r}: no such host or address.") from None
    family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    with socket.socket(family) as reserved:
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            reserved.bind(address)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise TsholError(
                    f"Port {port} is already in use on {host}. Choose another with --port."
                ) from None
            raise TsholError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        yield reserved


def _accepts(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True
