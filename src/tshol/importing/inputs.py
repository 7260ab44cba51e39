"""Finding the files of an import, and telling what each one is."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

from tshol.errors import TsholError
from tshol.extract.document import MOST_MARKUP_BYTES, MOST_PDF_BYTES
from tshol.files.atomic_file import compression_of
from tshol.files.decompress import STDIN, open_decompressed
from tshol.files.spreadsheets import saved_encoding
from tshol.importing.document import RawDocument
from tshol.importing.items import ImportContext, Item, Prepared, Problem
from tshol.importing.jsonl import read_jsonl
from tshol.urls.normalize import normalize_url

_HTML, _TEXT, _PDF, _WARC, _JSON = "text/html", "text/plain", "application/pdf", "warc", "json"
_KINDS_BY_SUFFIX = {
    **dict.fromkeys((".html", ".htm", ".xhtml", ".shtml"), _HTML),
    **dict.fromkeys((".txt", ".text", ".md"), _TEXT),
    **dict.fromkeys((".jsonl", ".ndjson"), _JSON),
    **dict.fromkeys((".warc", ".wet"), _WARC),
    ".pdf": _PDF,
}
_HTML_START = re.compile(rb"<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
# What browsers and the SingleFile extension write at the top of a page that they save.
_SAVED_FROM = re.compile(rb"(?:saved from url=\(\d+\)|with SingleFile\s+url: )(https?://\S+)")


@dataclass(frozen=True, slots=True)
class Input:
    path: Path
    size: int
    folder: Path | None
    """The folder that the operator named, if the file was found in one."""


def find_inputs(paths: Sequence[Path], data_directory: Path) -> list[Input]:
    inputs = []
    for path in paths:
        if path == STDIN:
            inputs.append(Input(path, 0, None))
        elif path.is_dir():
            inputs += [Input(f, f.stat().st_size, path) for f in _files_in(path, data_directory)]
        elif path.exists():
            inputs.append(Input(path, path.stat().st_size, None))
        else:
            raise TsholError(f"{path} does not exist. Nothing was imported.")
    return inputs


def _files_in(folder: Path, data_directory: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    data_directory, root = data_directory.resolve(), folder.resolve()
    own = folder / data_directory.relative_to(root) if root in data_directory.parents else None
    for parent, folders, files in os.walk(folder, onerror=fail):
        # A browser puts a saved page's frames and advertisements in NAME_files.
        parts = {f"{name.rpartition('.')[0]}_files" for name in files}
        folders[:] = [
            name
            for name in sorted(folders)
            if not name.startswith(".") and name not in parts and Path(parent, name) != own
        ]
        for name in sorted(files):
            path = Path(parent, name)
            if not name.startswith(".") and name != "robots.txt" and path.is_file():
                yield path


@dataclass(frozen=True, slots=True)
class _SingleDocument:
    """Opened by whichever process prepares it, which spares sending its bytes there."""

    found: Input
    base_url: str | None

    @property
    def size(self) -> int:
        return self.found.size

    def prepare(self, context: ImportContext) -> list[Prepared]:
        items = _read_file(self.found, self.base_url, lambda position: None)
        return [prepared for item in items for prepared in item.prepare(context)]


def read_input(
    found: Input, base_url: str | None, reached: Callable[[int], None]
) -> Iterator[Item]:
    """The items of one file. `reached` is told how far into the file the reading has come."""
    if found.folder and _KINDS_BY_SUFFIX.get(found.path.suffix.lower()) in (_HTML, _TEXT, _PDF):
        reached(found.size)
        yield _SingleDocument(found, base_url)
    else:
        yield from _read_file(found, base_url, reached)


def _read_file(
    found: Input, base_url: str | None, reached: Callable[[int], None]
) -> Iterator[Item]:
    name = "standard input" if found.path == STDIN else _shown(found.path)
    try:
        with open_decompressed(found.path) as (stream, head, raw):
            for item in _items(stream, head, found, name, base_url):
                reached(raw.tell() if found.size else 0)
                yield item
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or f"the file is cut short or damaged ({error})"
        # A folder may hold archives of any kind, which nobody asked to import.
        if found.folder is None or _kind(found, b""):
            yield Problem(name, cause, damaged=True)


def _items(
    stream: BinaryIO, head: bytes, found: Input, name: str, base_url: str | None
) -> Iterator[Item]:
    kind = _kind(found, head)
    if kind == _JSON:
        yield from read_jsonl(stream, name, head)
    elif kind == _WARC:
        from tshol.importing.warc import read_warc

        yield from read_warc(stream, name)
    elif kind is None:
        if found.folder is None:
            reason = "this is not JSON Lines, WARC, HTML, PDF or a .txt file"
            yield Problem(name, reason, damaged=True)
    elif found.path == STDIN:
        yield Problem(name, "only JSON Lines and WARC can be piped in", damaged=True)
    else:
        yield _document(stream, kind, name, _address(found, head, base_url))


def _document(stream: BinaryIO, kind: str, name: str, url: str) -> Item:
    limit = MOST_PDF_BYTES if kind == _PDF else MOST_MARKUP_BYTES
    body = stream.read(limit + 1)
    if len(body) > limit:
        return Problem(name, f"it is larger than the limit of {limit >> 20} MB")
    if kind != _TEXT:
        return RawDocument(name, url, kind, body)
    if encoding := saved_encoding(body, prose=True):
        return RawDocument(name, url, f"{kind}; charset={encoding}", body)
    return Problem(name, "it is not text in a known encoding; save it as UTF-8")


def _kind(found: Input, head: bytes) -> str | None:
    if head.startswith(b"WARC/"):
        return _WARC
    if head.startswith(b"%PDF-"):
        return _PDF
    suffix = _uncompressed_name(found.path).suffix.lower()
    start = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    # In a folder, JSON of another name is a saved site's own data.
    named = found.folder is None
    if named and start.startswith(b'{"'):
        return _JSON
    if kind := _KINDS_BY_SUFFIX.get(suffix):
        return kind
    if start.startswith(b"<") and _HTML_START.search(start) and suffix not in (".xml", ".svg"):
        return _HTML
    if named and (suffix == ".json" or found.path == STDIN or start.startswith((b"{", b"["))):
        return _JSON
    return None


def _uncompressed_name(path: Path) -> Path:
    return path.with_suffix("") if compression_of(path) else path


def _address(found: Input, head: bytes, base_url: str | None) -> str:
    if base_url:
        relative = _uncompressed_name(found.path.relative_to(found.folder or found.path.parent))
        # wget keeps a query in the file's name; a server shows index.html as its folder.
        path, mark, query = os.fsencode(relative.as_posix()).partition(b"?")
        path = re.sub(rb"(^|/)index\.html?$", rb"\1", path)
        url = f"{base_url.rstrip('/')}/{quote(path)}{quote(mark + query, safe='?=&%+/,:')}"
        return normalize_url(url) or url
    saved_from = _SAVED_FROM.search(head)
    source = saved_from and normalize_url(saved_from[1].decode(errors="replace"))
    return source or Path(os.path.normpath(found.path.absolute())).as_uri()


def _shown(path: Path) -> str:
    return os.fsencode(path).decode(errors="replace")
