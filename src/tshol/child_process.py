"""The one way in which tshol starts another Python process and talks to it.

Values cross as pickles. A child leaves Ctrl-C to its parent, and ends after its current job
once the parent has closed the connection or died.
"""

import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, Pipe
from typing import Any, Self, TypeVar, cast
from weakref import WeakSet

from tshol import log
from tshol.errors import TsholError

T = TypeVar("T")
Main = Callable[[Connection], None]

logger = logging.getLogger(__name__)
_parent_ends: WeakSet[Connection] = WeakSet()


class ChildDiedError(Exception):
    def __init__(self, status: int) -> None:
        super().__init__(f"the process ended with status {status}")
        self.status = status
        """Its exit code, or minus the signal that ended it."""


class StillRunningError(Exception):
    """The child has not answered within the time given. It goes on."""


def core_count() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def send_error(connection: Connection, error: Exception) -> None:
    """In a child: have the parent's `receive` raise this error, with its traceback as a note."""
    frames = "".join(traceback.format_exception(error))
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        error = (TsholError if isinstance(error, TsholError) else RuntimeError)(str(error))
    error.add_note(f"In the child process:\n{frames.rstrip()}")
    try:
        connection.send(error)
    except ConnectionError:
        logger.error("Work in the background has failed: %s", error)


def run_jobs(connection: Connection) -> None:
    """A child's usual main function: call each job that arrives, and send back its result."""
    while True:
        job = connection.recv()
        try:
            result = job()
        except MemoryError:
            raise
        except Exception as error:
            send_error(connection, error)
        else:
            connection.send(result)


class ChildProcess:
    """For one thread at a time, except that any thread may call `kill` or `wait`."""

    def __init__(
        self, name: str, main: Main = run_jobs, *, fork: bool = False, detach: bool = False
    ) -> None:
        """`name` shows in the list of processes.

        With `fork` the child starts at once, with every module loaded. That is safe only on
        Linux, and while no other thread, lock or store is in use. With `detach` it gets no
        signal that is sent to the parent's process group.
        """
        self._connection, child_end = Pipe()
        _parent_ends.add(self._connection)
        self._owes_answer = False
        # The child inherits the block, so Ctrl-C cannot reach it before it ignores that.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            self._process = _Forked(child_end, main) if fork else _spawn(child_end, name, detach)
        finally:
            child_end.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        if not fork:
            self._send((main, log.is_verbose()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_idle(self) -> bool:
        """Whether it can take another job: it is alive, and has answered the last one."""
        return not self._owes_answer and self._process.poll() is None

    def call(self, job: Callable[[], T], timeout: float | None = None) -> T:
        """The job's result. Its exception is raised here."""
        self._owes_answer = True
        self._send(job)
        return cast(T, self.receive(timeout))

    def receive(self, timeout: float | None = None) -> Any:
        try:
            if timeout is not None and not self._connection.poll(timeout):
                raise StillRunningError
            value = self._connection.recv()
        except (EOFError, OSError):
            raise ChildDiedError(self.wait()) from None
        self._owes_answer = False
        if isinstance(value, Exception):
            raise value
        return value

    def _send(self, value: object) -> None:
        with suppress(ConnectionError):  # `receive` then says how the child ended.
            self._connection.send(value)

    def wait(self) -> int:
        return self._process.wait()

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        """Wait for the child to finish its current job and end."""
        self._connection.close()
        self.wait()


def call_in_child(name: str, job: Callable[[], T], timeout: float | None = None) -> T:
    """Run one job in a new process. After StillRunningError it goes on in the background.

    Ctrl-C at the terminal interrupts the job too, since the caller may be on a thread that
    cannot be interrupted.
    """
    child = ChildProcess(name)
    try:
        return child.call(partial(_interruptibly, job), timeout)
    except KeyboardInterrupt:
        child.kill()
        raise
    finally:
        threading.Thread(target=child.close, daemon=True).start()


def _interruptibly(job: Callable[[], T]) -> T:
    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        return job()
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def _spawn(child_end: Connection, name: str, detach: bool) -> "subprocess.Popen[bytes]":
    # -P: never import from the working directory, which may hold downloaded files.
    start = f"import {__name__} as child; child.start({child_end.fileno()})"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", start, name],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        pass_fds=[child_end.fileno()],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=detach,
    )


def start(descriptor: int) -> None:
    """The entry point of a child that is not forked."""

    def receive_main(connection: Connection) -> None:
        main, verbose = connection.recv()
        log.configure(verbose=verbose)
        main(connection)

    _run(Connection(descriptor), receive_main)


def _run(connection: Connection, main: Main) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    with suppress(EOFError, ConnectionError):  # The parent has closed its end.
        main(connection)


class _Forked:
    """The parts of Popen that ChildProcess uses, for a forked child."""

    def __init__(self, connection: Connection, main: Main) -> None:
        self._status: int | None = None
        self._reaping = threading.Lock()
        self._pid = os.fork()
        if self._pid == 0:
            try:
                _run(connection, main)
                os._exit(0)
            finally:
                os._exit(1)

    def _reap(self, options: int) -> int | None:
        with self._reaping:
            if self._status is None:
                pid, status = os.waitpid(self._pid, options)
                self._status = os.waitstatus_to_exitcode(status) if pid else None
            return self._status

    def poll(self) -> int | None:
        return self._reap(os.WNOHANG)

    def wait(self) -> int:
        return self._reap(0) or 0

    def kill(self) -> None:
        if self._status is None:
            with suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)


def _close_parent_ends() -> None:
    """A copy of one, in a forked process, would hide the parent's end from its child."""
    for connection in list(_parent_ends):
        connection.close()


os.register_at_fork(after_in_child=_close_parent_ends)
