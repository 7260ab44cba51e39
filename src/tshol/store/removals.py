"""What the operator has removed: erased from the store, and refused from then on."""

import re

from tshol.store import copies
from tshol.store.database import Store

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


def remove(store: Store, url: str, *, whole_site: bool) -> int:
    """Erase one page, or every page at or below `url`. Returns how many were erased."""
    with store.write() as db:
        db.execute(
            "INSERT INTO removals VALUES (?1, ?2)"
            " ON CONFLICT DO UPDATE SET whole_site = max(whole_site, ?2)",
            (_bare(url), whole_site),
        )
    stem = _bare(url).rstrip("/")
    covered = [
        (page_id, sketch)
        for start in ("", "http://", "https://", "http://www.", "https://www.")
        for page_id, page_url, sketch in store.db.execute(
            "SELECT id, url, sketch FROM pages WHERE url BETWEEN ?1 AND ?1 || char(1114111)",
            (start + stem,),
        )
        if _covers(url, whole_site, page_url)
    ]
    covered = list(dict(covered).items())
    for first in range(0, len(covered), _BATCH):
        with store.write() as db:
            for page_id, sketch in covered[first : first + _BATCH]:
                copies.forget(db, page_id, sketch)
                db.execute("DELETE FROM pages WHERE id = ?", (page_id,))
                db.execute(
                    "INSERT OR IGNORE INTO erased VALUES (?, ?)", (page_id, store.mark_change())
                )
    store.flush()
    return len(covered)


def allow_again(store: Store, url: str) -> bool:
    """Lift a removal, so that a crawl or an import may store the URL again."""
    bare = _bare(url).rstrip("/")
    with store.write() as db:
        return (
            db.execute("DELETE FROM removals WHERE url IN (?, ?)", (bare, bare + "/")).rowcount > 0
        )


def erased_since(store: Store, change: int) -> dict[int, int]:
    """The ids of the pages erased after a change, each with the change that erased it."""
    return dict(store.db.execute("SELECT page, change FROM erased WHERE change > ?", (change,)))
