"""The records of a WARC file, and the documents in them."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

from fastwarc import stream_io
from fastwarc.warc import ArchiveIterator, HeaderMap, WarcRecord

from tshol.files.content_encoding import decode_content
from tshol.files.file_types import DOCUMENT_TYPES, FileType, served_type

MOST_RECORD_BYTES = 64 << 20
PAYLOAD_ERRORS = (ValueError, OSError)
_TOO_LARGE = f"larger than the limit of {MOST_RECORD_BYTES >> 20} MB"
_CONTENT_RECORDS = ("response", "resource", "conversion", "revisit")
_MOST_INTERIM_ANSWERS = 20
_CHUNK_START = re.compile(rb"[0-9a-fA-F]{1,16} *[;\r]")
_CRAWLERS_OWN = re.compile(
    r"metadata:|dns:|whois:|urn:(?:pageinfo|x-wpull):|(?:urn:)?[\w-]+:https?://", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Record:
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

    @property
    def kind(self) -> str:
        return self.headers["warc-type"]

    @property
    def is_crawlers_own(self) -> bool:
        """Its log, say, or its copy of a page's text."""
        return bool(_CRAWLERS_OWN.match(self.url)) or self.url.endswith("/robots.txt")


class Flaw(NamedTuple):
    place: str
    reason: str
    is_tear: bool = False
    """Nothing after it can be read."""


class Capture(NamedTuple):
    content_type: str
    body: bytes
    noarchive: bool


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


def whole_records(stream: BinaryIO, source: str) -> Iterator[Record | Flaw]:
    """Each record is held back until the next one starts where its length says it should."""
    held: Record | Flaw | None = None
    place = f"{source}, record 1"
    try:
        records = ArchiveIterator(
            _Unbuffered(stream),
            parse_http=False,
            stream_detect=False,
            max_header_len=MOST_RECORD_BYTES,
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
        yield Flaw(place, reason, is_tear=True)
    else:
        if held:
            yield held


def _read_record(record: WarcRecord, place: str, headers: dict[str, str]) -> Record | Flaw | None:
    if "content-length" not in headers or "warc-type" not in headers:
        raise _TornError("its header is cut short")
    length = record.content_length
    wanted = headers["warc-type"] in _CONTENT_RECORDS
    # The library ends a cut record without an error, so count what arrives.
    block = record.reader.read(min(length, MOST_RECORD_BYTES)) if wanted and length else b""
    if (arrived := len(block) + record.reader.consume()) < length:
        raise _TornError(f"it has {arrived:,} of its {length:,} bytes")
    if wanted and length > MOST_RECORD_BYTES:
        return Flaw(place, f"it is {_TOO_LARGE}")
    return Record(place, headers, block) if wanted else None


def read_response(record: Record) -> tuple[HeaderMap, bytes]:
    """The HTTP header and what follows it. Interim answers, such as 103, are passed over."""
    stream, start = io.BytesIO(record.block), 0
    for _ in range(_MOST_INTERIM_ANSWERS):
        http = HeaderMap()
        stream.seek(start)
        start += http.parse(stream)
        if not (100 <= (http.status_code or 0) < 200 and record.block.startswith(b"HTTP/", start)):
            break
    return http, record.block[start:]


def read_capture(record: Record) -> Capture | None:
    """None if it holds no document. Raises one of PAYLOAD_ERRORS if that is not whole."""
    content_type, body, http = record.content_type, record.block, HeaderMap()
    if content_type.lower().startswith("application/http"):
        http, body = read_response(record)
        if http.status_code not in (200, 203):
            return None
        content_type = http.get("Content-Type") or "text/html"
    if served_type(content_type) is FileType.MEDIA or record.is_crawlers_own:
        return None
    try:
        payload = _payload(http, body, may_be_cut="warc-truncated" in record.headers)
    except PAYLOAD_ERRORS:
        if served_type(content_type, body) in DOCUMENT_TYPES:
            raise
        return None  # A script or an archive that broke off is no lost page.
    if served_type(content_type, payload) not in DOCUMENT_TYPES:
        return None
    robots = " ".join(http.get_multiple("X-Robots-Tag")).lower()
    return Capture(content_type, payload, "noarchive" in robots)


def _payload(http: HeaderMap, body: bytes, *, may_be_cut: bool) -> bytes:
    """The body as the server meant it. Raises ValueError or OSError if it is not whole."""
    length = (http.get("Content-Length") or "").strip()
    # Some crawlers undo the chunking and the gzip, but keep the headers that announce them.
    if "chunked" in (http.get("Transfer-Encoding") or "").lower() and _CHUNK_START.match(body):
        body = _without_chunks(body)
    elif length.isdecimal() and len(body) < int(length) and not may_be_cut:
        raise ValueError(f"the download broke off after {len(body):,} of {int(length):,} bytes")
    codings = ",".join(http.get_multiple("Content-Encoding")).lower()
    if body.startswith(b"\x1f") or not codings.strip().endswith("gzip"):
        body = decode_content(body, codings, MOST_RECORD_BYTES, may_be_cut=may_be_cut)
    if len(body) > MOST_RECORD_BYTES:
        raise ValueError(f"it is {_TOO_LARGE}")
    return body


def _without_chunks(body: bytes) -> bytes:
    reader = stream_io.ChunkedReader(io.BytesIO(body))
    return b"".join(iter(lambda: reader.read(1 << 16), b""))
