"""Turning items into packed pages, on every core once that pays."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

from tshol.errors import TsholError
from tshol.importing.items import ImportContext, Item, Prepared

# A fork starts at once, with every module loaded, but is only safe on Linux.
_START_METHOD, SECONDS_ALONE = ("fork", 0.05) if sys.platform == "linux" else ("spawn", 0.5)
MAX_WORKERS = 8
_BATCH_BYTES = 2**19
_BATCH_ITEMS = 64
_PENDING_BYTES = 2**27

_worker_context: ImportContext


def prepare_all(items: Iterable[Item], context: ImportContext) -> Iterator[Prepared]:
    """In the order of the items. A small import is done before any worker starts.

    Call it with no lock held and no store open, since a forked worker would share them.
    """
    batches = _batches(items)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, MAX_WORKERS)
    started = time.thread_time()
    for batch in batches:
        yield from _prepare(batch, context)
        if workers > 1 and time.thread_time() - started >= SECONDS_ALONE:
            yield from _prepare_in_pool(batches, workers, context)


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += item.size
        if size >= _BATCH_BYTES or len(batch) == _BATCH_ITEMS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _prepare(batch: list[Item], context: ImportContext) -> list[Prepared]:
    return [prepared for item in batch for prepared in item.prepare(context)]


def _prepare_in_pool(
    batches: Iterator[list[Item]], workers: int, context: ImportContext
) -> Iterator[Prepared]:
    pool = ProcessPoolExecutor(
        workers, multiprocessing.get_context(_START_METHOD), _start_worker, (context,)
    )
    pending: deque[tuple[Future[list[Prepared]], int]] = deque()
    try:
        for batch in batches:
            future = pool.submit(_prepare_in_worker, batch)
            pending.append((future, sum(item.size for item in batch)))
            while len(pending) > 3 * workers or sum(size for _, size in pending) > _PENDING_BYTES:
                yield from pending.popleft()[0].result()
        while pending:
            yield from pending.popleft()[0].result()
    except BrokenExecutor:
        raise TsholError(
            "A process that was reading documents died, perhaps for lack of memory. "
            "Nothing was imported."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(context: ImportContext) -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    global _worker_context
    _worker_context = context
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def exit_with_parent() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


def _prepare_in_worker(batch: list[Item]) -> list[Prepared]:
    return _prepare(batch, _worker_context)
