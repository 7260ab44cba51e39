"""The site registry: what the operator asked for, and what the crawler has seen."""

import json
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Literal

from tshol.store.database import Store, decoding

Origin = Literal["operator", "discovered"]


@dataclass(frozen=True)
class SiteOptions:
    """One site's own rules. What is left unset comes from the [crawl] settings."""

    priority: int = 0
    """From -5 to 5. A higher one is fetched sooner and revisited more often."""
    delay: float | None = None
    depth: int | None = None
    max_pages: int | None = None
    languages: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    only_domains: tuple[str, ...] = ()
    follow_domains: tuple[str, ...] = ()
    charsets: tuple[str, ...] = ()
    ranges: tuple[str, ...] = ()
    skip_dynamic: bool | None = None
    encoding: str = ""
    """Read the site's pages in this charset, whatever they declare."""
    note: str = ""


@dataclass(slots=True)
class Site:
    id: int
    url: str
    origin: Origin
    added_at: float
    options: SiteOptions
    paused: bool
    applied_scope: str
    """The scope under which its skipped URLs were judged."""
    pages_read: int
    pages_tibetan: int
    last_success: float | None


def _options(saved: str) -> SiteOptions:
    with decoding("a site's options"):
        values = json.loads(saved)
        values.update({name: tuple(value) for name, value in values.items() if type(value) is list})
        return SiteOptions(**values)


def all_sites(store: Store) -> list[Site]:
    return [
        Site(site_id, url, origin, added_at, _options(options), bool(paused), *rest)
        for site_id, url, origin, added_at, options, paused, *rest in store.db.execute(
            "SELECT * FROM sites ORDER BY id"
        )
    ]


def version(store: Store) -> int:
    """Grows when the sites or the ranges change, which tells a running crawl to read them."""
    return store.counter("sites_version")


def mark_changed(store: Store) -> None:
    with store.write():
        store.set_fact("sites_version", version(store) + 1)


def add(store: Store, url: str, options: SiteOptions, origin: Origin) -> None:
    with store.write() as db:
        db.execute(
            "INSERT INTO sites (url, origin, added_at, options) VALUES (?, ?, ?, ?)",
            (url, origin, time.time(), json.dumps(asdict(options))),
        )
        store.mark_table_changed("sites")
        mark_changed(store)


def update(store: Store, site: Site) -> None:
    """Save the parts that the operator decides."""
    with store.write() as db:
        db.execute(
            "UPDATE sites SET options = ?, paused = ? WHERE id = ?",
            (json.dumps(asdict(site.options)), site.paused, site.id),
        )
        store.mark_table_changed("sites")
        mark_changed(store)


def update_progress(store: Store, site: Site) -> None:
    """Save the parts that the crawler decides."""
    with store.write() as db:
        db.execute(
            "UPDATE sites SET applied_scope = ?, pages_read = ?, pages_tibetan = ?,"
            " last_success = ? WHERE id = ?",
            (site.applied_scope, site.pages_read, site.pages_tibetan, site.last_success, site.id),
        )


def delete(store: Store, site_id: int) -> None:
    """Forget a site and its URLs. Its stored pages stay."""
    with store.write() as db:
        for table in ("urls", "pending_changes", "site_facts", "outside_links"):
            db.execute(f"DELETE FROM {table} WHERE site = ?", (site_id,))
        if db.execute("DELETE FROM sites WHERE id = ?", (site_id,)).rowcount:
            store.mark_table_changed("sites")
            mark_changed(store)


def add_facts(store: Store, seen: Mapping[tuple[int, str, str], int]) -> None:
    """Add to the counts of (site, kind, value)."""
    with store.write() as db:
        db.executemany(
            "INSERT INTO site_facts VALUES (?, ?, ?, ?)"
            " ON CONFLICT (site, kind, value) DO UPDATE SET seen = seen + excluded.seen",
            [(*fact, count) for fact, count in seen.items()],
        )


def facts(store: Store, site_id: int) -> dict[str, list[str]]:
    """The values of each kind, commonest first."""
    found: dict[str, list[str]] = {}
    for kind, value in store.db.execute(
        "SELECT kind, value FROM site_facts WHERE site = ? ORDER BY seen DESC", (site_id,)
    ):
        found.setdefault(kind, []).append(value)
    return found
