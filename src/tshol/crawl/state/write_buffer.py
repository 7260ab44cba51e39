"""Gathers the writes of visits into transactions, and decides when to commit them.

A page, its links and its URL's new state go in one transaction, which makes `kill -9` safe.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Concatenate, ParamSpec
from weakref import WeakValueDictionary

from tshol.crawl.state.progress import Progress
from tshol.store import pages, saving
from tshol.store.crawl import hosts, pending_changes, sites, urls
from tshol.store.crawl.pending_changes import PendingChange
from tshol.store.crawl.sites import Site
from tshol.store.crawl.urls import UrlRecord
from tshol.store.database import Store
from tshol.store.page_types import PackedPage, Source
from tshol.store.saving import Saved

MAX_UNWRITTEN_PER_HOST = 8
MAX_UNWRITTEN = 64
"""Visits that may wait to be written together. After a crash they are made again."""
MAX_FACT_VALUES = 200
"""For each site and kind in one run, so that a page cannot fill the registry."""
_SAME_TEXTS_READ = 100

Arguments = ParamSpec("Arguments")


class WriteBuffer:
    """Its reads see its own writes; reads from `store` may not.

    Only the holder of the crawl lock adds URLs, so their ids can be given out here.
    """

    def __init__(self, store: Store, progress: Progress) -> None:
        self.store = store
        self._progress = progress
        self._last_id = urls.last_id(store)
        self._records: WeakValueDictionary[str, UrlRecord] = WeakValueDictionary()
        """One object for each URL in use, so that no change to it is lost."""
        self._new: dict[int, UrlRecord] = {}
        self._changed: dict[int, UrlRecord] = {}
        self._pages: list[PackedPage] = []
        self._sites: dict[int, Site] = {}
        self._deferred: list[Callable[[], object]] = []
        self._visits: Counter[int] = Counter()
        self._facts: Counter[tuple[int, str, str]] = Counter()
        self._fact_values: dict[tuple[int, str], set[str]] = {}
        self._budgets: dict[tuple[int, str], float] = {}

    def next_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def add_url(self, record: UrlRecord) -> None:
        self._new[record.id] = self._records[record.url] = record

    def update_url(self, record: UrlRecord) -> None:
        if record.id not in self._new:
            self._changed[record.id] = record

    def save_page(self, page: PackedPage) -> None:
        self._pages.append(page)

    def save_site(self, site: Site) -> None:
        self._sites[site.id] = site

    def save_budget(self, host: int, pattern: str, allowance: float) -> None:
        self._budgets[host, pattern] = allowance

    def count_fact(self, site: int, kind: str, value: str) -> None:
        values = self._fact_values.setdefault((site, kind), set())
        if value in values or (value and len(value) <= 255 and len(values) < MAX_FACT_VALUES):
            values.add(value)
            self._facts[site, kind, value] += 1

    def defer(
        self,
        write: Callable[Concatenate[Store, Arguments], object],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> None:
        """Call a function of the store in the next transaction, after the URLs and pages."""
        self._deferred.append(partial(write, self.store, *args, **kwargs))

    def find_url(self, url: str) -> UrlRecord | None:
        record = self._records.get(url) or urls.find(self.store, url)
        return record and self.tracked(record)

    def tracked(self, stored: UrlRecord) -> UrlRecord:
        """The object to use for a row that was read from `store`."""
        return self._records.setdefault(stored.url, stored)

    def text_hash(self, url: str) -> str | None:
        page = next((page for page in reversed(self._pages) if page.url == url), None)
        found = page or pages.find(self.store, url)
        return found.sha256 if found else None

    def duplicates(self, page: PackedPage) -> list[tuple[str, bool]]:
        """The URLs of pages with the same title and text, and whether each is hidden."""
        stored = pages.with_text(self.store, page.sha256, _SAME_TEXTS_READ)
        content = (page.sha256, page.title)
        return [
            *((url, bool(hidden)) for url, title, hidden in stored if title == page.title),
            *((new.url, False) for new in self._pages if (new.sha256, new.title) == content),
        ]

    def queued(self, host: int, limit: int) -> list[UrlRecord]:
        records = urls.queued(self.committed(), host, limit)
        self._records.update({record.url: record for record in records})
        return records

    def hosts_with_queued_urls(self) -> list[int]:
        return hosts.with_queued_urls(self.committed())

    def found_on(self, url_id: int) -> list[UrlRecord]:
        return list(map(self.tracked, urls.found_on(self.committed(), url_id)))

    def pending_changes(self, host: int) -> list[PendingChange]:
        return pending_changes.on_host(self.committed(), host)

    def end_visit(self, host: int, *, may_wait: bool) -> None:
        """`may_wait`: the host's next request follows at once, so a few can be written together."""
        self._visits[host] += 1
        most = MAX_UNWRITTEN_PER_HOST if may_wait else 1
        if self._visits[host] >= most or self._visits.total() >= MAX_UNWRITTEN:
            self._commit()

    def checkpoint(self) -> None:
        """Write everything. Facts and budgets wait for this, as losing a few does no harm."""
        self._commit(statistics=bool(self._facts or self._budgets))

    def committed(self) -> Store:
        """The store, with all that the buffer held."""
        self._commit()
        return self.store

    def _commit(self, *, statistics: bool = False) -> None:
        self._visits.clear()
        if not (self._new or self._changed or self._deferred or self._sites or statistics):
            return
        with self.store.write():
            urls.insert(self.store, self._new.values())
            urls.update(self.store, self._changed.values())
            saved = []
            for page in self._pages:
                saved += saving.save_with_parts(self.store, page, Source.CRAWL)
            for write in self._deferred:
                write()
            for site in self._sites.values():
                sites.update_progress(self.store, site)
            if statistics:
                sites.add_facts(self.store, self._facts)
                hosts.save_budgets(self.store, self._budgets)
        self._progress.added += saved.count(Saved.ADDED)
        self._progress.changed += saved.count(Saved.CHANGED)
        self._new, self._changed, self._pages, self._deferred, self._sites = {}, {}, [], [], {}
        if statistics:
            self._facts.clear()
            self._budgets.clear()
