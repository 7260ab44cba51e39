"""Reading pages: the current version of each URL, as extracted and as fetched.

Nothing is returned that does not match its checksum.
"""

import logging
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from zstandard import ZstdError

from tshol.errors import DamagedStoreError
from tshol.files.zstd_blocks import unpack
from tshol.store.checksums import page_checksum, row_checksum
from tshol.store.database import Store
from tshol.store.outcomes import Outcome, Verdict
from tshol.store.page_types import Original, StoredPage

_SELECT = (
    "SELECT id, url, title, date, language, fetched_at, sha256, noarchive, hidden, copy_group,"
    " text, source, CAST(first_stored_at AS TEXT), details, checksum"
    " FROM pages LEFT JOIN texts ON page = id WHERE "
)
_HIDDEN_VALUES = frozenset((None, *Outcome))

logger = logging.getLogger(__name__)


class Damage(NamedTuple):
    page: int
    url: str
    part: str = "its text"

    def __str__(self) -> str:
        return f"{self.url}: {self.part} is damaged"


OnDamage = Callable[[Damage], object]


def log_damage(damage: Damage) -> None:
    logger.warning("%s, and was left out. Run: tshol check", damage)


def ignore_damage(damage: Damage) -> None:
    """For callers to which a damaged part is as good as none."""


def _checked(row: tuple[Any, ...] | None) -> StoredPage | None:
    if row is None or row[-1] != page_checksum(row[1:8], row[10], row[-2]):
        return None
    page = StoredPage._make((*row[:-2], unpack(row[-2]).decode() if row[-2] else ""))
    is_sound = page.hidden in _HIDDEN_VALUES and type(page.copy_group) is int
    return page if is_sound and page.copy_group >= 0 else None


def find(store: Store, url: str) -> StoredPage | None:
    """A damaged page counts as none, so that a crawl or an import stores it afresh."""
    page = _checked(store.db.execute(_SELECT + "url = ?", (url,)).fetchone())
    return page if page and page.url == url else None


def by_id(store: Store, page_id: int) -> StoredPage | None:
    """None if it is damaged."""
    try:
        return _checked(store.db.execute(_SELECT + "id = ?", (page_id,)).fetchone())
    except sqlite3.DatabaseError:
        return None


def details(store: Store, url: str) -> str:
    """Quick for the many pages that have none."""
    query = "SELECT id FROM pages JOIN texts ON page = id WHERE url = ? AND details IS NOT NULL"
    row = store.db.execute(query, (url,)).fetchone()
    page = by_id(store, row[0]) if row else None
    return page.details if page else ""


def id_of(store: Store, url: str) -> int | None:
    """Of a damaged page too."""
    row = store.db.execute("SELECT id FROM pages WHERE url = ?", (url,)).fetchone()
    return row[0] if row else None


def recorded_hash(store: Store, page_id: int) -> str:
    """Of the current text, even if that is damaged."""
    return str(store.db.execute("SELECT sha256 FROM pages WHERE id = ?", (page_id,)).fetchone()[0])


def addresses(store: Store) -> dict[int, str]:
    """Each page's URL by its id, from both the table and its index, as damage may cut one short."""
    found: dict[int, str] = {}
    failures = []
    for source in ("NOT INDEXED", "INDEXED BY sqlite_autoindex_pages_1"):
        try:
            query = f"SELECT id, CAST(url AS BLOB) FROM pages {source}"
            for page_id, raw in store.db.execute(query):
                url = (raw or b"").decode(errors="replace")
                # Where the two differ, the row is right if it matches its checksum.
                if type(page_id) is int and found.setdefault(page_id, url) != url:
                    found[page_id] = page.url if (page := by_id(store, page_id)) else url
        except sqlite3.DatabaseError as error:
            failures.append(error)
    if len(failures) > 1:
        raise DamagedStoreError.naming(f"its list of pages cannot be read ({failures[0]})")
    return found


def read(
    store: Store, listed: Iterable[tuple[int, str]], on_damage: OnDamage = log_damage
) -> Iterator[StoredPage]:
    """The pages with these ids and URLs. One at a time, so that damage costs no other page."""
    for page_id, url in listed:
        if page := by_id(store, page_id):
            yield page
        else:
            on_damage(Damage(page_id, url))


def in_url_order(store: Store) -> list[tuple[int, str]]:
    return sorted(addresses(store).items(), key=lambda listed: listed[1])


def searchable(store: Store, on_damage: OnDamage = log_damage) -> Iterator[StoredPage]:
    """Ordered by URL."""
    return (page for page in read(store, in_url_order(store), on_damage) if not page.hidden)


def changed_since(store: Store, change: int) -> list[tuple[int, str]]:
    """Ids and URLs, of hidden pages too."""
    return store.db.execute("SELECT id, url FROM pages WHERE change > ?", (change,)).fetchall()


def last_id(store: Store) -> int:
    return int(store.db.execute("SELECT coalesce(max(id), 0) FROM pages").fetchone()[0])


def count_searchable(store: Store) -> int:
    every, hidden = store.db.execute(
        "SELECT count(*), (SELECT count(*) FROM pages WHERE hidden IS NOT NULL) FROM pages"
    ).fetchone()
    return int(every - hidden)


def is_searchable(store: Store, page_id: int) -> bool:
    """Whether `count_searchable` counts it."""
    with suppress(sqlite3.DatabaseError):
        query = "SELECT 1 FROM pages WHERE id = ? AND hidden IS NULL"
        return bool(store.db.execute(query, (page_id,)).fetchone())
    return False


def count_changed(store: Store, since: int) -> int:
    """Hidden pages too."""
    query = "SELECT count(*) FROM pages WHERE change > ?"
    return int(store.db.execute(query, (since,)).fetchone()[0])


def hidden_verdict(store: Store, url: str) -> Verdict | None:
    """Why a page is hidden; None if it is not."""
    row = store.db.execute(
        "SELECT hidden, hidden_reason, hidden_detail FROM pages"
        " WHERE url = ? AND hidden IS NOT NULL",
        (url,),
    ).fetchone()
    return Verdict.from_row(*row) if row else None


def hidden_as_removed(store: Store) -> dict[int, str]:
    """The ids and URLs of the pages that a removal in format 1 missed, and the upgrade hid."""
    return dict(store.db.execute("SELECT id, url FROM pages WHERE hidden = 'removed'"))


def hidden_at(store: Store, page_id: int) -> str:
    """Empty if it is not hidden, or the time is not known."""
    row = store.db.execute("SELECT hidden_at FROM pages WHERE id = ?", (page_id,)).fetchone()
    return str(row[0] or "")


def with_text(store: Store, sha256: str, limit: int) -> list[tuple[str, str, str | None]]:
    """The URL, title and `hidden` of the latest pages whose text has this hash."""
    query = "SELECT url, title, hidden FROM pages WHERE sha256 = ? ORDER BY id DESC LIMIT ?"
    return store.db.execute(query, (sha256, limit)).fetchall()


def urls_with_originals(store: Store) -> list[str]:
    return [url for (url,) in store.db.execute("SELECT url FROM pages JOIN originals ON page = id")]


def original(store: Store, page_id: int, on_damage: OnDamage = log_damage) -> Original | None:
    """None if the page has none, or if it is damaged."""
    url = f"page {page_id}"
    with suppress(sqlite3.DatabaseError, ZstdError, TypeError):
        url, checksum, content_type, body = store.db.execute(
            "SELECT url, original_checksum, content_type, body"
            " FROM pages LEFT JOIN originals ON page = id WHERE id = ?",
            (page_id,),
        ).fetchone()
        if checksum is None and body is None:
            return None
        if checksum == row_checksum((page_id, content_type), body):
            return Original(content_type, unpack(body))
    on_damage(Damage(page_id, url, "its original file"))
    return None
