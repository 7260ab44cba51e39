"""Reading scans by OCR beside the crawl, one at a time."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future

from multidict import CIMultiDict, CIMultiDictProxy

from tshol.crawl.net.http_client import Response
from tshol.crawl.pipeline.extract import Extractor
from tshol.crawl.pipeline.results import ReadScan
from tshol.crawl.policy.scope import Scope
from tshol.extract.extracted import Extracted, Unreadable
from tshol.files.file_types import served_type
from tshol.store.crawl import scans
from tshol.store.database import Store

MOST_UNCLAIMED = 4
"""Read scans whose hosts have not yet recorded them. With this many, the lane waits."""


class OcrLane:
    """A scan stays in the store until its host's task has recorded it, so a crash loses none."""

    def __init__(self, store: Store, extractor: Extractor) -> None:
        self.task: asyncio.Task[None] | None = None
        self.finished: dict[int, ReadScan] = {}
        """By host id."""
        self._store, self._extractor = store, extractor

    def tick(self, scope_if_wanted: Callable[[str, int, int], Scope | None]) -> None:
        """Start on the next scan, if free. The function takes its URL, host and site."""
        if self.task and self.task.done():
            self.task.result()
            self.task = None
        if self.task or len(self.finished) >= MOST_UNCLAIMED:
            return
        for url_id, url, host, site in scans.waiting(self._store):
            scope = None if host in self.finished else scope_if_wanted(url, host, site)
            if scope and (saved := scans.load(self._store, url_id)):
                response = Response(url, 200, CIMultiDictProxy(CIMultiDict(saved[0])), saved[1])
                response.file_type = served_type(response.content_type, response.body)
                self.task = asyncio.create_task(self._read(host, response, scope.options.encoding))
                return

    async def _read(self, host: int, response: Response, encoding: str) -> None:
        result: Future[Extracted | Unreadable] = Future()
        result.set_running_or_notify_cancel()

        def read() -> None:
            try:
                result.set_result(self._extractor.read_scan(response, encoding))
            except Unreadable as error:
                result.set_result(error)

        # A daemon, since Ctrl-C would otherwise wait for the end of a book.
        threading.Thread(target=read, name="ocr", daemon=True).start()
        self.finished[host] = ReadScan(response, await asyncio.wrap_future(result))
