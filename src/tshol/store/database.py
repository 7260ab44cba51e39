"""The connection to the store, and its one way of writing."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from tshol import locks
from tshol.errors import DamagedStoreError, TsholError
from tshol.settings import INDEX_FOLDER
from tshol.store.checksums import renew_table_checksum
from tshol.store.migrations import SCHEMA_VERSION, migrate, stored_version

STORE_FILE = "store.sqlite"
REMOVALS_FILE = "removals.json"
"""A copy of the removals, which outlives the loss of the store."""
WRITE_WAIT_SECONDS = 120
OLDEST_SQLITE = (3, 34)
_PURGE_DUE = "purge_due"


class Store:
    """One connection, for one thread at a time. Creates or upgrades the store on opening."""

    def __init__(self, directory: Path, *, exclusive: bool = False, upgrade: bool = True) -> None:
        """`exclusive` shuts other connections out, and needs no file beside the store.

        Without `upgrade`, an older store is good only for `copy_to`.
        """
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise TsholError(
                f"tshol needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this "
                f"Python has {sqlite3.sqlite_version}. Use a newer Python or system."
            )
        self.directory = directory
        self._change: int | None = None
        self._writing = False
        self._changed_tables: set[str] = set()
        path = directory / STORE_FILE
        if not path.exists():
            self._create()
        # SQLite takes an empty file for a new database, and deletes the log beside it.
        if not path.stat().st_size:
            raise _lost(directory, "is empty")
        self.db = sqlite3.connect(path, isolation_level=None, timeout=30, check_same_thread=False)
        try:
            self._prepare(exclusive, upgrade)
        except BaseException:
            self.db.close()
            raise

    def _create(self) -> None:
        """Under another name first, so that a store with no tables is always a damaged one."""
        path, draft = self.directory / STORE_FILE, self.directory / ".new-store"
        self.directory.mkdir(parents=True, exist_ok=True)
        with self._write_lock():
            if path.exists():
                return
            if has_store(self.directory):
                raise _lost(self.directory, "is missing")
            draft.unlink(missing_ok=True)
            with closing(sqlite3.connect(draft, isolation_level=None)) as db:
                db.executescript("PRAGMA page_size = 16384; PRAGMA journal_mode = OFF")
                migrate(db)
                db.execute("PRAGMA journal_mode = WAL")
            delete_log(self.directory)
            draft.rename(path)

    def _prepare(self, exclusive: bool, upgrade: bool) -> None:
        if exclusive:
            self.db.execute("PRAGMA locking_mode = EXCLUSIVE")
        version = stored_version(self.db)
        if version > SCHEMA_VERSION:
            raise TsholError(
                f"{self.directory} was written by a newer tshol (store version {version}; this "
                f"one reads up to {SCHEMA_VERSION}). Upgrade tshol."
            )
        if version < 1:
            raise _lost(self.directory, "holds no store")
        with decoding("its list of tables"):
            self.db.executescript(
                "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                "PRAGMA cache_size = -32000; PRAGMA journal_size_limit = 67108864;"
                "PRAGMA cell_size_check = ON;"
            )
        if upgrade and version < SCHEMA_VERSION:
            with self._write_lock():
                migrate(self.db)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.db.close()

    def _write_lock(self) -> ExitStack:
        # SQLite before 3.51.3 has a WAL race between writers, so they take turns outside it.
        # The "turn" lock stops a busy writer from retaking the write lock ahead of others.
        held = ExitStack()
        busy = "Another tshol process has been writing to the store for minutes. Try again."
        with locks.hold(self.directory, "turn", wait=WRITE_WAIT_SECONDS, busy=busy):
            held.enter_context(
                locks.hold(self.directory, "write", wait=WRITE_WAIT_SECONDS, busy=busy)
            )
        return held

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """A transaction: all of it or none. Keep it short. A nested call joins the outer one."""
        if self._writing:
            yield self.db
            return
        with self._write_lock():
            self.db.execute("BEGIN IMMEDIATE")
            self._writing = True
            try:
                yield self.db
                for table in self._changed_tables:
                    renew_table_checksum(self.db, table)
                self.db.execute("COMMIT")
            finally:
                self._writing, self._change, self._changed_tables = False, None, set()
                if self.db.in_transaction:
                    self.db.execute("ROLLBACK")

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads inside see the store as it stood at the start, whatever others write."""
        self.db.execute("BEGIN")
        try:
            self.last_change()
            yield
        finally:
            if self.db.in_transaction:
                self.db.execute("ROLLBACK")

    def sync(self) -> bool:
        """Put what is committed on the disk itself. Returns whether the log is then empty."""
        with self._write_lock():
            self.db.execute("PRAGMA busy_timeout = 200")
            busy, *_ = self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            self.db.execute("PRAGMA busy_timeout = 30000")
        return not busy

    def mark_purge_due(self) -> None:
        self.set_fact(_PURGE_DUE, True)

    def purge(self, wait: float) -> None:
        """If something has been erased, write the file anew, and empty its log.

        secure_delete misses the copies of a row that SQLite leaves behind when it moves it.
        """
        if not self.fact(_PURGE_DUE):
            return
        with self._write_lock():
            self.db.execute("VACUUM")
        deadline = time.monotonic() + wait
        while not self.sync():
            if time.monotonic() > deadline:
                raise TsholError("An export or a backup is still reading the store as it was.")
            time.sleep(0.1)
        self.set_fact(_PURGE_DUE, False)

    def copy_to(self, directory: Path) -> None:
        """The store as it stands at one moment. Writers are not held up."""
        with closing(sqlite3.connect(directory / STORE_FILE)) as copy:
            self.db.backup(copy)

    def fact(self, name: str, default: Any = None) -> Any:
        row = self.db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return default if row is None else row[0]

    def set_fact(self, name: str, value: str | float | bytes | None) -> None:
        with self.write() as db:
            db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))

    def last_change(self) -> int:
        """Grows with each transaction that changes what readers should see."""
        return self.counter("change")

    def counter(self, name: str) -> int:
        if type(value := self.fact(name, 0)) is not int:
            raise DamagedStoreError.naming(f"its counter {name!r} is not a number")
        return value

    def mark_table_changed(self, name: str) -> None:
        """Inside `write`, for one of `checksums.OPERATOR_TABLES`."""
        self._changed_tables.add(name)

    def mark_change(self) -> int:
        """Inside `write`: note that a publish is due, and return this transaction's number."""
        if self._change is None:
            self._change = self.last_change() + 1
            self.set_fact("change", self._change)
        return self._change


def _lost(directory: Path, state: str) -> DamagedStoreError:
    return DamagedStoreError(
        f"The store is damaged: {directory / STORE_FILE} {state}. Restore a backup with "
        "`tshol restore --force FILE`, or start afresh in another directory."
    )


@contextmanager
def decoding(what: str) -> Iterator[None]:
    """Around the decoding of stored values that have no checksum to check first."""
    try:
        yield
    except (ValueError, TypeError, AttributeError, KeyError):
        raise DamagedStoreError.naming(f"{what} cannot be read") from None


def delete_log(directory: Path) -> None:
    """Before another file takes the store's name, to which SQLite would apply it."""
    for suffix in ("-wal", "-shm"):
        (directory / f"{STORE_FILE}{suffix}").unlink(missing_ok=True)


def has_store(directory: Path) -> bool:
    """Also if it has been lost, so that opening it says so."""
    index = directory / INDEX_FOLDER
    files = (directory / STORE_FILE, directory / REMOVALS_FILE)
    return any(map(Path.is_file, files)) or (index.is_dir() and any(index.iterdir()))


def _lacks_space(error: sqlite3.OperationalError) -> bool:
    return error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN"))


def open_as_it_is(directory: Path) -> Store:
    """In whatever format it has. Works on a full disk."""
    try:
        return Store(directory, upgrade=False)
    except sqlite3.OperationalError as error:
        if not _lacks_space(error):
            raise
    # There is no room for the file that connections share, so no other one is open.
    return Store(directory, upgrade=False, exclusive=True)


@contextmanager
def existing_store(directory: Path) -> Iterator[Store]:
    """Where there is no store yet, an empty one stands in, so that a report creates nothing."""
    with ExitStack() as stack:
        if not has_store(directory):
            directory = Path(stack.enter_context(TemporaryDirectory()))
        yield stack.enter_context(Store(directory))


@contextmanager
def store_for_reading(directory: Path) -> Iterator[Store]:
    """Like `existing_store`, but works on a full disk. Writes to it may be lost."""
    with ExitStack() as stack:
        try:
            store = stack.enter_context(existing_store(directory))
        except sqlite3.OperationalError as error:
            if not _lacks_space(error):
                raise
            store = stack.enter_context(open_as_it_is(directory))
            if stored_version(store.db) < SCHEMA_VERSION:
                elsewhere = Path(stack.enter_context(TemporaryDirectory()))
                store.copy_to(elsewhere)
                store = stack.enter_context(Store(elsewhere))
        yield store
