"""tshol's own small JSON files, each with a checksum, so that damage is never misread."""

from pathlib import Path
from typing import Any
from zlib import crc32

import orjson

from tshol.files.atomic_file import replace_file


def _encoded(value: object) -> bytes:
    content = orjson.dumps(value)
    return b'{"crc32":%d,"value":%b}' % (crc32(content), content)


def write_checked(path: Path, value: object) -> None:
    replace_file(path, _encoded(value))


def read_checked(path: Path) -> Any:
    """Raises ValueError if the file is not as it was written."""
    content = path.read_bytes()
    parsed = orjson.loads(content)
    if not isinstance(parsed, dict) or _encoded(parsed.get("value")) != content:
        raise ValueError("its checksum is wrong")
    return parsed["value"]
