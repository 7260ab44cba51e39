"""Deletions and replacements of stored pages that the crawler has seen but not yet applied.

They wait until the rest of the host has been checked, in case the whole site has been lost, and
until they have lasted, in case they are a passing error.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import NamedTuple

import orjson
from zstandard import ZstdCompressor, ZstdError

from tshol.files.zstd_blocks import unpack
from tshol.store import pages
from tshol.store.crawl.urls import UrlRecord
from tshol.store.database import Store
from tshol.store.outcomes import Outcome, Verdict
from tshol.store.page_types import Original, PackedPage, Page, pack_page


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
    verified: bool
    """Whether the rest of the host has been checked since it was last seen."""
    first_seen_at: float
    sightings: int
    sightings_needed: int
    last_page: int
    """The newest page when it was first seen. Later ones may be the work of a new owner."""


class Sighting(NamedTuple):
    """What one visit saw in place of a stored page."""

    verdict: Verdict
    fingerprint: int | None
    new: tuple[Page, Original] | None
    needed: int
    last_page: int
    recent: float
    """A sighting after this moment was part of the same visit, and this one does not add to it."""


def add(store: Store, record: UrlRecord, seen: Sighting) -> None:
    new = seen.new
    version = (
        (new[1].content_type, _packed(orjson.dumps(new[0])), _packed(new[1].body))
        if new
        else (None,) * 3
    )
    now = record.visited_at or 0
    with store.write() as db:
        known = find(store, record.url)
        first_seen_at, sightings, seen_at = now, 1, now
        if known and known.verdict.outcome is seen.verdict.outcome:
            first_seen_at, sightings = known.first_seen_at, known.sightings
            if known.seen_at < seen.recent:
                sightings += 1
            else:
                seen_at = known.seen_at
        last_page, held = (known.last_page, known.held) if known else (seen.last_page, False)
        history = (held, first_seen_at, sightings, seen.needed)
        latest = (record.site, record.host, seen_at, *seen.verdict, seen.fingerprint, *version)
        db.execute(
            "INSERT OR REPLACE INTO pending_changes (page, url, last_page, held, first_seen_at,"
            " sightings, sightings_needed, site, host, seen_at, outcome, reason, detail,"
            " fingerprint, content_type, new_page, new_body)"
            f" SELECT id, url, max(id, ?){', ?' * 14} FROM pages WHERE url = ?",
            (last_page, *history, *latest, record.url),
        )


def _packed(data: bytes) -> bytes:
    return ZstdCompressor(level=1, write_checksum=True).compress(data)


def _select(store: Store, column: str, value: int | str) -> list[PendingChange]:
    columns = ", ".join(field.name for field in fields(PendingChange)[1:])
    rows = store.db.execute(
        f"SELECT outcome, reason, detail, {columns} FROM pending_changes WHERE {column} = ?",
        (value,),
    )
    return [PendingChange(Verdict.from_row(*row[:3]), *row[3:]) for row in rows]


def every(store: Store) -> list[PendingChange]:
    return _select(store, "1", 1)


def on_host(store: Store, host: int) -> list[PendingChange]:
    return _select(store, "host", host)


def on_site(store: Store, site: int) -> list[PendingChange]:
    return _select(store, "site", site)


def find(store: Store, url: str) -> PendingChange | None:
    page_id = pages.id_of(store, url)
    return next(iter(_select(store, "page", page_id)), None) if page_id else None


def unverified_hosts(store: Store) -> list[int]:
    rows = store.db.execute("SELECT DISTINCT host FROM pending_changes WHERE NOT verified")
    return [host for (host,) in rows]


def count_by_site(store: Store, *, held: bool) -> dict[int, int]:
    query = "SELECT site, count(*) FROM pending_changes WHERE held = ? GROUP BY site"
    return dict(store.db.execute(query, (held,)))


def new_version(store: Store, change: PendingChange) -> PackedPage | None:
    """None if there is none, or if it is damaged."""
    row = store.db.execute(
        "SELECT content_type, new_page, new_body FROM pending_changes WHERE page = ?",
        (change.page,),
    ).fetchone()
    with suppress(ZstdError, ValueError, TypeError, MemoryError):
        page, body = Page(**(saved := orjson.loads(unpack(row[1])))), unpack(row[2])
        page.parts = [Page(**part) for part in saved.get("parts", ())]
        return pack_page(page, Original(row[0], body) if body else None)
    return None


def is_damaged(store: Store, change: PendingChange) -> bool:
    return change.verdict.outcome is Outcome.KEPT and new_version(store, change) is None


def set_verified(store: Store, changes: Iterable[PendingChange], *, held: bool) -> None:
    with store.write() as db:
        rows = [(held, change.page) for change in changes]
        db.executemany("UPDATE pending_changes SET verified = 1, held = ? WHERE page = ?", rows)


def drop(store: Store, url: str) -> None:
    with store.write() as db:
        db.execute(
            "DELETE FROM pending_changes WHERE page = (SELECT id FROM pages WHERE url = ?)", (url,)
        )
