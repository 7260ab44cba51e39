"""The frontier: which links become queued URLs, and with what score."""

import time
from collections import Counter
from collections.abc import Callable, Iterable

from tshol.clock import DAY
from tshol.crawl.policy import link_priority, link_titles, revisit
from tshol.crawl.policy.scope import MAX_DETOUR, MAX_URL_LENGTH, UNLINKED, Scope, owner
from tshol.crawl.state import url_state
from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.extract.extracted import Extracted, Link
from tshol.store.crawl import candidates, urls
from tshol.store.crawl.urls import UrlRecord
from tshol.store.outcomes import Outcome
from tshol.urls.parts import split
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
    def __init__(self, buffer: WriteBuffer, host_id: Callable[[str], int]) -> None:
        self._buffer = buffer
        self._host_id = host_id
        self._scopes: list[Scope] = []
        self._owners: dict[str, Scope | None] = {}
        # A cache in two halves, of which the older is dropped when the newer is full. It maps the
        # hash of a URL and a site to the detour and depth that the URL is known at, as one number.
        self._seen: dict[int, int] = {}
        self._seen_earlier: dict[int, int] = {}
        self._outside_links: Counter[tuple[int, str]] = Counter()
        self._new_pages_by_source: Counter[int] = Counter()

    def set_scopes(self, scopes: Iterable[Scope]) -> None:
        self._scopes = list(scopes)
        self._owners, self._seen, self._seen_earlier = {}, {}, {}

    def add_start(self, scope: Scope) -> None:
        record = self._add(scope, scope.site.url, None, 0, 0, 0, link_priority.START)[0]
        if record.site != scope.site.id:
            record.site = scope.site.id
            url_state.queue(record, unconditional=True)
            self._buffer.update_url(record)
        if scope.site.last_success is None:
            self._add_known_links(scope)

    def _add_known_links(self, scope: Scope) -> None:
        """The home page may not lead to what other sites link to, nor those pages to it."""
        linked = list(candidates.links_to(self._buffer.store, scope.host))
        home = [f"{split(scope.site.url)[0]}/"] if scope.site.url in linked else []
        for url in filter(scope.takes, (*linked, *home)):
            self._add(scope, url, None, UNLINKED, 0, 0, 0)

    def add_requested(self, url: str) -> UrlRecord | None:
        """None if no site covers it."""
        scope = owner(self._scopes, url)
        if scope is None:
            return None
        record = self._add(scope, url, None, UNLINKED, MAX_DETOUR, 0, link_priority.START)[0]
        self.rehome(record)
        return record

    def rehome(self, record: UrlRecord) -> None:
        """Give a URL that its site no longer takes to another site that does."""
        takers = [scope.site.id for scope in self._scopes if scope.takes(record.url)]
        if takers and record.site not in takers:
            record.site = takers[0]
            self._buffer.update_url(record)

    def add_listing(
        self, scope: Scope, source: UrlRecord | None, url: str, modified: float | None = None
    ) -> bool:
        """Take a sitemap or a feed. Returns whether it is new or has changed.

        With no `source`, robots.txt names it, and it may then be on any host.
        """
        nesting = source.stale + 1 if source and source.listing else 0
        is_outside = not scope.covers(url)
        if is_outside and source and not _is_beside_sitemap(source, url):
            return False
        if len(url) > MAX_URL_LENGTH or nesting > MAX_NESTING:
            return False
        place = (UNLINKED, 0, nesting, link_priority.LISTING)
        record, is_new = self._add(scope, url, source, *place, listing=True, outside=is_outside)
        if record.named_in_robots and record.site != scope.site.id and not scope.site.pages_read:
            # Several sites share it, and this one was not listed when it was last read.
            url_state.queue(record, unconditional=True)
            self._buffer.update_url(record)
        return self._queue_if_modified(record, source, modified) or is_new

    def add_entry(self, scope: Scope, source: UrlRecord, url: str, modified: float | None) -> bool:
        """Take a page that a sitemap or feed names. Returns whether it is new or has changed."""
        taker = self._scope_for(scope, url)
        # A portal's sitemaps name millions of pages outside its Tibetan section.
        if taker is None or len(url) > MAX_URL_LENGTH or taker.rules_out(url):
            return False
        score = link_priority.score(Link(url), False, MAX_DETOUR, 0)
        record, is_new = self._add(taker, url, source, UNLINKED, MAX_DETOUR, 0, score)
        return self._queue_if_modified(record, source, modified) or is_new

    def _queue_if_modified(
        self, record: UrlRecord, listing: UrlRecord | None, moment: float | None
    ) -> bool:
        """Each announced change counts once."""
        if not (listing and moment and (record.listed_change or 0) < moment < time.time() + DAY):
            return False
        is_news = record.listed_change is not None or listing.visited_at is not None
        record.listed_change = moment
        self._buffer.update_url(record)
        last = record.visited_at
        if last and (last < moment or (is_news and revisit.misses_change(last, moment))):
            url_state.queue(record)
            return True
        return False

    def add_redirect(self, scope: Scope, source: UrlRecord, url: str) -> UrlRecord | None:
        """None if the target is out of scope."""
        if len(url) > MAX_URL_LENGTH:
            return None
        outside = _is_beside_sitemap(source, url)
        target_scope = scope if outside else self._scope_for(scope, url)
        if target_scope is None:
            if source.depth == 0:
                self._add_outside(scope, source, Link(url))
            return None
        stale = source.stale + (host_of(url) != host_of(source.url))
        place = (source.depth, source.detour, stale, source.score)
        record, _ = self._add(
            target_scope, url, source, *place, listing=source.listing, outside=outside
        )
        self._offer_title(record, source.link_text)
        return record

    def _offer_title(self, record: UrlRecord, title: str | None) -> None:
        if not title or record.link_text or (record.visited_at and record.link_text is None):
            return
        if record.visited_at:
            url_state.queue(record, unconditional=True)
        record.link_text = title
        self._buffer.update_url(record)

    def add_links(
        self, scope: Scope, source: UrlRecord, page: Extracted, *, tibetan: bool, novel: bool
    ) -> int:
        """Returns how many of the page's links are new."""
        site, depth = scope.site.id, min(source.depth + 1, UNLINKED)
        detour = 0 if tibetan else source.detour + 1
        if detour and self._lists_tibetan_pages(site, page):
            detour = 1
        stale = 0 if novel else source.stale + 1
        page_bonus = link_priority.page_bonus(page, tibetan, depth)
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
            target_scope = self._scope_for(scope, link.url)
            if target_scope is None:
                if tibetan:
                    self._add_outside(scope, source, link)
                    seen[key] = _OUTSIDE
                continue
            marked = link_priority.is_marked(link)
            score = link_priority.score(link, marked, detour, stale)
            score += page_bonus if target_scope is scope else 0
            place = (
                depth if target_scope is scope else UNLINKED,
                min(detour, MAX_DETOUR) if marked else detour,
            )
            record, is_new = self._add(target_scope, link.url, source, *place, stale, score)
            if record.link_text == "" or not (record.link_text or record.visited_at):
                self._offer_title(record, link_titles.title_from(link))
            seen[key] = record.detour * _DETOUR_UNIT + min(record.depth, depth)
            added += is_new
        return added

    def _lists_tibetan_pages(self, site: int, page: Extracted) -> bool:
        """Only links that are new count, so a menu does not."""
        unseen = (link for link in page.links if hash(link.url) + site not in self._seen)
        needed = 1 if len(page.text) < _SHORT_TEXT else LIST_OF_ARTICLES
        return sum(map(link_priority.is_marked, unseen)) >= needed

    def credit_source(self, scope: Scope, record: UrlRecord) -> UrlRecord | None:
        """Note that a link brought new Tibetan text. Returns its source, the first time only."""
        if record.found_on is None or not record.stale:
            return None
        if len(self._new_pages_by_source) > _CACHED_URLS:
            self._new_pages_by_source.clear()
        self._new_pages_by_source[record.found_on] += 1
        new_pages = self._new_pages_by_source[record.found_on]
        if new_pages == LIST_OF_ARTICLES and record.detour >= MAX_DETOUR:
            for sibling in self._buffer.found_on(record.found_on):
                self._shorten_path(scope, sibling, sibling.depth, 1)
        return urls.by_id(self._buffer.store, record.found_on) if new_pages == 1 else None

    def _scope_for(self, scope: Scope, url: str) -> Scope | None:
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
            link_row = (pair[1], pair[0], link.url, source.url, link_priority.is_marked(link))
            self._buffer.defer(candidates.add_link, *link_row)

    def _add(
        self,
        scope: Scope,
        url: str,
        source: UrlRecord | None,
        depth: int,
        detour: int,
        stale: int,
        score: int,
        *,
        listing: bool = False,
        outside: bool = False,
    ) -> tuple[UrlRecord, bool]:
        """The URL's record, and whether it is new."""
        if scope.options.depth is not None and depth < UNLINKED:
            # Under a depth limit the crawl goes level by level, so each depth is the least.
            score -= 1000 * depth
        if record := self._buffer.find_url(url):
            if record.site != scope.site.id and record.outcome == Outcome.OUT_OF_SCOPE:
                record.site = scope.site.id
                url_state.queue(record)
                self._buffer.update_url(record)
            if depth < record.depth or detour < record.detour:
                record.score, record.stale = max(record.score, score), min(record.stale, stale)
                self._shorten_path(scope, record, depth, detour)
            return record, False
        place = (scope.site.id, self._host_id(host_of(url)), source.id if source else None)
        record = UrlRecord(
            self._buffer.next_id(), url, *place, listing, depth, detour, stale, score
        )
        record.named_in_robots = outside
        if refusal := scope.refusal(record):
            url_state.after_refusal(record, scope, refusal)
        self._buffer.add_url(record)
        return record, True

    def _shorten_path(self, scope: Scope, first: UrlRecord, depth: int, detour: int) -> None:
        """Lower a URL's depth and detour, and so those of the URLs that were found on it."""
        limited = scope.options.depth is not None
        pending = [(first, depth, detour)]
        while pending:
            record, depth, detour = pending.pop()
            affects_children = detour < record.detour and record.outcome != Outcome.KEPT
            affects_children = affects_children or (limited and depth < record.depth)
            record.depth, record.detour = min(depth, record.depth), min(detour, record.detour)
            if record.outcome == Outcome.TOO_FAR and not scope.refusal(record):
                url_state.queue(record)
            self._buffer.update_url(record)
            if affects_children and record.visited_at and not record.listing:
                step = record.outcome != Outcome.REDIRECTED
                pending += [
                    (child, record.depth + step, record.detour + step)
                    for child in self._buffer.found_on(record.id)
                    if not child.listing
                ]


def _is_beside_sitemap(source: UrlRecord, url: str) -> bool:
    """A sitemap on another host may lead to further ones there."""
    return bool(source.named_in_robots) and host_of(url) == host_of(source.url)
