"""Losses and replacements of stored pages that have been seen, but not yet acted on."""

from dataclasses import dataclass

import orjson

from tshol.files.compression import pack, unpack
from tshol.store import pages
from tshol.store.database import Store
from tshol.store.pages import Original, PackedPage, Page
from tshol.store.urls import UrlRecord


@dataclass(frozen=True, slots=True)
class PendingChange:
    page: int
    url: str
    site: int
    host: int
    seen_at: float
    outcome: str
    """What the URL's outcome becomes if the doubt is upheld."""
    detail: str | None
    fingerprint: int | None
    """Of the new content. Pages that turned into one parking page share it."""
    held: bool


def add(
    store: Store,
    record: UrlRecord,
    outcome: str,
    detail: str | None,
    fingerprint: int | None,
    new: tuple[Page, Original] | None,
) -> None:
    version = (
        (new[1].content_type, pack(orjson.dumps(new[0])), pack(new[1].body)) if new else (None,) * 3
    )
    seen = (record.site, record.host, record.visited_at, outcome, detail, fingerprint)
    with store.write() as db:
        db.execute(
            "INSERT OR REPLACE INTO doubts"
            " SELECT id, url, ?, ?, ?, ?, ?, ?, 0, ?, ?, ? FROM pages WHERE url = ?",
            (*seen, *version, record.url),
        )


def _select(store: Store, column: str, value: int | str) -> list[PendingChange]:
    rows = store.db.execute(
        "SELECT page, url, site, host, seen_at, outcome, detail, fingerprint, held"
        f" FROM doubts WHERE {column} = ?",
        (value,),
    )
    return [PendingChange(*row) for row in rows]


def on_host(store: Store, host: int) -> list[PendingChange]:
    return _select(store, "host", host)


def on_site(store: Store, site: int) -> list[PendingChange]:
    return _select(store, "site", site)


def about(store: Store, url: str) -> PendingChange | None:
    return next(iter(_select(store, "url", url)), None)


def unsettled_hosts(store: Store) -> list[int]:
    return [host for (host,) in store.db.execute("SELECT DISTINCT host FROM doubts WHERE NOT held")]


def held_by_site(store: Store) -> dict[int, int]:
    return dict(store.db.execute("SELECT site, count(*) FROM doubts WHERE held GROUP BY site"))


def new_version(store: Store, doubt: PendingChange) -> PackedPage | None:
    row = store.db.execute(
        "SELECT content_type, new_page, new_body FROM doubts"
        " WHERE page = ? AND new_page IS NOT NULL",
        (doubt.page,),
    ).fetchone()
    if row is None:
        return None
    return pages.pack_page(Page(**orjson.loads(unpack(row[1]))), Original(row[0], unpack(row[2])))


def hold(store: Store, site: int, host: int) -> None:
    with store.write() as db:
        db.execute(
            "UPDATE doubts SET held = 1 WHERE site = ? AND host = ? AND NOT held", (site, host)
        )


def drop(store: Store, url: str) -> None:
    with store.write() as db:
        db.execute("DELETE FROM doubts WHERE page = (SELECT id FROM pages WHERE url = ?)", (url,))
