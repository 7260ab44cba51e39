"""The files of the embedded index. Each JSON file holds its own checksum.

live.json           the live generation's number; replacing it is the switch
withheld.json       erased pages that a kept generation still holds
7/generation.json   what generation 7 is, and the size, time and checksum of each of its files
7/terms/            tantivy's files, hard-linked between generations
7/versions/         the same for the chains of earlier versions, if there are any
7/records           the records end to end: one file, which each generation links and adds to
7/assets/
draft/              the next generation, while it is written
"""

import struct
from pathlib import Path
from typing import Any, NamedTuple

from tshol.errors import DamagedIndexError
from tshol.files.checked_json import read_checked
from tshol.index.engine import Generation

LIVE = "live.json"
WITHHELD = "withheld.json"
DESCRIPTION = "generation.json"
TERMS = "terms"
VERSIONS = "versions"
RECORDS = "records"
ASSETS = "assets"
DRAFT = "draft"
RECORD_LENGTH = struct.Struct("<I")
"""Stands before each record."""


class FileState(NamedTuple):
    size: int
    modified: int
    checksum: int


Manifest = dict[str, FileState]
"""By path within the generation's folder."""


def read_json(path: Path) -> Any:
    try:
        return read_checked(path)
    except (FileNotFoundError, NotADirectoryError):
        raise DamagedIndexError.naming(f"{path} is missing") from None
    except ValueError:
        raise DamagedIndexError.naming(f"{path} does not match its checksum") from None


def read_description(root: Path, number: int) -> tuple[Generation, Manifest]:
    fields, files = read_json(root / str(number) / DESCRIPTION)
    return Generation.from_fields(fields), {name: FileState(*files[name]) for name in files}


def generation_numbers(root: Path) -> list[int]:
    return sorted(int(path.name) for path in root.glob("[0-9]*") if path.name.isdigit())
