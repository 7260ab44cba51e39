"""A whole HTML page, text file or PDF, on its way to the store."""

from dataclasses import dataclass

from tshol.extract.document import Unreadable, extract_document
from tshol.importing.items import ImportContext, Prepared, Problem
from tshol.store.pages import Original, Page, pack_page

_MAX_REDIRECT_TEXT = 500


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
        if found.refresh and len(found.text) < _MAX_REDIRECT_TEXT:
            return [Problem(self.place, "it only redirects to another page")]
        if not (found.text.strip() or found.title):
            return [Problem(self.place, "it holds no text")]
        page = Page(
            self.url,
            found.title,
            found.text,
            found.date,
            found.language,
            self.fetched_at or context.now,
            self.noarchive or found.noarchive,
        )
        return [pack_page(page, Original(self.content_type, self.body))]
