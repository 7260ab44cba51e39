"""Turning items into packed pages, on every core once that pays."""

import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from multiprocessing.connection import Connection
from queue import SimpleQueue

from tshol.child_process import ChildDiedError, ChildProcess, core_count, run_jobs
from tshol.errors import TsholError
from tshol.importing.document import RawDocument
from tshol.importing.inputs import UnopenedFile
from tshol.importing.items import ImportContext, Item, Prepared, batches

_FORK = sys.platform == "linux"
SECONDS_ALONE = 0.05 if _FORK else 0.5
"""About what it costs to start the workers."""
MAX_WORKERS = 8
_PENDING_BYTES = 2**27

_child_context: ImportContext


def prepare_all(items: Iterable[Item], context: ImportContext) -> Iterator[Prepared]:
    """In the order of the items. A small import is done before any worker starts.

    Call it with no lock held and no store open, since a forked worker would share them.
    """
    waiting = batches(items, _size)
    workers = min(core_count(), MAX_WORKERS)
    started = time.thread_time()
    for batch in waiting:
        yield from _prepare(batch, context)
        if workers > 1 and time.thread_time() - started >= SECONDS_ALONE:
            yield from _prepare_in_pool(waiting, workers, context)


def _size(item: Item) -> int:
    return item.size


def _prepare(batch: list[Item], context: ImportContext) -> list[Prepared]:
    """All are opened, then extracted, then packed: each step's code stays in the CPU's cache."""
    opened = (each for i in batch for each in (i.open() if isinstance(i, UnopenedFile) else [i]))
    prepared: list[Prepared] = []
    for items in batches(opened, _size):
        # Another format may unpack to far more than its size, so it is packed at once.
        read = [
            i.extract(context) if isinstance(i, RawDocument) and i.is_html else i for i in items
        ]
        prepared += (each for item in read for each in item.prepare(context))
    return prepared


def _prepare_in_pool(
    waiting: Iterator[list[Item]], workers: int, context: ImportContext
) -> Iterator[Prepared]:
    """Each batch takes a thread, which waits for an idle child to prepare it."""
    children = [
        ChildProcess(__name__, partial(_serve, context), fork=_FORK) for _ in range(workers)
    ]
    idle: SimpleQueue[ChildProcess] = SimpleQueue()
    for child in children:
        idle.put(child)

    def prepare_in_child(batch: list[Item]) -> list[Prepared]:
        child = idle.get()
        try:
            return child.call(partial(_prepare_with_child_context, batch))
        finally:
            idle.put(child)

    threads = ThreadPoolExecutor(workers)
    pending: deque[tuple[Future[list[Prepared]], int]] = deque()
    try:
        for batch in waiting:
            future = threads.submit(prepare_in_child, batch)
            pending.append((future, sum(map(_size, batch))))
            while len(pending) > 3 * workers or sum(size for _, size in pending) > _PENDING_BYTES:
                yield from pending.popleft()[0].result()
        while pending:
            yield from pending.popleft()[0].result()
    except ChildDiedError:
        raise TsholError(
            "A process that was reading documents died, perhaps for lack of memory. "
            "Nothing was imported."
        ) from None
    finally:
        for child in children:
            child.kill()
        threads.shutdown(cancel_futures=True)
        for child in children:
            child.close()


def _serve(context: ImportContext, connection: Connection) -> None:
    """The context can hold large encoding tables, so a child gets it once, not with each batch."""
    global _child_context
    _child_context = context
    run_jobs(connection)


def _prepare_with_child_context(batch: list[Item]) -> list[Prepared]:
    return _prepare(batch, _child_context)
