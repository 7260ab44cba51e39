"""The bytes of a page, a text file or a PDF to what the store keeps."""

import codecs
from collections.abc import Callable
from functools import partial

from w3lib.encoding import html_encoding, html_to_unicode, resolve_encoding

from tshol.extract.extracted import Extracted, Link, Unreadable
from tshol.extract.html.page import extract_html
from tshol.extract.html.parse_cost import is_cheap_to_parse
from tshol.extract.legacy_encodings import Tables
from tshol.extract.plain_text import extract_text
from tshol.extract.sandbox import run_limited
from tshol.files.file_types import (
    DOCUMENT_TYPES,
    FileType,
    has_markup,
    media_type,
    served_type,
)

__all__ = ["Extracted", "Link", "Unreadable", "extract_document"]

MOST_MARKUP_BYTES = 32 << 20
MOST_PDF_BYTES = 256 << 20
_LEAST_UTF8_BYTES = 100
# In GBK, as Tongyuan and Banzhida write it.
_TSHEGS = {"utf-8": "་".encode(), "gbk": b"\xa6\xe6"}


def extract_document(
    body: bytes,
    url: str,
    content_type: str = "",
    *,
    charset: str | None = None,
    tables: Tables | None = None,
    links: bool = True,
    scans: bool = True,
) -> Extracted:
    """Raises Unreadable where nothing can be parsed. `charset` overrides what a page declares.

    Leaving out the `links` saves a fifth of the time, and changes nothing else.
    Without `scans`, a PDF that needs OCR throughout raises NeedsOcr.
    A PDF or a large page is parsed in a child process, for which the call waits.
    """
    kind = served_type(content_type, body)
    if kind is FileType.PDF:
        from tshol.extract.pdf import extract_pdf

        return extract_pdf(body, tables, scans=scans)
    if kind not in DOCUMENT_TYPES:
        raise Unreadable(f"{media_type(content_type)[:80]} is not a page, a text or a PDF")
    if len(body) > MOST_MARKUP_BYTES:
        raise Unreadable(f"the page is larger than {MOST_MARKUP_BYTES >> 20} MB")
    if charset:
        if not resolve_encoding(charset):
            raise Unreadable(f"{charset!r} is not a known charset")
        content_type = f"text/html; charset={charset}"

    encoding = html_encoding(content_type, body, url=url)
    if encoding != "utf-8" and not charset and _is_utf8(body):
        encoding = "utf-8"
    # The parser reads UTF-8, so most pages need no decoding.
    if encoding == "utf-8":
        markup = body.removeprefix(codecs.BOM_UTF8)
    else:
        markup = html_to_unicode(content_type, body, url=url)[1].encode()
    if kind is not FileType.HTML and markup.count(b"\0", 0, 1024) > 1:
        raise Unreadable("the file is not a page, a text or a PDF")
    if kind is FileType.HTML or (kind is FileType.UNDECLARED and has_markup(markup)):
        extracted = _run(partial(extract_html, markup, url, encoding, tables, links), markup)
    else:
        text = markup.decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n")
        extracted = extract_text(text, "", encoding, tables)
    if extracted.language == "other" and not extracted.unreadable:
        extracted.unreadable = _wrong_charset(body, encoding)
    return extracted


def _is_utf8(body: bytes) -> bool:
    """A saved page may keep its old label. No other encoding gives this much sound UTF-8."""
    try:
        return len(body) - len(body.decode()) >= _LEAST_UTF8_BYTES
    except UnicodeDecodeError:
        return False


def _wrong_charset(body: bytes, encoding: str) -> str | None:
    """Tibetan that was decoded as something else still has its tshegs among the bytes."""
    if encoding == "utf-8":
        return None
    high_bytes = len(body.translate(None, bytes(range(128))))
    for charset, tsheg in _TSHEGS.items():
        if charset != encoding and body.count(tsheg) > max(10, high_bytes / 25):
            return f"Tibetan in the {charset} encoding, read as {encoding}: set the site's charset"
    return None


def _run(job: Callable[[], Extracted], markup: bytes) -> Extracted:
    if is_cheap_to_parse(markup):
        return job()
    return run_limited(job, seconds=2 + (len(markup) >> 20))
