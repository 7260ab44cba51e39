"""Checksums of what is stored. SQLite checks its own structure, but not the values in it."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from zlib import crc32

import orjson
from zstandard import ZstdError

from tshol.files.zstd_blocks import unpack_text

OPERATOR_TABLES = {
    "sites": "SELECT url, options, paused FROM sites",
    "IP ranges": "SELECT * FROM ranges",
    "vocabulary": "SELECT * FROM vocabulary_changes",
    "removals": "SELECT *, '' FROM removals UNION ALL SELECT * FROM removed_texts",
}
"""What the operator entered. Each has one checksum, renewed by any write to it."""


def row_checksum(values: Sequence[object], blob: bytes) -> int:
    """Damage can turn a value into one of any type. That gives -1, which is never stored."""
    try:
        return crc32(blob, crc32(orjson.dumps(values)))
    except TypeError:
        return -1


def page_checksum(values: Sequence[object], text: bytes, details: bytes | None) -> int:
    return row_checksum(values if details is None else (*values, row_checksum((), details)), text)


def _table_checksum(db: sqlite3.Connection, name: str) -> int:
    return sum(row_checksum(row, b"") for row in db.execute(OPERATOR_TABLES[name]))


def renew_table_checksum(db: sqlite3.Connection, name: str) -> None:
    row = (f"checksum of {name}", _table_checksum(db, name))
    db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", row)


def is_table_sound(db: sqlite3.Connection, name: str) -> bool:
    try:
        stored = db.execute("SELECT value FROM facts WHERE name = ?", (f"checksum of {name}",))
        return bool(stored.fetchone() == (_table_checksum(db, name),))
    except sqlite3.DatabaseError:
        return False


def add_checksums(db: sqlite3.Connection) -> None:
    """For the migration. A text that does not have its hash gets none, and so counts as damaged."""
    rows = db.execute(
        "SELECT id, url, title, date, language, fetched_at, sha256, noarchive, text"
        " FROM pages JOIN texts ON page = id"
    )
    for *values, text in rows:
        with suppress(ZstdError, UnicodeError, TypeError, MemoryError):
            if hashlib.sha256(unpack_text(text).encode()).hexdigest() == values[6]:
                row = (row_checksum(values[1:], text), values[0])
                db.execute("UPDATE pages SET checksum = ? WHERE id = ?", row)
    for page_id, content_type, body in db.execute("SELECT * FROM originals"):
        row = (row_checksum((page_id, content_type), body), page_id)
        db.execute("UPDATE pages SET original_checksum = ? WHERE id = ?", row)
    for name in OPERATOR_TABLES:
        renew_table_checksum(db, name)
