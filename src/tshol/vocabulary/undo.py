"""Taking back the latest edits of the vocabulary, one at a time."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from tshol.errors import TsholError
from tshol.files.checked_json import read_checked, write_checked
from tshol.store import vocabulary as stored
from tshol.store.database import Store
from tshol.store.vocabulary import Change

MOST_STEPS = 20
_FILE = ".vocabulary-undo"


class Step(NamedTuple):
    subject: str
    """The term, name or file that the edit was about."""
    terms: list[str]
    rows_before: list[tuple[str, str, str, str, bool]]


def steps(store: Store) -> list[Step]:
    """The latest last. There are none once the store has changed otherwise, as by a restore."""
    with suppress(FileNotFoundError, ValueError):
        version, saved = read_checked(store.directory / _FILE)
        if version == stored.version(store):
            return list(map(Step._make, saved))
    return []


def _save(store: Store, kept: list[Step]) -> None:
    write_checked(store.directory / _FILE, [stored.version(store), list(map(tuple, kept))])


def record(store: Store, changes: Sequence[Change], subject: str) -> None:
    terms = {change.term for change in changes}
    with store.write():
        before = [row[:] for row in stored.changes(store) if row.term in terms]
        kept = [*steps(store), Step(subject, sorted(terms), before)]
        stored.record(store, changes)
        _save(store, kept[-MOST_STEPS:])


def undo(store: Store, version: int | None = None) -> str:
    """Returns the edit's subject. With `version`, only if no edit has followed. Then publish."""
    with store.write():
        if not (kept := steps(store)):
            raise TsholError("There is no edit to undo.")
        if version not in (None, stored.version(store)):
            raise TsholError("The vocabulary has changed since, so nothing was undone.")
        subject, terms, rows = kept.pop()
        stored.record(store, map(Change._make, rows), forget=terms)
        _save(store, kept)
    return subject
