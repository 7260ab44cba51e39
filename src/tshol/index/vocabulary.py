"""The vocabulary in force, and the table in which a generation carries it."""

from tshol.index.starter_vocabulary import Kind, Name, Names, starter_entries
from tshol.index.table import build_table
from tshol.store import vocabulary as stored
from tshol.store.database import Store
from tshol.text.names import identity, key_part, unqualified

MOST_OTHER_NAMES = 32
"""For one name, however many entries share it."""


def current_entries(store: Store) -> dict[str, Names]:
    """The starter as the operator has changed it, by the identity of the preferred term."""
    changes = stored.changes(store)
    hidden = {change.term for change in changes if change.name == stored.WHOLE_ENTRY}
    entries = {term: dict(names) for term, names in starter_entries().items() if term not in hidden}
    for term, name, kind, written, removed in changes:
        if removed:
            entries.get(term, {}).pop(name, None)
        elif kind in tuple(Kind):
            entries.setdefault(term, {})[name] = Name(Kind(kind), written)
    # Only a damaged row, which `tshol check` reports, has no known kind or no preferred term.
    return {term: names for term, names in entries.items() if term in names}


def build_asset(store: Store) -> bytes:
    """Under each name's key: the name as written, then the words of each of its other names."""
    written_as: dict[str, str] = {}
    others: dict[str, dict[str, None]] = {}
    for names in current_entries(store).values():
        forms = [unqualified(name.written) for name in sorted(names.values(), key=_kind_order)]
        phrases = [identity(form) for form in forms]
        for form, phrase in zip(forms, phrases, strict=True):
            key = "".join(map(key_part, phrase.split()))
            written_as.setdefault(key, form)
            # A name is among its own others, as "la sa" and "Lāsà" share a key with "lasa".
            others.setdefault(key, {}).update(dict.fromkeys(phrases[:MOST_OTHER_NAMES]))
    return build_table(
        {key: [form, *list(others[key])[:MOST_OTHER_NAMES]] for key, form in written_as.items()}
    )


def _kind_order(name: Name) -> int:
    return tuple(Kind).index(name.kind)
