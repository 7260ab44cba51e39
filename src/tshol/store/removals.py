"""What the operator has removed: erased from the store, and refused from then on."""

from typing import Any

from tshol.store import near_duplicates
from tshol.store.crawl import urls
from tshol.store.database import Store
from tshol.urls.same_site import ALIAS_PREFIXES, is_within, site_key, url_key

_BATCH = 500


def _covers(removed: str, whole_site: bool, url: str) -> bool:
    return is_within(url, removed) if whole_site else url_key(url) == url_key(removed)


def all_removals(store: Store) -> list[tuple[str, int]]:
    """Each one's `url_key`, and whether it covers a whole site."""
    return store.db.execute("SELECT url, whole_site FROM removals").fetchall()


def is_removed(store: Store, url: str) -> bool:
    # Every covering removal starts with the URL's host, so one range of the key is enough.
    key = url_key(url)
    rows = store.db.execute(
        "SELECT url, whole_site FROM removals WHERE url BETWEEN ? AND ?",
        (key.partition("/")[0], key + "/"),
    )
    return any(_covers(removed, whole_site, url) for removed, whole_site in rows)


def _covered(store: Store, selection: str, url: str, whole_site: bool) -> list[tuple[Any, ...]]:
    """The rows of a table of URLs that a removal covers."""
    found = {
        row[0]: row[1:]
        for prefix in ("", *ALIAS_PREFIXES)
        for row in store.db.execute(
            f"SELECT url, {selection} WHERE url BETWEEN ?1 AND ?1 || char(1114111)",
            (prefix + site_key(url),),
        )
        if _covers(url, whole_site, row[0])
    }
    return list(found.values())


def _mark_urls(store: Store, url: str, whole_site: bool, *, removed: bool) -> None:
    ids = [url_id for (url_id,) in _covered(store, "id FROM urls", url, whole_site)]
    for first in range(0, len(ids), _BATCH):
        urls.set_removed(store, ids[first : first + _BATCH], removed)


def remove(store: Store, url: str, *, whole_site: bool) -> int:
    """Erase one page, or every page at or below `url`. Returns how many were erased."""
    with store.write() as db:
        db.execute(
            "INSERT INTO removals VALUES (?1, ?2)"
            " ON CONFLICT (url) DO UPDATE SET whole_site = max(whole_site, ?2)",
            (url_key(url), whole_site),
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
    _mark_urls(store, url, whole_site, removed=True)
    store.sync()
    return len(covered)


def allow_again(store: Store, url: str) -> bool:
    """Lift a removal, so that a crawl or an import may store the URL again."""
    keys = (site_key(url), site_key(url) + "/")
    with store.write() as db:
        lifted = db.execute("SELECT * FROM removals WHERE url IN (?, ?)", keys).fetchall()
        db.execute("DELETE FROM removals WHERE url IN (?, ?)", keys)
    for key, whole_site in lifted:
        _mark_urls(store, key, whole_site, removed=False)
    return bool(lifted)


def erased_since(store: Store, change: int) -> dict[int, int]:
    """The ids of the pages erased after a change, each with the change that erased it."""
    return dict(store.db.execute("SELECT page, change FROM erased WHERE change > ?", (change,)))
