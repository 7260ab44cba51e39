"""What the operator's tables for legacy encodings and for legacy fonts have in common."""

import re
from collections.abc import Iterator
from pathlib import Path

from tshol.errors import TsholError
from tshol.files.spreadsheets import Row

MEANING_COLUMNS = {
    "codepoints": ["code points", "unicode"],
    "text": ["tibetan", "stack", "to", "藏文"],
}
_TABLE_SUFFIXES = (".tsv", ".csv", ".txt")
_STACK = re.compile("[\u0f00-\u0fff]+")
_HEX_PREFIX = re.compile(r"U\+|0x|\\[xu]", re.IGNORECASE)
_SPREADSHEET_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)


def table_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.glob("[!.~]*")):
        if path.suffix.lower() in (".xls", ".xlsx", ".ods"):
            if not any(path.with_suffix(suffix).exists() for suffix in _TABLE_SUFFIXES):
                raise TsholError(f'{path} is a workbook. Save it as "CSV UTF-8".')
        elif path.suffix.lower() in _TABLE_SUFFIXES and path.stem.lower() != "readme":
            yield path


def parse_hex(written: str) -> int:
    """-1 if it is no such number."""
    digits = _HEX_PREFIX.sub("", written).replace(" ", "")
    return int(digits, 16) if re.fullmatch("[0-9a-fA-F]{1,8}", digits) else -1


def code_in(row: Row) -> int:
    if _SPREADSHEET_NUMBER.fullmatch(row["code"]):
        raise row.error(
            f"the spreadsheet turned a code into the number {row['code']}. "
            "Format the column as text, and enter the codes again."
        )
    return parse_hex(row["code"])


def has_stack(row: Row) -> bool:
    return any(map(_STACK.fullmatch, (row["text"], row["codepoints"])))


def meaning_in(row: Row) -> str:
    """The text, or else the code points. In a file with no header either may come first."""
    for cell in (row["text"], row["codepoints"].strip()):
        if _STACK.fullmatch(cell):
            return cell
    for cell in filter(None, (row["codepoints"], row["text"])):
        points = [parse_hex(point) for point in re.split(r"[\s,;]+", cell)]
        if all(0x20 <= point <= 0xD7FF for point in points):
            return "".join(map(chr, points))
    raise row.error("it has neither Tibetan text nor code points, such as 0F40 0F72.")
