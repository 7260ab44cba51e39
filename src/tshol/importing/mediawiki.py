"""Reading a MediaWiki dump. Its articles are stored under the wiki's own addresses."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO

from tshol.extract.archives.mediawiki import WikiPage, read_dump
from tshol.extract.extracted import Unreadable
from tshol.extract.sandbox import run_limited
from tshol.importing.document import packed_pages
from tshol.importing.items import ImportContext, Item, Omission, Prepared, Problem
from tshol.importing.record_fields import fetch_time
from tshol.urls.normalize import normalize_url

_SECONDS = 10


def read_mediawiki(stream: BinaryIO, source: str, file_url: str) -> Iterator[Item]:
    others = 0
    try:
        for page in read_dump(stream):
            if page.is_article:
                url = normalize_url(page.url) or f"{file_url}#{page.path}"
                yield _Article(f"{source}, page {page.title}", url, page)
            else:
                others += 1
    except Unreadable as error:
        yield Problem(source, str(error), damaged=True)
    if others:
        yield Omission(source, f"redirects, talk pages, templates and the like ({others:,})")


@dataclass(frozen=True, slots=True)
class _Article:
    place: str
    url: str
    page: WikiPage

    @property
    def size(self) -> int:
        return len(self.page.wikitext)

    def prepare(self, context: ImportContext) -> list[Prepared]:
        try:
            edited_at = fetch_time(self.page.edited_at)
            found = run_limited(partial(self.page.extract, context.tables), _SECONDS)
        except (Unreadable, ValueError) as error:
            return [Problem(self.place, str(error))]
        if not found.text:
            return [Problem(self.place, "it holds no text")]
        return packed_pages(self.place, self.url, found, context, edited_at)
