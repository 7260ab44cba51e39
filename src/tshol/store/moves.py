"""Pages that have moved. The old one is hidden, keeps its versions, and names the new one."""

from collections.abc import Iterable

from tshol.store.database import Store
from tshol.store.outcomes import Outcome
from tshol.store.page_types import StoredPage

MAY_HAVE_MOVED = (Outcome.GONE, Outcome.REDIRECTED, Outcome.DUPLICATE, Outcome.SOFT_404)
_MOST_LOOKALIKES = 200


def link(store: Store, old: int, new: int) -> None:
    """Pages that had moved to the old one now name the new one, so there are no chains."""
    with store.write() as db:
        change = store.mark_change()
        db.execute(
            "UPDATE pages SET moved_to = ?1, change = ?3 WHERE id = ?2 OR moved_to = ?2",
            (new, old, change),
        )
        db.execute("UPDATE pages SET change = ? WHERE id = ?", (change, new))
        db.execute("UPDATE moved_versions SET moved_to = ? WHERE moved_to = ?", (new, old))


def link_versions(store: Store, old: int, hashes: Iterable[str], new: int) -> None:
    """For earlier texts of a reused address. Readers get them only while they get the new page."""
    with store.write() as db:
        rows = [(old, sha256, new) for sha256 in hashes]
        db.executemany("INSERT OR REPLACE INTO moved_versions VALUES (?, ?, ?)", rows)
        db.execute("UPDATE pages SET change = ? WHERE id = ?", (store.mark_change(), new))


def moved_versions(store: Store, old: int) -> dict[str, int]:
    """The page that each such text has moved to, by its hash."""
    query = "SELECT sha256, moved_to FROM moved_versions WHERE page = ?"
    return dict(store.db.execute(query, (old,)))


def versions_moved_to(store: Store, new: int) -> set[str]:
    query = "SELECT sha256 FROM moved_versions WHERE moved_to = ?"
    return {sha256 for (sha256,) in store.db.execute(query, (new,))}


def closed_versions(store: Store, old: int) -> set[str]:
    """The hashes of moved texts whose page is now hidden, `noarchive` or erased."""
    rows = store.db.execute(
        "SELECT moved.sha256 FROM moved_versions AS moved WHERE page = ? AND NOT EXISTS ("
        " SELECT 1 FROM pages WHERE id = moved.moved_to AND hidden IS NULL AND NOT noarchive)",
        (old,),
    )
    return {sha256 for (sha256,) in rows}


def unlink(store: Store, old: int) -> None:
    if new := moved_to(store, old):
        with store.write() as db:
            db.execute("UPDATE pages SET moved_to = NULL WHERE id = ?", (old,))
            db.execute("UPDATE pages SET change = ? WHERE id = ?", (store.mark_change(), new))


def moved_to(store: Store, old: int) -> int | None:
    row = store.db.execute("SELECT moved_to FROM pages WHERE id = ?", (old,)).fetchone()
    return row[0] if row else None


def former_pages(store: Store, new: int) -> list[tuple[int, str]]:
    """The id and URL of each page that moved to this one."""
    return store.db.execute("SELECT id, url FROM pages WHERE moved_to = ?", (new,)).fetchall()


def moved_since(store: Store, change: int) -> list[int]:
    """Reused addresses too, so that the index drops the last text that they had before."""
    rows = store.db.execute(
        "SELECT id FROM pages INDEXED BY moved_pages WHERE moved_to IS NOT NULL AND change > ?1"
        " UNION SELECT page FROM moved_versions JOIN pages ON id = page WHERE change > ?1",
        (change,),
    )
    return [old for (old,) in rows]


def destinations(store: Store) -> set[int]:
    """The pages that another has moved to."""
    rows = store.db.execute("SELECT moved_to FROM pages WHERE moved_to IS NOT NULL")
    return {new for (new,) in rows}


def unlinked(store: Store, since: int) -> list[int]:
    """Lost pages that may have found their new address after a change."""
    changed = "FROM pages WHERE change > ?1 AND hidden IS NULL"
    rows = store.db.execute(
        "SELECT id FROM pages INDEXED BY hidden_pages WHERE hidden IS NOT NULL"
        " AND hidden IN (?2, ?3, ?4, ?5) AND moved_to IS NULL AND (change > ?1"
        f" OR sha256 IN (SELECT sha256 {changed}) OR hidden_detail IN (SELECT url {changed})"
        f" OR copy_group IN (SELECT copy_group {changed} AND copy_group != 0))",
        (since, *MAY_HAVE_MOVED),
    )
    return [page_id for (page_id,) in rows]


def lookalikes(store: Store, sha256: str, group: int) -> Iterable[tuple[str, str, str]]:
    """The URL, title and hash of searchable pages with this text, or in this group."""
    columns = "SELECT url, title, sha256 FROM pages WHERE hidden IS NULL"
    return store.db.execute(
        f"{columns} AND sha256 = ? UNION {columns} AND copy_group = ? AND copy_group != 0 LIMIT ?",
        (sha256, group, _MOST_LOOKALIKES),
    ).fetchall()


def alone_share_title(store: Store, old: StoredPage, new: StoredPage) -> bool:
    """Some sites give all their pages one title, which then says nothing."""
    if not old.title or old.title != new.title:
        return False
    query = "SELECT 1 FROM pages WHERE title = ? AND hidden IS NULL AND id != ?"
    return not store.db.execute(query, (new.title, new.id)).fetchone()
