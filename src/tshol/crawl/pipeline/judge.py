"""Stage 4, judge: what an answer means for the URL and for its stored page. Writes nothing."""

import re
from dataclasses import replace

from tshol.clock import timestamp
from tshol.crawl.net.http_client import Response
from tshol.crawl.net.redirects import Redirect
from tshol.crawl.pipeline.fetch import GONE_STATUSES, NOT_MODIFIED, REFUSAL_STATUSES
from tshol.crawl.pipeline.host_state import Visit
from tshol.crawl.pipeline.repeats import repetition
from tshol.crawl.pipeline.results import (
    Failed,
    Hop,
    Judged,
    Listed,
    NotModified,
    PageAction,
    Refused,
    Result,
    SameWithoutSession,
)
from tshol.crawl.pipeline.unchanged import validators_of
from tshol.crawl.policy import lasting
from tshol.crawl.policy.page_similarity import fingerprint, is_much_shorter
from tshol.crawl.policy.scope import Scope
from tshol.crawl.state.url_state import Validators
from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.extract.extracted import Extracted
from tshol.extract.sitemaps_feeds import Listing
from tshol.store import pages, versions
from tshol.store.crawl import pending_changes
from tshol.store.crawl.urls import UrlRecord
from tshol.store.database import Store
from tshol.store.extraction import parts, templates
from tshol.store.near_duplicates import is_edit
from tshol.store.outcomes import WITHDRAWALS, Outcome, Reason, Verdict
from tshol.store.page_types import (
    NOSNIPPET,
    Original,
    PackedPage,
    Page,
    Source,
    StoredPage,
    pack_page,
)
from tshol.store.removals import is_like_removed_text, is_removed_text
from tshol.urls.page_kinds import is_archive_url, is_print_url
from tshol.urls.parts import is_web_url, split
from tshol.urls.same_site import host_of, is_within

_META_REFRESH = re.compile(rb"http-equiv\s*=\s*[\"']?refresh", re.IGNORECASE)


class Judge:
    def __init__(self, buffer: WriteBuffer) -> None:
        self._buffer = buffer

    async def answer(
        self, visit: Visit, response: Response, content: Extracted | Listing | None, hops: list[Hop]
    ) -> Result | Redirect:
        """`hops` are the redirects that led here. May request a made-up path, to spot soft 404s."""
        host, scope, record, _ = visit
        if isinstance(content, Listing):
            if record.outcome in (Outcome.KEPT, Outcome.IN_DOUBT) and self._is_searchable(record):
                return self._no_page(visit, Verdict(Outcome.LISTING))
            return Listed(content, validators_of(response))
        if content is None:
            return response.redirect() or self._without_content(visit, response)
        if record.listing and not scope.takes(record.url):
            return self.unreadable(visit, "it is not a sitemap or a feed")
        if content.refresh and content.is_stub:
            return Redirect(content.refresh, by_refresh=True)
        if _is_cookie_gate(response, content) and all(hop.record is not record for hop in hops):
            return Redirect(record.url, by_refresh=True)
        if _is_known_notice(record, content):
            verdict = record.verdict
        elif content.needs_scripts and not content.noindex:
            # Before the next test, as the same shell comes for any path.
            verdict = Verdict(Outcome.NO_TEXT, Reason.NEEDS_SCRIPTS)
        elif record.depth > 0 and await host.soft404.is_error_page(scope, record.url, content):
            verdict = Verdict(Outcome.SOFT_404)
        else:
            verdict = _verdict_on(content, record.url, scope)
        page = Page.from_extracted(record.url, content, timestamp())
        page.text, page.doubts = templates.text_without_template(
            self._buffer.store, record.url, page.text, page.doubts
        )
        if verdict.outcome is Outcome.KEPT and not page.parts:
            verdict = repetition(self._buffer, record, content, page.text) or verdict
        judged = self._document(visit, response, content, page, verdict, hops)
        judged.may_repeat_articles = judged.action is PageAction.SAVE and is_archive_url(record.url)
        if verdict.reason is Reason.NEEDS_SCRIPTS:
            judged.validators = Validators()  # A browser may be there by the next visit.
        return judged

    def refusal(self, visit: Visit, verdict: Verdict) -> Refused | Judged:
        """A stored page that robots.txt has come to forbid is withdrawn."""
        record = visit.record
        if verdict.outcome is Outcome.ROBOTS and record.visited_at and self._is_searchable(record):
            if record.outcome is Outcome.ROBOTS and visit.scope.settings.keep_gone:
                return Refused(verdict)
            return Judged(verdict, PageAction.VERIFY, sightings_needed=lasting.TWICE)
        return Refused(verdict)

    def unreadable(self, visit: Visit, error: str, response: Response | None = None) -> Judged:
        judged = self._no_page(visit, Verdict(Outcome.UNREADABLE, Reason.EXTRACTION_ERROR, error))
        if response and (validators := validators_of(response)).digest:
            judged.validators = validators
        return judged

    def redirect(self, visit: Visit, hop: Hop, end: UrlRecord | None) -> Judged:
        """`end` is where the chain ended, if that URL was requested."""
        if isinstance(hop.redirect, SameWithoutSession):
            verdict = Verdict(Outcome.DUPLICATE, Reason.SESSION, hop.redirect.url)
            end = end or self._buffer.find_url(hop.redirect.url)
            return self._no_page(visit, verdict, certain=bool(end and end.outcome is Outcome.KEPT))
        reason = Reason.REDIRECT_OUT_OF_SCOPE if hop.out_of_scope else Reason.REDIRECT
        verdict = Verdict(Outcome.REDIRECTED, reason, hop.redirect.url)
        return self._no_page(visit, verdict, certain=self._has_moved(hop.record, end))

    def _is_searchable(self, record: UrlRecord) -> bool:
        stored = pages.find(self._buffer.store, record.url)
        return stored is not None and not stored.hidden

    def _has_moved(self, old: UrlRecord, new: UrlRecord | None) -> bool:
        if new is None or not (old.outcome is new.outcome is Outcome.KEPT):
            return False
        before = self._buffer.text_hash(old.url)
        return before is not None and before == self._buffer.text_hash(new.url)

    def _without_content(self, visit: Visit, response: Response) -> Result:
        record, status = visit.record, response.status
        if status == NOT_MODIFIED:
            return NotModified()
        if status in GONE_STATUSES:
            verdict = Verdict(Outcome.GONE, Reason.HTTP_STATUS, str(status))
        elif status not in REFUSAL_STATUSES:
            verdict = Verdict(Outcome.NOT_A_PAGE, Reason.CONTENT_TYPE, response.content_type[:100])
        elif record.visited_at and pages.find(self._buffer.store, record.url):
            verdict = Verdict(Outcome.WITHDRAWN, Reason.HTTP_STATUS, str(status))
        else:
            return Failed(f"HTTP {status}")
        return self._no_page(visit, verdict)

    def _no_page(self, visit: Visit, verdict: Verdict, *, certain: bool = False) -> Judged:
        judged = Judged(verdict, PageAction.NONE)
        store, record = self._buffer.store, visit.record
        _judge_loss(store, record, pages.find(store, record.url), judged, certain)
        return judged

    def _document(
        self,
        visit: Visit,
        response: Response,
        document: Extracted,
        page: Page,
        verdict: Verdict,
        hops: list[Hop],
    ) -> Judged:
        store, url = self._buffer.store, visit.record.url
        judged = Judged(verdict, PageAction.NONE, document, validators_of(response))
        stored = pages.find(store, url)
        original = Original(response.content_type, response.body)
        if verdict.outcome is Outcome.KEPT:
            packed = pack_page(page, original)
            is_new_text = stored is None or parts.hashes(url, stored) != parts.hashes(url, packed)
            if (
                stored
                and (is_new_text or not stored.hidden)
                and self._was_turned_down(stored, page, packed)
            ):
                return judged
            if is_removed_text(store, url, packed.sha256) or (
                stored is None and is_like_removed_text(store, url, packed.sketch)
            ):
                judged.verdict = Verdict(Outcome.REMOVED, Reason.REMOVED_TEXT)
            elif self._repeats_withdrawn_page(visit.record, page, hops):
                judged.verdict = visit.record.verdict
            elif (is_new_text or (stored and stored.hidden)) and not page.parts:
                self._find_duplicates(packed, hops, judged)
            if judged.verdict is verdict:
                judged.packed = packed
                judged.is_new_text, judged.replaces_text = is_new_text, bool(stored and is_new_text)
                judged.action = PageAction.SAVE
                if stored and is_new_text and not self._continues(stored, page.whole_text):
                    judged.version = _to_set_aside(store, page, original, packed)
                    _verify_first(store, judged, stored)
                return judged
        if verdict.outcome is Outcome.UNREADABLE and not (stored and stored.text):
            judged.action = PageAction.SAVE_HIDDEN
            judged.packed = pack_page(replace(page, title="", text="", parts=[]), original)
        else:
            # If the text is mostly unchanged, this is no outage and needs no verifying.
            is_alike = stored and is_edit(parts.whole_text(store, stored), page.whole_text)
            _judge_loss(store, visit.record, stored, judged, bool(is_alike))
        return judged

    def _was_turned_down(self, stored: StoredPage, page: Page, packed: PackedPage) -> bool:
        """Whether the site still gives the version that the operator has gone back from."""
        noarchive = NOSNIPPET if page.nosnippet else page.noarchive
        if stored.source != Source.REVERT or noarchive > stored.noarchive:
            return False
        theirs = versions.last_crawled(self._buffer.store, stored.id)
        if theirs is None:
            return False
        if page.parts:
            then, now, ours = (parts.hashes(page.url, each) for each in (theirs, packed, stored))
            return then == now != ours
        if theirs.text == page.text:
            return stored.text != page.text or (theirs.title, theirs.date) == (
                page.title,
                page.date,
            )
        return is_edit(theirs.text, page.text) and not is_edit(stored.text, page.text)

    def _continues(self, stored: StoredPage, text: str) -> bool:
        """Whether a new text is an edit of the page, or the page back after an import or error."""
        current = parts.whole_text(self._buffer.store, stored)
        is_imported = stored.source == Source.IMPORT
        # Another program's extraction may have kept the menus too.
        if is_edit(current, text) or (is_imported and is_edit(text, current)):
            return True
        if is_imported or is_much_shorter(text, current):
            before = versions.last_crawled(self._buffer.store, stored.id)
            return before is not None and is_edit(before.text, text)
        return False

    def _repeats_withdrawn_page(self, record: UrlRecord, page: Page, hops: list[Hop]) -> bool:
        """A duplicate stands in for a page that is lost, but not for one that is withdrawn."""
        _, reason, url = record.verdict
        is_copy = reason in (Reason.ORIGINAL, Reason.VERSION)
        if not (is_copy and url) or any(hop.record.url == url for hop in hops):
            return False
        # The site has shut out a variant, such as ?print=1, and this is the page itself.
        if is_within(url, page.url) and split(page.url)[1] != "/":
            return False
        store = self._buffer.committed()
        pending = pending_changes.find(store, url)
        verdict = pending.verdict if pending else pages.hidden_verdict(store, url)
        original = pages.find(store, url) if verdict and verdict.outcome in WITHDRAWALS else None
        return original is not None and is_edit(original.text, page.text)

    def _find_duplicates(self, page: PackedPage, hops: list[Hop], judged: Judged) -> None:
        """Among the host's pages with this title and text: the original, or those that give way."""
        own_urls = {hop.record.url for hop in hops}
        for url, is_hidden in self._buffer.duplicates(page):
            if url == page.url or not is_web_url(url) or host_of(url) != host_of(page.url):
                continue
            other = self._buffer.find_url(url)
            if is_hidden or url in own_urls or (other and other.outcome is Outcome.IN_DOUBT):
                judged.has_moved_here = True
            elif other and _gives_way(other, page.url):
                judged.superseded.append(other)
            else:
                judged.verdict = Verdict(Outcome.DUPLICATE, Reason.ORIGINAL, url)
                judged.has_moved_here = False
                return


def _to_set_aside(
    store: Store, page: Page, original: Original, packed: PackedPage
) -> tuple[Page, Original]:
    """A pending change is in the store too, so it may hold no removed part."""
    kept = [
        part
        for part, as_packed in zip(page.parts, packed.parts, strict=True)
        if not parts.is_refused(store, part.url, as_packed.sha256)
    ]
    if len(kept) == len(page.parts):
        return page, original
    return replace(page, parts=kept), original._replace(body=b"")


def _is_cookie_gate(response: Response, document: Extracted) -> bool:
    """Whether it only sets a cookie and reloads itself, to see the cookie come back."""
    if not document.is_stub or "Set-Cookie" not in response.headers:
        return False
    return "Refresh" in response.headers or bool(_META_REFRESH.search(response.body))


def _is_known_notice(record: UrlRecord, document: Extracted) -> bool:
    """Whether the URL still gives the text that it and other pages turned into."""
    _, reason, detail = record.verdict
    return reason is Reason.SHARED_TEXT and detail == str(fingerprint(document, record.url))


def _gives_way(copy: UrlRecord, url: str) -> bool:
    is_print_version = is_print_url(copy.url) and not is_print_url(url)
    names_it = copy.verdict[1:] == (Reason.CANONICAL, url)
    return copy.outcome is Outcome.GONE or names_it or is_print_version


def _verdict_on(document: Extracted, url: str, scope: Scope) -> Verdict:
    if document.noindex:
        return Verdict(Outcome.NOINDEX)
    if document.unreadable:
        return Verdict(Outcome.UNREADABLE, Reason.EXTRACTION_ERROR, document.unreadable)
    if not scope.accepts_charset(document.encoding):
        return Verdict(Outcome.OTHER_CHARSET, Reason.CHARSET, document.encoding)
    if not document.text.strip():
        return Verdict(Outcome.NO_TEXT)
    if document.language not in scope.options.languages:
        return Verdict(Outcome.OTHER_LANGUAGE, Reason.LANGUAGE, document.language)
    if document.canonical not in (None, url):
        return Verdict(Outcome.KEPT, Reason.CANONICAL, document.canonical)
    return Verdict(Outcome.KEPT)


def _judge_loss(
    store: Store, record: UrlRecord, stored: StoredPage | None, judged: Judged, certain: bool
) -> None:
    """The URL no longer gives a page to keep. `certain`: that cannot be an outage."""
    if stored is None or stored.hidden or record.outcome is judged.verdict.outcome:
        return
    if certain:
        judged.action = PageAction.HIDE
    else:
        _verify_first(store, judged, stored)


def _verify_first(store: Store, judged: Judged, stored: StoredPage) -> None:
    new_text = judged.document.text if judged.document else ""
    judged.action = PageAction.VERIFY
    judged.sightings_needed = lasting.sightings_needed(
        judged.verdict.outcome, parts.whole_text(store, stored), new_text
    )
