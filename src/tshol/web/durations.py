"""How long requests took, counted in memory that all workers share."""

import ctypes
import fcntl
import mmap
import os
import sys
import tempfile
import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.reduction import DupFd
from typing import Any

BOUNDS = (0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1.0, 5.0, float("inf"))
"""The upper end of each bucket, in seconds."""
Labels = tuple[str, int]
"""A route and a status."""


class _Row(ctypes.Structure):
    _fields_ = (
        ("route", ctypes.c_char * 64),
        ("status", ctypes.c_int),  # 0 while the row is free
        ("counts", ctypes.c_uint64 * len(BOUNDS)),
        ("seconds", ctypes.c_double),
    )


_Table = _Row * 1024


class Durations:
    """Each process writes to a table of its own, so one that is killed blocks no other.

    A new process takes over a dead one's table, so no count ever falls.
    """

    def __init__(self, descriptor: int) -> None:
        memory = mmap.mmap(descriptor, 0)
        self._tables = (_Table * (len(memory) // ctypes.sizeof(_Table))).from_buffer(memory)
        self._table = self._claim_table(descriptor)
        self._rows = dict(_used_rows(self._table))
        self._lock = threading.Lock()

    def _claim_table(self, descriptor: int) -> Any:
        """The system lifts the claim when the process ends."""
        for number, table in enumerate(self._tables):
            with suppress(BlockingIOError, PermissionError):
                fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, number)
                return table
        raise RuntimeError("More workers are running than were planned for.")

    def add(self, route: str, status: int, seconds: float) -> None:
        with self._lock:
            row = self._rows.get((route, status))
            if row is None:
                row = self._table[len(self._rows)]
                row.route = route.encode()
                row.status = status  # last, since it shows the row to other processes
                self._rows[route, status] = row
            row.counts[bisect_left(BOUNDS, seconds)] += 1
            row.seconds += seconds

    def totals(self) -> Iterator[tuple[Labels, list[int], float]]:
        """Over all workers, dead or alive: the count in each bucket, and the sum of seconds."""
        groups: defaultdict[Labels, list[_Row]] = defaultdict(list)
        for table in self._tables:
            for labels, row in _used_rows(table):
                groups[labels].append(row)
        for labels, rows in sorted(groups.items()):
            counts = [sum(row.counts[bucket] for row in rows) for bucket in range(len(BOUNDS))]
            yield labels, counts, sum(row.seconds for row in rows)


def _used_rows(table: Any) -> Iterator[tuple[Labels, _Row]]:
    for row in table:
        if not row.status:
            return
        yield (row.route.decode(), row.status), row


class SharedMemory:
    """A file with no name, which no cleaner can find. Pass it to a process as that is started."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor

    def __reduce__(self) -> tuple[Any, ...]:
        return _inherit, (DupFd(self.descriptor),)


def _inherit(duplicate: Any) -> SharedMemory:
    return SharedMemory(duplicate.detach())


@contextmanager
def memory_for(processes: int) -> Iterator[SharedMemory]:
    with (
        os.fdopen(os.memfd_create("tshol-durations"), "r+b")
        if sys.platform == "linux"
        else tempfile.TemporaryFile()
    ) as file:
        file.truncate(processes * ctypes.sizeof(_Table))
        yield SharedMemory(file.fileno())
