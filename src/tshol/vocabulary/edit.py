"""Listing and editing the vocabulary, for the commands and the console alike.

A change is in the store when its function returns; the caller then publishes it.
"""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from tshol.errors import TsholError
from tshol.index.word_lists.starter_vocabulary import Kind, Name, Names, starter_entries
from tshol.index.word_lists.vocabulary import current_entries
from tshol.store.database import Store
from tshol.store.vocabulary import WHOLE_ENTRY, Change
from tshol.text.legacy import convert_query
from tshol.text.names import identity, key_part
from tshol.text.romanization.english import is_english
from tshol.text.romanization.wylie import strict_conversions
from tshol.text.tokens import is_ideograph, is_syllable, words
from tshol.vocabulary import undo
from tshol.vocabulary.english_names import split_at_commas

LONGEST_NAME = 300
OTHER_KINDS = tuple(kind for kind in Kind if kind is not Kind.TERM)

_LATIN = re.compile("[A-Za-z]")
_TONE_MARK = re.compile("[ǎěǐǒǔǚǖǘǜ]")
_BETWEEN_NAMES = re.compile("[|;；｜、\n]")
_BETWEEN_TIBETAN_OR_CHINESE = re.compile("(?<=[\u0f00-\u0fff\u3400-\u9fff]) ?[,，/]")


@dataclass(frozen=True, slots=True)
class VocabularyEntry:
    term: str
    variants: list[str]
    synonyms: list[str]
    zh: list[str]
    pinyin: list[str]
    en: list[str]
    source: Literal["starter", "edited", "added"]


def _checked(written: str) -> str:
    name = " ".join(convert_query(written).split())
    if len(name) > LONGEST_NAME:
        raise TsholError(f"{name[:30]!r}… is too long for a name: over {LONGEST_NAME} characters.")
    return name


def in_tibetan(term: str) -> str:
    """In Tibetan script if it is good Wylie, or else as it is."""
    is_acronym = term.isupper() and " " not in term
    return term if is_acronym or not _LATIN.search(term) else next(strict_conversions(term), term)


def _preferred(term: str, names: Sequence[Name]) -> str:
    """One word such as "sang" is English only if the Tibetan is among its other names."""
    has_tibetan = any(kind_by_script(name.written) is Kind.VARIANT for name in names)
    return term if has_tibetan and is_english(term.lower()) else in_tibetan(term)


def _key_among(known: Container[str], typed: str) -> str:
    """Of the name as it is typed, or else as Wylie."""
    key = identity(_checked(typed))
    return key if key in known else identity(in_tibetan(_checked(typed)))


def kind_by_script(cell: str) -> Kind:
    """The likeliest kind of a name that comes with none."""
    found = words(convert_query(cell))
    if any(map(is_syllable, found)):
        return Kind.VARIANT
    if any(map(is_ideograph, found)):
        return Kind.CHINESE
    return Kind.PINYIN if _TONE_MARK.search(cell) else Kind.ENGLISH


def split_names(cell: str, kind: Kind) -> list[Name]:
    """The names in one cell or field. In one with a bar, English keeps its commas."""
    parts = _BETWEEN_NAMES.split(cell)
    if kind is Kind.PINYIN:
        parts = [name for part in parts for name in part.split(",")]
    elif kind is not Kind.ENGLISH:
        parts = [name for part in parts for name in _BETWEEN_TIBETAN_OR_CHINESE.split(part)]
    elif "|" not in cell:
        parts = [name for part in parts for name in split_at_commas(part)]
    return [Name(kind, name) for name in map(_checked, parts) if words(name)]


def names_by_script(cell: str) -> list[Name]:
    """Each name's script tells its kind."""
    found = []
    for name in split_names(cell, Kind.ENGLISH):
        kind = kind_by_script(name.written)
        found += [name] if kind is Kind.ENGLISH else split_names(name.written, kind)
    return found


def split_term(cell: str) -> tuple[str, list[Name]]:
    """Of several terms in one cell, the first is preferred and the others are its variants."""
    names = split_names(cell, Kind.VARIANT)
    return (names[0].written if names else cell), names[1:]


class Editor:
    """Gathers changes against the vocabulary in force; `save` stores all of them or none."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._changes: list[Change] = []
        self.entries = current_entries(store)
        self.changed_terms: set[str] = set()

    def _note(self, change: Change) -> None:
        self._changes.append(change)
        self.changed_terms.add(change.term)

    def add(self, term: str, names: Sequence[Name]) -> str:
        """Make the entry if it is new, and give it the names that it lacks. Returns its key."""
        preferred = Name(Kind.TERM, _preferred(_checked(term), names))
        key = identity(preferred.written)
        if not key:
            raise TsholError(f"{term!r} cannot be a term: it has no letters.")
        entry = self.entries.setdefault(key, {})
        new: Names = {}
        for name in (preferred, *names):
            if (name_key := identity(name.written)) not in entry:
                new.setdefault(name_key, name)
        # The term goes with every addition, so that the entry outlives its place in the starter.
        if new:
            new = {key: entry.get(key, preferred)} | new
        entry |= new
        for name_key, name in new.items():
            self._note(Change(key, name_key, name.kind, name.written, removed=False))
        return key

    def remove(self, term: str, name: str) -> None:
        """Both are identities. Removing the term itself removes its entry."""
        if name in self.entries.get(term, ()):
            kind, written = self.entries[term].pop(name)
            if name == term:
                del self.entries[term]
            self._note(Change(term, WHOLE_ENTRY if name == term else name, kind, written, True))

    def save(self, subject: str) -> None:
        """`subject` names the edit when it is to be undone."""
        if self._changes:
            undo.record(self._store, self._changes, subject)


def add_term(
    store: Store, term: str, names: Mapping[str, Sequence[str]], unlabelled: Sequence[str] = ()
) -> bool:
    """Add an entry or extend one. Returns whether anything was new.

    `names` is by column heading. The script of each `unlabelled` name tells its kind.
    """
    editor = Editor(store)
    cells = [(cell, Kind(kind)) for kind, given in names.items() for cell in given]
    term, variants = split_term(term)
    given = [name for cell, kind in cells for name in split_names(cell, kind)]
    given += [name for cell in unlabelled for name in names_by_script(cell)]
    key = editor.add(term, variants + given)
    editor.save(editor.entries[key][key].written)
    return bool(editor.changed_terms)


def remove_term(store: Store, term: str, names: Sequence[str] = ()) -> None:
    """Remove an entry, or only the given names from it."""
    editor = Editor(store)
    key = _key_among(editor.entries, term)
    if key not in editor.entries:
        key = identity(_checked(term))
        owners = [entry[owner].written for owner, entry in editor.entries.items() if key in entry]
        hint = f" It is a name of {', '.join(owners)}; give that term first." if owners else ""
        raise TsholError(f"{term} is not a preferred term in the vocabulary.{hint}")
    keys = {_key_among(editor.entries[key], name): name for name in names}
    if missing := [name for name_key, name in keys.items() if name_key not in editor.entries[key]]:
        raise TsholError(f"{missing[0]} is not a name of {term}.")
    if key in keys:
        raise TsholError(f"{term} is the preferred term. Give no names to remove its whole entry.")
    for name_key in keys or [key]:
        editor.remove(key, name_key)
    editor.save(", ".join(names) or term)


def _lookup_form(key: str) -> str:
    return "".join(map(key_part, key.split()))


def describe(entries: Mapping[str, Names], containing: str = "") -> Iterator[VocabularyEntry]:
    """In the order of their terms; only those with a name that holds `containing`."""
    typed = _checked(containing)
    sought = {_lookup_form(identity(form)) for form in (typed, in_tibetan(typed))} - {""}
    starter = starter_entries()
    for term, names in sorted(entries.items()):
        if sought and not any(part in _lookup_form(key) for key in names for part in sought):
            continue
        listed = {
            kind.value: [name.written for name in names.values() if name.kind is kind]
            for kind in OTHER_KINDS
        }
        unchanged = starter.get(term) == names
        yield VocabularyEntry(
            term=names[term].written,
            source="starter" if unchanged else "edited" if term in starter else "added",
            **listed,
        )


def list_terms(store: Store, containing: str = "") -> list[VocabularyEntry]:
    """The entries in force."""
    return list(describe(current_entries(store), containing))
