"""Files that arrive through a browser: collecting them, importing each, and undoing that."""

import hashlib
import os
import re
import shutil
import time
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import quote

from tshol.clock import DAY
from tshol.errors import TsholError
from tshol.importing.inputs import find_inputs
from tshol.importing.pipeline import ImportReport, spool_files, store_spooled
from tshol.importing.spool import Spool
from tshol.index.engine import Progress
from tshol.maintenance.addresses import UPLOADS
from tshol.maintenance.history import revert_to_stamp, stamp
from tshol.store import pages
from tshol.store.crawl.url_lists import UrlList, stored_within
from tshol.store.database import Store
from tshol.store.extraction import parts
from tshol.store.page_types import PackedPage

SPARE_BYTES = 200_000_000
LONGEST_PATH = 2000
_LONGEST_NAME = 240
"""Bytes. Windows allows 255 characters, which in Tibetan is three times what Linux does."""


def clean_path(name: str) -> PurePosixPath:
    """The same for one file, whichever system sent it."""
    steps = [step.strip() for step in re.split(r"[/\\]", unicodedata.normalize("NFC", name))]
    path = PurePosixPath(*map(_shortened, filter(None, steps)))
    if ".." in steps or "\0" in name or not path.name or len(bytes(path)) > LONGEST_PATH:
        raise TsholError(f"{name[:100]!r} cannot be the name of a file or a folder.")
    return path


def _shortened(name: str) -> str:
    if len(raw := name.encode()) <= _LONGEST_NAME:
        return name
    ending = f"-{hashlib.sha256(raw).hexdigest()[:8]}{PurePosixPath(name).suffix[:8]}"
    return raw[: _LONGEST_NAME - 40].decode(errors="ignore") + ending


def uploaded_within(path: str) -> UrlList:
    """The stored pages of an uploaded folder or file; with no path, of all."""
    return stored_within(UPLOADS + (path and quote(str(clean_path(path)))))


class Batch:
    """The files of one form. Backups leave them out, and an abandoned batch goes after a day."""

    def __init__(self, data_directory: Path, name: str) -> None:
        if not re.fullmatch("[0-9a-f]{16,64}", name):
            raise TsholError("The upload is incomplete. Choose the files again.")
        self.folder = data_directory / ".uploads" / name

    def write(self, name: str, offset: int, piece: bytes) -> None:
        """A piece may come twice."""
        path = self.folder / clean_path(name)
        if not self.folder.exists():
            self._clear_abandoned()
        path.parent.mkdir(parents=True, exist_ok=True)
        self.folder.touch()
        if shutil.disk_usage(self.folder).free < SPARE_BYTES + len(piece):
            self.discard()
            raise TsholError("The server's disk is too full for this upload.")
        path.touch()
        with path.open("r+b") as file:
            if offset > file.seek(0, os.SEEK_END):
                raise TsholError("The upload is incomplete. Choose the files again.")
            file.seek(offset)
            file.write(piece)

    def files(self) -> list[Path]:
        found = sorted(path for path in self.folder.rglob("*") if path.is_file())
        if not found:
            raise TsholError("Choose a file.")
        return found

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _clear_abandoned(self) -> None:
        for folder in self.folder.parent.glob("*"):
            with suppress(FileNotFoundError):
                if time.time() - folder.stat().st_mtime > DAY:
                    shutil.rmtree(folder)


class Change(NamedTuple):
    """A document that an upload added or updated. Its parts follow it."""

    url: str
    before: str
    """The stamp of the version that it replaced; empty if it was added."""
    after: str


class Uploaded(NamedTuple):
    name: str
    urls: list[str]
    changes: list[Change]
    report: ImportReport


class _ReaddressingSpool(Spool):
    """Gives a document an address that does not depend on where its upload was put."""

    def __init__(self, data_directory: Path, folder: Path, address: str) -> None:
        super().__init__(data_directory)
        self._temporary, self._lasting = f"{folder.as_uri()}/", address
        self.urls: dict[str, None] = {}
        self.documents: dict[str, None] = {}
        """The same without their parts."""

    def add(self, page: PackedPage) -> None:
        page = self._readdressed(page)._replace(parts=tuple(map(self._readdressed, page.parts)))
        self.urls.update(dict.fromkeys(each.url for each in (page, *page.parts)))
        self.documents[page.url] = None
        super().add(page)

    def _readdressed(self, page: PackedPage) -> PackedPage:
        if not page.url.startswith(self._temporary):
            return page
        return page._replace(url=self._lasting + page.url.removeprefix(self._temporary))


def import_uploads(
    data_directory: Path, folder: Path, shelf: str, base_url: str, progress: Progress
) -> Iterator[Uploaded]:
    """Each file is stored before the next is read, so that a stop loses only the rest.

    `shelf` is a folder to put before their paths. With `base_url` they get web addresses.
    """
    folder = folder.resolve()
    shelved = f"{quote(str(clean_path(shelf)))}/" if shelf else ""
    inputs = find_inputs([folder], data_directory)
    for done, found in enumerate(inputs):
        progress(done, len(inputs))
        name, report = found.path.relative_to(folder), ImportReport()
        parent = "".join(f"{quote(part)}/" for part in name.parts[:-1])
        base = base_url and f"{base_url.rstrip('/')}/{shelved}{parent}"
        with _ReaddressingSpool(data_directory, folder, UPLOADS + shelved) as spool:
            if found.problem:
                report.note(found.problem)
            else:
                report = spool_files([found.path], spool, _unheard, base_url=base, skip_bad=True)
            with Store(data_directory) as store:
                changes = _store(spool, store, report)
        yield Uploaded(str(name), list(spool.urls), changes, report)


def _store(spool: _ReaddressingSpool, store: Store, report: ImportReport) -> list[Change]:
    """A page that was hidden or damaged has no text to go back to, and so gives no change."""
    before: dict[str, str] = {}
    for url in spool.documents:
        if not pages.id_of(store, url):
            before[url] = ""
        elif (page := pages.find(store, url)) and not page.hidden:
            before[url] = stamp(url, page)
    store_spooled(spool, store, report, _unheard)
    return [
        Change(url, old, new)
        for url, old in before.items()
        if (page := pages.find(store, url)) and (new := stamp(url, page)) != old
    ]


class Undone(NamedTuple):
    to_erase: list[str]
    put_back: list[str]
    changed_since: list[str]


def undo_changes(store: Store, changes: Iterable[Change]) -> Undone:
    """Puts updated documents back. The caller erases the added ones, and publishes."""
    undone = Undone([], [], [])
    for url, before, after in changes:
        page = pages.find(store, url)
        is_unchanged = not page or stamp(url, page) == after
        if is_unchanged and not before:
            # The parts go first, so that an undo which was cut off still finds the rest.
            undone.to_erase.extend(parts.ever_listed(store, page.id, url).values() if page else ())
            undone.to_erase.append(url)
        elif is_unchanged and page and revert_to_stamp(store, page, before):
            undone.put_back.append(url)
        else:
            undone.changed_since.append(url)
    return undone


def _unheard(done: int, total: int | None) -> None:
    """Progress is told in files."""
