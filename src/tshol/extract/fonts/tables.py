"""The operator's tables of what each character of a legacy font draws."""

import re
from collections.abc import Mapping
from pathlib import Path

from tshol.errors import TsholError
from tshol.extract.table_files import MEANING_COLUMNS, code_in, meaning_in, table_files
from tshol.files.spreadsheets import Row, read_sheet

FontTables = Mapping[str, Mapping[int, str]]
"""By `font_key`, then by `glyph_code`."""

_COLUMNS = {
    "font": ["font name", "family", "字体"],
    "code": ["hex", "byte", "编码"],
    "decimal": ["dec", "decimal code"],
    **MEANING_COLUMNS,
}
_WINDOWS_BYTES = {
    ord(character): byte
    for byte in range(0x80, 0xA0)
    for character in bytes([byte]).decode("cp1252", "ignore")
}
_SURELY_DECIMAL = 16
"""So many codes with no letter among them are not hexadecimal."""


def font_key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def glyph_code(point: int) -> int:
    """The byte that a code point was typed as. Word moves a symbol font's bytes to U+F0xx."""
    return point - 0xF000 if 0xF020 <= point <= 0xF0FF else _WINDOWS_BYTES.get(point, point)


def load_font_tables(folder: Path) -> FontTables:
    tables: dict[str, dict[int, str]] = {}
    for path in table_files(folder):
        for row in _rows(path):
            # A spreadsheet's merged cells leave the name on the first row only.
            if "font" in row.cells and not row["font"]:
                raise row.error("it names no font.")
            font = row["font"] or path.stem
            table, code, text = tables.setdefault(font_key(font), {}), _code(row), _meaning(row)
            if table.setdefault(code, text) != text:
                raise row.error(f"{code:02X} of {font} already stands for {table[code]!r}.")
    return tables


def _rows(path: Path) -> list[Row]:
    # Without a header, 41 could be hexadecimal or decimal.
    sheet = read_sheet(path, _COLUMNS, required=())
    if not (sheet.has_header and any(row["text"] or row["codepoints"] for row in sheet.rows)):
        raise TsholError(
            f"{path} needs rows under the headings font, code and text. "
            "If its codes are not hexadecimal, head them decimal."
        )
    codes = {row["code"] for row in sheet.rows if not row["decimal"]}
    if len(codes) >= _SURELY_DECIMAL and all(map(str.isdecimal, codes)):
        raise TsholError(
            f"The codes in {path} look decimal. Head them decimal, or if they are "
            "hexadecimal, write them as 0x41."
        )
    return sheet.rows


def _code(row: Row) -> int:
    if decimal := row["decimal"]:
        code = int(decimal) if re.fullmatch(r"\d{1,7}", decimal) else -1
    else:
        code = code_in(row)
    if not 0 < code <= 0xFFFF:
        raise row.error(f"{decimal or row['code']!r} is not the code of a character.")
    return glyph_code(code)


def _meaning(row: Row) -> str:
    """A glyph may draw nothing, or a mark that is not Tibetan."""
    return meaning_in(row) if row["codepoints"] else row["text"]
