"""Restoring a backup: unpack it and check it whole, and only then put it in place."""

import logging
import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from tshol import locks
from tshol.backup.archive import Manifest, open_archive
from tshol.backup.create import (
    origin_of,
    size_and_hash,
    work_folder,
)
from tshol.errors import DamagedStoreError, TsholError
from tshol.index.cluster.prefix import PREFIX_FILE
from tshol.store import removals
from tshol.store.database import REMOVALS_FILE, STORE_FILE, Store, delete_log
from tshol.store.erasure import enforce
from tshol.store.integrity import check_store
from tshol.store.pages import count_searchable, hidden_as_removed
from tshol.store.removals import Removals

_CONSOLE_SESSIONS = "console/.sessions"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    pages: int
    """That are searchable."""
    removed: int
    """Pages of the backup that had been removed since."""
    problems: list[str]
    """Damage that the store had when it was backed up."""


def restore_backup(
    archive: Path, directory: Path, *, force: bool = False, take_over: bool = False
) -> Restored:
    """Put the backup's files into `directory`. The caller then rebuilds the index.

    Without `force`, no existing data is replaced. What has been removed here stays removed.
    A copy in a new place gets cluster indices
    of its own, unless told to `take_over` those of the original.
    """
    with open_archive(archive, str(archive), "Nothing was restored.") as opened:
        manifest = opened.manifest
        names = list(manifest.files)
        if PREFIX_FILE in names and not (take_over or _has_lost_prefix(directory, manifest)):
            names.remove(PREFIX_FILE)
        if not force:
            _refuse_to_overwrite(directory, manifest, names)
        directory.mkdir(parents=True, exist_ok=True)
        with work_folder(directory) as work:
            needed = sum(size for size, _ in manifest.files.values())
            if needed > shutil.disk_usage(work).free:
                raise TsholError(f"The backup needs {needed >> 20:,} MB, more than the disk has.")
            opened.unpack(work)
            restored = _prepare(work, directory, manifest, force)
            _install(work, directory, names)
    return restored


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


def _present_removals(directory: Path) -> Removals | None:
    if (copy := removals.read_copy(directory)) or not (directory / STORE_FILE).exists():
        return copy
    try:
        with Store(directory) as store:
            return removals.all_removals(store)
    except (DamagedStoreError, sqlite3.DatabaseError):
        logger.warning(
            "The list of removals is lost with the store. Remove again whatever was removed "
            "after the backup."
        )
        return None


def _prepare(work: Path, directory: Path, manifest: Manifest, force: bool) -> Restored:
    """Bring the unpacked store up to date, in its format and its removals."""
    try:
        with Store(work) as store:
            problems = check_store(store).problems
            if problems and force and _is_sound(directory):
                raise TsholError(
                    f"The backup's store is damaged ({problems[0]}), and the one that it would "
                    "replace is sound. Nothing was restored. Use another directory, with --data."
                )
            present = _present_removals(directory) or Removals([], [])
            with store.write() as db:
                # The index must not take a generation of the old store for a base.
                db.execute("DELETE FROM facts WHERE name = 'identity'")
                removals.add(store, present)
            # As after an upgrade in place, these wait for the operator's word.
            hidden = hidden_as_removed(store)
            erased = enforce(store, {i for i, url in hidden.items() if not present.covers(url)})
            store.purge(wait=0)
            return Restored(manifest, count_searchable(store), len(erased.pages), problems)
    except (DamagedStoreError, sqlite3.DatabaseError) as error:
        raise TsholError(
            f"The store in the backup cannot be used ({error!s:.120}). Nothing was restored."
        ) from None


def _is_sound(directory: Path) -> bool:
    if not (directory / STORE_FILE).exists():
        return False
    with suppress(DamagedStoreError, sqlite3.DatabaseError):
        if _holds_data(directory / STORE_FILE):
            with Store(directory) as store:
                return not check_store(store).problems
    return False


def _install(work: Path, directory: Path, names: list[str]) -> None:
    busy = f"{directory} is in use. Stop any `tshol crawl` or `tshol start`, then restore."
    with (
        locks.hold(directory, "publish", wait=2, busy=busy),
        locks.hold(directory, "write", wait=2, busy=busy),
    ):
        if _is_open(directory / STORE_FILE):
            raise TsholError(busy)
        delete_log(directory)
        # The password may change, and sessions must not outlive it.
        shutil.rmtree(directory / _CONSOLE_SESSIONS, ignore_errors=True)
        for name in (*names, REMOVALS_FILE):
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
