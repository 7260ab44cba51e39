"""Restoring a backup: unpack it and check it whole, and only then put it in place."""

import json
import os
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path, PureWindowsPath
from typing import IO

from tshol import locks
from tshol.backup.create import (
    MANIFEST,
    Manifest,
    origin_of,
    size_and_hash,
    work_folder,
)
from tshol.errors import TsholError
from tshol.files.compressed_files import open_decompressed
from tshol.index.cluster.prefix import PREFIX_FILE
from tshol.store.database import STORE_FILE, Store
from tshol.store.migrations import SCHEMA_VERSION

_CONSOLE_SESSIONS = "console/.sessions"
_MAX_MANIFEST_BYTES = 16 * 2**20


def restore_backup(
    archive: Path, directory: Path, *, force: bool = False, take_over: bool = False
) -> Manifest:
    """Put the backup's files into `directory`. The caller then rebuilds the index.

    Without `force`, no existing data is replaced. A copy in a new place gets cluster indices
    of its own, unless told to `take_over` those of the original.
    """
    try:
        with (
            open_decompressed(archive) as opened,
            tarfile.open(fileobj=opened.stream, mode="r|", bufsize=2**16) as tar,
        ):
            manifest = _read_manifest(tar, archive)
            names = list(manifest.files)
            if PREFIX_FILE in names and not (take_over or _has_lost_prefix(directory, manifest)):
                names.remove(PREFIX_FILE)
            if not force:
                _refuse_to_overwrite(directory, manifest, names)
            directory.mkdir(parents=True, exist_ok=True)
            with work_folder(directory) as work:
                _unpack(tar, manifest, work)
                _install(work, directory, names)
    except (tarfile.TarError, OSError) as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise TsholError(
            f"{archive} is damaged or is not a tshol backup ({error}). Nothing was restored."
        ) from None
    return manifest


def _read_manifest(tar: tarfile.TarFile, archive: Path) -> Manifest:
    member = tar.next()
    if not member or member.name != MANIFEST or member.size > _MAX_MANIFEST_BYTES:
        raise tarfile.ReadError("it has no manifest")
    try:
        fields = json.load(_content(tar, member))
        if fields["store_version"] > SCHEMA_VERSION:
            raise TsholError(f"{archive} was written by a newer tshol. Upgrade tshol.")
        fields["files"] = {name: (int(n), hash_) for name, (n, hash_) in fields["files"].items()}
        manifest = Manifest(**fields)
    except (ValueError, TypeError, KeyError, AttributeError):
        raise tarfile.ReadError("its manifest cannot be read") from None
    for name in manifest.files:
        # Windows's rules are the stricter: they know both slashes, and drives.
        if PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts:
            raise tarfile.ReadError(f"{name!r} lies outside the data directory")
    if STORE_FILE not in manifest.files:
        raise tarfile.ReadError("it holds no store")
    return manifest


def _content(tar: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    content = tar.extractfile(member) if member.isreg() else None
    if content is None:
        raise tarfile.ReadError(f"{member.name!r} is not a plain file")
    return content


def _has_lost_prefix(directory: Path, manifest: Manifest) -> bool:
    """Whether this is the original directory, wiped."""
    return manifest.origin == origin_of(directory) and not (directory / PREFIX_FILE).exists()


def _refuse_to_overwrite(directory: Path, manifest: Manifest, names: list[str]) -> None:
    for name in names:
        path, expected = directory / name, manifest.files[name]
        if not path.exists():
            continue
        if _holds_data(path) if name == STORE_FILE else size_and_hash(path) != expected:
            raise TsholError(
                f"{directory} already holds data ({name}). Restore into another directory with "
                "--data, or add --force to replace it."
            )


def _holds_data(store_file: Path) -> bool:
    """A command that was only tried out leaves a store with nothing in it."""
    try:
        with closing(sqlite3.connect(store_file)) as db:
            tables = db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
            return any(
                db.execute(f'SELECT 1 FROM "{table}"').fetchone()
                for (table,) in tables
                if table != "facts"
            )
    except sqlite3.DatabaseError:
        return True


def _unpack(tar: tarfile.TarFile, manifest: Manifest, work: Path) -> None:
    needed = sum(size for size, _ in manifest.files.values())
    if needed > shutil.disk_usage(work).free:
        raise TsholError(f"The backup needs {needed >> 20:,} MB, more than the disk has free.")
    awaited = dict(manifest.files)
    while member := tar.next():
        expected = awaited.pop(member.name, None)
        if expected is None or member.size != expected[0]:
            raise tarfile.ReadError(f"{member.name!r} does not match the manifest")
        path = work / member.name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            shutil.copyfileobj(_content(tar, member), file, 2**20)
            file.flush()
            os.fsync(file.fileno())
        path.chmod(member.mode & 0o666 | 0o600)
        if size_and_hash(path) != expected:
            raise tarfile.ReadError(f"{member.name!r} does not match its checksum")
    if awaited:
        raise tarfile.ReadError(f"{next(iter(awaited))!r} is missing")


def _install(work: Path, directory: Path, names: list[str]) -> None:
    with Store(work) as store, store.write() as db:
        # The index must not take a generation of the old store for a base.
        db.execute("DELETE FROM facts WHERE name = 'identity'")
    busy = f"{directory} is in use. Stop the crawl and the server, then restore."
    with (
        locks.hold(directory, "publish", wait=2, busy=busy),
        locks.hold(directory, "write", wait=2, busy=busy),
    ):
        if _is_open(directory / STORE_FILE):
            raise TsholError(busy)
        for leftover in ("-wal", "-shm"):
            (directory / f"{STORE_FILE}{leftover}").unlink(missing_ok=True)
        # The password may change, and sessions must not outlive it.
        shutil.rmtree(directory / _CONSOLE_SESSIONS, ignore_errors=True)
        for name in names:
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(work / name, directory / name)


def _is_open(store_file: Path) -> bool:
    """In WAL mode each connection holds a shared lock, which an exclusive one waits for."""
    if not store_file.exists():
        return False
    try:
        with closing(sqlite3.connect(store_file, timeout=2)) as db:
            db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorname.startswith("SQLITE_BUSY")
    return False
