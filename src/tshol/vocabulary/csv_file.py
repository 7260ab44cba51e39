"""The vocabulary as a CSV or TSV file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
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
    in_tibetan,
    kind_by_script,
    names_by_script,
    split_names,
    split_term,
)

REMOVED = "removed"
_TIBETAN, _TRANSLATION, _WYLIE = "tibetan", "translation", "wylie"
_HEADINGS = {
    Kind.TERM: "terms, preferred, preferred term, headword, word, ཐ་སྙད, 术语, 術語",
    Kind.VARIANT: "variant, spellings, alias, aliases, 异体, 别名",
    Kind.SYNONYM: "synonym, 同义词, 同義詞",
    Kind.CHINESE: "chinese, chinese name, cn, zho, zh-cn, zh-tw, zh-hans, zh-hant, རྒྱ་ཡིག, 中文, "
    "汉语, 汉文, 漢語",
    Kind.PINYIN: "py, 拼音",
    Kind.ENGLISH: "english, english name, eng, དབྱིན་ཡིག, 英文, 英语, 英語",
    REMOVED: "remove",
    _TIBETAN: "bo, bod, tib, tibetan term, tibetan name, tibetan script, བོད་ཡིག, 藏文, 藏语, 藏語",
    _TRANSLATION: "translations, meaning, meanings, gloss, equivalent, "
    "ཡིག་སྒྱུར, 翻译, 翻譯, 译文, 译名",
    _WYLIE: "ewts, transliteration, wylie transliteration, ཝའི་ལི, 威利, 威利转写, 转写",
}
_MAY_HOLD_THE_TERM = (Kind.TERM, _TIBETAN, _TRANSLATION, Kind.ENGLISH, Kind.CHINESE)


@dataclass(slots=True)
class Imported:
    rows: int = 0
    changed: int = 0
    """Entries added, changed or removed."""
    skipped: list[str] = field(default_factory=list)
    """A message for each row that was not used."""
    ignored_columns: list[str] = field(default_factory=list)


def _by_script(row: Row) -> tuple[str, list[Name]]:
    """With no header, the first Tibetan cell is the term and each script tells its column."""
    cells = [cell for cell in (*row.cells.values(), *row.others) if cell and not cell.isdigit()]
    names = [name for cell in cells for name in names_by_script(cell)]
    return next((name.written for name in names if name.kind is Kind.VARIANT), ""), names


def _by_heading(row: Row) -> tuple[str, list[Name]]:
    """The term is the Tibetan, under whichever heading. Failing that, it is the Wylie."""
    cells = {column: cell for column, cell in row.cells.items() if cell}
    in_script = (c for c in _MAY_HOLD_THE_TERM if _is_tibetan(row[c]))
    in_wylie = (c for c in (_TIBETAN, _WYLIE, Kind.TERM) if _is_tibetan(in_tibetan(row[c])))
    column = next(chain(in_script, in_wylie), _TIBETAN if row[_TIBETAN] else Kind.TERM)
    if any(map(_is_tibetan, row.others)) and not _is_tibetan(in_tibetan(row[column])):
        return "", []  # The Tibetan is under a heading that is not known.
    term, names = split_term(cells.pop(column, ""))
    for heading, cell in cells.items():
        if heading == _WYLIE:
            spelt = (in_tibetan(name.written) for name in split_names(cell, Kind.VARIANT))
            names += [Name(Kind.VARIANT, name) for name in spelt]
        elif heading in OTHER_KINDS:
            names += split_names(cell, Kind(heading))
        elif heading != REMOVED:
            names += names_by_script(cell)
    return term, names


def _is_tibetan(cell: str) -> bool:
    """By its start, since a translation may quote the Tibetan."""
    return kind_by_script(cell[:8]) is Kind.VARIANT


def import_vocabulary(
    store: Store, source: Path | bytes, *, name: str | None = None, replace: bool = False
) -> Imported:
    """Merge a file's rows on their terms; with `replace`, also remove all that it lacks."""
    columns = {str(column): headings.split(", ") for column, headings in _HEADINGS.items()}
    sheet = read_sheet(source, columns, required=(), name=name)
    editor, report = Editor(store), Imported(ignored_columns=list(sheet.ignored))
    listed: dict[str, set[str]] = {}
    for row in sheet.rows:
        try:
            term, names = _by_heading(row) if sheet.has_header else _by_script(row)
            removed = split_names(row[REMOVED], Kind.ENGLISH) if sheet.has_header else []
            key, removed_keys = identity(term), {identity(n.written) for n in removed}
            if not key:
                report.skipped.append(str(row.error("skipped, as it has no Tibetan term.")))
                continue
            if key not in removed_keys:
                key = editor.add(term, names)
                listed.setdefault(key, {key}).update(identity(name.written) for name in names)
        except TsholError as error:
            raise row.error(str(error)) from None
        for removed_key in removed_keys:
            editor.remove(key, removed_key)
        report.rows += 1
    if not report.rows and (sheet.rows or replace):
        raise TsholError(
            f"{sheet.name} has no terms. Head its columns with some of: {', '.join(Kind)}."
        )
    if replace:
        for term, entry in list(editor.entries.items()):
            for unlisted in entry.keys() - listed[term] if term in listed else [term]:
                editor.remove(term, unlisted)
    editor.save(sheet.name)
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
        yield [entry.term, *map(_cell, columns)]


def _cell(names: list[str]) -> str:
    """The bar after a lone name keeps its comma from being read as a separator."""
    is_ambiguous = len(names) == 1 and len(split_names(names[0], Kind.ENGLISH)) > 1
    return " | ".join(names) + " |" * is_ambiguous


def export_vocabulary(store: Store, stream: BinaryIO) -> int:
    """Write every entry, and what was removed from the starter. Returns the number of rows."""
    return write_sheet(stream, [*Kind, REMOVED], _rows(current_entries(store)))
