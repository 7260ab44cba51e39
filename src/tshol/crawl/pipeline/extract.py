"""Stage 3, extract: a response's document or listing. Slow parsing leaves the event loop."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from tshol.crawl.net.http_client import Response
from tshol.crawl.net.robots import header_directives
from tshol.errors import TsholError
from tshol.extract.document import extract_document
from tshol.extract.extracted import Extracted, Link, Unreadable
from tshol.extract.html.head import parse_refresh
from tshol.extract.legacy_encodings import load_tables
from tshol.extract.sitemaps_feeds import Listing, NotAListing, read_listing
from tshol.files.file_types import DOCUMENT_TYPES, FileType, has_markup
from tshol.urls.normalize import normalize_url

T = TypeVar("T")
_QUICK_BYTES = 100_000
_SLOW_AT_ONCE = 2

logger = logging.getLogger(__name__)


class Extractor:
    """Raises Unreadable where nothing can be parsed, so that no page can end the run."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._tables = load_tables(directory)
        self._slow = asyncio.Semaphore(_SLOW_AT_ONCE)

    def reload_tables(self) -> None:
        try:
            self._tables = load_tables(self._directory)
        except TsholError as error:
            logger.warning("The crawl keeps the encoding tables that it had. %s", error)

    async def extract(
        self, response: Response, encoding: str, *, as_listing: bool
    ) -> Extracted | Listing | None:
        """None if the response has no content, or none of a type that is read.

        A scan raises NeedsOcr. What was taken for a listing may turn out to be a page.
        """
        if response.has_content and (as_listing or response.file_type is FileType.XML):
            work = partial(read_listing, response.body, response.url)
            try:
                return await self._run(work, response.url, slow=True)
            except NotAListing:
                if response.file_type not in (FileType.HTML, FileType.UNDECLARED):
                    raise
        document = await self.document(response, encoding)
        return document and _completed(document, response)

    async def document(self, response: Response, encoding: str) -> Extracted | None:
        """What the body alone says. `encoding` overrides the one that it declares."""
        if not response.has_content or response.file_type not in DOCUMENT_TYPES:
            return None
        slow = len(response.body) > _QUICK_BYTES or is_file(response)
        return await self._run(self._job(response, encoding, scans=False), response.url, slow=slow)

    def read_scan(self, response: Response, encoding: str) -> Extracted:
        """May take many minutes. Any thread may call it."""
        job = self._job(response, encoding, scans=True)
        return _completed(_guarded(job, response.url), response)

    def _job(self, response: Response, encoding: str, *, scans: bool) -> Callable[[], Extracted]:
        given = (response.body, response.url, response.content_type)
        charset = encoding or None
        return partial(extract_document, *given, charset=charset, tables=self._tables, scans=scans)

    async def _run(self, work: Callable[[], T], url: str, *, slow: bool) -> T:
        if slow:
            async with self._slow:
                return await asyncio.to_thread(_guarded, work, url)
        result = _guarded(work, url)
        # Other hosts' pages are parsed next, while the parser is in the CPU's caches.
        await asyncio.sleep(0)
        return result


def is_file(response: Response) -> bool:
    """Whether it is a document other than a web page."""
    kind = response.file_type
    if kind is FileType.UNDECLARED:
        return not has_markup(response.body)
    return kind is not FileType.HTML and kind in DOCUMENT_TYPES


def _guarded(work: Callable[[], T], url: str) -> T:
    try:
        return work()
    except Unreadable:
        raise
    except Exception as error:
        # Otherwise the URL would be first in the queue after every restart.
        logger.exception("Unexpected error while extracting %s", url)
        raise Unreadable(f"reading it failed with {type(error).__name__}") from error


def _completed(document: Extracted, response: Response) -> Extracted:
    _apply_headers(document, response)
    _add_implied_links(document, response.url)
    return document


def _apply_headers(document: Extracted, response: Response) -> None:
    """X-Robots-Tag and Refresh count as their meta tags do."""
    directives = header_directives(response)
    document.noindex |= "noindex" in directives
    document.nofollow |= "nofollow" in directives
    document.noarchive |= "noarchive" in directives
    document.nosnippet |= "nosnippet" in directives
    if refresh := parse_refresh(response.header("Refresh") or ""):
        target = normalize_url(refresh[1], response.url)
        document.refresh = None if target == response.url else target


def _add_implied_links(document: Extracted, url: str) -> None:
    if document.refresh:
        document.links = (Link(document.refresh), *document.links)
    if document.canonical and document.canonical != url:
        document.links = (*document.links, Link(document.canonical))
