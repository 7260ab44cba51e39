"""Derive the table of ordinary English words from SCOWL (Debian: wamerican).

python scripts/derive_english_table.py [ROOT]

ROOT is where the package is unpacked, if it is not installed.
"""

import re
import sys
from itertools import groupby
from pathlib import Path

from tshol.text.romanization.english import HEAD, TABLE

HEADER = f"""\
# Ordinary English words. Each line has their first {HEAD} letters, then each one's rest, or "-".
# Made by scripts/derive_english_table.py from SCOWL, as in Debian's wamerican.
# Copyright 2000-2011 Kevin Atkinson and others: see english.LICENSE.
"""
# Model-written: loans from Tibetan and Sanskrit, and rare words that are likelier Tibetan names.
NOT_ORDINARY = """
    ashram avatar bodhisattva chakra dharma guru karma lama mahatma maharaja maharajah maharishi
    mandala mantra nirvana pundit raga raja rajah sadhu sherpa stupa sutra swami swastika tantra
    yak yeti yoga yogi yogin
    chi gen ling mu nu om sera shad tam tho
"""
# Ordinary, although the list has them only with a capital.
CALENDAR = """
    january february april june july september october november december
    monday tuesday wednesday thursday friday saturday sunday
"""


def main(root: Path) -> None:
    left_out = {word + ending for word in NOT_ORDINARY.split() for ending in ("", "s")}
    listed = (root / "usr/share/dict/american-english").read_text("utf-8").split()
    listed += CALENDAR.split()
    words = sorted({word for word in listed if re.fullmatch("[a-z]+", word)} - left_out)
    rows = (
        " ".join([head, *(word[HEAD:] or "-" for word in group)]) + "\n"
        for head, group in groupby(words, lambda word: word[:HEAD])
    )
    TABLE.write_text(HEADER + "".join(rows), "utf-8")
    licence = (root / "usr/share/doc/wamerican/copyright").read_bytes()
    TABLE.with_suffix(".LICENSE").write_bytes(licence)


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "/"))
