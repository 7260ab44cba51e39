"""A whole page or document, on its way to the store."""

import logging
from dataclasses import dataclass

from tshol.extract.document import Extracted, Unreadable, extract_document
from tshol.files.file_types import FileType
from tshol.importing.items import ImportContext, Item, Omission, Prepared, Problem
from tshol.store.page_types import Original, Page, pack_page

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class RawDocument:
    place: str
    url: str
    content_type: str
    body: bytes
    fetched_at: str | None = None
    noarchive: bool = False

    @property
    def size(self) -> int:
        return len(self.body)

    @property
    def is_html(self) -> bool:
        return self.content_type.startswith(FileType.HTML.value)

    def prepare(self, context: ImportContext) -> list[Prepared]:
        return self.extract(context).prepare(context)

    def extract(self, context: ImportContext) -> Item:
        try:
            found = extract_document(
                self.body, self.url, self.content_type, tables=context.tables, links=False
            )
        except Unreadable as error:
            return Problem(self.place, str(error))
        except Exception as error:  # A fault in one parser must not cost the other documents.
            logger.debug("Unexpected error while extracting %s", self.place, exc_info=True)
            return Problem(self.place, f"reading it failed with {type(error).__name__}")
        found.noarchive |= self.noarchive
        return _ExtractedDocument(self, found)


@dataclass(frozen=True, slots=True)
class _ExtractedDocument:
    raw: RawDocument
    found: Extracted

    @property
    def size(self) -> int:
        return self.raw.size

    def prepare(self, context: ImportContext) -> list[Prepared]:
        raw = self.raw
        original = Original(raw.content_type, raw.body)
        return packed_pages(raw.place, raw.url, self.found, context, raw.fetched_at, original)


def packed_pages(
    place: str,
    url: str,
    found: Extracted,
    context: ImportContext,
    fetched_at: str | None,
    original: Original | None = None,
) -> list[Prepared]:
    """The document, then what was left out. Never empty."""
    if found.unreadable:
        return [Problem(place, found.unreadable)]
    if found.refresh and found.is_stub:
        return [Problem(place, "it only redirects to another page")]
    if not (found.text.strip() or found.title):
        return [Problem(place, "it holds no text")]
    page = Page.from_extracted(url, found, fetched_at or context.now)
    page.is_dated = fetched_at is not None
    return [pack_page(page, original), *(Omission(place, missing) for missing in found.omissions)]
