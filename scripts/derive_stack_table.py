"""Derive the table of GB/T 20542 and GB/T 22238 codes.

The font (Debian: fonts-ddc-uchen) maps each code to a glyph that is named after the
Unicode characters of its stack, such as uni0F400FB1. It has all of GB/T 20542, but little
of GB/T 22238. That comes from LIST, which overrides the font: a file with the tab-separated
columns `code` and `codepoints`, in hexadecimal. Without LIST, the table's own rows are kept.

    python scripts/derive_stack_table.py [LIST [FONT]]
"""

import csv
import re
import sys
import unicodedata
from pathlib import Path

from fontTools.ttLib import TTFont

FONT = Path("/usr/share/fonts/truetype/tibetan/DDC_Uchen.ttf")
TABLE = Path(__file__).parents[1] / "src/tshol/text/data/stacks.tsv"
HEADER = """\
# GB/T 20542 and GB/T 22238 private-use codes, with their stacks in Unicode.
# Made by scripts/derive_stack_table.py.
# GB/T 22238 (F0000 on): the standard's assignments, read from how Founder's font shapes
# each stack and compared with the Yagpo font's glyph names. No data of either font is copied.
# GB/T 20542, and F0010: from the glyph names of the DDC Uchen font,
# created by Christopher John Fynn. Copyright 2010 Dzongkha Development Commission.
# SIL Open Font License 1.1: see stacks.LICENSE.
"""
# Rare codes whose glyph is unnamed, misnamed or in another's place.
CORRECTIONS = {
    0xF584: "0F5F 0FB2 0F80",
    0xF5A1: "0F60 0FAD 0F7A",
    0xF5A2: "0F60 0FAD 0F7C",
    0xF649: "0F40 0FB5 0F7B",
    0xF660: "0F41 0FB1 0F7A 0F7A 0F7A",
    0xF688: "0F42 0FB7 0FB3",
    0xF689: "0F42 0FB7 0FAD",
    0xF7C9: "0F54 0FA5",
    0xF7CA: "0F54 0FB1 0FAD",
    0xF7CB: "0F54 0FB2 0F71",
    0xF7CC: "0F54 0FB2 0F71 0F72",
    0xF7CD: "0F54 0FB2 0F71 0F74",
    0xF805: "0F56 0FB7 0FAD",
    0xF806: "0F56 0FB7 0FAD 0F71",
    0xF886: "0F5D 0F71 0F72",
}


def spell(name: str) -> str:
    letters = "".join(chr(int(code, 16)) for code in re.findall("0F[0-9A-F]{2}", name))
    # One letter at a time: decomposing the whole stack could reorder its signs.
    return "".join(unicodedata.normalize("NFD", letter) for letter in letters)


def derive(font: Path) -> dict[int, str]:
    names = {
        code: name
        for code, name in TTFont(font).getBestCmap().items()
        if (0xF300 <= code <= 0xF8FF or code >= 0xF0000) and name.startswith("uni0F")
    }
    return {code: spell(name) for code, name in sorted((names | CORRECTIONS).items())}


def listed(path: Path) -> dict[int, str]:
    rows = csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t")
    return {int(row["code"], 16): spell(row["codepoints"]) for row in rows}


def present() -> dict[int, str]:
    rows = re.findall(r"^(F\w{4})\t(.+)", TABLE.read_text("utf-8"), re.MULTILINE)
    return {int(code, 16): stack for code, stack in rows}


if __name__ == "__main__":
    stacks = derive(Path(sys.argv[2]) if len(sys.argv) > 2 else FONT)
    stacks |= listed(Path(sys.argv[1])) if len(sys.argv) > 1 else present()
    rows = "".join(f"{code:04X}\t{stack}\n" for code, stack in sorted(stacks.items()))
    TABLE.write_text(HEADER + rows, encoding="utf-8")
    print(f"{len(stacks)} codes written to {TABLE}")
