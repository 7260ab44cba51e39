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
from tshol.files.compressed_files import STDIN, compression_of, open_decompressed
from tshol.files.file_types import DOCUMENT_TYPES, FileType, saved_type, type_by_name
from tshol.files.spreadsheets import saved_encoding
from tshol.importing.document import RawDocument
from tshol.importing.items import ImportContext, Item, Prepared, Problem
from tshol.importing.jsonl import read_jsonl
from tshol.urls.normalize import normalize_url

_IMPORTED_TYPES = (*DOCUMENT_TYPES, FileType.JSON, FileType.WARC)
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
    if found.folder and type_by_name(found.path.name) in DOCUMENT_TYPES:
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
    if kind is FileType.JSON:
        yield from read_jsonl(stream, name, head)
    elif kind is FileType.WARC:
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


def _document(stream: BinaryIO, kind: FileType, name: str, url: str) -> Item:
    limit = MOST_PDF_BYTES if kind is FileType.PDF else MOST_MARKUP_BYTES
    body = stream.read(limit + 1)
    if len(body) > limit:
        return Problem(name, f"it is larger than the limit of {limit >> 20} MB")
    if kind is not FileType.TEXT:
        return RawDocument(name, url, kind.value, body)
    if encoding := saved_encoding(body, prose=True):
        return RawDocument(name, url, f"{kind.value}; charset={encoding}", body)
    return Problem(name, "it is not text in a known encoding; save it as UTF-8")


def _kind(found: Input, head: bytes) -> FileType | None:
    """None for a type that is not imported."""
    # In a folder, JSON of another name is a saved site's own data.
    kind = saved_type(_uncompressed_name(found.path).name, head, may_be_json=found.folder is None)
    if kind is None and found.path == STDIN:
        return FileType.JSON
    return kind if kind in _IMPORTED_TYPES else None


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
