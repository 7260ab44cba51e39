"""Stage 4, judge: what an answer means for the URL and for its stored page. Writes nothing."""

from dataclasses import replace

from tshol.clock import timestamp
from tshol.crawl.net.http_client import Response
from tshol.crawl.net.redirects import Redirect
from tshol.crawl.pipeline.fetch import GONE_STATUSES, NOT_MODIFIED
from tshol.crawl.pipeline.host_state import Visit
from tshol.crawl.pipeline.results import Hop, Judged, Listed, NotModified, PageAction, Result
from tshol.crawl.policy.page_similarity import is_edit
from tshol.crawl.policy.scope import Scope
from tshol.crawl.state.url_state import Validators
from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.extract.extracted import Extracted
from tshol.extract.sitemaps_feeds import Listing
from tshol.store import pages
from tshol.store.crawl.urls import UrlRecord
from tshol.store.outcomes import Outcome, Reason, Verdict
from tshol.store.pages import Original, PackedPage, Page, StoredPage
from tshol.urls.same_site import host_of


class Judge:
    def __init__(self, buffer: WriteBuffer) -> None:
        self._buffer = buffer

    async def answer(
        self, visit: Visit, response: Response, content: Extracted | Listing | None, hops: list[Hop]
    ) -> Result | Redirect:
        """`hops` are the redirects that led here. May request a made-up path, to spot soft 404s."""
        host, scope, record = visit
        if isinstance(content, Listing):
            return Listed(content, _validators(response))
        if content is None:
            return response.redirect() or self._without_content(record, response)
        if content.refresh and content.is_stub:
            return Redirect(content.refresh, by_refresh=True)
        if record.depth > 0 and await host.soft404.is_error_page(scope, record.url, content):
            verdict = Verdict(Outcome.SOFT_404)
        else:
            verdict = _verdict_on(content, record.url, scope)
        return self._document(record, response, content, verdict, hops)

    def unreadable(self, record: UrlRecord, error: str) -> Judged:
        return self._no_page(record, Verdict(Outcome.UNREADABLE, Reason.EXTRACTION_ERROR, error))

    def redirect(self, hop: Hop, end: UrlRecord | None) -> Judged:
        """`end` is where the chain ended, if that URL was requested."""
        reason = Reason.REDIRECT_OUT_OF_SCOPE if hop.out_of_scope else Reason.REDIRECT
        verdict = Verdict(Outcome.REDIRECTED, reason, hop.redirect.url)
        return self._no_page(hop.record, verdict, certain=self._has_moved(hop.record, end))

    def _has_moved(self, old: UrlRecord, new: UrlRecord | None) -> bool:
        if new is None or not (old.outcome is new.outcome is Outcome.KEPT):
            return False
        before = self._buffer.text_hash(old.url)
        return before is not None and before == self._buffer.text_hash(new.url)

    def _without_content(self, record: UrlRecord, response: Response) -> Result:
        if response.status == NOT_MODIFIED:
            return NotModified()
        if response.status in GONE_STATUSES:
            verdict = Verdict(Outcome.GONE, Reason.HTTP_STATUS, str(response.status))
        else:
            verdict = Verdict(Outcome.NOT_A_PAGE, Reason.CONTENT_TYPE, response.content_type[:100])
        return self._no_page(record, verdict)

    def _no_page(self, record: UrlRecord, verdict: Verdict, *, certain: bool = False) -> Judged:
        stored = pages.find(self._buffer.store, record.url)
        return Judged(verdict, _action_on_loss(record, stored, verdict, certain=certain))

    def _document(
        self,
        record: UrlRecord,
        response: Response,
        document: Extracted,
        verdict: Verdict,
        hops: list[Hop],
    ) -> Judged:
        judged = Judged(verdict, PageAction.NONE, document, _validators(response))
        stored = pages.find(self._buffer.store, record.url)
        page = Page.from_extracted(record.url, document, timestamp())
        original = Original(response.content_type, response.body)
        if verdict.outcome is Outcome.KEPT:
            packed = pages.pack_page(page, original)
            is_new_text = stored is None or stored.sha256 != packed.sha256
            is_searchable_already = stored and not (stored.hidden or is_new_text)
            repeated = None
            if not is_searchable_already:
                repeated, judged.superseded = self._duplicates(packed, hops)
            if repeated is None:
                replaced = stored and is_new_text and not is_edit(stored.text, document.text)
                judged.action = PageAction.VERIFY if replaced else PageAction.SAVE
                judged.version, judged.packed = (page, original), packed
                judged.is_new_text, judged.replaces_text = is_new_text, bool(stored and is_new_text)
                return judged
            judged.verdict = Verdict(Outcome.DUPLICATE, Reason.ORIGINAL, repeated)
        if verdict.outcome is Outcome.UNREADABLE and not (stored and stored.text):
            judged.action = PageAction.SAVE_HIDDEN
            judged.packed = pages.pack_page(replace(page, title="", text=""), original)
        else:
            # If the text is mostly unchanged, this is no outage and needs no verifying.
            certain = stored is not None and is_edit(stored.text, document.text)
            judged.action = _action_on_loss(record, stored, judged.verdict, certain=certain)
        return judged

    def _duplicates(self, page: PackedPage, hops: list[Hop]) -> tuple[str | None, list[UrlRecord]]:
        """The page of this host that `page` repeats, and those before it that give way to it."""
        own_urls = {page.url, *(hop.record.url for hop in hops)}
        superseded: list[UrlRecord] = []
        for url in self._buffer.duplicates(page):
            if url in own_urls or host_of(url) != host_of(page.url):
                continue
            other = self._buffer.find_url(url)
            if other is None or not _names_as_canonical(other.verdict, page.url):
                return url, superseded
            superseded.append(other)
        return None, superseded


def _names_as_canonical(verdict: Verdict, url: str) -> bool:
    return verdict.reason is Reason.CANONICAL and verdict.detail == url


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


def _action_on_loss(
    record: UrlRecord, stored: StoredPage | None, verdict: Verdict, *, certain: bool
) -> PageAction:
    """The URL no longer gives a page to keep. `certain`: that cannot be an outage."""
    if stored is None or stored.hidden or record.outcome is verdict.outcome:
        return PageAction.NONE
    return PageAction.HIDE if certain else PageAction.VERIFY


def _validators(response: Response) -> Validators:
    return Validators(response.header("ETag"), response.header("Last-Modified"))
