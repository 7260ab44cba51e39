"""The store's format, and the steps that bring an older store up to it."""

import logging
import sqlite3
from collections.abc import Callable
from importlib.resources import files
from typing import NamedTuple

from tshol.store.checksums import add_checksums
from tshol.store.near_duplicates import remake_sketches
from tshol.store.vocabulary import remake_vocabulary_keys
from tshol.urls.page_keys import key_in, page_key
from tshol.urls.same_site import spellings_of, url_key

EXTRACTOR_VERSION = 2
"""Raise it when stored pages would gain from being extracted again."""
REEXTRACT_BELOW = f"extractor_{EXTRACTOR_VERSION}_below"
"""The fact that says below which id pages are still to be read again. Without it, all are."""

logger = logging.getLogger(__name__)


class Migration(NamedTuple):
    scripts: tuple[str, ...]
    """Files in `schema`."""
    then: tuple[Callable[[sqlite3.Connection], None], ...] = ()


def _hide_missed_removals(db: sqlite3.Connection) -> None:
    """Format 1 listed a page's other final slash, or its snapshot's address, and kept the page.

    An upgrade erases nothing, so the page is hidden and listed. The next removal erases it.
    """
    roots = [root for (root,) in db.execute("SELECT url FROM removals WHERE NOT whole_site")]
    meant = {key: root for root in roots if (key := key_in(root))}
    for root in roots:
        if "#" not in root and "://" not in root:
            meant |= {page_key(url): root for url in spellings_of(f"http://{root}")}
    stored = db.execute("SELECT url FROM pages WHERE typeof(url) = 'text'") if meant else ()
    for url, root in [(url, meant[key]) for (url,) in stored if (key := page_key(url)) in meant]:
        db.execute("INSERT OR IGNORE INTO removals VALUES (?, 0, ?)", (url_key(url), root))
        db.execute(
            "UPDATE pages SET hidden = 'removed', hidden_reason = NULL, hidden_detail = NULL"
            " WHERE url = ?",
            (url,),
        )
        logger.warning(
            "The removal of %s had missed %s, which is now hidden. The next `tshol remove` "
            "erases it; to keep it, give its address to `tshol remove --undo` first.",
            root,
            url,
        )


# Entry N takes a store from version N to N + 1. Append; never edit a released one.
MIGRATIONS = (
    Migration(("pages.sql", "crawl.sql", "vocabulary.sql")),
    Migration(
        ("typed_verdicts.sql", "archive.sql", "templates.sql"),
        (remake_sketches, remake_vocabulary_keys, _hide_missed_removals, add_checksums),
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
            if not found:
                db.execute("INSERT OR REPLACE INTO facts VALUES (?, 0)", (REEXTRACT_BELOW,))
