"""Deletions and replacements of stored pages that the crawler has seen but not yet applied.

They wait until the rest of the host has been checked, in case the whole site has been lost.
"""

from dataclasses import dataclass

import orjson

from tshol.files.zstd_blocks import pack, unpack
from tshol.store import pages
from tshol.store.crawl.urls import UrlRecord
from tshol.store.database import Store
from tshol.store.outcomes import Verdict
from tshol.store.pages import Original, PackedPage, Page


@dataclass(frozen=True, slots=True)
class PendingChange:
    verdict: Verdict
    """What the URL's verdict becomes if the change is applied."""
    page: int
    url: str
    site: int
    host: int
    seen_at: float
    fingerprint: int | None
    """Of the new content. Pages that turned into one parking page share it."""
    held: bool
    """Whether it waits for the operator."""


def add(
    store: Store,
    record: UrlRecord,
    verdict: Verdict,
    fingerprint: int | None,
    new: tuple[Page, Original] | None,
) -> None:
    version = (
        (new[1].content_type, pack(orjson.dumps(new[0])), pack(new[1].body)) if new else (None,) * 3
    )
    seen = (record.site, record.host, record.visited_at, *verdict, fingerprint)
    with store.write() as db:
        db.execute(
            "INSERT OR REPLACE INTO pending_changes (page, url, held, site, host, seen_at,"
            " outcome, reason, detail, fingerprint, content_type, new_page, new_body)"
            " SELECT id, url, 0, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM pages WHERE url = ?",
            (*seen, *version, record.url),
        )


def _select(store: Store, column: str, value: int | str) -> list[PendingChange]:
    rows = store.db.execute(
        "SELECT outcome, reason, detail, page, url, site, host, seen_at, fingerprint, held"
        f" FROM pending_changes WHERE {column} = ?",
        (value,),
    )
    return [PendingChange(Verdict.from_row(*row[:3]), *row[3:]) for row in rows]


def on_host(store: Store, host: int) -> list[PendingChange]:
    return _select(store, "host", host)


def on_site(store: Store, site: int) -> list[PendingChange]:
    return _select(store, "site", site)


def find(store: Store, url: str) -> PendingChange | None:
    return next(iter(_select(store, "url", url)), None)


def unverified_hosts(store: Store) -> list[int]:
    rows = store.db.execute("SELECT DISTINCT host FROM pending_changes WHERE NOT held")
    return [host for (host,) in rows]


def held_by_site(store: Store) -> dict[int, int]:
    query = "SELECT site, count(*) FROM pending_changes WHERE held GROUP BY site"
    return dict(store.db.execute(query))


def new_version(store: Store, change: PendingChange) -> PackedPage | None:
    row = store.db.execute(
        "SELECT content_type, new_page, new_body FROM pending_changes"
        " WHERE page = ? AND new_page IS NOT NULL",
        (change.page,),
    ).fetchone()
    if row is None:
        return None
    return pages.pack_page(Page(**orjson.loads(unpack(row[1]))), Original(row[0], unpack(row[2])))


def hold(store: Store, site: int, host: int) -> None:
    with store.write() as db:
        db.execute(
            "UPDATE pending_changes SET held = 1 WHERE site = ? AND host = ? AND NOT held",
            (site, host),
        )


def drop(store: Store, url: str) -> None:
    with store.write() as db:
        db.execute(
            "DELETE FROM pending_changes WHERE page = (SELECT id FROM pages WHERE url = ?)", (url,)
        )
