"""Lists of addresses for the operator to look through, a part at a time."""

from typing import NamedTuple

from tshol.store.database import Store
from tshol.store.outcomes import Verdict

_FAILED_GUESS = (
    "listing AND found_on IS NULL AND url LIKE '%/sitemap.xml' AND outcome != 'sitemap or feed'"
)
_PAGES = "url, title, coalesce(hidden, 'kept'), hidden_reason, hidden_detail, NULL"


class Listed(NamedTuple):
    url: str
    title: str
    verdict: Verdict
    error: str | None


class UrlList(NamedTuple):
    columns: str
    source: str
    values: tuple[object, ...] = ()

    def size(self, store: Store) -> int:
        query = f"SELECT count(*) FROM {self.source}"
        return int(store.db.execute(query, self.values).fetchone()[0])

    def part(self, store: Store, start: int = 0, size: int = -1) -> list[Listed]:
        query = f"SELECT {self.columns} FROM {self.source} ORDER BY 1 LIMIT ? OFFSET ?"
        return [
            Listed(url, title, Verdict.from_row(*verdict), error)
            for url, title, *verdict, error in store.db.execute(query, (*self.values, size, start))
        ]


HIDDEN = UrlList(_PAGES, "pages WHERE hidden IS NOT NULL AND moved_to IS NULL")
HELD = UrlList(
    "url, '', replace(outcome, 'kept', 'in doubt'), reason, detail, NULL",
    "pending_changes WHERE held",
)
IN_DOUBT = UrlList("url, '', 'in doubt', NULL, NULL, NULL", "pending_changes WHERE NOT held")
SCANS = UrlList(
    "url, '', 'waiting', 'needs_ocr', NULL, NULL", "scans CROSS JOIN urls ON id = url_id"
)


def stored_within(start: str) -> UrlList:
    """The pages in a folder, or a file and its parts."""
    follows = "substr(url, length(?1) + 1, 1) IN ('', '/', '#')"
    source = f"pages WHERE url BETWEEN ?1 AND ?1 || '0' AND {follows}"
    return UrlList(_PAGES, source, (start.rstrip("/"),))


def with_outcome(site: int, outcome: str) -> UrlList:
    source = f"urls WHERE site = ? AND outcome = ? AND NOT ({_FAILED_GUESS})"
    return UrlList("url, '', outcome, reason, detail, error", source, (site, outcome))


def failed_guesses(store: Store) -> list[tuple[str, str, str]]:
    """The site, URL and outcome of each /sitemap.xml that the crawler tried and no page names."""
    return store.db.execute(
        "SELECT (SELECT url FROM sites WHERE id = site), url, outcome"
        f" FROM urls WHERE {_FAILED_GUESS}"
    ).fetchall()
