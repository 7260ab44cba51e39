"""What kind of file some bytes are, whether they were served, archived or saved."""

import re
from enum import Enum
from functools import lru_cache


class FileType(Enum):
    """The values are the usual media types."""

    HTML = "text/html"
    TEXT = "text/plain"
    PDF = "application/pdf"
    XML = "application/xml"
    JSON = "application/json"
    WARC = "application/warc"
    MEDIA = "image/*"
    """A picture, sound, film or font."""
    UNDECLARED = ""
    """Served with no type. Its text shows whether it is HTML: see `has_markup`."""
    OTHER = "application/octet-stream"


DOCUMENT_TYPES = (FileType.HTML, FileType.TEXT, FileType.PDF, FileType.UNDECLARED)
"""Those that a page is extracted from."""

_PDF_SIGNATURE, _WARC_SIGNATURE = b"%PDF-", b"WARC/"
_BY_MEDIA_TYPE = {
    **dict.fromkeys(("text/html", "application/xhtml+xml"), FileType.HTML),
    **dict.fromkeys(("", "unknown/unknown", "*/*"), FileType.UNDECLARED),
    "text/plain": FileType.TEXT,
}
_MEDIA_PREFIXES = ("image/", "audio/", "video/", "font/")
_SUFFIXES = {
    FileType.HTML: "html htm xhtml shtml",
    FileType.TEXT: "txt text md",
    FileType.PDF: "pdf",
    FileType.XML: "xml",
    FileType.JSON: "jsonl ndjson",
    FileType.WARC: "warc wet",
    FileType.MEDIA: """
        aac amr avi avif bmp eot flac flv gif ico jpeg jpg m3u8 m4a m4v mid mkv mov mp3 mp4 mpeg
        mpg ogg ogv otf png psd rm rmvb svg swf tif tiff ttf wav webm webp wma wmv woff woff2
    """,
    FileType.OTHER: """
        7z apk bz2 css dmg doc docx epub exe gz iso js msi odt ppt pptx rar tar tgz xls xlsx xz zip
    """,
}
_BY_SUFFIX = {suffix: kind for kind, listed in _SUFFIXES.items() for suffix in listed.split()}
_PAGE_TAG = re.compile(rb"<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_CONTENT_TAG = re.compile(rb"<(?:title|meta|p|div|table|h1|a|br)[\s>/]", re.IGNORECASE)
_SNIFFED_BYTES = 4096
_END_OF_MEDIA_TYPE = re.compile(r"[;,\s]")


def media_type(content_type: str) -> str:
    """A Content-Type without its parameters."""
    return _END_OF_MEDIA_TYPE.split(content_type.strip(), maxsplit=1)[0].lower()


def suffix_of(name: str) -> str:
    """In lower case and without its dot; empty if there is none."""
    _, dot, suffix = name.rpartition(".")
    return suffix.lower() if dot else ""


def type_by_name(name: str) -> FileType | None:
    """From the suffix of a file's name or a URL's path. None if that says nothing."""
    return _BY_SUFFIX.get(suffix_of(name))


def has_pdf_signature(body: bytes) -> bool:
    """PDF readers accept other bytes before it."""
    return _PDF_SIGNATURE in body[:1024]


def has_markup(text: bytes) -> bool:
    return any(tag.search(text, 0, _SNIFFED_BYTES) for tag in (_PAGE_TAG, _CONTENT_TAG))


@lru_cache(maxsize=64)
def _declared_type(content_type: str) -> FileType:
    declared = media_type(content_type)
    if declared.startswith(_MEDIA_PREFIXES):
        return FileType.MEDIA
    if declared.endswith("pdf"):
        return FileType.PDF
    if declared.endswith("xml") and "html" not in declared:
        return FileType.XML
    return _BY_MEDIA_TYPE.get(declared, FileType.OTHER)


def served_type(content_type: str, body: bytes = b"") -> FileType:
    """Of an HTTP answer. Servers often mislabel PDFs, so their signature overrides the label."""
    return FileType.PDF if body.startswith(_PDF_SIGNATURE) else _declared_type(content_type)


def saved_type(name: str, head: bytes, *, may_be_json: bool) -> FileType | None:
    """Of a file that starts with `head`. With `may_be_json`, JSON is taken under any name."""
    if head.startswith(_WARC_SIGNATURE):
        return FileType.WARC
    if head.startswith(_PDF_SIGNATURE):
        return FileType.PDF
    start = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if may_be_json and start.startswith(b'{"'):
        return FileType.JSON
    by_name = type_by_name(name)
    if by_name not in (None, FileType.MEDIA, FileType.OTHER):
        return by_name
    # Scripts and templates hold tags too, so only a whole page counts.
    if start.startswith(b"<") and _PAGE_TAG.search(start) and suffix_of(name) != "svg":
        return FileType.HTML
    if may_be_json and (suffix_of(name) == "json" or start.startswith((b"{", b"["))):
        return FileType.JSON
    return by_name
