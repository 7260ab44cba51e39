"""Locks between processes that die with their holder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from tshol.errors import TsholError


class BusyError(TsholError):
    """Another process holds the lock."""


def _lock(directory: Path, name: str) -> FileLock:
    return FileLock(directory / "locks" / f"{name}.lock")


@contextmanager
def hold(directory: Path, name: str, *, wait: float = -1, busy: str = "") -> Iterator[None]:
    """Hold the named lock. Wait `wait` seconds (for ever if negative), then raise `busy`."""
    lock = _lock(directory, name)
    try:
        lock.acquire(timeout=wait, poll_interval=0.002)
    except Timeout:
        raise BusyError(busy or f"Another tshol process holds the {name} lock.") from None
    try:
        yield
    finally:
        lock.release()


def is_held(directory: Path, name: str) -> bool:
    try:
        with hold(directory, name, wait=0):
            return False
    except BusyError:
        return True
