"""Tibetan in legacy encodings: converting it with the operator's tables, or saying why not.

Tongyuan and Banzhida put stacks in the place of GBK's Chinese characters, so such a page
decodes without an error, into nonsense. Its tsheg gives it away.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tshol.errors import TsholError
from tshol.extract.fonts.tables import FontTables, load_font_tables
from tshol.extract.table_files import (
    MEANING_COLUMNS,
    code_in,
    has_stack,
    meaning_in,
    parse_hex,
    table_files,
)
from tshol.files.spreadsheets import Row, read_sheet
from tshol.text.legacy import convert_stacks, count_unknown_stacks, is_stack_code
from tshol.text.tokens import TSHEG

_COLUMNS = {"code": ["gbk", "bytes", "byte pair", "hex", "from", "编码", "内码"], **MEANING_COLUMNS}

# Both vendors write the tsheg as A6E6, which in GBK opens a title in vertical Chinese.
_VENDOR_TSHEG, _CLOSING_BRACKET = "︽", "︾"
_LONGEST_SYLLABLE = 7
_LEAST_COVERAGE = 0.9
_MOST_UNKNOWN_STACKS = 0.02
_MOST_UNDECODED = 0.05
_REMEDY = "put a table for it in the data directory's encodings folder"


@dataclass(frozen=True, slots=True)
class VendorTable:
    name: str
    characters: Mapping[int, str]
    """From what a GBK byte pair decodes to, to what the vendor meant by it."""
    tshegs: str
    shads: str


@dataclass(frozen=True, slots=True)
class Tables:
    vendors: tuple[VendorTable, ...] = ()
    codes: Mapping[int, str] = field(default_factory=dict)
    """Private-use codes that extend or override the built-in table."""
    fonts: FontTables = field(default_factory=dict)

    @property
    def stacks(self) -> frozenset[str]:
        """Every stack that the tables can produce."""
        tables = [self.codes, *(vendor.characters for vendor in self.vendors)]
        return frozenset(text for table in tables for text in table.values() if "ཀ" <= text < "ཱ")


class Converted(NamedTuple):
    text: str
    """With the same lines as the original."""
    encoding: str = ""
    """The legacy encoding that it was converted from, if any."""


def load_tables(data: Path) -> Tables:
    """Read the tables in a data directory's encodings folder, each named after its file."""
    vendors = []
    codes: dict[int, str] = {}
    for path in table_files(data / "encodings"):
        table = _read_table(path)
        if _holds_byte_pairs(table):
            vendors.append(_vendor_table(path, table))
        else:
            codes |= table
    return Tables(tuple(vendors), codes, load_font_tables(data / "encodings" / "fonts"))


def _read_table(path: Path) -> dict[int, str]:
    sheet = read_sheet(path, _COLUMNS)
    table: dict[int, str] = {}
    for row in sheet.rows:
        if not sheet.has_header and not row["codepoints"]:
            # Typed in an editor, with a space after the code.
            row.cells["code"], _, row.cells["codepoints"] = row["code"].partition(" ")
        if not (table or sheet.has_header or _is_code(parse_hex(row["code"])) or has_stack(row)):
            continue  # A title above the rows.
        code, text = _code(row), meaning_in(row)
        if table.setdefault(code, text) != text:
            raise row.error(f"{code:04X} already stands for {table[code]}.")
    if not table:
        raise TsholError(f"{path} has no rows. Each needs a code and its Tibetan text.")
    return table


def _is_byte_pair(code: int) -> bool:
    lead, trail = divmod(code, 256)
    return 0x81 <= lead <= 0xFE and 0x40 <= trail <= 0xFE and trail != 0x7F


def _is_code(code: int) -> bool:
    return _is_byte_pair(code) or is_stack_code(code)


def _holds_byte_pairs(table: Mapping[int, str]) -> bool:
    # F340 could be either. A vendor's encoding also has codes outside the private-use range.
    return not all(map(is_stack_code, table))


def _code(row: Row) -> int:
    code = code_in(row)
    if not _is_code(code):
        raise row.error(
            f"{row['code']!r} is neither a GBK byte pair, such as B0A1, "
            "nor a private-use code, such as F003D. A font's table belongs in encodings/fonts."
        )
    return code


def _vendor_table(path: Path, table: Mapping[int, str]) -> VendorTable:
    from w3lib.encoding import to_unicode

    if strays := [code for code in table if not _is_byte_pair(code)]:
        raise TsholError(
            f"{path} mixes GBK byte pairs with private-use codes, such as {strays[0]:04X}. "
            "Put each kind in a file of its own."
        )
    characters = {ord(to_unicode(code.to_bytes(2), "gbk")): text for code, text in table.items()}
    tshegs = "".join(chr(code) for code, text in characters.items() if text == TSHEG)
    if not tshegs:
        raise TsholError(f"{path} has no code for the tsheg (0F0B), by which pages are recognised.")
    shads = "".join(chr(code) for code, text in characters.items() if "༌" <= text[:1] <= "༔")
    return VendorTable(path.stem.lower(), characters, tshegs, shads)


def convert_legacy(text: str, tables: Tables | None = None) -> Converted:
    """The text with all that the built-in table and the operator's can read in Unicode."""
    tables = tables or Tables()
    coverage = {vendor.name: _coverage(text, vendor) for vendor in tables.vendors}
    vendor = max(tables.vendors, key=lambda vendor: coverage[vendor.name], default=None)
    if vendor and coverage[vendor.name] >= _LEAST_COVERAGE:
        lines = [_convert_line(line, vendor) for line in text.split("\n")]
        return Converted("\n".join(lines), vendor.name)
    converted = convert_stacks(text, tables.codes)
    return Converted(converted, "" if converted == text else "gb/t 20542")


def _vendor_syllables(text: str, tshegs: str) -> list[str]:
    """The short runs of characters that lie between two tshegs."""
    if not any(map(text.__contains__, tshegs)):
        return []
    letter = f"[^\\x00-\\x7f{tshegs}{_CLOSING_BRACKET}]"
    return re.findall(f"[{tshegs}]({letter}{{1,{_LONGEST_SYLLABLE}}}+)(?=[{tshegs}])", text)


def _coverage(text: str, vendor: VendorTable) -> float:
    letters = "".join(_vendor_syllables(text, vendor.tshegs))
    if not letters or not _is_full_of_tshegs(text, vendor.tshegs):
        return 0
    return sum(map(vendor.characters.__contains__, map(ord, letters))) / len(letters)


def _is_full_of_tshegs(text: str, tshegs: str) -> bool:
    """In some line, every few characters: no Chinese character is as common as that."""
    for line in text.split("\n"):
        count = sum(map(line.count, tshegs)) - line.count(_CLOSING_BRACKET)
        if count >= 3 and count * _LONGEST_SYLLABLE >= len(line):
            return True
    return False


def _convert_line(line: str, vendor: VendorTable) -> str:
    """Real Chinese shares the page, set in another font: it has long runs and no tsheg."""
    marks = vendor.tshegs + vendor.shads
    if _CLOSING_BRACKET in line and line.count(_CLOSING_BRACKET) == line.count(_VENDOR_TSHEG):
        return line
    if not any(map(line.__contains__, marks)):
        return line
    pieces = re.split(f"([^\\x00-\\x7f{marks}]{{{_LONGEST_SYLLABLE + 1},}})", line)
    pieces[::2] = [piece.translate(vendor.characters) for piece in pieces[::2]]
    return "".join(pieces)


def unreadable_reason(text: str) -> str | None:
    """Why a text is still rubbish after `convert_legacy`, if it is."""
    syllables = _vendor_syllables(text, _VENDOR_TSHEG)
    tshegs = text.count(TSHEG)
    if len(syllables) > tshegs / 10 and _is_full_of_tshegs(text, _VENDOR_TSHEG):
        letters = "".join(syllables)
        # Banzhida keeps to GB 2312. Tongyuan's letters lie in the rest of GBK.
        in_gb2312 = len(letters.encode("gb2312", "ignore")) > len(letters) * 1.5
        return f"Tibetan in the {'Banzhida' if in_gb2312 else 'Tongyuan'} encoding: {_REMEDY}"
    unknown = count_unknown_stacks(text)
    if unknown > tshegs * _MOST_UNKNOWN_STACKS:
        return f"Tibetan in an encoding with unknown GB/T 22238 codes ({unknown}): {_REMEDY}"
    if text.count("\ufffd") > max(3, len(text) * _MOST_UNDECODED):
        return "the text is not in the encoding that it declares: set the site's charset"
    return None
