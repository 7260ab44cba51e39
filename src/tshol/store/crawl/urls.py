"""Every URL that the crawler knows: the frontier and the visited table."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any, NamedTuple

from tshol.store import near_duplicates
from tshol.store.database import Store
from tshol.store.outcomes import Outcome, Verdict

QUEUED = 0
PARKED = -1
"""Would be queued, but its site is paused."""
_WAITING = Verdict(Outcome.WAITING)


@dataclass(slots=True, weakref_slot=True, eq=False)
class UrlRecord:
    """A row of the table; schema/crawl.sql and `outcomes` explain the columns.

    Only `crawl.state.url_state` sets `due` and the fields after it.
    """

    id: int
    url: str
    site: int
    host: int
    found_on: int | None
    listing: bool
    depth: int
    detour: int
    stale: int
    score: int
    link_text: str | None = None
    """The title for a document that names none. Empty if it wants one, and no link gave one."""
    listed_change: float | None = None
    """The latest change that a sitemap or a feed has announced."""
    named_in_robots: bool = False
    """A sitemap on another host, which the site's robots.txt names."""
    due: float | None = QUEUED
    error: str | None = None
    failures: int = 0
    visited_at: float | None = None
    revisit: float | None = None
    etag: str | None = None
    last_modified: str | None = None
    digest: str | None = None
    """Of a document that is slow to extract, as it was last read."""
    directives: str | None = None
    """What X-Robots-Tag said with the last whole answer."""
    doubt_since: float | None = None
    verdict: Verdict = _WAITING

    @property
    def outcome(self) -> Outcome:
        return self.verdict.outcome


_ATTRIBUTES = [field.name for field in fields(UrlRecord)][:-1]
_ATTRIBUTES += [f"verdict.{name}" for name in Verdict._fields]
_CHANGING = ["site", *_ATTRIBUTES[_ATTRIBUTES.index("listing") :]]
_COLUMNS = ", ".join(_ATTRIBUTES).replace("verdict.", "")
_FIND = f"SELECT {_COLUMNS} FROM urls WHERE url = ?"
_INSERT = f"INSERT OR IGNORE INTO urls ({_COLUMNS}) VALUES ({', '.join('?' * len(_ATTRIBUTES))})"
_UPDATE = f"UPDATE urls SET {' = ?, '.join(_CHANGING)} = ? WHERE id = ?".replace("verdict.", "")
_NO_VALIDATORS = "etag = NULL, last_modified = NULL, digest = NULL"
_REQUEUE = f"UPDATE urls SET due = 0, {_NO_VALIDATORS}"
_SET_VERDICT = "outcome = ?, reason = ?, detail = ?"
_USUAL_DUE = "due = iif(due > 0, max(due, coalesce(visited_at + revisit, 0)), due)"
_IN_COHORT = (
    "site = ?1 AND outcome = 'kept' AND host = ?2 AND EXISTS ("
    " SELECT 1 FROM pages WHERE pages.url = urls.url AND (pages.id BETWEEN ?3 AND ?4 OR EXISTS ("
    "  SELECT 1 FROM pages AS old WHERE old.moved_to = pages.id AND old.id BETWEEN ?3 AND ?4)))"
)


class Cohort(NamedTuple):
    """The kept pages of a site on one host that have these ids, or have moved from one that has."""

    site: int
    host: int
    first_page: int
    last_page: int


def insert(store: Store, records: Iterable[UrlRecord]) -> None:
    with store.write() as db:
        db.executemany(_INSERT, map(attrgetter(*_ATTRIBUTES), records))


def update(store: Store, records: Iterable[UrlRecord]) -> None:
    with store.write() as db:
        db.executemany(_UPDATE, map(attrgetter(*_CHANGING, "id"), records))


def _record(row: tuple[Any, ...]) -> UrlRecord:
    record = UrlRecord(*row[:-3])
    record.verdict = Verdict.from_row(*row[-3:])
    return record


def _select(store: Store, condition: str, *values: Any) -> list[UrlRecord]:
    rows = store.db.execute(f"SELECT {_COLUMNS} FROM urls WHERE {condition}", values)
    return list(map(_record, rows))


def find(store: Store, url: str) -> UrlRecord | None:
    row = store.db.execute(_FIND, (url,)).fetchone()
    return _record(row) if row else None


def by_id(store: Store, url_id: int | None) -> UrlRecord | None:
    return next(iter(_select(store, "id = ?", url_id)), None)


def last_id(store: Store) -> int:
    return int(store.db.execute("SELECT coalesce(max(id), 0) FROM urls").fetchone()[0])


def queued(store: Store, host: int, limit: int) -> list[UrlRecord]:
    """The highest score first; among equals, the first found."""
    return _select(store, "host = ? AND due = 0 ORDER BY score DESC, id LIMIT ?", host, limit)


def found_on(store: Store, url_id: int) -> list[UrlRecord]:
    return _select(store, "found_on = ?", url_id)


def with_outcome(store: Store, site: int, outcome: Outcome, limit: int = -1) -> list[UrlRecord]:
    return _select(store, "site = ? AND outcome = ? LIMIT ?", site, outcome, limit)


def unconfirmed_sample(store: Store, cohort: Cohort, since: float, size: int) -> list[UrlRecord]:
    """Random pages that have not answered as before since a moment."""
    condition = "(visited_at < ?5 OR error IS NOT NULL) ORDER BY random() LIMIT ?6"
    return _select(store, f"{_IN_COHORT} AND {condition}", *cohort, since, size)


def count_confirmed(store: Store, cohort: Cohort, since: float) -> tuple[int, int]:
    """The pages that have answered as before since a moment, and those that have not."""
    confirmed, total = store.db.execute(
        f"SELECT total(visited_at >= ?5 AND error IS NULL), count(*) FROM urls WHERE {_IN_COHORT}",
        (*cohort, since),
    ).fetchone()
    return int(confirmed), total - int(confirmed)


def redirecting_to(store: Store, url: str) -> list[str]:
    query = "SELECT url FROM urls WHERE outcome = 'redirected' AND detail = ?"
    return [source for (source,) in store.db.execute(query, (url,))]


def duplicates_of(store: Store, url: str) -> list[str]:
    query = "SELECT url FROM urls WHERE outcome = 'duplicate' AND detail = ?"
    return [copy for (copy,) in store.db.execute(query, (url,))]


def of_near_duplicates(store: Store, sketch: bytes) -> list[str]:
    query = "SELECT url FROM pages WHERE id = ?"
    alike = {page for page, _ in near_duplicates.similar(store.db, sketch)}
    return [url for page in sorted(alike) for (url,) in store.db.execute(query, (page,))]


def stored_under(store: Store, prefix: str, limit: int) -> list[str]:
    """The URLs of searchable pages."""
    query = "SELECT url FROM pages WHERE url BETWEEN ?1 AND ?1 || '~' AND hidden IS NULL LIMIT ?2"
    return [url for (url,) in store.db.execute(query, (prefix, limit))]


def outcome_counts(store: Store) -> dict[int, dict[str, int]]:
    counts: dict[int, dict[str, int]] = {}
    for site, outcome, count in store.db.execute(
        "SELECT site, outcome, count(*) FROM urls GROUP BY site, outcome"
    ):
        counts.setdefault(site, {})[outcome] = count
    return counts


def queued_by_host(store: Store) -> dict[int, int]:
    return dict(store.db.execute("SELECT host, count(*) FROM urls WHERE due = 0 GROUP BY host"))


def next_due(store: Store) -> float | None:
    row = store.db.execute("SELECT min(due) FROM urls WHERE due != 0 AND due > 0").fetchone()
    return None if row[0] is None else float(row[0])


def _change(store: Store, statement: str, *values: Any) -> None:
    with store.write() as db:
        db.execute(statement, values)


def queue_due(store: Store, now: float) -> None:
    _change(store, "UPDATE urls SET due = 0 WHERE due != 0 AND due > 0 AND due <= ?", now)


def queue_everything(store: Store) -> None:
    queue_due(store, float("inf"))


def queue_failed(store: Store, site: int) -> None:
    _change(store, "UPDATE urls SET due = 0 WHERE site = ? AND error IS NOT NULL", site)


def queue_afresh(store: Store, site: int, outcomes: Iterable[Outcome]) -> None:
    """Queue URLs without their validators, so that each is fetched whole and judged again."""
    for outcome in outcomes:
        _change(store, f"{_REQUEUE} WHERE site = ? AND outcome = ?", site, outcome)


def queue_whole(store: Store, url: str) -> None:
    """For a kept page whose stored text is no longer the one that its validators stand for."""
    _change(store, f"{_REQUEUE} WHERE url = ? AND outcome = 'kept'", url)


def queue_with_parameter(store: Store, host: int, name: str) -> None:
    """The kept pages whose URL has it."""
    has_it = "(instr(url, '?' || ?2 || '=') OR instr(url, '&' || ?2 || '='))"
    _change(store, f"{_REQUEUE} WHERE host = ?1 AND outcome = 'kept' AND {has_it}", host, name)


def queue_lost(store: Store, site: int, seen_before: float) -> None:
    """The URLs that have stopped giving their stored page, if that news is old."""
    condition = "site = ? AND doubt_since IS NOT NULL AND due > 0 AND visited_at < ?"
    _change(store, f"UPDATE urls SET due = 0 WHERE {condition}", site, seen_before)


def end_doubt(store: Store, url: str) -> None:
    """It has moved or has a new text, so it needs no early recheck."""
    _change(store, f"UPDATE urls SET doubt_since = NULL, {_USUAL_DUE} WHERE url = ?", url)


def skip_early_recheck(store: Store, url: str) -> None:
    _change(store, f"UPDATE urls SET {_USUAL_DUE} WHERE url = ?", url)


def queue_duplicates_of(store: Store, url: str) -> None:
    _change(store, f"{_REQUEUE} WHERE outcome = 'duplicate' AND detail = ?", url)


def park(store: Store, site: int) -> None:
    _change(store, "UPDATE urls SET due = -1 WHERE site = ? AND due = 0", site)


def unpark(store: Store) -> None:
    _change(
        store,
        "UPDATE urls SET due = 0 WHERE due != 0 AND due < 0"
        " AND +site IN (SELECT id FROM sites WHERE NOT paused)",
    )


def set_verdict(store: Store, url: str, verdict: Verdict) -> None:
    _change(store, f"UPDATE urls SET {_SET_VERDICT} WHERE url = ?", *verdict, url)


def set_removed(store: Store, ids: Iterable[int], removed: bool) -> None:
    """A URL whose removal is lifted is queued, and fetched whole."""
    if removed:
        statement = f"UPDATE urls SET {_NO_VALIDATORS}, link_text = NULL, {_SET_VERDICT}"
    else:
        statement = f"{_REQUEUE}, {_SET_VERDICT}"
    verdict = Verdict(Outcome.REMOVED) if removed else _WAITING
    with store.write() as db:
        for url_id in ids:
            db.execute(f"{statement} WHERE id = ?", (*verdict, url_id))
            if db.execute("DELETE FROM scans WHERE url_id = ?", (url_id,)).rowcount:
                store.mark_purge_due()
