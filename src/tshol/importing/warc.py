"""Reading WARC, WET and WACZ files: other crawlers' captures, and our own exports."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO
from urllib.parse import unquote, urlsplit

from tshol.exporting.warc import DETAILS_HEADER, FIELD_HEADERS, ORIGINAL_HEADER
from tshol.extract.archives.wacz import warc_members
from tshol.extract.archives.warc import (
    PAYLOAD_ERRORS,
    Flaw,
    Record,
    read_capture,
    read_response,
    whole_records,
)
from tshol.extract.extracted import Unreadable
from tshol.files.file_types import DOCUMENT_TYPES, FileType, served_type, type_by_name
from tshol.importing.document import RawDocument
from tshol.importing.items import Captured, ImportContext, Item, Prepared, Problem, Revisit
from tshol.importing.record_fields import fetch_time, page_from
from tshol.store.page_types import Original, PackedPage, Page, pack_page
from tshol.text.editions.places import Place
from tshol.urls.typed import imported_url

_MAX_TITLE_LINE = 300


def read_warc(stream: BinaryIO, source: str) -> Iterator[Item]:
    """Records that hold no page (requests, images, redirects, errors) are passed over."""
    original = None
    for record in whole_records(stream, source):
        if isinstance(record, Flaw):
            yield Problem(record.place, record.reason, damaged=record.is_tear)
        elif ORIGINAL_HEADER.lower() in record.headers:
            original = record
        elif record.kind == "conversion":
            yield _Text(record, original if original and original.url == record.url else None)
        elif not record.is_crawlers_own:
            yield _Capture(record)


def read_wacz(file: BinaryIO, source: str) -> Iterator[Item]:
    try:
        for name, stream in warc_members(file):
            yield from read_warc(stream, f"{source}, {name}")
    except Unreadable as error:
        yield Problem(source, str(error), damaged=True)


@dataclass(frozen=True, slots=True)
class _Text:
    """Text that is already extracted, by us or by Common Crawl. It is stored as it is."""

    record: Record
    original: Record | None

    @property
    def size(self) -> int:
        return len(self.record.block) + (len(self.original.block) if self.original else 0)

    def prepare(self, context: ImportContext) -> list[Prepared]:
        record = self.record
        if served_type(record.content_type) is not FileType.TEXT:
            return _Capture(record).prepare(context)
        fields = {
            field: unquote(record.headers[header.lower()])
            for field, header in FIELD_HEADERS.items()
            if header.lower() in record.headers
        }
        try:
            text = record.block.decode()
            first_line = text[: _MAX_TITLE_LINE + 1].partition("\n")[0].strip()
            if not fields and len(first_line) <= _MAX_TITLE_LINE:
                fields["title"] = first_line
            fields.update(url=record.url, text=text, fetched_at=record.headers.get("warc-date", ""))
            page = page_from(fields, context)
            if details := record.headers.get(DETAILS_HEADER.lower()):
                _add_details(page, details)
        except ValueError as error:
            return [Problem(record.place, str(error))]
        kept = Original(self.original.content_type, self.original.block) if self.original else None
        return [pack_page(page, kept)]


def _add_details(page: Page, header: str) -> None:
    try:
        details = json.loads(unquote(header))  # orjson has no integers above 64 bits.
        page.fields = dict(details.get("fields", {}))
        page.places = tuple(Place(*place) for place in details.get("places", ()))
        page.nosnippet = details.get("nosnippet") is True
        texts = [*page.fields, *(label for _, label in page.places)]
        offsets = [0, *(offset for offset, _ in page.places), len(page.text)]
        is_typed = all(type(t) is str for t in texts) and all(type(o) is int for o in offsets)
    except (ValueError, TypeError, AttributeError, RecursionError):
        is_typed = False
    if not is_typed or offsets != sorted(offsets):
        raise ValueError(f"its {DETAILS_HEADER} header is not as an export writes it")


@dataclass(frozen=True, slots=True)
class _Capture:
    """An HTTP response, a bare document, or a revisit of either."""

    record: Record

    @property
    def size(self) -> int:
        return len(self.record.block)

    def prepare(self, context: ImportContext) -> list[Prepared]:
        record = self.record
        try:
            if record.kind == "revisit":
                return _revisit(record, context)
            if (capture := read_capture(record)) is None:
                return []
            url, when = imported_url(record.url), fetch_time(record.headers.get("warc-date", ""))
        except PAYLOAD_ERRORS as error:
            return [Problem(record.place, str(error))]
        document = RawDocument(
            record.place, url, capture.content_type, capture.body, when, capture.noarchive
        )
        prepared = document.prepare(context)
        if isinstance(page := prepared[0], PackedPage):
            prepared.append(Captured(_names(record, "warc-record-id", when, url), url, page.sha256))
        return prepared


def _names(record: Record, id_header: str, when: str | None, url: str) -> tuple[str, ...]:
    """The three ways in which a revisit can name a capture."""
    digest = record.headers.get("warc-payload-digest", "").lower().replace("sha-", "sha")
    names = (record.headers.get(id_header), when and f"{when} {url}", digest)
    return tuple(filter(None, names))


def _revisit(record: Record, context: ImportContext) -> list[Prepared]:
    get = record.headers.get
    http, _ = read_response(record)
    if http.status_code not in (None, 200, 203, 304):
        return []
    content_type = http.get("Content-Type")
    kind = served_type(content_type) if content_type else type_by_name(urlsplit(record.url).path)
    if kind is FileType.MEDIA:
        return []
    url = imported_url(record.url)
    original_url = imported_url(get("warc-refers-to-target-uri", "").strip("<>") or url)
    original_time = fetch_time(get("warc-refers-to-date", ""))
    names = _names(record, "warc-refers-to", original_time, original_url)
    when = fetch_time(get("warc-date", "")) or context.now
    is_page = kind is None or kind in DOCUMENT_TYPES
    return [Revisit(record.place, url, when, original_url, names, is_page)]
