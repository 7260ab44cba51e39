"""Locks between processes, and between threads, that die with their holder."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tshol.errors import TsholError

_POLL_SECONDS = 0.002


class BusyError(TsholError):
    """Another process holds the lock."""


def _acquire(descriptor: int, wait: float | None) -> bool:
    deadline = time.monotonic() + (wait or 0)
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait is None else fcntl.LOCK_NB))
        except BlockingIOError:
            if time.monotonic() >= deadline:
                return False
            time.sleep(_POLL_SECONDS)
        else:
            return True


@contextmanager
def hold(
    directory: Path, name: str, *, wait: float | None = None, busy: str = ""
) -> Iterator[None]:
    """Hold the named lock. Wait `wait` seconds (for ever if None), then raise `busy`."""
    folder = directory / "locks"
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder / f"{name}.lock", os.O_RDWR | os.O_CREAT, 0o666)
    try:
        if not _acquire(descriptor, wait):
            raise BusyError(busy or f"Another tshol process holds the {name} lock.")
        yield
    finally:
        os.close(descriptor)


def is_held(directory: Path, name: str) -> bool:
    try:
        with hold(directory, name, wait=0):
            return False
    except BusyError:
        return True
