"""From links to queued URLs."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from tshol.clock import DAY
from tshol.crawl.policy import link_priority
from tshol.crawl.policy.scope import MAX_DETOUR, MAX_URL_LENGTH, UNLINKED, Scope, owner
from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.extract.extracted import Extracted, Link
from tshol.store import candidates, urls
from tshol.store.urls import QUEUED, Outcome, UrlRecord
from tshol.urls.same_site import host_of

MAX_LINKS = 20_000
"""Read from one page."""
MAX_OUTSIDE_LINKS = 30
"""Recorded in one run for each pair of a site and an outside host."""
MAX_NESTING = 3
"""Of sitemap indexes."""
LIST_OF_ARTICLES = 3
"""A page that leads to this many new Tibetan pages is no detour, whatever its own language."""
_SHORT_TEXT = 200
_CACHED_URLS = 150_000
_DETOUR_UNIT = 1 << 24
_OUTSIDE = 0


class Frontier:
    def __init__(self, ledger: WriteBuffer, host_id: Callable[[str], int]) -> None:
        self._ledger = ledger
        self._host_id = host_id
        self._scopes: list[Scope] = []
        self._owners: dict[str, Scope | None] = {}
        # From the hash of a URL and a site to the detour and depth that it is known at.
        self._seen: dict[int, int] = {}
        self._seen_earlier: dict[int, int] = {}
        self._outside_links: Counter[tuple[int, str]] = Counter()
        self._finds: Counter[int] = Counter()

    def set_scopes(self, scopes: Iterable[Scope]) -> None:
        self._scopes = list(scopes)
        self._owners, self._seen, self._seen_earlier = {}, {}, {}

    def add_start(self, scope: Scope) -> None:
        record = self._offer(scope, scope.site.url, None, 0, 0, 0, link_priority.START)[0]
        if record.site != scope.site.id:
            record.site, record.due = scope.site.id, QUEUED
            record.etag = record.last_modified = None
            self._ledger.touch(record)

    def add_listing(
        self, scope: Scope, source: UrlRecord | None, url: str, modified: float | None = None
    ) -> bool:
        """Take a sitemap or a feed. Returns whether it is new or has changed."""
        nesting = source.stale + 1 if source and source.listing else 0
        if not scope.covers(url) or len(url) > MAX_URL_LENGTH or nesting > MAX_NESTING:
            return False
        place = (UNLINKED, 0, nesting, link_priority.LISTING)
        record, is_new = self._offer(scope, url, source, *place, listing=True)
        return self._queue_if_modified(record, modified) or is_new

    def add_entry(self, scope: Scope, source: UrlRecord, url: str, modified: float | None) -> bool:
        """Take a page that a sitemap or feed names. Returns whether it is new or has changed."""
        if not scope.covers(url) or len(url) > MAX_URL_LENGTH:
            return False
        if scope.rules_out(url):
            # A portal's sitemaps name millions of pages outside its Tibetan section.
            return False
        points = link_priority.score(Link(url), False, MAX_DETOUR, 0)
        record, is_new = self._offer(scope, url, source, UNLINKED, MAX_DETOUR, 0, points)
        return self._queue_if_modified(record, modified) or is_new

    def _queue_if_modified(self, record: UrlRecord, moment: float | None) -> bool:
        if moment and record.visited_at and record.visited_at < moment < time.time() + DAY:
            record.due = QUEUED
            self._ledger.touch(record)
            return True
        return False

    def add_redirect(self, scope: Scope, source: UrlRecord, url: str) -> UrlRecord | None:
        """None if the target is out of scope."""
        if len(url) > MAX_URL_LENGTH:
            return None
        taker = self._taker(scope, url)
        if taker is None:
            if source.depth == 0:
                self._add_outside(scope, source, Link(url))
            return None
        stale = source.stale + (host_of(url) != host_of(source.url))
        place = (source.depth, source.detour, stale, source.score)
        return self._offer(taker, url, source, *place, listing=source.listing)[0]

    def add_links(
        self, scope: Scope, source: UrlRecord, page: Extracted, *, tibetan: bool, novel: bool
    ) -> int:
        """Returns how many of the page's links are new."""
        site, depth = scope.site.id, min(source.depth + 1, UNLINKED)
        detour = 0 if tibetan else source.detour + 1
        if detour and self._lists_tibetan_pages(site, page):
            detour = 1
        stale = 0 if novel else source.stale + 1
        vouched = link_priority.of_page(page, tibetan, depth)
        if len(self._seen) > _CACHED_URLS:
            self._seen, self._seen_earlier = {}, self._seen
        seen, added = self._seen, 0
        for link in page.links[:MAX_LINKS]:
            key = hash(link.url) + site
            known = seen.get(key)
            if known is None and (known := self._seen_earlier.get(key)) is not None:
                seen[key] = known
            if (
                known is not None
                and known // _DETOUR_UNIT <= detour
                and known % _DETOUR_UNIT <= depth
            ):
                continue
            if link.nofollow or len(link.url) > MAX_URL_LENGTH:
                continue
            taker = self._taker(scope, link.url)
            if taker is None:
                if tibetan:
                    self._add_outside(scope, source, link)
                    seen[key] = _OUTSIDE
                continue
            marked = link_priority.is_marked(link)
            points = link_priority.score(link, marked, detour, stale) + (
                vouched if taker is scope else 0
            )
            place = (
                depth if taker is scope else UNLINKED,
                min(detour, MAX_DETOUR) if marked else detour,
            )
            record, is_new = self._offer(taker, link.url, source, *place, stale, points)
            seen[key] = record.detour * _DETOUR_UNIT + min(record.depth, depth)
            added += is_new
        return added

    def _lists_tibetan_pages(self, site: int, page: Extracted) -> bool:
        """A menu does not count, since its links have been seen before."""
        unseen = (link for link in page.links if hash(link.url) + site not in self._seen)
        needed = 1 if len(page.text) < _SHORT_TEXT else LIST_OF_ARTICLES
        return sum(map(link_priority.is_marked, unseen)) >= needed

    def credit_source(self, scope: Scope, record: UrlRecord) -> UrlRecord | None:
        """Note that a link brought new Tibetan text. Returns its page, the first time only."""
        if record.found_on is None or not record.stale:
            return None
        if len(self._finds) > _CACHED_URLS:
            self._finds.clear()
        self._finds[record.found_on] += 1
        finds = self._finds[record.found_on]
        if finds == LIST_OF_ARTICLES and record.detour >= MAX_DETOUR:
            for sibling in self._found_on(record.found_on):
                self._bring_nearer(scope, sibling, sibling.depth, 1)
        return urls.by_id(self._ledger.store, record.found_on) if finds == 1 else None

    def _taker(self, scope: Scope, url: str) -> Scope | None:
        if scope.covers(url):
            return scope
        host = host_of(url)
        if host not in self._owners:
            if len(self._owners) > _CACHED_URLS:
                self._owners.clear()
            self._owners[host] = owner(self._scopes, url)
        return self._owners[host]

    def _add_outside(self, scope: Scope, source: UrlRecord, link: Link) -> None:
        pair = (scope.site.id, host_of(link.url))
        if len(self._outside_links) > _CACHED_URLS:
            self._outside_links.clear()
        self._outside_links[pair] += 1
        if self._outside_links[pair] <= MAX_OUTSIDE_LINKS:
            evidence = (pair[1], pair[0], link.url, source.url, link_priority.is_marked(link))
            self._ledger.later(partial(candidates.add_link, self._ledger.store, *evidence))

    def _offer(
        self,
        scope: Scope,
        url: str,
        source: UrlRecord | None,
        depth: int,
        detour: int,
        stale: int,
        points: int,
        *,
        listing: bool = False,
    ) -> tuple[UrlRecord, bool]:
        """The URL's record, and whether it is new."""
        if scope.options.depth is not None and depth < UNLINKED:
            # Under a depth limit the crawl goes level by level, so each depth is the least.
            points -= 1000 * depth
        if record := self._ledger.find(url):
            if record.site != scope.site.id and record.outcome == Outcome.OUT_OF_SCOPE:
                record.site, record.due = scope.site.id, QUEUED
                self._ledger.touch(record)
            if depth < record.depth or detour < record.detour:
                record.score, record.stale = max(record.score, points), min(record.stale, stale)
                self._bring_nearer(scope, record, depth, detour)
            return record, False
        place = (scope.site.id, self._host_id(host_of(url)), source.id if source else None)
        record = UrlRecord(
            self._ledger.next_id(), url, *place, listing, depth, detour, stale, points
        )
        if refusal := scope.refusal(record):
            record.due, (record.outcome, record.detail) = None, refusal
        self._ledger.add(record)
        return record, True

    def _bring_nearer(self, scope: Scope, first: UrlRecord, depth: int, detour: int) -> None:
        """A shorter way to a page is a shorter way to all that was found on it."""
        limited = scope.options.depth is not None
        pending = [(first, depth, detour)]
        while pending:
            record, depth, detour = pending.pop()
            matters = detour < record.detour and record.outcome != Outcome.KEPT
            matters = matters or (limited and depth < record.depth)
            record.depth, record.detour = min(depth, record.depth), min(detour, record.detour)
            if record.outcome == Outcome.TOO_FAR and not scope.refusal(record):
                record.due = QUEUED
            self._ledger.touch(record)
            if matters and record.visited_at and not record.listing:
                step = record.outcome != Outcome.REDIRECTED
                pending += [
                    (child, record.depth + step, record.detour + step)
                    for child in self._found_on(record.id)
                    if not child.listing
                ]

    def _found_on(self, url_id: int) -> list[UrlRecord]:
        self._ledger.flush()
        return list(map(self._ledger.in_hand, urls.found_on(self._ledger.store, url_id)))
