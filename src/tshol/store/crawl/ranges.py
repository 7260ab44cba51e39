"""The IP registry."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from tshol.store.crawl import hosts, sites
from tshol.store.database import Store


class Use(StrEnum):
    NAMED = "named"
    """Does nothing until a scope names it."""
    ONLY = "only"
    ALLOW = "allow"
    DENY = "deny"


class RangeRecord(NamedTuple):
    name: str
    first: str
    last: str
    use: str


def all_ranges(store: Store) -> list[RangeRecord]:
    return list(map(RangeRecord._make, store.db.execute("SELECT * FROM ranges")))


def add(store: Store, records: Iterable[RangeRecord]) -> None:
    with store.write() as db:
        db.executemany("INSERT OR REPLACE INTO ranges VALUES (?, ?, ?, ?)", records)
        _mark_changed(store)


def delete(store: Store, records: Iterable[RangeRecord]) -> None:
    with store.write() as db:
        db.executemany(
            "DELETE FROM ranges WHERE name = ? AND first = ? AND last = ?",
            [record[:3] for record in records],
        )
        _mark_changed(store)


def _mark_changed(store: Store) -> None:
    store.mark_table_changed("IP ranges")
    hosts.end_postponement(store)  # A host may rest because its address was refused.
    sites.mark_changed(store)
