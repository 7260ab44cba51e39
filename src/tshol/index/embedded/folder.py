"""The files of the embedded index.

live.json           the live generation's number; replacing it is the switch
withheld.json       erased pages that a kept generation still holds
7/generation.json   what generation 7 is
7/terms/            tantivy's files, hard-linked between generations
7/records           the pages' records end to end: one file, which each generation links and adds to
7/assets/
draft/              the next generation, while it is written
"""

import struct
from pathlib import Path
from typing import Any

import orjson

from tshol.index.engine import Generation

LIVE = "live.json"
WITHHELD = "withheld.json"
DESCRIPTION = "generation.json"
TERMS = "terms"
RECORDS = "records"
ASSETS = "assets"
DRAFT = "draft"
RECORD_LENGTH = struct.Struct("<I")
"""Stands before each record."""


def read_json(path: Path) -> Any:
    """None if there is no such file."""
    try:
        return orjson.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None


def read_generation(root: Path, number: int) -> Generation | None:
    fields = read_json(root / str(number) / DESCRIPTION)
    return Generation(**fields) if fields else None


def generation_numbers(root: Path) -> list[int]:
    return sorted(int(path.name) for path in root.glob("[0-9]*") if path.name.isdigit())
