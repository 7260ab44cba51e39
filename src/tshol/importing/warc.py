"""Reading WARC and WET files: other crawlers' captures, and our own exports."""

import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO
from urllib.parse import unquote

from fastwarc import stream_io
from fastwarc.warc import ArchiveIterator, HeaderMap, WarcRecord

from tshol.exporting.warc import FIELD_HEADERS, ORIGINAL_HEADER
from tshol.files.file_types import DOCUMENT_TYPES, FileType, served_type
from tshol.importing.document import RawDocument
from tshol.importing.items import (
    MAX_DOCUMENT_BYTES,
    TOO_LARGE,
    ImportContext,
    Item,
    Prepared,
    Problem,
)
from tshol.importing.record_fields import fetch_time, page_from
from tshol.store.page_types import Original, pack_page
from tshol.urls.typed import imported_url

_CONTENT_RECORDS = ("response", "resource", "conversion")
_MAX_TITLE_LINE = 300
_PAYLOAD_ERRORS = (ValueError, OSError, zlib.error)
_CHUNK_START = re.compile(rb"[0-9a-fA-F]{1,16} *[;\r]")


@dataclass(frozen=True, slots=True)
class _Record:
    place: str
    headers: dict[str, str]
    """Names in lower case."""
    block: bytes

    @property
    def url(self) -> str:
        # WARC 1.0 and wget put the address in angle brackets.
        return self.headers.get("warc-target-uri", "").strip("<>")

    @property
    def content_type(self) -> str:
        return self.headers.get("content-type", "")


class _TornError(Exception):
    pass


class _Unbuffered(io.RawIOBase):
    """Hands over the bytes before a tear, which a read that waits for more would lose."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def read(self, size: int = -1) -> bytes:
        return bytes(self._stream.read1(size))

    def tell(self) -> int:
        return int(self._stream.tell())


def read_warc(stream: BinaryIO, source: str) -> Iterator[Item]:
    """Records that hold no page (requests, images, redirects, errors) are passed over."""
    original = None
    for record in _whole_records(stream, source):
        if isinstance(record, Problem):
            yield record
        elif ORIGINAL_HEADER.lower() in record.headers:
            original = record
        elif record.headers["warc-type"] == "conversion":
            yield _Text(record, original if original and original.url == record.url else None)
        elif not record.url.startswith(("metadata:", "dns:", "urn:pageinfo:")):
            yield _Capture(record)


def _whole_records(stream: BinaryIO, source: str) -> Iterator[_Record | Problem]:
    """Each record is held back until the next one starts where its length says it should."""
    held: _Record | Problem | None = None
    place = f"{source}, record 1"
    try:
        records = ArchiveIterator(
            _Unbuffered(stream),
            parse_http=False,
            stream_detect=False,
            max_header_len=MAX_DOCUMENT_BYTES,
        )
        for number, record in enumerate(records, 1):
            if held:
                yield held
            held = None
            headers = {name.lower(): value for name, value in record.headers}
            url = headers.get("warc-target-uri", "").strip("<>")
            place = f"{source}, record {number}" + (f" ({url})" if url else "")
            held = _read_record(record, place, headers)
    except (OSError, _TornError) as error:
        reason = f"the file is torn in or just after this record ({error})"
        yield Problem(place, reason, damaged=True)
    else:
        if held:
            yield held


def _read_record(
    record: WarcRecord, place: str, headers: dict[str, str]
) -> _Record | Problem | None:
    if "content-length" not in headers or "warc-type" not in headers:
        raise _TornError("its header is cut short")
    length = record.content_length
    wanted = headers["warc-type"] in _CONTENT_RECORDS
    # The library ends a cut record without an error, so count what arrives.
    block = record.reader.read(min(length, MAX_DOCUMENT_BYTES)) if wanted and length else b""
    if (arrived := len(block) + record.reader.consume()) < length:
        raise _TornError(f"it has {arrived:,} of its {length:,} bytes")
    if wanted and length > MAX_DOCUMENT_BYTES:
        return Problem(place, f"it is {TOO_LARGE}")
    return _Record(place, headers, block) if wanted else None


@dataclass(frozen=True, slots=True)
class _Text:
    """Text that is already extracted, by us or by Common Crawl. It is stored as it is."""

    record: _Record
    original: _Record | None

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
        except ValueError as error:
            return [Problem(record.place, str(error))]
        kept = Original(self.original.content_type, self.original.block) if self.original else None
        return [pack_page(page, kept)]


@dataclass(frozen=True, slots=True)
class _Capture:
    """An HTTP response, or a bare document."""

    record: _Record

    @property
    def size(self) -> int:
        return len(self.record.block)

    def prepare(self, context: ImportContext) -> list[Prepared]:
        try:
            document = self._document()
        except _PAYLOAD_ERRORS as error:
            return [Problem(self.record.place, str(error))]
        return document.prepare(context) if document else []

    def _document(self) -> RawDocument | None:
        record = self.record
        content_type, body, http = record.content_type, record.block, HeaderMap()
        if content_type.lower().startswith("application/http"):
            body = body[http.parse(io.BytesIO(body)) :]
            if http.status_code not in (200, 203):
                return None
            content_type = http.get("Content-Type") or "text/html"
        declared = served_type(content_type)
        if declared is FileType.MEDIA or record.url.endswith("/robots.txt"):
            return None
        try:
            payload = _payload(http, body, may_be_cut="warc-truncated" in record.headers)
        except _PAYLOAD_ERRORS:
            if served_type(content_type, body) in DOCUMENT_TYPES:
                raise
            return None  # A script or an archive that broke off is no lost page.
        if served_type(content_type, payload) not in DOCUMENT_TYPES:
            return None
        return RawDocument(
            record.place,
            imported_url(record.url),
            content_type,
            payload,
            fetch_time(record.headers.get("warc-date", "")),
            noarchive="noarchive" in " ".join(http.get_multiple("X-Robots-Tag")).lower(),
        )


def _payload(http: HeaderMap, body: bytes, *, may_be_cut: bool) -> bytes:
    """The body as the server meant it. Raises ValueError or OSError if it is not whole."""
    length = (http.get("Content-Length") or "").strip()
    # Some crawlers undo the chunking and the gzip, but keep the headers that announce them.
    if "chunked" in (http.get("Transfer-Encoding") or "").lower() and _CHUNK_START.match(body):
        body = _read_bounded(stream_io.ChunkedReader, body)
    elif length.isdecimal() and len(body) < int(length) and not may_be_cut:
        raise ValueError(f"the download broke off after {len(body):,} of {int(length):,} bytes")
    match (http.get("Content-Encoding") or "").strip().lower():
        case "gzip" | "x-gzip" | "deflate" as coding if coding == "deflate" or body[:1] == b"\x1f":
            has_header = body.startswith((b"\x1f", b"\x78"))
            inflater = zlib.decompressobj(zlib.MAX_WBITS | 32 if has_header else -zlib.MAX_WBITS)
            body = inflater.decompress(body, MAX_DOCUMENT_BYTES + 1)
            if not (inflater.eof or may_be_cut or len(body) > MAX_DOCUMENT_BYTES):
                raise ValueError("its compressed body is cut short")
        case "br":
            body = _read_bounded(stream_io.BrotliReader, body)
        case "zstd":
            body = _read_bounded(stream_io.ZstdReader, body)
    if len(body) > MAX_DOCUMENT_BYTES:
        raise ValueError(f"it is {TOO_LARGE}")
    return body


def _read_bounded(decoder: Any, data: bytes) -> bytes:
    reader = decoder(io.BytesIO(data))
    decoded = bytearray()
    while len(decoded) <= MAX_DOCUMENT_BYTES and (piece := reader.read(2**16)):
        decoded += piece
    return bytes(decoded)
