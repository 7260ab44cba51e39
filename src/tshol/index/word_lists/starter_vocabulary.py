"""The vocabulary that ships with the program: a model-written list, and Babel's names."""

from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from tshol.text.names import identity
from tshol.text.tokens import spell, words

_NOT_COUNTRIES = frozenset({"053", "ZZ"})


class Kind(StrEnum):
    """What a name is to its entry. The values head the columns of a vocabulary file."""

    TERM = "term"
    VARIANT = "variants"
    SYNONYM = "synonyms"
    CHINESE = "zh"
    PINYIN = "pinyin"
    ENGLISH = "en"


class Name(NamedTuple):
    kind: Kind
    written: str


Names = dict[str, Name]
"""An entry's names by their `identity`, the preferred term first."""


def _names(listed: list[Name]) -> Names:
    names: Names = {}
    for name in listed:
        names.setdefault(identity(name.written), name)
    return names


def _listed_entries() -> Iterator[Names]:
    text = (files("tshol.index.word_lists") / "starter_vocabulary.tsv").read_text("utf-8")
    header, *rows = (line.split("\t") for line in text.splitlines() if not line.startswith("#"))
    for row in rows:
        cells = zip(map(Kind, header), row, strict=True)
        yield _names([Name(kind, name) for kind, cell in cells for name in cell.split("|") if name])


def _babel_entries() -> Iterator[Names]:
    from babel import Locale

    tibetan = Locale("bo")
    others = [(Kind.CHINESE, Locale("zh")), (Kind.CHINESE, Locale("zh", script="Hant"))]
    others.append((Kind.ENGLISH, Locale("en")))
    countries = [code for code in tibetan.territories if code not in _NOT_COUNTRIES]
    # The other languages are named by a bare adjective, such as "of Germany".
    languages = [code for code, name in tibetan.languages.items() if words(name)[-1] == "སྐད"]
    for table, codes in (("territories", countries), ("languages", languages)):
        for code in sorted(map(str, codes)):
            term = Name(Kind.TERM, spell(words(getattr(tibetan, table)[code])))
            names = [Name(kind, getattr(locale, table).get(code)) for kind, locale in others]
            yield _names([term, *(name for name in names if name.written)])


@cache
def starter_entries() -> dict[str, Names]:
    """By the identity of the preferred term. Shared between callers: copy before changing."""
    entries = {next(iter(names)): names for names in _listed_entries()}
    owners = {key: names for names in entries.values() for key in names}
    for names in _babel_entries():
        term = next(iter(names))
        # Only the first and the last, the Tibetan and the English, are free of chance likeness.
        if listed := owners.get(term) or owners.get(next(reversed(names))):
            for key, name in names.items():
                listed.setdefault(key, name._replace(kind=Kind.VARIANT) if key == term else name)
        else:
            entries[term] = names
    return entries
