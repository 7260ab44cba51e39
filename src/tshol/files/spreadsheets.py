"""Lists and tables as people save them from a spreadsheet or Notepad.

    sheet = read_sheet(path, {"url": ["site", "address"], "note": ["comment"]})
    for row in sheet.rows:
        if not looks_right(row["url"]):
            raise row.error(f"{row['url']!r} is not an address.")   # "sites.csv, line 7: …"

The reader settles the encoding, the line ends, the separator, the order and spelling of the
headings, and what is not data: a title above the header, empty rows, `#` comments, code fences.
What a cell means is the caller's business.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from tshol.errors import TsholError
from tshol.files.file_types import OLE_SIGNATURE, ZIP_SIGNATURE

MAX_SHEET_BYTES = 64 * 2**20
MAX_SHEET_LINES, MAX_SHEET_COLUMNS = 2**20, 2**14
"""As many as a spreadsheet holds. A row takes far more memory than its bytes."""
MAX_SHEET_SEPARATORS = 10_000_000
HEADER_SEARCH_ROWS = 40

# Unrestricted, the detector takes a short GBK file for Korean.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "cp1252"]
_SEPARATORS = "\t,;，；|"
_WORKBOOK_SIGNATURES = (ZIP_SIGNATURE, OLE_SIGNATURE)
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[ ,;\t]*\n', re.IGNORECASE)
_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
_INVISIBLE = re.compile(r"\x1b\[[\d;]{0,20}m|[\0\x1a\ufeff]")
_NEEDS_GUARD = re.compile(r"['\s]*[=+\-@#＝＋－＠]")
# A row's number, or a spreadsheet's error such as #N/A or #REF!, starts no comment.
_COMMENT = re.compile(r"#(?!(?:\d+|N/A|[A-Z/0]+[!?])$)")
_DECOMPOSED_LATIN = re.compile("[A-Za-z][\u0300-\u036f]{1,4}")
_TIBETAN = re.compile("[\u0f00-\u0fff]")

_Record = tuple[int, list[str]]


@dataclass(frozen=True, slots=True)
class Row:
    source: str
    line: int
    cells: dict[str, str]
    """By column name, trimmed. Holds only the columns that the file has."""
    others: list[str]
    """The filled cells that belong to no known column, left to right."""

    def __getitem__(self, column: str) -> str:
        """The cell, or "" where it is empty or the file lacks the column."""
        return self.cells.get(column, "")

    def error(self, cause: str) -> TsholError:
        return TsholError(f"{self.source}, line {self.line}: {cause}")


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    """What messages call the file."""
    rows: list[Row]
    has_header: bool
    """Without a header the columns were taken in order, and the first row may be a title."""
    ignored: tuple[str, ...] = ()
    """The headings of filled columns that are not known. An empty one is given by its number."""

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)


def saved_encoding(data: bytes, *, prose: bool = False) -> str | None:
    """The codec of a file that an operator saved: UTF-8, UTF-16, GBK or Windows-1252.

    `prose` may be Big5 too. The few Chinese words of a list do not tell that from GBK.
    """
    from charset_normalizer import from_bytes

    allowed = [*_ENCODINGS, "big5"] if prose else _ENCODINGS
    # Its measure of mess rates rare Tibetan stacks below rubbish, so valid UTF-8 goes first.
    matches = from_bytes(data, cp_isolation=allowed, preemptive_behaviour=False, threshold=100)
    codecs = [codec for match in matches for codec in match.could_be_from_charset]
    best = min(codecs, key=lambda codec: codec != "utf_8", default=None)
    return best and best.replace("_", "-")


def decode_saved(data: bytes, name: str) -> str:
    encoding = saved_encoding(data)
    if encoding is None:
        raise TsholError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    return data.decode(encoding).removeprefix("\ufeff")


def read_sheet(
    source: Path | bytes,
    columns: Mapping[str, Sequence[str]],
    *,
    required: Sequence[str] | None = None,
    needs_header: bool = False,
    name: str | None = None,
) -> Sheet:
    """Read a CSV, a TSV or a list of one value a line.

    `columns` gives each column's name and the other headings that it may have; letter case,
    spaces and punctuation in a heading do not count. A header must name the `required` columns,
    by default the first. A file with no header has its columns in the order of `columns`, or is
    refused if `needs_header`. `name` stands for the file in messages. An empty file has no rows.
    """
    name = name or (str(source) if isinstance(source, Path) else "The file")
    text, separators = _text_and_separators(source, name)
    headings = {
        _heading_key(heading): column
        for column, spellings in columns.items()
        for heading in (column, *spellings)
    }
    required = list(columns)[:1] if required is None else required
    samples = {separator: _sample(text, separator) for separator in separators}
    header = _find_header(samples, headings)
    if header:
        separator, (header_line, cells) = header
        order = [headings.get(_heading_key(cell)) for cell in cells]
        _check_header(order, required, f"{name}, line {header_line}")
    else:
        separator, header_line, order = _commonest_separator(samples), 0, list(columns)

    may_have_lost_letters = "???" in text and not _TIBETAN.search(text)
    rows = []
    unused: set[int] = set()
    for line, cells in _records(text, separator, name):
        if line <= header_line or _is_comment(cells):
            continue
        row = _row(name, line, order, cells)
        if needs_header and not header:
            raise row.error(f"a header row must come first, naming: {', '.join(required)}.")
        if header and any(cells[len(order) :]):
            raise row.error(
                f"there are more cells than headings. Put a cell that holds {separator!r} in "
                "double quotes."
            )
        if may_have_lost_letters and any(map(_is_lost, row.cells.values())):
            raise row.error(
                "letters were turned into question marks when the file was saved. "
                'Save it again as "CSV UTF-8".'
            )
        rows.append(row)
        if header and row.others:
            unused.update(at for at, cell in enumerate(cells) if cell and not order[at])
    ignored = tuple(header[1][1][at] or f"#{at + 1}" for at in sorted(unused)) if header else ()
    return Sheet(name, rows, header is not None, ignored)


def write_sheet(stream: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> int:
    """Write a CSV that a spreadsheet opens as UTF-8 and as text. Returns the number of rows.

    A text cell that could be taken for a formula gets an apostrophe, which `read_sheet` removes.
    """
    text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
    try:
        text.write("\ufeff")
        writer = csv.writer(text)
        count = -1
        for row in chain([header], rows):
            writer.writerow(map(_guarded, row))
            count += 1
        return count
    finally:
        text.detach()


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _NEEDS_GUARD.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:].strip() if cell.startswith("'") and _NEEDS_GUARD.match(cell) else cell


def _text_and_separators(source: Path | bytes, name: str) -> tuple[str, str]:
    """The file's text, its lines still in their places, and the separators that it may use."""
    if isinstance(source, Path):
        with source.open("rb") as file:
            source = file.read(MAX_SHEET_BYTES + 1)
    if len(source) > MAX_SHEET_BYTES:
        raise TsholError(f"{name} is larger than {MAX_SHEET_BYTES >> 20} MB. Split it.")
    if source.startswith(_WORKBOOK_SIGNATURES):
        raise TsholError(f'{name} is a workbook or an archive. Save it as "CSV UTF-8".')
    text = decode_saved(source, name).replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n", 0, -1) >= MAX_SHEET_LINES:
        raise TsholError(f"{name} has more than {MAX_SHEET_LINES:,} lines. Split it.")
    text = _FENCE.sub("", _INVISIBLE.sub("", text)).replace("\xa0", " ")
    text = _DECOMPOSED_LATIN.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), text)
    if hint := _SEPARATOR_HINT.match(text):
        text = text[hint.end() - 1 :]
    separators = hint[1] if hint else _SEPARATORS
    if max(map(text.count, separators)) > MAX_SHEET_SEPARATORS:
        raise TsholError(f"{name} has more than {MAX_SHEET_SEPARATORS:,} separators. Split it.")
    return text, separators


def _records(text: str, separator: str, name: str) -> Iterator[_Record]:
    """The rows that hold anything, each with the line on which it starts."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for record in reader:
            if len(record) > MAX_SHEET_COLUMNS:
                raise TsholError(f"{name}, line {line}: more than {MAX_SHEET_COLUMNS:,} columns.")
            cells = [cell.strip().strip("\u200b\u200e\u200f") for cell in record]
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise TsholError(
            f"{name}, line {line}: a double quote is unclosed or out of place ({error})."
        ) from None


def _sample(text: str, separator: str) -> list[_Record]:
    """The first rows, as far as they can be read with this separator."""
    sample: list[_Record] = []
    try:
        sample.extend(islice(_records(text, separator, ""), HEADER_SEARCH_ROWS))
    except TsholError:
        return sample
    return sample


def _heading_key(heading: str) -> str:
    return re.sub(r"[^\w\u0f40-\u0fbc]|_", "", heading).casefold()


def _is_comment(cells: list[str]) -> bool:
    return bool(_COMMENT.match(cells[0]))


def _is_lost(cell: str) -> bool:
    return "???" in cell and not cell.strip("? ")


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _find_header(
    samples: Mapping[str, list[_Record]], headings: Mapping[str, str]
) -> tuple[str, _Record] | None:
    """The row that names the most columns (a one-cell title loses a tie), and its separator."""
    best, most = None, (0, 0, 0)
    for separator, records in samples.items():
        widest_above = 0
        for line, cells in records:
            named = len({headings.get(_heading_key(cell)) for cell in cells} - {None})
            if _is_comment(cells) and _filled(cells) == 1:
                continue
            # One cell of data can happen to read like a heading; a title is narrower than data.
            could_be_data = named == 1 and widest_above >= _filled(cells)
            rank = (named, min(_filled(cells), 2), -line)
            if named and not could_be_data and rank > most:
                best, most = (separator, (line, cells)), rank
            if not _is_comment(cells):
                widest_above = max(widest_above, _filled(cells))
    return best


def _check_header(order: list[str | None], required: Sequence[str], place: str) -> None:
    if missing := [column for column in required if column not in order]:
        raise TsholError(f"{place}: the header has no column for: {', '.join(missing)}.")
    for column in filter(None, set(order)):
        if order.count(column) > 1:
            raise TsholError(f"{place}: two headings both stand for {column!r}. Rename one.")


def _commonest_separator(samples: Mapping[str, list[_Record]]) -> str:
    """The one that splits the most rows, if it splits half of them; else lines stay whole."""

    def share_split(separator: str) -> float:
        split = [len(cells) > 1 for _, cells in samples[separator] if not _is_comment(cells)]
        return sum(split) / max(len(split), 1)

    commonest = max(samples, key=share_split)
    return commonest if share_split(commonest) >= 0.5 else next(iter(samples))


def _row(name: str, line: int, order: Sequence[str | None], cells: list[str]) -> Row:
    known = dict.fromkeys(filter(None, order), "")
    others = []
    for position, cell in enumerate(map(_unguarded, cells)):
        if position < len(order) and (column := order[position]):
            known[column] = cell
        elif cell:
            others.append(cell)
    return Row(name, line, known, others)
