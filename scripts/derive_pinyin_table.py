"""Derive the table of simplified characters' pinyin from the pypinyin package.

pip install pypinyin && python scripts/derive_pinyin_table.py
"""

from collections import defaultdict
from importlib.metadata import distribution
from pathlib import Path

from pypinyin import lazy_pinyin

TABLE = Path(__file__).parents[1] / "src/tshol/text/data/pinyin.tsv"
HEADER = """\
# Pinyin without tones (v is ü), then the characters of GB 2312 that are said so in names.
# Made by scripts/derive_pinyin_table.py from pypinyin {version}. MIT licence: see pinyin.LICENSE.
"""
# Where a name has another reading than the commonest.
IN_NAMES = {
    "什": "shi", "卜": "bu", "曾": "zeng", "藏": "zang", "都": "du", "地": "di", "勒": "lei",
    "朴": "piao", "伽": "ga", "长": "chang", "重": "chong", "厦": "xia", "仇": "qiu", "茜": "xi",
    "娜": "na", "佛": "fo", "咯": "luo", "薄": "bo", "柏": "bo", "称": "chen",
}  # fmt: skip


def main() -> None:
    characters = defaultdict(list)
    for character in map(chr, range(0x4E00, 0xA000)):
        if character.encode("gb2312", "ignore"):
            characters[IN_NAMES.get(character) or lazy_pinyin(character)[0]].append(character)
    package = distribution("pypinyin")
    rows = (f"{pinyin}\t{''.join(found)}\n" for pinyin, found in sorted(characters.items()))
    TABLE.write_text(HEADER.format(version=package.version) + "".join(rows), "utf-8")
    TABLE.with_suffix(".LICENSE").write_text(package.read_text("licenses/LICENSE.txt"), "utf-8")


if __name__ == "__main__":
    main()
