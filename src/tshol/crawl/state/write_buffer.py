"""What the crawler has learnt and not yet written. A page and its links are written together."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from weakref import WeakValueDictionary

from tshol.crawl.state.progress import Progress
from tshol.store import hosts, pages, sites, urls
from tshol.store.database import Store
from tshol.store.hosts import HostRecord
from tshol.store.pages import PackedPage, Saved
from tshol.store.sites import Site
from tshol.store.urls import UrlRecord

MAX_FACT_VALUES = 200
"""For each site and kind in one run, so that a page cannot fill the registry."""
_TWINS_LOOKED_AT = 100


class WriteBuffer:
    """Only the holder of the crawl lock adds URLs, so their ids can be given out here."""

    def __init__(self, store: Store, progress: Progress) -> None:
        self.store = store
        self.progress = progress
        self._last_id = urls.last_id(store)
        self._in_hand: WeakValueDictionary[str, UrlRecord] = WeakValueDictionary()
        self._new: dict[int, UrlRecord] = {}
        self._changed: dict[int, UrlRecord] = {}
        self._pages: list[PackedPage] = []
        self._sites: dict[int, Site] = {}
        self._writes: list[Callable[[], object]] = []
        self._facts: Counter[tuple[int, str, str]] = Counter()
        self._fact_values: dict[tuple[int, str], set[str]] = {}
        self.visits: Counter[int] = Counter()
        """By host, since the last write."""
        self.allowances: dict[tuple[int, str], float] = {}

    def next_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def add(self, record: UrlRecord) -> None:
        self._new[record.id] = self._in_hand[record.url] = record

    def touch(self, record: UrlRecord) -> None:
        if record.id not in self._new:
            self._changed[record.id] = record

    def find(self, url: str) -> UrlRecord | None:
        """There is one object for a URL at a time, so no change to it is lost."""
        record = self._in_hand.get(url) or urls.find(self.store, url)
        return record and self.in_hand(record)

    def in_hand(self, stored: UrlRecord) -> UrlRecord:
        return self._in_hand.setdefault(stored.url, stored)

    def queued(self, host: int, limit: int) -> list[UrlRecord]:
        self.flush()
        records = urls.queued(self.store, host, limit)
        for record in records:
            self._in_hand[record.url] = record
        return records

    def save_page(self, page: PackedPage) -> None:
        self._pages.append(page)

    def twins(self, page: PackedPage) -> list[str]:
        """The URLs of searchable pages with the same title and text."""
        stored = self.store.db.execute(
            "SELECT url, title, hidden FROM pages WHERE sha256 = ? ORDER BY id DESC LIMIT ?",
            (page.sha256, _TWINS_LOOKED_AT),
        )
        found = [url for url, title, hidden in stored if title == page.title and hidden is None]
        content = (page.sha256, page.title)
        return found + [
            other.url for other in self._pages if (other.sha256, other.title) == content
        ]

    def save_site(self, site: Site) -> None:
        self._sites[site.id] = site

    def save_host(self, host: HostRecord) -> None:
        self.later(partial(hosts.save, self.store, host))

    def later(self, write: Callable[[], object]) -> None:
        self._writes.append(write)

    def saw(self, site: int, kind: str, value: str) -> None:
        values = self._fact_values.setdefault((site, kind), set())
        if value in values or (value and len(value) <= 255 and len(values) < MAX_FACT_VALUES):
            values.add(value)
            self._facts[site, kind, value] += 1

    def flush(self, *, tallies: bool = False) -> None:
        """One transaction. Tallies are worth less than their cost in every one."""
        self.visits.clear()
        tallies = tallies and bool(self._facts or self.allowances)
        if not (self._new or self._changed or self._writes or self._sites or tallies):
            return
        with self.store.write():
            urls.insert(self.store, self._new.values())
            urls.update(self.store, self._changed.values())
            saved = [pages.save(self.store, page) for page in self._pages]
            for write in self._writes:
                write()
            for site in self._sites.values():
                sites.update_progress(self.store, site)
            if tallies:
                sites.add_facts(self.store, self._facts)
                hosts.save_budgets(self.store, self.allowances)
        self.progress.added += saved.count(Saved.ADDED)
        self.progress.changed += saved.count(Saved.CHANGED)
        self._new, self._changed, self._pages, self._writes, self._sites = {}, {}, [], [], {}
        if tallies:
            self._facts.clear()
            self.allowances.clear()
