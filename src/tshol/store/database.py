"""The connection to the store, and its one way of writing."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from tshol import locks
from tshol.errors import TsholError
from tshol.store.migrations import SCHEMA_VERSION, migrate, stored_version

STORE_FILE = "store.sqlite"
WRITE_WAIT_SECONDS = 120
OLDEST_SQLITE = (3, 34)


class Store:
    """One connection, for one thread at a time. Creates or upgrades the store on opening."""

    def __init__(self, directory: Path) -> None:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise TsholError(
                f"tshol needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this "
                f"Python has {sqlite3.sqlite_version}. Use a newer Python or system."
            )
        self.directory = directory
        self._change: int | None = None
        self._writing = False
        directory.mkdir(parents=True, exist_ok=True)
        self.db = sqlite3.connect(
            directory / STORE_FILE, isolation_level=None, timeout=30, check_same_thread=False
        )
        version = stored_version(self.db)
        if version > SCHEMA_VERSION:
            self.db.close()
            raise TsholError(
                f"{directory} was written by a newer tshol (store version {version}; this one "
                f"reads up to {SCHEMA_VERSION}). Upgrade tshol."
            )
        self.db.executescript(
            "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
            "PRAGMA cache_size = -32000; PRAGMA journal_size_limit = 67108864;"
        )
        if version < SCHEMA_VERSION:
            with self._write_lock():
                self.db.execute("PRAGMA page_size = 16384")
                self.db.execute("PRAGMA journal_mode = WAL")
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
                self.db.execute("COMMIT")
            finally:
                self._writing, self._change = False, None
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

    def sync(self) -> None:
        """Put what is committed on the disk itself, and empty the log if no reader needs it."""
        with self._write_lock():
            self.db.execute("PRAGMA busy_timeout = 200")
            self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            self.db.execute("PRAGMA busy_timeout = 30000")

    def fact(self, name: str, default: Any = None) -> Any:
        row = self.db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return default if row is None else row[0]

    def set_fact(self, name: str, value: str | float | bytes | None) -> None:
        with self.write() as db:
            db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))

    def last_change(self) -> int:
        """Grows with each transaction that changes what readers should see."""
        return int(self.fact("change", 0))

    def mark_change(self) -> int:
        """Inside `write`: note that a publish is due, and return this transaction's number."""
        if self._change is None:
            self._change = self.last_change() + 1
            self.set_fact("change", self._change)
        return self._change


def has_store(directory: Path) -> bool:
    return (directory / STORE_FILE).is_file()


@contextmanager
def existing_store(directory: Path) -> Iterator[Store]:
    """Where there is no store yet, an empty one stands in, so that a report creates nothing."""
    with ExitStack() as stack:
        if not has_store(directory):
            directory = Path(stack.enter_context(TemporaryDirectory()))
        yield stack.enter_context(Store(directory))
