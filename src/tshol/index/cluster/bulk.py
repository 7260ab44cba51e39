"""Bulk writes: a bounded number in flight, every item's result checked."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event
from typing import Any

import orjson

from tshol.index.cluster.client import WRITE_SECONDS, Client, TooLargeError, retry

BATCH_BYTES = 4_000_000
_BATCH_ITEMS = 5000
_ANSWER = "filter_path=error,items.*.status,items.*.error"


def put(identity: int | str, document: dict[str, Any]) -> bytes:
    return b'{"index":{"_id":"%s"}}\n%s\n' % (str(identity).encode(), orjson.dumps(document))


def update(identity: int, script: dict[str, Any]) -> bytes:
    return b'{"update":{"_id":"%d"}}\n%s\n' % (identity, orjson.dumps({"script": script}))


def erase(identity: int | str) -> bytes:
    return b'{"delete":{"_id":"%s"}}\n' % str(identity).encode()


def _batches(items: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch: list[bytes] = []
    size = 0
    for item in items:
        if batch and (size + len(item) > BATCH_BYTES or len(batch) == _BATCH_ITEMS):
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += len(item)
    if batch:
        yield batch


def _deliver(client: Client, alias: str, batch: list[bytes], stopped: Event) -> None:
    # Without require_alias, writing to an index that has gone would make a new one.
    path = f"/{alias}/_bulk?require_alias=true&timeout=30s&{_ANSWER}"

    def attempt() -> None:
        if stopped.is_set():
            return
        results = client.send("POST", path, b"".join(batch), WRITE_SECONDS).get("items", [])
        if len(results) != len(batch):
            raise client.refusal(502, {"type": "incomplete", "reason": "results are missing"})
        failed = [
            (item, client.refusal(result["status"], result["error"]))
            for item, wrapped in zip(batch, results, strict=True)
            for result in wrapped.values()
            if "error" in result
        ]
        batch[:] = [item for item, _ in failed]
        if failed:
            raise min((error for _, error in failed), key=lambda error: error.transient)

    try:
        retry(attempt, WRITE_SECONDS)
    except TooLargeError:
        if len(batch) == 1:
            raise
        for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :]):
            _deliver(client, alias, half, stopped)


def write(client: Client, alias: str, items: Iterable[bytes], in_flight: int = 1) -> None:
    """Returns once every copy has every item. Draws items no faster than the cluster takes them."""
    waiting: deque[Future[None]] = deque()
    stopped = Event()
    with ThreadPoolExecutor(in_flight) as senders:
        try:
            for batch in _batches(items):
                waiting.append(senders.submit(_deliver, client, alias, batch, stopped))
                if len(waiting) > in_flight:
                    waiting.popleft().result()
            for delivery in waiting:
                delivery.result()
        finally:
            stopped.set()
