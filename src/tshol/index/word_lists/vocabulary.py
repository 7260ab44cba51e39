"""The vocabulary in force, and the table in which a generation carries it."""

from collections.abc import Iterator

from tshol.index.table import build_table
from tshol.index.word_lists import known_words
from tshol.index.word_lists.starter_vocabulary import Kind, Name, Names, starter_entries
from tshol.store import vocabulary as stored
from tshol.store.database import Store
from tshol.text.names import changed_key, identity, key_part, unqualified
from tshol.text.tokens import is_syllable

ASSETS = ("vocabulary", known_words.ASSET)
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


def build_assets(store: Store) -> dict[str, bytes]:
    entries = current_entries(store)
    names = (identity(unqualified(name.written)) for n in entries.values() for name in n.values())
    tibetan = (tuple(name.split()) for name in names if is_syllable(name))
    table = build_table(dict.fromkeys(_changed_keys(store), ("",)), _names_table(entries))
    return {"vocabulary": table, known_words.ASSET: known_words.build_asset(tibetan)}


def _changed_keys(store: Store) -> Iterator[str]:
    """Of the names that the operator has added or removed. The lexicon has no say on these."""
    for change in stored.changes(store):
        names = [change.name]
        if change.name == stored.WHOLE_ENTRY:
            names = list(starter_entries().get(change.term, ()))
        yield from (changed_key(tuple(name.split())) for name in names)


def _names_table(entries: dict[str, Names]) -> bytes:
    """Under each name's key: the name as written, then the words of each of its other names."""
    written_as: dict[str, str] = {}
    others: dict[str, dict[str, None]] = {}
    for names in entries.values():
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
