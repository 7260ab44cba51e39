"""Finding the files of an import, and telling what each one is."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from operator import attrgetter
from pathlib import Path
from typing import BinaryIO, NamedTuple
from urllib.parse import quote

from w3lib.encoding import html_encoding

from tshol.errors import TsholError
from tshol.extract.document import MOST_DOCUMENT_BYTES, MOST_MARKUP_BYTES
from tshol.files.compressed_files import STDIN, Opened, compression_of, open_decompressed
from tshol.files.file_types import (
    DOCUMENT_TYPES,
    PAGE_TYPES,
    ZIP_SIGNATURE,
    FileType,
    saved_type,
    type_by_name,
)
from tshol.files.spreadsheets import saved_encoding
from tshol.importing.advice import HIDDEN, SITE_PART, reason_not_imported
from tshol.importing.document import RawDocument
from tshol.importing.items import ImportContext, Item, PassedOver, Prepared, Problem
from tshol.importing.jsonl import read_jsonl
from tshol.urls.normalize import normalize_url

_IMPORTED_TYPES = (*DOCUMENT_TYPES, FileType.JSON, FileType.WARC)
_TAIL_BYTES = 2**22
_USUAL_BYTES = 100_000
_STDIN = str(STDIN)
_LINK_TO_FOLDER = "a link to a folder: name that folder on the command line"
# What browsers and the SingleFile extension write at the top of a page that they save.
_SAVED_FROM = re.compile(rb"(?:saved from url=\(\d+\)|with SingleFile\s+url: )(https?://\S+)")


class Input(NamedTuple):
    """It holds plain strings: a `Path` is slow to make, to cut and to send to a worker."""

    location: str
    size: int
    relative: str | None
    """Its path within the folder that the operator named, if it was found in one."""
    problem: Problem | None = None
    """Why it is not to be opened."""

    @property
    def path(self) -> Path:
        return Path(self.location)

    @property
    def name(self) -> str:
        return self.location.rpartition("/")[2]

    @property
    def is_piped(self) -> bool:
        return self.location == _STDIN


def find_inputs(paths: Sequence[Path], data_directory: Path) -> list[Input]:
    inputs = []
    for path in paths:
        if path == STDIN:
            inputs.append(Input(_STDIN, 0, None))
        elif path.is_dir():
            inputs += _files_in(path, data_directory)
        elif path.exists():
            inputs.append(Input(str(path), path.stat().st_size, None))
        else:
            raise TsholError(f"{path} does not exist. Nothing was imported.")
    return inputs


def _files_in(folder: Path, data_directory: Path) -> Iterator[Input]:
    data_directory, root = data_directory.resolve(), folder.resolve()
    own = str(data_directory.relative_to(root)) if root in data_directory.parents else None
    top = str(folder / "_")[:-1]

    def passed_over(relative: str, reason: str) -> Input:
        return Input(top + relative, 0, relative, PassedOver(_shown(top + relative), reason))

    waiting = [("", False)]
    while waiting:
        parent, is_site_part = waiting.pop()
        try:
            with os.scandir(top + parent or ".") as listing:
                entries = sorted(listing, key=attrgetter("name"))
        except OSError as error:
            path = str(folder / parent)
            yield Input(path, 0, parent, Problem(_shown(path), str(error.strerror)))
            continue
        folders: list[os.DirEntry[str]] = []
        files: list[os.DirEntry[str]] = []
        for entry in entries:
            is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()  # noqa: PTH112
            (folders if is_folder else files).append(entry)
        # A browser puts a saved page's frames and advertisements in NAME_files.
        beside = {f"{entry.name.rpartition('.')[0]}_files" for entry in files}
        below = []
        for entry in folders:
            if (relative := parent + entry.name) == own:
                continue
            if entry.name.startswith("."):
                yield passed_over(relative, HIDDEN)
            elif entry.is_symlink():
                yield passed_over(relative, _LINK_TO_FOLDER)
            else:
                below.append((f"{relative}/", is_site_part or entry.name in beside))
        waiting += reversed(below)
        for entry in files:
            relative = parent + entry.name
            # Word keeps a ~$ file beside each open document.
            if entry.name.startswith((".", "~$")):
                yield passed_over(relative, HIDDEN)
            elif is_site_part or entry.name == "robots.txt":
                yield passed_over(relative, SITE_PART)
            elif not os.path.isfile(entry):  # noqa: PTH113
                yield passed_over(relative, "not an ordinary file, or a link that leads nowhere")
            else:
                yield Input(top + relative, entry.stat().st_size, relative)


@dataclass(frozen=True, slots=True)
class UnopenedFile:
    """Opened by whichever process prepares it, which spares sending its bytes there."""

    found: Input
    base_url: str | None

    @property
    def size(self) -> int:
        return self.found.size

    def open(self) -> Iterator[Item]:
        return _read_file(self.found, self.base_url, lambda position: None)

    def prepare(self, context: ImportContext) -> list[Prepared]:
        return [prepared for item in self.open() for prepared in item.prepare(context)]


def read_input(
    found: Input, base_url: str | None, reached: Callable[[int], None]
) -> Iterator[Item]:
    """The items of one file. `reached` is told how far into the file the reading has come."""
    by_name = type_by_name(found.name)
    if found.problem:
        yield found.problem
    elif found.relative and by_name in DOCUMENT_TYPES and by_name is not FileType.WACZ:
        reached(found.size)
        yield UnopenedFile(found, base_url)
    else:
        yield from _read_file(found, base_url, reached)


def _read_file(
    found: Input, base_url: str | None, reached: Callable[[int], None]
) -> Iterator[Item]:
    name = "standard input" if found.is_piped else _shown(found.location)
    kind = _kind(found, b"")
    try:
        with open_decompressed(found.path) as opened:
            kind = _kind(found, opened.head)
            for item in _items(opened, kind, found, name, base_url):
                reached(opened.raw.tell() if found.size else 0)
                yield _in_context(item, kind, found)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or f"the file is cut short or damaged ({error})"
        yield _in_context(Problem(name, cause, damaged=True), kind, found)


def _in_context(item: Item, kind: FileType | None, found: Input) -> Item:
    """In a folder, one damaged document does not stop the others."""
    is_corpus = kind in (FileType.JSON, FileType.WARC)
    if isinstance(item, Problem) and found.relative and not is_corpus:
        return replace(item, damaged=False)
    return item


def _items(
    opened: Opened, kind: FileType | None, found: Input, name: str, base_url: str | None
) -> Iterator[Item]:
    stream, head, raw = opened
    if kind is FileType.JSON:
        yield from read_jsonl(stream, name, head)
    elif kind is FileType.WARC:
        from tshol.importing.warc import read_warc

        yield from read_warc(stream, name)
    elif kind is FileType.MEDIAWIKI:
        from tshol.importing.mediawiki import read_mediawiki

        yield from read_mediawiki(stream, name, _address(found, b"", base_url))
    elif found.is_piped:
        reason = "only JSON Lines, WARC and MediaWiki dumps can be piped in"
        yield Problem(name, reason, damaged=True)
    elif kind is None:
        reason = reason_not_imported(_uncompressed_name(found.name))
        yield PassedOver(name, reason) if found.relative else Problem(name, reason, damaged=True)
    elif kind is FileType.WACZ:
        from tshol.importing.warc import read_wacz

        yield from read_wacz(raw, name)
    else:
        yield _document(stream, kind, name, _address(found, head, base_url))


def _document(stream: BinaryIO, kind: FileType, name: str, url: str) -> Item:
    limit = MOST_MARKUP_BYTES if kind in PAGE_TYPES else MOST_DOCUMENT_BYTES
    # A read first takes room for all that it may get.
    if len(body := stream.read(_USUAL_BYTES)) == _USUAL_BYTES:
        body += stream.read(limit + 1 - _USUAL_BYTES)
    if len(body) > limit:
        return Problem(name, f"it is larger than the limit of {limit >> 20} MB")
    # An editor saves a page as UTF-8 and leaves its old label in it.
    if kind is FileType.HTML and html_encoding("", body) != "utf-8" == saved_encoding(body):
        return RawDocument(name, url, f"{kind.value}; charset=utf-8", body)
    if kind is not FileType.TEXT:
        return RawDocument(name, url, kind.value, body)
    if encoding := saved_encoding(body, prose=True):
        return RawDocument(name, url, f"{kind.value}; charset={encoding}", body)
    return Problem(name, "it is not text in a known encoding; save it as UTF-8")


def _kind(found: Input, head: bytes) -> FileType | None:
    """None for a type that is not imported."""
    tail = b""
    if head.startswith(ZIP_SIGNATURE) and found.size:
        with found.path.open("rb") as file:
            file.seek(max(0, found.size - _TAIL_BYTES))
            tail = file.read()
    # In a folder, JSON of another name is a saved site's own data.
    name = _uncompressed_name(found.name)
    kind = saved_type(name, head, tail, may_be_json=not found.relative)
    if kind is None and found.is_piped:
        return FileType.JSON
    return kind if kind in _IMPORTED_TYPES else None


def _uncompressed_name(path: str) -> str:
    stem, suffix = os.path.splitext(path)  # noqa: PTH122
    return stem if _is_compressed(suffix) else path


@lru_cache(maxsize=256)
def _is_compressed(suffix: str) -> bool:
    return compression_of(Path(f"file{suffix}")) is not None


def _address(found: Input, head: bytes, base_url: str | None) -> str:
    if base_url:
        relative = _uncompressed_name(found.relative or found.name)
        # wget keeps a query in the file's name; a server shows index.html as its folder.
        path, mark, query = os.fsencode(relative).partition(b"?")
        path = re.sub(rb"(^|/)index\.html?$", rb"\1", path)
        url = f"{base_url.rstrip('/')}/{quote(path)}{quote(mark + query, safe='?=&%+/,:')}"
        return normalize_url(url) or url
    saved_from = _SAVED_FROM.search(head, 0, 4096)
    source = saved_from and normalize_url(saved_from[1].decode(errors="replace"))
    return source or Path(os.path.normpath(found.path.absolute())).as_uri()


def _shown(path: str) -> str:
    return os.fsencode(path).decode(errors="replace")
