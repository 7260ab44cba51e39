"""What a process and all its descendants use."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil


def _total(pid: int, measure: Callable[[psutil.Process], float]) -> float:
    total = 0.0
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += measure(process)
    return total


def cpu_seconds(pid: int) -> float:
    return _total(pid, lambda process: sum(process.cpu_times()[:2]))


def proportional_megabytes(pid: int) -> float:
    """Mapped index files count too; a page that processes share counts once."""
    return _total(pid, lambda process: process.memory_full_info().pss) / 1e6


def mapped_megabytes(pid: int, folder: Path) -> float:
    """The part of `proportional_megabytes` that is this folder's files, in the system's cache."""

    def mapped(process: psutil.Process) -> float:
        return sum(m.pss for m in process.memory_maps() if m.path.startswith(str(folder.resolve())))

    return _total(pid, mapped) / 1e6


def resident_megabytes(pid: int) -> float:
    """Cheap enough to sample during a timing, but a shared page counts for each process."""
    return _total(pid, lambda process: process.memory_info().rss) / 1e6


def disk_megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6
