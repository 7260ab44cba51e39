"""The list of what the operator has removed: addresses, and texts on a host. All are refused."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from tshol.files.checked_json import read_checked, write_checked
from tshol.store.crawl import urls
from tshol.store.database import REMOVALS_FILE, Store, decoding
from tshol.store.near_duplicates import are_near_duplicates
from tshol.store.outcomes import TAKEN_DOWN
from tshol.urls.parts import is_web_url
from tshol.urls.same_site import ALIAS_PREFIXES, host_of, is_within, site_key, url_key


class RemovedAddress(NamedTuple):
    key: str
    """A `url_key`."""
    whole_site: int
    root: str
    """The key that the operator removed, for whose sake this is on the list."""


class RemovedText(NamedTuple):
    sha256: str
    host: str
    root: str
    sketch: str = ""
    """In hex. With one, the crawler stores no new page of the host that is a near-duplicate."""


class Removals(NamedTuple):
    addresses: list[RemovedAddress]
    texts: list[RemovedText]

    def covers(self, url: str) -> bool:
        return any(_covers(key, whole_site, url) for key, whole_site, _ in self.addresses)


def _covers(removed: str, whole_site: int, url: str) -> bool:
    return is_within(url, removed) if whole_site else url_key(url) == url_key(removed)


def removed_addresses(store: Store) -> list[RemovedAddress]:
    return list(map(RemovedAddress._make, store.db.execute("SELECT * FROM removals")))


def all_removals(store: Store) -> Removals:
    texts = map(RemovedText._make, store.db.execute("SELECT * FROM removed_texts"))
    return Removals(removed_addresses(store), list(texts))


def are_any(store: Store) -> bool:
    query = "SELECT EXISTS (SELECT 1 FROM removals) OR EXISTS (SELECT 1 FROM removed_texts)"
    return bool(store.db.execute(query).fetchone()[0])


def is_removed(store: Store, url: str) -> bool:
    # A covering removal is the key up to one of its separators, with or without a final slash.
    key = url_key(url)
    query = "SELECT url, whole_site FROM removals WHERE url BETWEEN ? AND ?"
    if not store.db.execute(query, (key.partition("/")[0], key + "/")).fetchone():
        return False
    starts = [key[:at] for at, mark in enumerate(f"{key}/") if mark in "/?#"]
    return any(
        _covers(removed, whole_site, url)
        for start in starts
        for removed, whole_site in store.db.execute(
            "SELECT url, whole_site FROM removals WHERE url IN (?1, ?1 || '/')", (start,)
        )
    )


def removed_fragments(store: Store, url: str) -> list[str]:
    key = url_key(url)
    rows = store.db.execute(
        "SELECT url FROM removals WHERE url > ? AND url < ?", (f"{key}#", f"{key}$")
    )
    return [removed[len(key) + 1 :] for (removed,) in rows]


def is_removed_text(store: Store, url: str, sha256: str) -> bool:
    rows = store.db.execute("SELECT host FROM removed_texts WHERE sha256 = ?", (sha256,)).fetchall()
    return bool(rows) and is_web_url(url) and (host_of(url),) in rows


def is_like_removed_text(store: Store, url: str, sketch: bytes) -> bool:
    query = "SELECT sketch FROM removed_texts WHERE host = ? AND sketch != ''"
    rows = store.db.execute(query, (host_of(url),))
    with decoding("its list of removals"):
        return any(are_near_duplicates(sketch, bytes.fromhex(removed)) for (removed,) in rows)


def covered(store: Store, table: str, url: str, whole_site: int) -> dict[int, str]:
    """The ids and URLs in `pages` or `urls` that a removal covers."""
    # For one page, the range ends before the pages below it.
    end = "\U0010ffff" if whole_site else "/"
    return {
        row_id: found
        for prefix in ("", *ALIAS_PREFIXES)
        for row_id, found in store.db.execute(
            f"SELECT id, url FROM {table} WHERE url BETWEEN ?1 AND ?1 || ?2",
            (prefix + site_key(url), end),
        )
        if _covers(url, whole_site, found)
    }


def add(store: Store, new: Removals) -> None:
    """Only lists them. `erasure.enforce` erases what they cover."""
    with store.write() as db:
        db.executemany(
            "INSERT INTO removals VALUES (?1, ?2, ?3) ON CONFLICT (url)"
            " DO UPDATE SET whole_site = max(whole_site, ?2), root = iif(?1 = ?3, ?3, root)",
            new.addresses,
        )
        db.executemany("INSERT OR IGNORE INTO removed_texts VALUES (?, ?, ?, ?)", new.texts)
        _note_change(store)


def roots_of(store: Store, url: str) -> set[str]:
    """What must be undone to lift the removal of this very address."""
    keys = (site_key(url), site_key(url) + "/")
    rows = store.db.execute("SELECT root FROM removals WHERE url IN (?, ?)", keys)
    return {root for (root,) in rows}


def allow_again(store: Store, url: str) -> list[str]:
    """Lift a removal, with all that it took along. Returns the keys that may be stored again."""
    with store.write() as db:
        roots = roots_of(store, url)
        lifted = [removed for removed in removed_addresses(store) if removed.root in roots]
        for table in ("removals", "removed_texts"):
            db.executemany(f"DELETE FROM {table} WHERE root = ?", [(root,) for root in roots])
        for key, whole_site, _ in lifted:
            urls.set_removed(store, covered(store, "urls", key, whole_site), False)
            if "#" in key:  # A part comes back with its file.
                for file in covered(store, "urls", key.partition("#")[0], False).values():
                    urls.queue_whole(store, file)
        _note_change(store)
    return [removed.key for removed in lifted]


def _note_change(store: Store) -> None:
    store.mark_table_changed("removals")
    write_copy(store)


def write_copy(store: Store) -> None:
    listed: list[Iterable[Any]] = [list(map(tuple, rows)) for rows in all_removals(store)]
    write_checked(store.directory / REMOVALS_FILE, listed)


def ensure_copy(store: Store) -> None:
    if not (store.directory / REMOVALS_FILE).exists():
        with store.write():
            write_copy(store)


def read_copy(directory: Path) -> Removals | None:
    return read_file(directory / REMOVALS_FILE)


def read_file(path: Path) -> Removals | None:
    """None if it is missing or damaged."""
    with suppress(FileNotFoundError, ValueError, TypeError):
        addresses, texts = read_checked(path)
        return Removals([RemovedAddress(*a) for a in addresses], [RemovedText(*t) for t in texts])
    return None


def withheld_since(store: Store, change: int) -> dict[int, int]:
    """The pages that an older generation must withhold, each with the change that made it so.

    They have lost a version, or their site has taken them down or forbidden a copy.
    """
    rows = store.db.execute(
        "SELECT page, max(change) FROM (SELECT page, change FROM erased WHERE change > ?1"
        " UNION ALL SELECT old.id, new.change FROM pages AS new"
        "  JOIN pages AS old ON old.id = new.id OR old.moved_to = new.id"
        "  WHERE new.change > ?1 AND new.moved_to IS NULL AND new.hidden IN (?2, ?3, ?4, ?5)"
        " UNION ALL SELECT page, versions.change FROM versions JOIN pages ON id = page"
        "  WHERE versions.change > ?1 AND pages.noarchive > versions.noarchive"
        ") GROUP BY page",
        (change, *TAKEN_DOWN),
    )
    return dict(rows)


def has_erased_since(store: Store, change: int) -> bool:
    return bool(store.db.execute("SELECT 1 FROM erased WHERE change > ?", (change,)).fetchone())
