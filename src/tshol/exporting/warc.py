"""Writing WARC 1.1. The same pages always give the same bytes.

A page is a `conversion` record of its text, after a `resource` record of the bytes that it was
extracted from, if it has any. The store keeps no HTTP headers, so there is no `response` record.
"""

import hashlib
from base64 import b32encode
from collections.abc import Callable, Iterable
from typing import BinaryIO
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5

from tshol.exporting.items import ExportedPage
from tshol.store.page_types import NOSNIPPET, Original
from tshol.text.editions.details import Details, to_json

FIELD_HEADERS = {
    "title": "Tshol-Title",
    "date": "Tshol-Date",
    "language": "Tshol-Language",
    "noarchive": "Tshol-Noarchive",
    "version_state": "Tshol-Version-State",
    "moved_to": "Tshol-Moved-To",
}
"""Percent-encoded, on the `conversion` record."""
DETAILS_HEADER = "Tshol-Details"
"""Likewise, if the page has any of them: JSON with `fields`, `places` and `nosnippet`."""
ORIGINAL_HEADER = "Tshol-Original"
"""Marks a `resource` record whose text follows, so that an import need not extract it again."""


def write_warc(
    pages: Iterable[ExportedPage],
    stream: BinaryIO,
    compress: Callable[[bytes], bytes] = bytes,
) -> int:
    """`compress` is applied to each record alone, as readers of .warc.gz expect."""
    count = 0
    for page in pages:
        fields = page.version._asdict() | {"version_state": page.state, "moved_to": page.moved_to}
        fields["noarchive"] = min(page.version.noarchive, 1)
        headers = {
            header: quote(str(fields[field]))
            for field, header in FIELD_HEADERS.items()
            if fields[field]
        }
        if (nosnippet := page.version.noarchive == NOSNIPPET) or page.version.details:
            details = Details.decode(page.version.details)._asdict() | {"nosnippet": nosnippet}
            headers[DETAILS_HEADER] = quote(to_json(details))
        if original := page.version.original:
            marked = {ORIGINAL_HEADER: "1"}
            stream.write(compress(_record("resource", page, marked, original)))
            headers["WARC-Refers-To"] = _record_id("resource", page)
        text = Original("text/plain; charset=utf-8", page.version.text.encode())
        stream.write(compress(_record("conversion", page, headers, text)))
        count += 1
    return count


def _record_id(kind: str, page: ExportedPage) -> str:
    name = f"{kind} {page.url} {page.version.fetched_at} {page.version.sha256}"
    return f"<{uuid5(NAMESPACE_URL, name).urn}>"


def _record(kind: str, page: ExportedPage, extra: dict[str, str], content: Original) -> bytes:
    digest = hashlib.sha1(content.body, usedforsecurity=False).digest()
    headers = {
        "WARC-Type": kind,
        "WARC-Record-ID": _record_id(kind, page),
        "WARC-Date": page.version.fetched_at,
        "WARC-Target-URI": page.url,
        "WARC-Block-Digest": f"sha1:{b32encode(digest).decode()}",
        **extra,
        "Content-Type": " ".join(content.content_type.split()),
        "Content-Length": str(len(content.body)),
    }
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return b"WARC/1.1\r\n%b\r\n%b\r\n\r\n" % (lines.encode(), content.body)
