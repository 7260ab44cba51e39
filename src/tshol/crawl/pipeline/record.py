"""Stage 5, record: act on a result. Queues links, stores the page and sets the URL's next state."""

import asyncio
import logging
import time

from tshol.crawl.pipeline.apply_changes import hide_page
from tshol.crawl.pipeline.host_state import Visit
from tshol.crawl.pipeline.results import (
    AwaitsOcr,
    Failed,
    Judged,
    Listed,
    NotModified,
    PageAction,
    Refused,
    Result,
)
from tshol.crawl.policy import lasting, link_priority, page_similarity, traps
from tshol.crawl.state import url_state
from tshol.crawl.state.frontier import Frontier
from tshol.crawl.state.progress import Progress
from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.extract.extracted import Extracted
from tshol.extract.sitemaps_feeds import Listing
from tshol.store import saving
from tshol.store.crawl import pending_changes, scans, urls
from tshol.store.crawl.pending_changes import Sighting
from tshol.store.crawl.urls import QUEUED, UrlRecord
from tshol.store.outcomes import Outcome, Reason, Verdict
from tshol.store.page_types import Source
from tshol.urls.page_kinds import is_print_url
from tshol.urls.parts import hostname

_FEEDS_OF_A_START_PAGE = 10
_ENTRIES_AT_ONCE = 500

logger = logging.getLogger(__name__)


class Recorder:
    def __init__(self, buffer: WriteBuffer, frontier: Frontier, progress: Progress) -> None:
        self._buffer, self._frontier, self._progress = buffer, frontier, progress

    async def record(self, visit: Visit, result: Result) -> None:
        host, scope, record, _ = visit
        was_in_trouble = record.outcome is Outcome.IN_DOUBT or record.error is not None
        match result:
            case Judged():
                self._record_answer(visit, result)
                self._report(visit, result.verdict.outcome, result.verdict.detail)
            case Refused(verdict):
                url_state.after_refusal(record, scope, verdict)
                self._report(visit, record.outcome, verdict.detail)
            case Failed(error, transient):
                url_state.after_failure(record, scope, error, transient=transient)
                if record.due != QUEUED:
                    self._progress.failed += 1
                    self._report(visit, Outcome.FAILED, error)
            case AwaitsOcr(response):
                url_state.await_ocr(record)
                if response:
                    self._buffer.defer(
                        scans.add, record.id, response.headers.items(), response.body
                    )
                    self._buffer.update_url(record)
                    self._buffer.committed()  # So that the body leaves memory.
                    self._report(visit, "sent to OCR")
            case NotModified(validators):
                self._count_read(visit)
                url_state.after_not_modified(record, scope, validators)
                self._report(visit, "unchanged")
            case Listed(listing, validators):
                changed = await self._queue_entries(visit, listing)
                record.listing = True
                verdict = Verdict(Outcome.LISTING)
                url_state.after_answer(record, scope, verdict, validators, changed=changed)
                self._report(visit, Outcome.LISTING)
        if was_in_trouble and record.outcome is Outcome.KEPT and record.error is None:
            host.page_recovered = True
        self._buffer.update_url(record)

    def _record_answer(self, visit: Visit, judged: Judged) -> None:
        host, scope, record, _ = visit
        verdict, document = judged.verdict, judged.document
        # A text that waits to be accepted is new only once.
        changed = judged.is_new_text and record.outcome is not Outcome.IN_DOUBT
        for other in judged.superseded:
            url_state.set_verdict(other, Verdict(Outcome.DUPLICATE, Reason.ORIGINAL, record.url))
            self._buffer.update_url(other)
            self._buffer.defer(hide_page, other.url, other.verdict)
        has_new_links = False
        if document:
            has_new_links = self._queue_links(visit, document, judged)
            changed |= has_new_links
            self._count_read(visit, is_page=True)
            record.link_text = (record.link_text or "") if document.title_is_file_name else None
            if verdict.outcome is not Outcome.SOFT_404:
                self._count_facts(visit, document)
        if judged.action is PageAction.VERIFY:
            self._record_doubt(visit, judged, changed)
            return
        self._write_page(visit, judged)
        if record.outcome is Outcome.IN_DOUBT:
            self._buffer.defer(pending_changes.drop, record.url)
        elif record.depth == 0 and record.doubt_since and verdict.outcome is Outcome.KEPT:
            # The start page is back, so the pages that were hidden with it may be too.
            self._buffer.defer(urls.queue_lost, record.site, host.recent(scope))
        is_first_lately = (record.visited_at or 0) < host.recent(scope)
        url_state.after_answer(record, scope, verdict, judged.validators, changed=changed)
        if judged.may_repeat_articles and has_new_links and is_first_lately:
            record.score = min(record.score, -2 * link_priority.AFTER_ARTICLES)
            url_state.queue(record, unconditional=True)
        if document and judged.action is PageAction.SAVE and judged.is_new_text:
            self._queue_earlier_versions(record, document)

    def _queue_earlier_versions(self, record: UrlRecord, article: Extracted) -> None:
        """A print version that was read before its article has been kept."""
        for link in article.links:
            is_print = "print" in link.url and is_print_url(link.url)
            if is_print and not is_print_url(record.url):
                version = self._buffer.find_url(link.url)
                if version and version.outcome is Outcome.KEPT:
                    url_state.queue(version, unconditional=True)
                    self._buffer.update_url(version)

    def _record_doubt(self, visit: Visit, judged: Judged, changed: bool) -> None:
        host, scope, record, _ = visit
        if record.outcome is not Outcome.IN_DOUBT:
            # The page may have moved to one of them.
            self._buffer.defer(urls.queue_duplicates_of, record.url)
        needed, document = judged.sightings_needed, judged.document
        url_state.after_pending_change(
            record, scope, judged.verdict, changed=changed, must_last=needed > lasting.AT_ONCE
        )
        mark = page_similarity.fingerprint(document, record.url) if document else None
        seen = Sighting(
            judged.verdict, mark, judged.version, needed, host.last_page, host.recent(scope)
        )
        self._buffer.defer(pending_changes.add, record, seen)

    def _write_page(self, visit: Visit, judged: Judged) -> None:
        buffer, record, packed = self._buffer, visit.record, judged.packed
        match judged.action:
            case PageAction.SAVE if packed:
                if judged.replaces_text:
                    buffer.defer(urls.queue_duplicates_of, record.url)
                buffer.save_page(packed)
            case PageAction.SAVE_HIDDEN if packed:
                buffer.defer(saving.save, packed, Source.CRAWL)
                buffer.defer(hide_page, record.url, judged.verdict)
            case PageAction.HIDE:
                buffer.defer(hide_page, record.url, judged.verdict)

    def _queue_links(self, visit: Visit, document: Extracted, judged: Judged) -> bool:
        """Charge the trap budgets, and queue the page's links. Returns whether any is new."""
        host, scope, record, _ = visit
        outcome = judged.verdict.outcome
        novel = kept = outcome is Outcome.KEPT
        if judged.has_moved_here and kept:
            host.budgets.reward(record.url)
        elif record.visited_at is None:
            text = "" if outcome in (Outcome.DUPLICATE, Outcome.SOFT_404) else document.text
            novel = host.budgets.account(record, document.title, text, kept)
            if novel and (source := self._frontier.credit_source(scope, record)):
                host.budgets.refund(source.url)
        if document.nofollow or outcome is Outcome.SOFT_404:
            return False
        if outcome is Outcome.DUPLICATE and traps.repeats_a_segment(record.url):
            return False
        tibetan = kept or document.language != "other" or outcome is Outcome.UNREADABLE
        # A section names its feed first; an article's other feeds are for its comments.
        in_section = document.language != "other" and record.depth <= 2
        for feed in document.feeds[: _FEEDS_OF_A_START_PAGE if record.depth == 0 else in_section]:
            self._frontier.add_listing(scope, record, feed)
        return self._frontier.add_links(scope, record, document, tibetan=tibetan, novel=novel) > 0

    async def _queue_entries(self, visit: Visit, listing: Listing) -> bool:
        """Returns whether any is new or has changed."""
        changed, strip = False, visit.host.sessions.strip
        visit.host.sessions.note_links(entry.url for entry in listing.entries if "?" in entry.url)
        for number, entry in enumerate([*listing.sitemaps, *listing.entries], 1):
            is_sitemap = number <= len(listing.sitemaps)
            add = self._frontier.add_listing if is_sitemap else self._frontier.add_entry
            changed |= add(visit.scope, visit.record, strip(entry.url), entry.modified)
            if number % _ENTRIES_AT_ONCE == 0:
                await asyncio.sleep(0)  # Lets other hosts and the periodic commit run.
        return changed

    def _count_read(self, visit: Visit, *, is_page: bool = False) -> None:
        visit.scope.site.last_success = time.time()
        self._buffer.save_site(visit.scope.site)
        self._progress.pages_read += is_page or not visit.record.listing

    def _count_facts(self, visit: Visit, document: Extracted) -> None:
        site, count = visit.scope.site, self._buffer.count_fact
        if visit.record.visited_at is None:
            site.pages_read += 1
            site.pages_tibetan += bool(document.text) and document.language != "other"
        count(site.id, "domain", hostname(visit.record.url))
        count(site.id, "encoding", document.encoding)
        for font in document.fonts:
            count(site.id, "font", font)
        for marker in document.language_markers:
            count(site.id, "marker", marker)

    def _report(self, visit: Visit, outcome: str, detail: str | None = None) -> None:
        self._progress.count(visit.record.url, str(outcome))
        logger.info("%s: %s%s", visit.record.url, outcome, f" ({detail})" if detail else "")
