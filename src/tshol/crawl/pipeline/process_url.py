"""One visit to one URL: may it be asked for, and what did it answer?"""

import asyncio
import sqlite3
from dataclasses import dataclass

from tshol.crawl.net.http_client import REDIRECTS, Fault, FetchError, HttpClient, Response
from tshol.crawl.net.ip_filter import real_address
from tshol.crawl.net.politeness import BUSY, MAX_REDIRECTS, HostResting
from tshol.crawl.pipeline import extract
from tshol.crawl.pipeline.host_state import HostState
from tshol.crawl.pipeline.record import Keeper
from tshol.crawl.policy.scope import Refusal, Scope
from tshol.crawl.state.frontier import Frontier
from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.errors import TsholError
from tshol.extract.extracted import Extracted, Link, Unreadable
from tshol.extract.html.head import parse_refresh
from tshol.settings.crawl import CrawlSettings
from tshol.store import pages
from tshol.store.removals import is_removed
from tshol.store.urls import QUEUED, Outcome, UrlRecord
from tshol.urls.normalize import normalize_url
from tshol.urls.same_site import split

_TEXT_OF_A_STUB = 500
"""A page with more text than this is read as well, though it refreshes to another."""
_ENTRIES_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class _Redirect:
    url: str
    by_status: bool


class Visitor:
    def __init__(
        self, settings: CrawlSettings, fetcher: HttpClient, ledger: WriteBuffer, frontier: Frontier
    ) -> None:
        self._fetcher, self._ledger, self._frontier = fetcher, ledger, frontier
        self._keeper = Keeper(settings, ledger, frontier)
        self.reader = extract.Reader(ledger.store.directory)

    async def visit(self, lane: HostState, scope: Scope, first: UrlRecord) -> None:
        """Raises Resting, or the store's errors, and the URL then stays queued."""
        lane.host.delay, lane.host.rank = scope.delay, first.score + scope.promise
        try:
            await self._follow_redirects(lane, scope, first)
        except (HostResting, TsholError, OSError, sqlite3.Error):
            raise
        except Exception as error:
            # Otherwise one odd answer would end this run, and each one after it.
            self._keeper.failed(first, f"tshol could not handle it ({type(error).__name__})")

    async def _follow_redirects(self, lane: HostState, scope: Scope, first: UrlRecord) -> None:
        passed: list[UrlRecord] = []
        targets: dict[UrlRecord, str] = {}
        record: UrlRecord | None = first
        while record and (redirect := await self._ask(lane, scope, record, passed)):
            passed.append(record)
            targets[record] = redirect.url
            # A page may come round once or twice, to see its cookie come back.
            looping = sum(hop.url == redirect.url for hop in passed) > 2
            if looping or len(passed) > MAX_REDIRECTS:
                cause = "in a loop" if looping else f"more than {MAX_REDIRECTS} times"
                for hop in targets:
                    self._keeper.failed(hop, f"it redirects {cause}")
                return
            target = self._frontier.add_redirect(scope, record, redirect.url)
            if target is None:
                targets[record] += ", which is out of scope"
            elif target.host != lane.id and record.visited_at is None:
                lane.budgets.account(record, "", redirect.url, kept=False)
            record = target if target and _is_next(target, redirect, passed) else None
        for hop, target_url in targets.items():
            if hop is not record:
                verdict = (Outcome.REDIRECTED, f"to {target_url}")
                self._keeper.without_page(
                    lane, scope, hop, verdict, certain=self._moved(hop, record)
                )

    def _moved(self, old: UrlRecord, new: UrlRecord | None) -> bool:
        if new is None or old.outcome != Outcome.KEPT or new.outcome != Outcome.KEPT:
            return False
        self._ledger.flush()
        before, after = (pages.find(self._ledger.store, record.url) for record in (old, new))
        return bool(before and after and before.sha256 == after.sha256)

    async def _refusal(self, lane: HostState, scope: Scope, record: UrlRecord) -> Refusal | None:
        url = record.url
        if refusal := scope.refusal(record):
            return refusal
        if is_removed(self._ledger.store, url):
            return Outcome.REMOVED, ""
        if record.visited_at is None and (reason := lane.budgets.refusal(record)):
            return Outcome.OVER_BUDGET, reason
        origin, robots = split(url)[0], lane.host.known_robots(url)
        if robots is None or origin not in lane.addresses:
            try:
                lane.addresses[origin] = await self._fetcher.addresses(url)
            except FetchError as error:
                raise lane.host.postpone(str(error)) from None
            for address in lane.addresses[origin]:
                self._ledger.saw(scope.site.id, "address", address)
        if scope.ranges and not all(
            real_address(a) in scope.ranges for a in lane.addresses[origin]
        ):
            return Outcome.OUT_OF_SCOPE, f"its address is outside {', '.join(scope.options.ranges)}"
        if robots is None:
            robots = await lane.host.read_robots(url)
            lane.error_pages.forget()
            lane.introduced.clear()
        if (scope.site.id, origin) not in lane.introduced:
            lane.introduced.add((scope.site.id, origin))
            for sitemap in robots.sitemaps or ["/sitemap.xml"]:
                if sitemap_url := normalize_url(sitemap, url):
                    self._frontier.add_listing(scope, None, sitemap_url)
        return None if robots.allows(url) else (Outcome.ROBOTS, "")

    async def _ask(
        self, lane: HostState, scope: Scope, record: UrlRecord, passed: list[UrlRecord]
    ) -> _Redirect | None:
        """Make one request, and record its outcome unless that is a redirect."""
        keeper = self._keeper
        if refusal := await self._refusal(lane, scope, record):
            keeper.refused(record, refusal)
            return None
        headers = self._conditions(record)
        try:
            response = await lane.host.get(record.url, headers or None)
        except FetchError as error:
            keeper.failed(record, str(error), may_pass=error.fault is Fault.NETWORK)
            return None
        status = response.status
        if status in REDIRECTS:
            if target := response.redirect():
                return _Redirect(target, True)
            keeper.failed(record, "it redirects to something that is not an http or https URL")
        elif status == 304 and headers:
            keeper.unchanged(scope, record)
        elif status in (404, 410):
            keeper.without_page(lane, scope, record, (Outcome.GONE, f"HTTP {status}"))
        elif status not in (200, 203):
            keeper.failed(record, f"HTTP {status}", may_pass=status in (*BUSY, 408, 500))
        elif not (response.body or response.is_media or "Refresh" in response.headers):
            keeper.failed(record, "the answer is empty")
        else:
            try:
                return await self._read(lane, scope, record, response, passed)
            except Unreadable as error:
                keeper.without_page(lane, scope, record, (Outcome.UNREADABLE, str(error)))
        return None

    def _conditions(self, record: UrlRecord) -> dict[str, str]:
        conditions = {"If-None-Match": record.etag, "If-Modified-Since": record.last_modified}
        headers = {name: value for name, value in conditions.items() if value}
        needs_text = headers and record.outcome == Outcome.KEPT
        return {} if needs_text and not pages.find(self._ledger.store, record.url) else headers

    async def _read(
        self,
        lane: HostState,
        scope: Scope,
        record: UrlRecord,
        response: Response,
        passed: list[UrlRecord],
    ) -> _Redirect | None:
        if record.listing or extract.is_listing(response):
            await self._read_listing(scope, record, response)
            return None
        if not extract.is_document(response):
            verdict = (Outcome.NOT_A_PAGE, response.content_type[:100])
            self._keeper.without_page(lane, scope, record, verdict)
            return None
        document = await self.reader.document(response, scope.options.encoding)
        if target := _refresh_target(response, document):
            if len(document.text) < _TEXT_OF_A_STUB:
                return _Redirect(target, False)
            document.links = (Link(target), *document.links)
        if document.canonical and document.canonical != record.url:
            document.links = (*document.links, Link(document.canonical))
        errors, url = lane.error_pages, record.url
        is_error = record.depth > 0 and await errors.include(scope, url, document)
        replacing = {hop.url for hop in passed}
        self._keeper.page(
            lane,
            scope,
            record,
            response,
            document,
            is_error_page=is_error,
            replacing=replacing,
        )
        original = record.detail if record.outcome == Outcome.DUPLICATE else None
        if original and await errors.learn_from_duplicate(scope, url, document):
            for suspect in filter(None, (record, self._ledger.find(original))):
                suspect.due, suspect.etag, suspect.last_modified = QUEUED, None, None
                self._ledger.touch(suspect)
        return None

    async def _read_listing(self, scope: Scope, record: UrlRecord, response: Response) -> None:
        listing = await self.reader.listing(response)
        changed = False
        for number, entry in enumerate([*listing.sitemaps, *listing.entries], 1):
            is_sitemap = number <= len(listing.sitemaps)
            add = self._frontier.add_listing if is_sitemap else self._frontier.add_entry
            changed |= add(scope, record, entry.url, entry.modified)
            if number % _ENTRIES_AT_ONCE == 0:
                self._ledger.flush()
                await asyncio.sleep(0)
        self._keeper.listed(scope, record, response, changed)


def _refresh_target(response: Response, document: Extracted) -> str | None:
    """Browsers obey a Refresh header as they do the meta tag."""
    header = parse_refresh(value) if (value := response.header("Refresh")) else None
    target = normalize_url(header[1], response.url) if header else document.refresh
    return None if target == response.url else target


def _is_next(target: UrlRecord, redirect: _Redirect, passed: list[UrlRecord]) -> bool:
    """Whether a redirect's target is to be asked for now, rather than known or left to its turn."""
    source = passed[-1]
    if (target.host, target.site) != (source.host, source.site):
        return False
    if target in passed or target.due == QUEUED:
        return True
    if target.outcome == Outcome.DUPLICATE and target.detail == source.url:
        target.etag = target.last_modified = None
        return True
    # A gate that sets a cookie redirects back only when it is asked.
    return redirect.by_status and target.outcome == Outcome.REDIRECTED
