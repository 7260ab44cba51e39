"""The operator's changes to the vocabulary, kept apart from the starter that they amend."""

from collections.abc import Iterable
from typing import NamedTuple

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


def record(store: Store, new: Iterable[Change]) -> None:
    """Each replaces any earlier change to its name; removing an entry replaces all of them."""
    with store.write() as db:
        for change in new:
            if change.name == WHOLE_ENTRY:
                db.execute("DELETE FROM vocabulary_changes WHERE term = ?", (change.term,))
            db.execute("INSERT OR REPLACE INTO vocabulary_changes VALUES (?, ?, ?, ?, ?)", change)
        store.mark_table_changed("vocabulary")
        store.set_fact("vocabulary_change", store.mark_change())
