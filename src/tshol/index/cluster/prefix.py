"""The prefix that sets one collection's indices apart, and the data directory that owns it."""

import re
from pathlib import Path

from tshol import locks
from tshol.errors import TsholError
from tshol.files.atomic_file import replace_file

PREFIX_FILE = "opensearch-prefix"
_PREFIX = re.compile("[a-z0-9][a-z0-9_-]{0,99}")


def checked_prefix(typed: str, source: object) -> str:
    prefix = typed.strip().lower()
    if not _PREFIX.fullmatch(prefix):
        raise TsholError(
            f"{source} must start with a letter or digit and hold only a-z, 0-9, - and _, "
            "at most 100 of them."
        )
    return prefix


def recorded_prefix(directory: Path) -> str | None:
    """None until the directory has published to a cluster."""
    path = directory / PREFIX_FILE
    try:
        return checked_prefix(path.read_text("utf-8-sig", "replace"), f"The prefix in {path}")
    except (FileNotFoundError, NotADirectoryError):
        return None


def record_prefix(directory: Path, wanted: str) -> str:
    """The directory's prefix: `wanted` if given, else the one it has, else a new one."""
    import secrets

    with locks.hold(directory, "prefix"):
        prefix = wanted or recorded_prefix(directory) or f"tshol-{secrets.token_hex(4)}"
        replace_file(directory / PREFIX_FILE, f"{prefix}\n".encode())
    return prefix
