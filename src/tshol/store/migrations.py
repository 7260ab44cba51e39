"""The store's format, and the steps that bring an older store up to it."""

import logging
import sqlite3
from collections.abc import Callable
from importlib.resources import files
from typing import NamedTuple

from tshol.store.checksums import add_checksums
from tshol.store.near_duplicates import remake_sketches
from tshol.store.vocabulary import remake_vocabulary_keys

logger = logging.getLogger(__name__)


class Migration(NamedTuple):
    scripts: tuple[str, ...]
    """Files in `schema`."""
    then: tuple[Callable[[sqlite3.Connection], None], ...] = ()


# Entry N takes a store from version N to N + 1. Append; never edit a released one.
MIGRATIONS = (
    Migration(("pages.sql", "crawl.sql", "vocabulary.sql")),
    Migration(
        ("typed_verdicts.sql", "archive.sql"),
        (remake_sketches, remake_vocabulary_keys, add_checksums),
    ),
)
SCHEMA_VERSION = len(MIGRATIONS)


def stored_version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Each step is one transaction, so an interrupted upgrade leaves a whole version."""
    folder = files("tshol.store") / "schema"
    if 0 < (found := stored_version(db)) < SCHEMA_VERSION:
        logger.info("Upgrading the store from format %d to %d", found, SCHEMA_VERSION)
    for version, (scripts, then) in enumerate(MIGRATIONS[found:], found + 1):
        script = "\n".join((folder / name).read_text("utf-8") for name in scripts)
        with db:
            db.executescript(f"BEGIN IMMEDIATE;\n{script}\nPRAGMA user_version = {version};")
            for step in then:
                step(db)
