"""Pages: the last good version of each URL, as extracted and as fetched."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple, Self

from tshol.clock import timestamp
from tshol.extract.extracted import Extracted
from tshol.files.zstd_blocks import pack, pack_text, unpack, unpack_text
from tshol.store import near_duplicates
from tshol.store.database import Store
from tshol.store.outcomes import Verdict
from tshol.store.removals import is_removed


@dataclass(slots=True)
class Page:
    url: str
    title: str
    text: str
    """As extracted, legacy codes converted, not normalised."""
    date: str | None
    """YYYY-MM-DD."""
    language: str
    fetched_at: str
    noarchive: bool = False

    @classmethod
    def from_extracted(
        cls, url: str, found: Extracted, fetched_at: str, *, noarchive: bool = False
    ) -> Self:
        """`noarchive` is for a directive from outside the document, such as a header."""
        content = (found.title, found.text, found.date, found.language)
        return cls(url, *content, fetched_at, noarchive or found.noarchive)


class Original(NamedTuple):
    """The bytes that a page was extracted from."""

    content_type: str
    body: bytes


class PackedPage(NamedTuple):
    """A page as the store keeps it. Only plain values, so that it can be staged on disk."""

    url: str
    title: str
    date: str | None
    language: str
    fetched_at: str
    sha256: str
    noarchive: bool
    sketch: bytes
    text: bytes
    content_type: str | None
    body: bytes | None


class StoredPage(NamedTuple):
    id: int
    url: str
    title: str
    date: str | None
    language: str
    fetched_at: str
    sha256: str
    noarchive: int
    hidden: str | None
    """The outcome for which it is out of results."""
    copy_group: int
    packed_text: bytes

    @property
    def text(self) -> str:
        return unpack_text(self.packed_text)


class Saved(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    REMOVED = "removed"
    """The operator removed this URL or its site, so nothing was stored."""


def pack_page(page: Page, original: Original | None = None) -> PackedPage:
    """The costly half of saving. Call it outside the write transaction."""
    return PackedPage(
        page.url,
        page.title,
        page.date,
        page.language,
        page.fetched_at,
        hashlib.sha256(page.text.encode()).hexdigest(),
        page.noarchive,
        near_duplicates.sketch(page.title, page.text),
        pack_text(page.text),
        original.content_type if original else None,
        pack(original.body) if original else None,
    )


def save(store: Store, page: PackedPage) -> Saved:
    """Store a good version of a page and make it searchable.

    A version that reads the same as the stored one keeps its `fetched_at`, the time at which
    that content was first seen, and causes no publish.
    """
    with store.write() as db:
        if is_removed(store, page.url):
            return Saved.REMOVED
        content = (page.title, page.date, page.language, page.sha256, page.noarchive)
        known = db.execute(
            "SELECT id, sketch, hidden, title, date, language, sha256, noarchive"
            " FROM pages WHERE url = ?",
            (page.url,),
        ).fetchone()
        if known and known[2:] == (None, *content):
            _keep_original(store, known[0], page, "IGNORE")
            return Saved.UNCHANGED
        if known:
            near_duplicates.forget(db, known[0], known[1])
        change = store.mark_change()
        page_id = db.execute(
            "INSERT INTO pages (url, title, date, language, sha256, noarchive, fetched_at,"
            " first_stored_at, sketch, change, copy_group) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)"
            " ON CONFLICT (url) DO UPDATE SET title = ?2, date = ?3, language = ?4, sha256 = ?5,"
            " noarchive = ?6, fetched_at = ?7, sketch = ?9, change = ?10, copy_group = 0,"
            " hidden = NULL, hidden_reason = NULL, hidden_detail = NULL",
            (page.url, *content, page.fetched_at, timestamp(), page.sketch, change),
        ).lastrowid
        if known:
            page_id = known[0]
            db.execute("DELETE FROM originals WHERE page = ?", (page_id,))
        assert page_id is not None
        db.execute("INSERT OR REPLACE INTO texts VALUES (?, ?)", (page_id, page.text))
        _keep_original(store, page_id, page, "REPLACE")
        near_duplicates.join_group(db, page_id, page.sketch, change)
        return Saved.CHANGED if known else Saved.ADDED


def _keep_original(store: Store, page_id: int, page: PackedPage, on_conflict: str) -> None:
    if page.body is not None:
        store.db.execute(
            f"INSERT OR {on_conflict} INTO originals VALUES (?, ?, ?)",
            (page_id, page.content_type, page.body),
        )


def hide(store: Store, url: str, verdict: Verdict) -> bool:
    """Take a page out of results, snapshots and export, until it is saved again.

    Its text stays in the store. Returns whether anything changed.
    """
    with store.write() as db:
        known = db.execute("SELECT 1 FROM pages WHERE url = ?", (url,)).fetchone()
        if not known or hidden_verdict(store, url) == verdict:
            return False
        db.execute(
            "UPDATE pages SET hidden = ?, hidden_reason = ?, hidden_detail = ?, change = ?"
            " WHERE url = ?",
            (*verdict, store.mark_change(), url),
        )
        return True


def hidden_verdict(store: Store, url: str) -> Verdict | None:
    """Why a page is hidden; None if it is not."""
    row = store.db.execute(
        "SELECT hidden, hidden_reason, hidden_detail FROM pages"
        " WHERE url = ? AND hidden IS NOT NULL",
        (url,),
    ).fetchone()
    return Verdict.from_row(*row) if row else None


def select(store: Store, condition: str, *values: Any) -> Iterator[StoredPage]:
    """The pages that meet an SQL condition, which may end in an ORDER BY."""
    rows = store.db.execute(
        "SELECT id, url, title, date, language, fetched_at, sha256, noarchive, hidden, copy_group,"
        f" text FROM pages JOIN texts ON page = id WHERE {condition}",
        values,
    )
    return map(StoredPage._make, rows)


def find(store: Store, url: str) -> StoredPage | None:
    return next(select(store, "url = ?", url), None)


def searchable(store: Store) -> Iterator[StoredPage]:
    """Ordered by URL."""
    return select(store, "hidden IS NULL ORDER BY url")


def changed(store: Store, since: int | None) -> Iterator[StoredPage]:
    """The searchable pages that changed after a change number; with None, all of them."""
    if since is None:
        return select(store, "hidden IS NULL ORDER BY id")
    return select(store, "hidden IS NULL AND change > ? ORDER BY change", since)


def changed_ids(store: Store, since: int) -> list[int]:
    """Hidden pages too."""
    return [row[0] for row in store.db.execute("SELECT id FROM pages WHERE change > ?", (since,))]


def count_searchable(store: Store) -> int:
    every, hidden = store.db.execute(
        "SELECT count(*), (SELECT count(*) FROM pages WHERE hidden IS NOT NULL) FROM pages"
    ).fetchone()
    return int(every - hidden)


def count_changed(store: Store, since: int) -> int:
    """Hidden pages too."""
    query = "SELECT count(*) FROM pages WHERE change > ?"
    return int(store.db.execute(query, (since,)).fetchone()[0])


def with_text(store: Store, sha256: str, limit: int) -> list[tuple[str, str, str | None]]:
    """The URL, title and `hidden` of the latest pages whose text has this hash."""
    query = "SELECT url, title, hidden FROM pages WHERE sha256 = ? ORDER BY id DESC LIMIT ?"
    return store.db.execute(query, (sha256, limit)).fetchall()


def is_outdated(store: Store, page: PackedPage) -> bool:
    """Whether the store has another text of this URL that was fetched later."""
    query = "SELECT 1 FROM pages WHERE url = ? AND fetched_at > ? AND sha256 != ?"
    return bool(store.db.execute(query, (page.url, page.fetched_at, page.sha256)).fetchone())


def urls_with_originals(store: Store) -> list[str]:
    return [url for (url,) in store.db.execute("SELECT url FROM pages JOIN originals ON page = id")]


def original(store: Store, page_id: int) -> Original | None:
    row = store.db.execute(
        "SELECT content_type, body FROM originals WHERE page = ?", (page_id,)
    ).fetchone()
    return Original(row[0], unpack(row[1])) if row else None
