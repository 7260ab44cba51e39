"""Backups: a tar archive of all that the data directory holds and cannot derive.

The first member is a manifest with each file's size and hash.
"""

import hashlib
import json
import shutil
import socket
import sqlite3
import tarfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from tshol import locks
from tshol.clock import timestamp
from tshol.errors import TsholError
from tshol.files.atomic_file import atomic_write
from tshol.files.compressed_files import compressing, compression_of, open_decompressed
from tshol.index.factory import INDEX_FOLDER
from tshol.store.database import STORE_FILE, Store, has_store
from tshol.store.migrations import stored_version
from tshol.store.pages import count_searchable

MANIFEST = "tshol-backup.json"
_WORK_FOLDER = ".backup-work"
_LEFT_OUT = (INDEX_FOLDER, "locks")


@dataclass(frozen=True)
class Manifest:
    created_at: str
    origin: str
    """The machine and the directory that it was taken from."""
    store_version: int
    pages: int
    files: dict[str, tuple[int, str]]
    """Size and SHA-256, by path within the data directory."""


def origin_of(directory: Path) -> str:
    return f"{socket.gethostname()}:{directory.resolve()}"


def size_and_hash(path: Path) -> tuple[int, str]:
    with path.open("rb") as file:
        return path.stat().st_size, hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def work_folder(directory: Path) -> Iterator[Path]:
    """A private folder on the store's disk. Clears what a killed backup or restore left."""
    folder = directory / _WORK_FOLDER
    with locks.hold(directory, "backup", wait=0, busy="A backup or a restore is already running."):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder)


def write_backup(directory: Path, target: Path) -> Manifest:
    """Archive the store as it stands at one moment. Writers are never held up."""
    if not has_store(directory):
        raise TsholError(f"There is no store in {directory}, so there is nothing to back up.")
    if target.is_file() and target.stat().st_size and not _is_backup(target):
        raise TsholError(f"{target} exists and is not a backup. Choose another name.")
    # The archive holds the console's credential, so only its owner may read it.
    with atomic_write(target, private=True) as file, work_folder(directory) as work:
        names = [STORE_FILE, *_other_files(directory, directory)]
        for name in names[1:]:
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(directory / name, work / name)
        version, pages = _copy_store(directory, work)
        files = {name: size_and_hash(work / name) for name in names}
        manifest = Manifest(timestamp(), origin_of(directory), version, pages, files)
        (work / MANIFEST).write_text(json.dumps(asdict(manifest), indent=1))
        with (
            compressing(file, compression_of(target)) as stream,
            tarfile.open(fileobj=stream, mode="w|", bufsize=2**16) as archive,
        ):
            for name in (MANIFEST, *names):
                archive.add(work / name, name)
    return manifest


def _copy_store(directory: Path, work: Path) -> tuple[int, int]:
    """Returns the copy's version and its number of searchable pages."""
    with Store(directory) as store, closing(sqlite3.connect(work / STORE_FILE)) as copy:
        store.db.backup(copy)
    with Store(work) as copied:
        if (verdict := copied.db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise TsholError(f"The store is damaged ({verdict}), so no backup was written.")
        return stored_version(copied.db), count_searchable(copied)


def _other_files(directory: Path, folder: Path) -> Iterator[str]:
    for path in sorted(folder.iterdir()):
        name = path.relative_to(directory).as_posix()
        if name in _LEFT_OUT or path.name.startswith((".", STORE_FILE, MANIFEST, "lost+found")):
            continue
        if path.is_dir():
            yield from _other_files(directory, path)
        elif path.is_file() and not _is_backup(path):
            yield name


def _is_backup(path: Path) -> bool:
    try:
        with open_decompressed(path) as opened:
            # The manifest's name lies in the first header, or after one of extended attributes.
            return f"{MANIFEST}\0".encode() in opened.head[: 3 * tarfile.BLOCKSIZE]
    except OSError:
        return False
