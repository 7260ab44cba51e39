"""Fetched documents that wait for OCR. On disk, they outlive a crash and take no memory."""

import json
from collections.abc import Iterable

from tshol.store.database import Store, decoding


def add(store: Store, url_id: int, headers: Iterable[tuple[str, str]], body: bytes) -> None:
    with store.write() as db:
        db.execute(
            "INSERT OR REPLACE INTO scans SELECT id, ?, ? FROM urls WHERE id = ?",
            (json.dumps(list(headers)), body, url_id),
        )


def has(store: Store, url_id: int) -> bool:
    return bool(store.db.execute("SELECT 1 FROM scans WHERE url_id = ?", (url_id,)).fetchone())


def waiting(store: Store) -> list[tuple[int, str, int, int]]:
    """The id, URL, host and site of each, the smallest first."""
    return store.db.execute(
        "SELECT id, url, host, site FROM scans CROSS JOIN urls ON id = url_id ORDER BY length(body)"
    ).fetchall()


def count(store: Store) -> int:
    return int(store.db.execute("SELECT count(*) FROM scans").fetchone()[0])


def load(store: Store, url_id: int) -> tuple[list[tuple[str, str]], bytes] | None:
    """Its headers and body."""
    row = store.db.execute("SELECT headers, body FROM scans WHERE url_id = ?", (url_id,)).fetchone()
    with decoding("a scan's headers"):
        return ([(name, value) for name, value in json.loads(row[0])], row[1]) if row else None


def drop(store: Store, url_id: int) -> None:
    with store.write() as db:
        db.execute("DELETE FROM scans WHERE url_id = ?", (url_id,))
