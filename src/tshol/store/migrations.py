"""The store's format, and the steps that bring an older store up to it."""

import sqlite3
from importlib.resources import files

# Entry N takes a store from version N to N + 1. Append; never edit a released script.
MIGRATIONS = (("pages.sql", "crawl.sql", "vocabulary.sql"),)
SCHEMA_VERSION = len(MIGRATIONS)


def stored_version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Each step is one transaction, so an interrupted upgrade leaves a whole version."""
    folder = files("tshol.store") / "schema"
    for version in range(stored_version(db), SCHEMA_VERSION):
        script = "\n".join((folder / name).read_text("utf-8") for name in MIGRATIONS[version])
        db.executescript(f"BEGIN IMMEDIATE;\n{script}\nPRAGMA user_version = {version + 1};COMMIT;")
