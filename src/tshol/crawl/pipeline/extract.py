"""Extraction during a crawl: slow work leaves the event loop, and no page can end the run."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from tshol.crawl.net.http_client import Response
from tshol.errors import TsholError
from tshol.extract.document import extract_document
from tshol.extract.extracted import Extracted, Unreadable
from tshol.extract.legacy_encodings import load_tables
from tshol.extract.sitemaps_feeds import Listing, read_listing

T = TypeVar("T")
_QUICK_BYTES = 100_000
_SLOW_AT_ONCE = 2


def is_pdf(response: Response) -> bool:
    return "pdf" in response.content_type or b"%PDF-" in response.body[:1024]


def is_document(response: Response) -> bool:
    kind = response.content_type.partition(";")[0].strip().lower()
    return kind in ("", "text/plain") or "html" in kind or is_pdf(response)


def is_listing(response: Response) -> bool:
    kind = response.content_type.partition(";")[0].lower()
    return kind.endswith("xml") and "html" not in kind and "svg" not in kind


class Reader:
    """Raises Unreadable where nothing can be parsed."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._tables = load_tables(directory)
        self._slow = asyncio.Semaphore(_SLOW_AT_ONCE)

    def reload_tables(self) -> None:
        """A faulty table does not end a running crawl; `tshol reextract` names the fault."""
        with suppress(TsholError):
            self._tables = load_tables(self._directory)

    async def document(self, response: Response, encoding: str) -> Extracted:
        given = (response.body, response.url, response.content_type)
        work = partial(extract_document, *given, charset=encoding or None, tables=self._tables)
        return await self._run(work, len(response.body) > _QUICK_BYTES or is_pdf(response))

    async def listing(self, response: Response) -> Listing:
        return await self._run(partial(read_listing, response.body, response.url), True)

    async def _run(self, work: Callable[[], T], slow: bool) -> T:
        try:
            if not slow:
                result = work()
                # Other hosts' pages are parsed next, while the parser is in the CPU's caches.
                await asyncio.sleep(0)
                return result
            async with self._slow:
                return await asyncio.to_thread(work)
        except Unreadable:
            raise
        except Exception as error:
            # The URL would be first in the queue after every restart.
            raise Unreadable(f"reading it failed with {type(error).__name__}") from error
