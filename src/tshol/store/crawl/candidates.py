"""Outside hosts that Tibetan pages link to, and what was decided about each."""

import time
from dataclasses import dataclass

from tshol.store.crawl import sites
from tshol.store.database import Store
from tshol.urls.same_site import host_of

REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class Candidate:
    host: str
    url: str
    """Its shortest linked address."""
    sites: int
    """How many of our sites link to it."""
    links: int
    tibetan_links: int
    """Links whose anchor text or hreflang is Tibetan."""
    verdict: str | None
    decided_at: float | None


def add_link(store: Store, host: str, site: int, url: str, found_on: str, marked: bool) -> None:
    with store.write() as db:
        db.execute(
            "INSERT OR IGNORE INTO outside_links VALUES (?, ?, ?, ?, ?)",
            (host, site, url, found_on, marked),
        )


def ranked(store: Store) -> list[Candidate]:
    """The best evidence first."""
    rows = store.db.execute(
        "SELECT host, url, count(DISTINCT site), count(*), sum(marked), verdict, decided_at,"
        " min(length(url)) FROM outside_links LEFT JOIN candidate_verdicts USING (host)"
        " GROUP BY host"
    )
    return sorted(
        (Candidate(*row[:-1]) for row in rows),
        key=lambda found: -(10 * found.sites + 5 * found.tibetan_links + min(found.links, 9)),
    )


def undecided(store: Store) -> list[Candidate]:
    """Those that are neither sites nor rejected, the best evidence first."""
    taken = {host_of(site.url) for site in sites.all_sites(store)}
    return [c for c in ranked(store) if c.host not in taken and c.verdict != REJECTED]


def links_to(store: Store, host: str) -> dict[str, str]:
    """Each linked URL and a page that links to it, the likeliest to be Tibetan first."""
    return dict(
        store.db.execute(
            "SELECT url, found_on FROM outside_links WHERE host = ?"
            " ORDER BY marked DESC, length(url)",
            (host,),
        )
    )


def decide(store: Store, host: str, verdict: str) -> None:
    with store.write() as db:
        db.execute(
            "INSERT OR REPLACE INTO candidate_verdicts VALUES (?, ?, ?)",
            (host, verdict, time.time()),
        )


def rejected(store: Store) -> list[str]:
    """The latest first, with the hosts of sites that were removed."""
    taken = {host_of(site.url) for site in sites.all_sites(store)}
    query = "SELECT host FROM candidate_verdicts WHERE verdict = ? ORDER BY decided_at DESC"
    return [host for (host,) in store.db.execute(query, (REJECTED,)) if host not in taken]


def forget_verdict(store: Store, host: str) -> None:
    with store.write() as db:
        db.execute("DELETE FROM candidate_verdicts WHERE host = ?", (host,))
