"""The bytes of a page, a text file or a document to what the store keeps."""

import codecs
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from w3lib.encoding import html_encoding, html_to_unicode, resolve_encoding

from tshol.extract.extracted import Extracted, Link, Unreadable
from tshol.extract.fonts.conversion import legacy_font_reason
from tshol.extract.fonts.html_fonts import convert_markup, named_fonts, names_legacy_font
from tshol.extract.fonts.recognition import is_garble
from tshol.extract.html.menus import cut_menus
from tshol.extract.html.page import MenusNeeded, extract_html
from tshol.extract.html.parse_cost import is_cheap_to_parse
from tshol.extract.legacy_encodings import Tables
from tshol.extract.plain_text import extract_text
from tshol.extract.sandbox import run_limited
from tshol.extract.titles import ensure_title
from tshol.extract.volumes import split_volume
from tshol.files.file_types import (
    DOCUMENT_TYPES,
    PAGE_TYPES,
    FileType,
    has_markup,
    media_type,
    served_type,
)

__all__ = ["Extracted", "Link", "Unreadable", "extract_document"]

MOST_MARKUP_BYTES = 32 << 20
MOST_DOCUMENT_BYTES = 256 << 20
_DOCUMENT_SECONDS = 60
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
    A document or a large page is parsed in a child process, for which the call waits.
    """
    kind = served_type(content_type, body)
    if kind not in DOCUMENT_TYPES:
        raise Unreadable(f"{media_type(content_type)[:80]} is not a page, a text or a document")
    if kind in PAGE_TYPES:
        return _extract_page(kind, body, url, content_type, charset, tables, links)
    if len(body) > MOST_DOCUMENT_BYTES:
        raise Unreadable(f"the {kind.name} is larger than {MOST_DOCUMENT_BYTES >> 20} MB")
    if kind is FileType.PDF:
        from tshol.extract.pdf.reader import extract_pdf

        return _as_file(extract_pdf(body, tables, scans=scans), url)
    return _as_file(run_limited(partial(_read_file, kind, body, tables), _DOCUMENT_SECONDS), url)


def _read_file(kind: FileType, body: bytes, tables: Tables | None) -> Extracted:
    from tshol.extract.documents.readers import READERS, read_document

    if kind in READERS:
        return read_document(kind, body, tables)
    from tshol.extract.archives.served import read_archive

    extract = partial(extract_document, tables=tables, links=False, scans=False)
    return read_archive(kind, body, tables, extract)


def _as_file(document: Extracted, url: str) -> Extracted:
    """What all but web pages need."""
    ensure_title(document, url)
    if not (document.parts or document.unreadable):
        document.parts = split_volume(document)
    return document


def _extract_page(
    kind: FileType,
    body: bytes,
    url: str,
    content_type: str,
    charset: str | None,
    tables: Tables | None,
    links: bool,
) -> Extracted:
    if len(body) > MOST_MARKUP_BYTES:
        raise Unreadable(f"the page is larger than {MOST_MARKUP_BYTES >> 20} MB")
    if charset:
        if not resolve_encoding(charset):
            raise Unreadable(f"{charset!r} is not a known charset")
        content_type = f"text/html; charset={charset}"

    encoding = html_encoding(content_type, body, url=url)
    # The parser reads UTF-8, so most pages need no decoding.
    if encoding == "utf-8":
        markup = body.removeprefix(codecs.BOM_UTF8)
    else:
        markup = html_to_unicode(content_type, body, url=url)[1].encode()
    if kind is not FileType.HTML and markup.count(b"\0", 0, 1024) > 1:
        raise Unreadable("the file is not a page, a text or a document")
    if kind is FileType.HTML or (kind is FileType.UNDECLARED and has_markup(markup)):
        extracted = _html(markup, url, encoding, tables, links)
    else:
        text = markup.decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n")
        extracted = _as_file(extract_text(text, "", encoding, tables), url)
    if extracted.language == "other" and not extracted.unreadable:
        extracted.unreadable = _wrong_charset(body, encoding)
        if not extracted.unreadable and is_garble(extracted.text):
            extracted.unreadable = legacy_font_reason(named_fonts(markup))
    return extracted


def _html(markup: bytes, url: str, encoding: str, tables: Tables | None, links: bool) -> Extracted:
    lean, menus = cut_menus(markup)
    if (
        menus
        and is_cheap_to_parse(lean)
        and not names_legacy_font(lean, tables.fonts if tables else {})
    ):
        with suppress(MenusNeeded):
            return extract_html(lean, url, encoding, tables, links, menus)
    return _run(partial(_read_html, markup, url, encoding, tables, links), markup)


def _read_html(
    markup: bytes, url: str, encoding: str, tables: Tables | None, links: bool
) -> Extracted:
    font_tables = tables.fonts if tables else {}
    fonts = None
    if names_legacy_font(markup, font_tables):
        markup, fonts = convert_markup(markup, font_tables)
    page = extract_html(markup, url, encoding, tables, links)
    if fonts:
        fonts.annotate(page)
    return page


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
