"""Hosts: how long each must rest, and what its URL patterns may still cost."""

from collections.abc import Mapping
from dataclasses import dataclass

from tshol.store.database import Store


@dataclass(slots=True)
class HostRecord:
    id: int
    name: str
    rest_until: float = 0
    postponements: int = 0
    reason: str | None = None


def all_hosts(store: Store) -> list[HostRecord]:
    return [HostRecord(*row) for row in store.db.execute("SELECT * FROM hosts")]


def save(store: Store, host: HostRecord) -> None:
    with store.write() as db:
        db.execute(
            "INSERT OR REPLACE INTO hosts VALUES (?, ?, ?, ?, ?)",
            (host.id, host.name, host.rest_until, host.postponements, host.reason),
        )


def with_queued_urls(store: Store) -> list[int]:
    rows = store.db.execute(
        "SELECT id FROM hosts WHERE EXISTS (SELECT 1 FROM urls WHERE host = hosts.id AND due = 0)"
    )
    return [host for (host,) in rows]


def end_postponement(store: Store, site: int | None = None) -> None:
    """Try a site's failing hosts, or all, again at once. A rest that a host asked for stands."""
    with store.write() as db:
        db.execute(
            "UPDATE hosts SET rest_until = 0 WHERE postponements > 0"
            " AND id IN (SELECT host FROM urls WHERE site = coalesce(?, site) AND due = 0)",
            (site,),
        )


def budgets(store: Store, host: int) -> dict[str, float]:
    return dict(store.db.execute("SELECT pattern, allowance FROM budgets WHERE host = ?", (host,)))


def save_budgets(store: Store, allowances: Mapping[tuple[int, str], float]) -> None:
    with store.write() as db:
        db.executemany(
            "INSERT OR REPLACE INTO budgets VALUES (?, ?, ?)",
            [(*key, allowance) for key, allowance in allowances.items()],
        )


def session_parameters(store: Store, host: int) -> set[tuple[str, str]]:
    """Each is a name, with "" or with a URL at which it names a page."""
    query = "SELECT name, except_at FROM session_parameters WHERE host = ?"
    return set(store.db.execute(query, (host,)))


def add_session_parameter(store: Store, host: int, name: str, except_at: str) -> None:
    with store.write() as db:
        row = (host, name, except_at)
        db.execute("INSERT OR IGNORE INTO session_parameters VALUES (?, ?, ?)", row)
