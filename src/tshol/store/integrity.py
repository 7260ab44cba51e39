"""Checking the whole store against its checksums."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from zstandard import ZstdError

from tshol.clock import timestamp
from tshol.errors import DamagedStoreError
from tshol.files.zstd_blocks import unpack, unpack_text
from tshol.store import pages, versions
from tshol.store.checksums import OPERATOR_TABLES, is_table_sound
from tshol.store.crawl import pending_changes
from tshol.store.database import Store, store_for_reading
from tshol.store.migrations import migrate
from tshol.store.page_types import NOSNIPPET, text_hash
from tshol.store.pages import Damage
from tshol.text.editions.details import Details

_MOST_STRUCTURAL_FAULTS = 5


@dataclass
class StoreReport:
    pages: int = 0
    """That are sound; hidden ones too."""
    earlier_versions: int = 0
    damaged: list[Damage] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    """Damage that is not a page's."""

    @property
    def problems(self) -> list[str]:
        return [*self.faults, *map(str, self.damaged)]


def check_store(
    store: Store, progress: Callable[[int, int | None], None] = lambda done, total: None
) -> StoreReport:
    """Reads every byte of every version. Writes nothing."""
    report = StoreReport()
    damaged: dict[Damage, None] = {}
    try:
        with store.snapshot():
            report.faults += structural_faults(store)
            report.faults += [
                f"the table of {name} is damaged"
                for name in OPERATOR_TABLES
                if not is_table_sound(store.db, name)
            ]
            listed = pages.in_url_order(store)
            for done, (page_id, url) in enumerate(listed, 1):
                report.pages += len(list(pages.read(store, [(page_id, url)], damaged.setdefault)))
                pages.original(store, page_id, damaged.setdefault)
                sound = versions.earlier(
                    store, page_id, url, damaged.setdefault, with_originals=True
                )
                report.earlier_versions += sum(1 for _ in sound)
                progress(done, len(listed))
            for change in pending_changes.every(store):
                if pending_changes.is_damaged(store, change):
                    damaged[Damage(change.page, change.url, "its pending change")] = None
    except (sqlite3.DatabaseError, DamagedStoreError) as error:
        report.faults.append(f"the store cannot be read to its end ({error!s:.200})")
    report.damaged = list(damaged)
    return report


def structural_faults(store: Store) -> list[str]:
    """What SQLite finds, and any table or value that is not of the kind that tshol wrote."""
    try:
        query = f"PRAGMA integrity_check({_MOST_STRUCTURAL_FAULTS})"
        found = [" ".join(row[0].split()) for row in store.db.execute(query) if row[0] != "ok"]
        found = found or list(_faults_of_type(store.db))
    except (sqlite3.DatabaseError, UnicodeError) as error:
        found = [str(error)]
    return [f"the store's file is damaged ({fault:.200})" for fault in found]


def _faults_of_type(db: sqlite3.Connection) -> Iterator[str]:
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as new:
        migrate(new)
        tables = new.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        layouts = {name: new.execute(f"PRAGMA table_info({name})").fetchall() for (name,) in tables}
    for table, columns in layouts.items():
        if db.execute(f"PRAGMA table_info({table})").fetchall() != columns:
            yield f"the columns of {table} have changed"
            continue
        wrong = [f"typeof({c[1]}) NOT IN ('null', '{c[2].lower()}')" for c in columns if c[2]]
        if wrong and db.execute(f"SELECT 1 FROM {table} WHERE {' OR '.join(wrong)}").fetchone():
            yield f"{table} has a value of the wrong type"
    if orphan := db.execute("PRAGMA foreign_key_check").fetchone():
        yield f"{orphan[0]} has a row of no page"


def is_file_damaged(directory: Path) -> bool:
    """For telling a bug from a failure that damage has caused."""
    try:
        with store_for_reading(directory) as store:
            return bool(structural_faults(store))
    except (sqlite3.DatabaseError, DamagedStoreError):
        return True


class Remains(NamedTuple):
    """What can still be read of a damaged page. Any of it may be wrong."""

    recorded_hash: str
    hash_of_text: str | None
    fetched_at: str
    noarchive: int
    details: str | None
    """None if they cannot be read."""


def remains_of(store: Store, page_id: int) -> Remains:
    sha256, fetched_at, noarchive, packed, packed_details = store.db.execute(
        "SELECT CAST(sha256 AS BLOB), strftime('%Y-%m-%dT%H:%M:%SZ', fetched_at), noarchive, text,"
        " details FROM pages LEFT JOIN texts ON page = id WHERE id = ?",
        (page_id,),
    ).fetchone()
    actual = details = None
    with suppress(ZstdError, UnicodeError, TypeError, MemoryError):
        actual = text_hash(unpack_text(packed))
    with suppress(ZstdError, ValueError, TypeError, AttributeError, MemoryError):
        encoded = "" if packed_details is None else unpack(packed_details).decode()
        Details.decode(encoded).public()
        details = encoded
    noarchive = noarchive if noarchive in (0, NOSNIPPET) else 1
    recorded = sha256.decode(errors="replace")
    return Remains(recorded, actual, fetched_at or timestamp(), noarchive, details)


def accept_tables(store: Store) -> list[str]:
    """Make SQLite's indexes afresh. Returns the operator's tables that get a new checksum."""
    with store.write() as db:
        db.execute("REINDEX")
        damaged = [name for name in OPERATOR_TABLES if not is_table_sound(db, name)]
        for name in damaged:
            store.mark_table_changed(name)
    return damaged
