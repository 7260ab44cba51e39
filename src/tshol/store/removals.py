"""What the operator has removed: erased from the store, and refused from then on."""

import re
from typing import Any

from tshol.store import near_duplicates
from tshol.store.database import Store
from tshol.store.urls import QUEUED, Outcome

_SCHEME_AND_WWW = re.compile(r"^https?://(?:www\.)?")
_BATCH = 500


def _bare(url: str) -> str:
    """A removal holds under http and https, with and without www."""
    return _SCHEME_AND_WWW.sub("", url)


def _covers(removed: str, whole_site: bool, url: str) -> bool:
    if not whole_site:
        return _bare(url) == _bare(removed)
    site = _bare(removed).rstrip("/")
    return _bare(url).startswith(site) and _bare(url)[len(site) :][:1] in ("", "/", "?")


def is_removed(store: Store, url: str) -> bool:
    # Every covering removal starts with the URL's host, so one range of the key is enough.
    host = _bare(url).partition("/")[0]
    rows = store.db.execute(
        "SELECT url, whole_site FROM removals WHERE url BETWEEN ? AND ?", (host, _bare(url) + "/")
    )
    return any(_covers(removed, whole_site, url) for removed, whole_site in rows)


def _covered(store: Store, selection: str, url: str, whole_site: bool) -> list[tuple[Any, ...]]:
    """The rows of a table of URLs that a removal covers."""
    stem = _bare(url).rstrip("/")
    found = {
        row[0]: row[1:]
        for start in ("", "http://", "https://", "http://www.", "https://www.")
        for row in store.db.execute(
            f"SELECT url, {selection} WHERE url BETWEEN ?1 AND ?1 || char(1114111)", (start + stem,)
        )
        if _covers(url, whole_site, row[0])
    }
    return list(found.values())


def _set_known_urls(store: Store, url: str, whole_site: bool, change: str) -> None:
    """With no validators left, the crawler's next request for each brings a whole answer."""
    known = _covered(store, "id FROM urls", url, whole_site)
    for first in range(0, len(known), _BATCH):
        with store.write() as db:
            db.executemany(
                f"UPDATE urls SET {change}, detail = NULL, etag = NULL, last_modified = NULL"
                " WHERE id = ?",
                known[first : first + _BATCH],
            )


def remove(store: Store, url: str, *, whole_site: bool) -> int:
    """Erase one page, or every page at or below `url`. Returns how many were erased."""
    with store.write() as db:
        db.execute(
            "INSERT INTO removals VALUES (?1, ?2)"
            " ON CONFLICT DO UPDATE SET whole_site = max(whole_site, ?2)",
            (_bare(url), whole_site),
        )
    covered = _covered(store, "id, sketch FROM pages", url, whole_site)
    for first in range(0, len(covered), _BATCH):
        with store.write() as db:
            for page_id, sketch in covered[first : first + _BATCH]:
                near_duplicates.forget(db, page_id, sketch)
                db.execute("DELETE FROM pages WHERE id = ?", (page_id,))
                db.execute(
                    "INSERT OR IGNORE INTO erased VALUES (?, ?)", (page_id, store.mark_change())
                )
    _set_known_urls(store, url, whole_site, f"outcome = '{Outcome.REMOVED}'")
    store.flush()
    return len(covered)


def allow_again(store: Store, url: str) -> bool:
    """Lift a removal, so that a crawl or an import may store the URL again."""
    bare = _bare(url).rstrip("/")
    with store.write() as db:
        lifted = db.execute(
            "DELETE FROM removals WHERE url IN (?, ?) RETURNING url, whole_site", (bare, bare + "/")
        ).fetchall()
    for removed, whole_site in lifted:
        change = f"outcome = '{Outcome.WAITING}', due = {QUEUED}"
        _set_known_urls(store, removed, whole_site, change)
    return bool(lifted)


def erased_since(store: Store, change: int) -> dict[int, int]:
    """The ids of the pages erased after a change, each with the change that erased it."""
    return dict(store.db.execute("SELECT page, change FROM erased WHERE change > ?", (change,)))
