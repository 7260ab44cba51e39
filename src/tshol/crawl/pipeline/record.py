"""What an answer means for a URL and for its stored page."""

import time
from functools import partial

from tshol.crawl.net.http_client import Response
from tshol.crawl.net.robots import header_directives
from tshol.crawl.pipeline import apply_changes
from tshol.crawl.pipeline.host_state import HostState
from tshol.crawl.policy import page_similarity, revisit, traps
from tshol.crawl.policy.scope import Refusal, Scope
from tshol.crawl.state.frontier import Frontier
from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.extract.extracted import Extracted
from tshol.settings.crawl import CrawlSettings
from tshol.store import pages, pending_changes, urls
from tshol.store.database import timestamp
from tshol.store.pages import Original, PackedPage, Page, StoredPage
from tshol.store.urls import Outcome, UrlRecord
from tshol.urls.same_site import host_of, hostname

_LATEST = 10
_FEEDS_OF_A_START_PAGE = 10
_CANONICAL = "it names {} as its canonical URL"
_LANGUAGE_NAMES = {"bo": "Tibetan", "dz": "Dzongkha", "other": "not Tibetan"}

Verdict = tuple[Outcome, str | None]


def verdict_on(document: Extracted, scope: Scope) -> Verdict:
    if document.noindex:
        return Outcome.NOINDEX, None
    if document.unreadable:
        return Outcome.UNREADABLE, document.unreadable
    if not scope.accepts_charset(document.encoding):
        return Outcome.OTHER_CHARSET, document.encoding
    if not document.text.strip():
        return Outcome.NO_TEXT, None
    if document.language not in scope.options.languages:
        return Outcome.OTHER_LANGUAGE, f"it is {_LANGUAGE_NAMES[document.language]}"
    return Outcome.KEPT, None


class Keeper:
    def __init__(self, settings: CrawlSettings, ledger: WriteBuffer, frontier: Frontier) -> None:
        self._settings, self._ledger, self._frontier = settings, ledger, frontier
        self._store, self._progress = ledger.store, ledger.progress

    def refused(self, record: UrlRecord, refusal: Refusal) -> None:
        """No request was made. A stored version stays as it is."""
        if record.outcome != Outcome.IN_DOUBT:
            record.outcome, record.detail = refusal
            record.etag = record.last_modified = None
        revisit.after_refusal(record, refusal[0])
        self._report(record)

    def failed(self, record: UrlRecord, reason: str, *, may_pass: bool = False) -> None:
        record.error = reason
        if record.visited_at is None:
            record.outcome, record.detail = Outcome.FAILED, None
        revisit.after_failure(record, self._settings, may_pass=may_pass)
        if record.due:
            self._progress.failed += 1
            self._report(record, Outcome.FAILED)
        self._ledger.touch(record)

    def unchanged(self, scope: Scope, record: UrlRecord) -> None:
        self._count_success(scope, record)
        revisit.after_visit(record, scope, self._settings, changed=False)
        self._report(record, "unchanged")

    def listed(self, scope: Scope, record: UrlRecord, response: Response, changed: bool) -> None:
        record.listing, record.outcome, record.detail = True, Outcome.LISTING, None
        _keep_validators(record, response)
        revisit.after_visit(record, scope, self._settings, changed)
        self._report(record)

    def without_page(
        self,
        lane: HostState,
        scope: Scope,
        record: UrlRecord,
        verdict: Verdict,
        *,
        certain: bool = False,
    ) -> None:
        """The URL answers, but not with a page. `certain`: its text has been found elsewhere."""
        stored = pages.find(self._store, record.url)
        in_doubt = self._give_up(record, stored, verdict, certain)
        record.etag = record.last_modified = None
        self._conclude(lane, scope, record, verdict, False, in_doubt)

    def page(
        self,
        lane: HostState,
        scope: Scope,
        record: UrlRecord,
        response: Response,
        document: Extracted,
        *,
        is_error_page: bool,
        replacing: set[str],
    ) -> None:
        """`replacing` holds the URLs that redirected here: this page duplicates none of them."""
        directives = header_directives(response)
        document.noindex |= "noindex" in directives
        document.nofollow |= "nofollow" in directives
        document.noarchive |= "noarchive" in directives
        verdict: Verdict = (
            (Outcome.SOFT_404, None) if is_error_page else verdict_on(document, scope)
        )
        stored = pages.find(self._store, record.url)
        page = Page(
            record.url,
            document.title,
            document.text,
            document.date,
            document.language,
            timestamp(),
            document.noarchive,
        )
        original = Original(response.content_type, response.body)
        packed = pages.pack_page(page, original) if verdict[0] is Outcome.KEPT else None
        if packed and document.canonical not in (None, record.url):
            verdict = (Outcome.KEPT, _CANONICAL.format(document.canonical))
        if packed and (twin := self._twin(packed, stored, replacing)):
            verdict, packed = (Outcome.DUPLICATE, twin), None
        changed = self._follow_links(lane, scope, record, document, verdict[0])

        same = bool(stored and packed and stored.sha256 == packed.sha256)
        is_edit = stored is None or same or page_similarity.is_edit(stored.text, document.text)
        in_doubt = not is_edit if packed else self._give_up(record, stored, verdict, is_edit)
        if packed and is_edit:
            self._ledger.save_page(packed)
            if stored and not same:
                self._ledger.later(partial(urls.queue_duplicates_of, self._store, record.url))
        elif verdict[0] is Outcome.UNREADABLE and (stored is None or not stored.text):
            self._keep_unreadable(page, original, verdict)
        _keep_validators(record, None if in_doubt else response)
        self._count_success(scope, record, document if not is_error_page else None)
        changed = changed or bool(packed and not same)
        new = (page, original) if packed else None
        fingerprint = page_similarity.fingerprint(document, record.url) if in_doubt else None
        self._conclude(lane, scope, record, verdict, changed, in_doubt, fingerprint, new)

    def _twin(self, page: PackedPage, stored: StoredPage | None, replacing: set[str]) -> str | None:
        """The page that this one repeats. One that named this URL as canonical gives way."""
        if stored and stored.hidden is None and stored.sha256 == page.sha256:
            return None
        for url in self._ledger.twins(page):
            if url == page.url or url in replacing or host_of(url) != host_of(page.url):
                continue
            twin = self._ledger.find(url)
            if twin is None or twin.detail != _CANONICAL.format(page.url):
                return url
            twin.outcome, twin.detail = Outcome.DUPLICATE, page.url
            self._ledger.touch(twin)
            self._ledger.later(
                partial(apply_changes.hide, self._store, url, twin.outcome, twin.detail)
            )
        return None

    def _follow_links(
        self,
        lane: HostState,
        scope: Scope,
        record: UrlRecord,
        document: Extracted,
        outcome: Outcome,
    ) -> bool:
        """Settle the budgets, and queue the page's links. Returns whether any is new."""
        novel = kept = outcome is Outcome.KEPT
        if record.visited_at is None:
            text = "" if outcome in (Outcome.DUPLICATE, Outcome.SOFT_404) else document.text
            novel = lane.budgets.account(record, document.title, text, kept)
            if novel and (source := self._frontier.credit_source(scope, record)):
                lane.budgets.refund(source.url)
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

    def _give_up(
        self, record: UrlRecord, stored: StoredPage | None, verdict: Verdict, certain: bool
    ) -> bool:
        """Hide a stored page that is certainly lost. Returns whether its loss is in doubt."""
        if stored is None or stored.hidden or record.outcome == verdict[0]:
            return False
        if certain:
            self._ledger.later(partial(apply_changes.hide, self._store, record.url, *verdict))
        return not certain

    def _keep_unreadable(self, page: Page, original: Original, verdict: Verdict) -> None:
        """Its bytes are kept out of sight, to be read when the operator supplies a table."""
        page.title = page.text = ""
        self._ledger.later(partial(pages.save, self._store, pages.pack_page(page, original)))
        self._ledger.later(partial(apply_changes.hide, self._store, page.url, *verdict))

    def _count_success(
        self, scope: Scope, record: UrlRecord, document: Extracted | None = None
    ) -> None:
        site, saw = scope.site, self._ledger.saw
        site.last_success = time.time()
        self._ledger.save_site(site)
        self._progress.pages_read += not record.listing
        if document is None:
            return
        if record.visited_at is None:
            site.pages_read += 1
            site.pages_tibetan += bool(document.text) and document.language != "other"
        saw(site.id, "domain", hostname(record.url))
        saw(site.id, "encoding", document.encoding)
        for font in document.fonts:
            saw(site.id, "font", font)
        for marker in document.language_markers:
            saw(site.id, "marker", marker)

    def _conclude(
        self,
        lane: HostState,
        scope: Scope,
        record: UrlRecord,
        verdict: Verdict,
        changed: bool,
        in_doubt: bool,
        fingerprint: int | None = None,
        new: tuple[Page, Original] | None = None,
    ) -> None:
        if in_doubt:
            self._ledger.later(
                partial(pending_changes.add, self._store, record, *verdict, fingerprint, new)
            )
            record.outcome, record.detail = (
                Outcome.IN_DOUBT,
                verdict[1] or (None if new else verdict[0]),
            )
        else:
            if record.outcome == Outcome.IN_DOUBT:
                self._ledger.later(partial(pending_changes.drop, self._store, record.url))
                lane.doubt_cleared = True
            record.outcome, record.detail = verdict
        revisit.after_visit(record, scope, self._settings, changed)
        self._report(record, verdict[0])

    def _report(self, record: UrlRecord, shown: str | None = None) -> None:
        self._ledger.touch(record)
        shown = str(shown or record.outcome)
        outcomes, latest = self._progress.outcomes, self._progress.latest
        outcomes[shown] = outcomes.get(shown, 0) + 1
        latest.append([record.url, shown])
        del latest[:-_LATEST]


def _keep_validators(record: UrlRecord, response: Response | None) -> None:
    record.etag = response.header("ETag") if response else None
    record.last_modified = response.header("Last-Modified") if response else None
