"""What kind of file some bytes are, whether they were served, archived or saved."""

import re
from enum import Enum
from functools import lru_cache


class FileType(Enum):
    """The values are the usual media types."""

    HTML = "text/html"
    TEXT = "text/plain"
    PDF = "application/pdf"
    DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
    ODT = "application/vnd.oasis.opendocument.text"
    RTF = "application/rtf"
    EPUB = "application/epub+zip"
    TEI = "application/tei+xml"
    MEDIAWIKI = "application/x-mediawiki+xml"
    WACZ = "application/wacz"
    XML = "application/xml"
    JSON = "application/json"
    WARC = "application/warc"
    MEDIA = "image/*"
    """A picture, sound, film or font."""
    UNDECLARED = ""
    """Served with no type. Its text shows whether it is HTML: see `has_markup`."""
    OTHER = "application/octet-stream"


PAGE_TYPES = (FileType.HTML, FileType.TEXT, FileType.UNDECLARED)
_SIGNED_TYPES = (
    FileType.PDF,
    FileType.DOCX,
    FileType.ODT,
    FileType.RTF,
    FileType.EPUB,
    FileType.TEI,
    FileType.MEDIAWIKI,
    FileType.WACZ,
)
DOCUMENT_TYPES = (*PAGE_TYPES, *_SIGNED_TYPES)
"""Those that pages are extracted from."""
HEAD_BYTES = 2**14
"""How much of a file's start tells its type."""
ZIP_SIGNATURE = b"PK\x03\x04"
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
"""Of Office files before 2007, and of later ones that have a password."""

_PDF_SIGNATURE, _WARC_SIGNATURE, _RTF_SIGNATURE = b"%PDF-", b"WARC/", b"{\\rtf"
_BY_MEDIA_TYPE = {
    **{kind.value: kind for kind in _SIGNED_TYPES},
    **dict.fromkeys(("text/html", "application/xhtml+xml"), FileType.HTML),
    **dict.fromkeys(("", "unknown/unknown", "*/*"), FileType.UNDECLARED),
    "text/plain": FileType.TEXT,
    "text/rtf": FileType.RTF,
}
_BY_ZIP_MEMBER = {
    b"word/document": FileType.DOCX,
    b"META-INF/container.xml": FileType.EPUB,
    b"datapackage.json": FileType.WACZ,
}
_BY_XML_ROOT = {
    **dict.fromkeys((b"TEI", b"TEI.2", b"teiCorpus", b"teiCorpus.2"), FileType.TEI),
    b"mediawiki": FileType.MEDIAWIKI,
}
_XML_ROOT = re.compile(
    rb"(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+<(?:\w+:)?([\w.]+)", re.DOTALL
)
_MEDIA_PREFIXES = ("image/", "audio/", "video/", "font/")
_SUFFIXES = {
    FileType.HTML: "html htm xhtml shtml",
    FileType.TEXT: "txt text md",
    FileType.PDF: "pdf",
    FileType.DOCX: "docx docm dotx",
    FileType.ODT: "odt ott",
    FileType.RTF: "rtf",
    FileType.EPUB: "epub",
    FileType.TEI: "tei",
    FileType.WACZ: "wacz",
    FileType.XML: "xml",
    FileType.JSON: "jsonl ndjson",
    FileType.WARC: "warc wet",
    FileType.MEDIA: """
        aac amr avi avif bmp eot flac flv gif ico jpeg jpg m3u8 m4a m4v mid mkv mov mp3 mp4 mpeg
        mpg ogg ogv otf png psd rm rmvb svg swf tif tiff ttf wav webm webp wma wmv woff woff2
    """,
    FileType.OTHER: """
        7z apk bz2 css dmg doc exe gz iso js msi ppt pptx rar tar tgz xls xlsx xz zip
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
    if declared in _BY_MEDIA_TYPE:
        return _BY_MEDIA_TYPE[declared]
    if declared.startswith(_MEDIA_PREFIXES):
        return FileType.MEDIA
    if declared.endswith("pdf"):
        return FileType.PDF
    if declared.endswith("xml") and "html" not in declared:
        return FileType.XML
    return FileType.OTHER


def _start(head: bytes) -> bytes:
    """As ASCII, even if it is in UTF-16."""
    return head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")


def _is_whole_page(start: bytes) -> bool:
    """Scripts and templates hold tags too, so only a whole page counts."""
    return start.startswith(b"<") and bool(_PAGE_TAG.search(start, 0, _SNIFFED_BYTES))


def _zip_type(head: bytes, tail: bytes) -> FileType | None:
    """From the list of members at its end, which is searched without being parsed."""
    end = tail.rfind(b"PK\x05\x06", -(2**16 + 22))
    size = int.from_bytes(tail[end + 12 : end + 16], "little")
    members = tail[max(0, end - size) : end] if end > 0 else b""
    if b"mimetype" + FileType.ODT.value.encode() in head[:100]:
        return FileType.ODT
    for member, kind in _BY_ZIP_MEMBER.items():
        if member in members and (kind is not FileType.WACZ or b"archive/" in members):
            return kind
    # Sheets and slides have these members too, and say what they are at the start.
    is_odf = b"META-INF/manifest.xml" in members and b"content.xml" in members
    return FileType.ODT if is_odf and b"opendocument." not in head[:100] else None


def _signed_type(head: bytes, tail: bytes) -> FileType | None:
    """What the content alone shows."""
    if head.startswith(_PDF_SIGNATURE):
        return FileType.PDF
    if head.startswith(ZIP_SIGNATURE):
        return _zip_type(head, tail)
    start = _start(head)
    if start.startswith(_RTF_SIGNATURE):
        return FileType.RTF
    root = _XML_ROOT.match(start)
    return _BY_XML_ROOT.get(root[1]) if root else None


def served_type(content_type: str, body: bytes = b"") -> FileType:
    """Of an HTTP answer. Servers often mislabel documents, so content overrides the label."""
    head, declared = body[:HEAD_BYTES], _declared_type(content_type)
    if signed := _signed_type(head, body):
        return signed
    is_page = declared in _SIGNED_TYPES[1:] and _is_whole_page(_start(head))
    return FileType.HTML if is_page else declared


def saved_type(name: str, head: bytes, tail: bytes = b"", *, may_be_json: bool) -> FileType | None:
    """Of a file that starts with `head`. Only a ZIP file needs its `tail`.

    With `may_be_json`, JSON is taken under any name.
    """
    if head.startswith(_WARC_SIGNATURE):
        return FileType.WARC
    if signed := _signed_type(head, tail):
        return signed
    start = _start(head)
    if may_be_json and start.startswith(b'{"'):
        return FileType.JSON
    by_name = type_by_name(name)
    if by_name not in (None, FileType.MEDIA, FileType.OTHER, *_SIGNED_TYPES[1:]):
        return by_name
    if _is_whole_page(start) and suffix_of(name) != "svg":
        return FileType.HTML
    if may_be_json and (suffix_of(name) == "json" or start.startswith((b"{", b"["))):
        return FileType.JSON
    return by_name
