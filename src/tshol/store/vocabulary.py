"""The operator's changes to the vocabulary, kept apart from the starter that they amend."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # The database imports this module, for its migration.
    from tshol.store.database import Store

WHOLE_ENTRY = ""
"""In place of a name's key: the row hides the starter's whole entry."""


class Change(NamedTuple):
    term: str
    """The key of the entry's preferred term."""
    name: str
    """The key of the name, which for the preferred term itself equals `term`."""
    kind: str
    written: str
    removed: bool


def changes(store: Store) -> list[Change]:
    """Oldest first."""
    rows = store.db.execute(
        "SELECT term, name, kind, written, removed FROM vocabulary_changes ORDER BY rowid"
    )
    return list(map(Change._make, rows))


def version(store: Store) -> int:
    """Grows with each edit."""
    return int(store.fact("vocabulary_change", 0))


def record(store: Store, new: Iterable[Change], forget: Iterable[str] = ()) -> None:
    """Each replaces any earlier change to its name; removing an entry replaces all of them.

    The terms in `forget` first lose all their changes.
    """
    with store.write() as db:
        db.executemany("DELETE FROM vocabulary_changes WHERE term = ?", zip(forget))
        for change in new:
            if change.name == WHOLE_ENTRY:
                db.execute("DELETE FROM vocabulary_changes WHERE term = ?", (change.term,))
            db.execute("INSERT OR REPLACE INTO vocabulary_changes VALUES (?, ?, ?, ?, ?)", change)
        store.mark_table_changed("vocabulary")
        store.set_fact("vocabulary_change", store.mark_change())


def remake_vocabulary_keys(db: sqlite3.Connection) -> None:
    """By the present `identity`. Rows that come to share a key become one, an addition if any."""
    from tshol.text.names import identity

    rows = db.execute(
        "SELECT term, name, kind, written, removed FROM vocabulary_changes ORDER BY rowid"
    ).fetchall()
    terms = {term: identity(written) for term, name, _, written, _ in rows if name in (term, "")}
    kept: dict[tuple[str, str], tuple[str, str, bool]] = {}
    for term, name, kind, written, removed in rows:
        key = (terms.get(term, term), name and identity(written))
        if key != (term, name) and (removed or not all(key)):
            continue  # No key of the starter has changed, so this removed only an addition.
        if key not in kept or kept[key][2]:
            kept[key] = (kind, written, removed)
    db.execute("DELETE FROM vocabulary_changes")
    db.executemany(
        "INSERT INTO vocabulary_changes VALUES (?, ?, ?, ?, ?)",
        (key + row for key, row in kept.items()),
    )
