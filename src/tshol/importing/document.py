"""A whole HTML page, text file or PDF, on its way to the store."""

from dataclasses import dataclass

from tshol.extract.document import Unreadable, extract_document
from tshol.importing.items import ImportContext, Prepared, Problem
from tshol.store.page_types import Original, Page, pack_page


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

    def prepare(self, context: ImportContext) -> list[Prepared]:
        try:
            found = extract_document(
                self.body, self.url, self.content_type, tables=context.tables, links=False
            )
        except Unreadable as error:
            return [Problem(self.place, str(error))]
        if found.unreadable:
            return [Problem(self.place, found.unreadable)]
        if found.refresh and found.is_stub:
            return [Problem(self.place, "it only redirects to another page")]
        if not (found.text.strip() or found.title):
            return [Problem(self.place, "it holds no text")]
        fetched_at = self.fetched_at or context.now
        page = Page.from_extracted(self.url, found, fetched_at, noarchive=self.noarchive)
        page.is_dated = self.fetched_at is not None
        return [pack_page(page, Original(self.content_type, self.body))]
