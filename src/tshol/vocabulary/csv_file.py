"""The vocabulary as a CSV or TSV file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from tshol.errors import TsholError
from tshol.files.spreadsheets import Row, read_sheet, write_sheet
from tshol.index.word_lists.starter_vocabulary import Kind, Name, Names, starter_entries
from tshol.index.word_lists.vocabulary import current_entries
from tshol.store.database import Store
from tshol.text.names import identity
from tshol.vocabulary.edit import (
    OTHER_KINDS,
    Editor,
    describe,
    kind_by_script,
    split_names,
    split_term,
)

REMOVED = "removed"
_HEADINGS = {
    Kind.TERM: "bo, bod, tib, tibetan, terms, preferred, preferred term, tibetan term, "
    "tibetan name, headword, བོད་ཡིག, ཐ་སྙད, 藏文, 藏语, 藏語, 术语",
    Kind.VARIANT: "variant, spellings, alias, aliases, 异体, 别名",
    Kind.SYNONYM: "synonym, 同义词, 同義詞",
    Kind.CHINESE: "chinese, chinese name, cn, zho, zh-cn, zh-tw, zh-hans, zh-hant, རྒྱ་ཡིག, 中文, "
    "汉语, 汉文, 漢語",
    Kind.PINYIN: "py, 拼音",
    Kind.ENGLISH: "english, english name, eng, དབྱིན་ཡིག, 英文, 英语, 英語",
    REMOVED: "remove",
}


@dataclass(slots=True)
class Imported:
    rows: int = 0
    changed: int = 0
    """Entries added, changed or removed."""
    skipped: list[str] = field(default_factory=list)
    """A message for each row that was not used."""


def _by_script(row: Row) -> tuple[str, list[Name]]:
    """With no header, the first Tibetan cell is the term and each script tells its column."""
    cells = [cell for cell in (*row.cells.values(), *row.others) if cell and not cell.isdigit()]
    names = [name for cell in cells for name in split_names(cell, kind_by_script(cell))]
    return next((name.written for name in names if name.kind is Kind.VARIANT), ""), names


def _by_heading(row: Row) -> tuple[str, list[Name]]:
    names = [name for kind in OTHER_KINDS for name in split_names(row[kind], kind)]
    term, variants = split_term(row[Kind.TERM])
    return term, variants + names


def import_vocabulary(
    store: Store, source: Path | bytes, *, name: str | None = None, replace: bool = False
) -> Imported:
    """Merge a file's rows on their terms; with `replace`, also remove all that it lacks."""
    columns = {str(column): headings.split(", ") for column, headings in _HEADINGS.items()}
    sheet = read_sheet(source, columns, name=name)
    editor, report = Editor(store), Imported()
    listed: dict[str, set[str]] = {}
    for row in sheet.rows:
        try:
            term, names = _by_heading(row) if sheet.has_header else _by_script(row)
            removed = split_names(row[REMOVED], Kind.ENGLISH) if sheet.has_header else []
            key, removed_keys = (
                identity(term),
                {identity(n.written) for n in removed},
            )
            if not key:
                report.skipped.append(str(row.error("skipped, as it has no Tibetan term.")))
                continue
            if key not in removed_keys:
                editor.add(term, names)
                listed.setdefault(key, {key}).update(identity(name.written) for name in names)
        except TsholError as error:
            raise row.error(str(error)) from None
        for removed_key in removed_keys:
            editor.remove(key, removed_key)
        report.rows += 1
    if not report.rows and (sheet.rows or replace):
        raise TsholError(
            f"{name or (source if isinstance(source, Path) else 'The file')} has no terms. Head "
            f"its columns with some of: {', '.join(Kind)}."
        )
    if replace:
        for term, entry in list(editor.entries.items()):
            for unlisted in entry.keys() - listed[term] if term in listed else [term]:
                editor.remove(term, unlisted)
    editor.save()
    report.changed = len(editor.changed_terms)
    return report


def _builds_on(entry: Names, original: Names) -> bool:
    """Whether adding and removing names alone turns the starter's entry into this one."""
    for kind in Kind:
        kept = [name for key, name in original.items() if name.kind is kind and key in entry]
        if [name for name in entry.values() if name.kind is kind][: len(kept)] != kept:
            return False
    return True


def _rows(entries: dict[str, Names]) -> Iterator[list[str]]:
    """Rows apply in order, so an entry that replaces the starter's follows its removal."""
    standing = {}
    for key, original in sorted(starter_entries().items()):
        if key in entries and _builds_on(entries[key], original):
            standing[key] = original
        else:
            yield [original[key].written, *("" for _ in OTHER_KINDS), original[key].written]
    for entry in describe(entries):
        key = identity(entry.term)
        removed = [n.written for k, n in standing.get(key, {}).items() if k not in entries[key]]
        columns = [*(getattr(entry, kind) for kind in OTHER_KINDS), removed]
        yield [entry.term, *map(" | ".join, columns)]


def export_vocabulary(store: Store, stream: BinaryIO) -> int:
    """Write every entry, and what was removed from the starter. Returns the number of rows."""
    return write_sheet(stream, [*Kind, REMOVED], _rows(current_entries(store)))
