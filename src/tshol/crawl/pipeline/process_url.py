"""One URL through the five stages, and any redirects that it leads to."""

import logging
import sqlite3
from dataclasses import replace

from multidict import CIMultiDictProxy

from tshol.crawl.net.http_client import Fault, FetchError, Response
from tshol.crawl.net.politeness import HostResting
from tshol.crawl.net.redirects import Redirect, RedirectError, follow_redirects
from tshol.crawl.pipeline.choose import Chooser
from tshol.crawl.pipeline.extract import Extractor
from tshol.crawl.pipeline.fetch import NOT_MODIFIED, fetch
from tshol.crawl.pipeline.host_state import Visit
from tshol.crawl.pipeline.judge import Judge
from tshol.crawl.pipeline.record import Recorder
from tshol.crawl.pipeline.results import (
    AwaitsOcr,
    Failed,
    Hop,
    Judged,
    NotModified,
    ReadScan,
    Result,
    SameWithoutSession,
)
from tshol.crawl.pipeline.unchanged import changes_directives, is_same_file, validators_of
from tshol.crawl.policy.archive_languages import keep_languages
from tshol.crawl.policy.link_titles import apply_link_title
from tshol.crawl.rendering.renderer import Renderer
from tshol.crawl.state import url_state
from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.errors import TsholError
from tshol.extract.extracted import Extracted, NeedsOcr, Unreadable
from tshol.extract.sitemaps_feeds import Listing
from tshol.store.crawl import scans
from tshol.store.crawl.urls import UrlRecord
from tshol.store.outcomes import Outcome, Reason
from tshol.urls.normalize import normalize_url

CRAWL_FAULTS = (TsholError, OSError, sqlite3.Error)
"""These concern the whole crawl, such as a full disk, and are never blamed on a URL."""
_ROBOTS_TAG = "X-Robots-Tag"
_EXACT_DUPLICATE = (Outcome.DUPLICATE, Reason.ORIGINAL)

logger = logging.getLogger(__name__)


def report_bug(error: Exception, place: str) -> str:
    """Log the traceback. Returns what the operator is told."""
    logger.error("Unexpected error while crawling %s", place, exc_info=error)
    return f"tshol could not handle it ({type(error).__name__})"


class Pipeline:
    def __init__(
        self,
        buffer: WriteBuffer,
        chooser: Chooser,
        extractor: Extractor,
        renderer: Renderer,
        recorder: Recorder,
    ) -> None:
        self._buffer, self._chooser, self._extractor = buffer, chooser, extractor
        self._renderer, self._judge, self._recorder = renderer, Judge(buffer), recorder

    async def process(self, visit: Visit, scan: ReadScan | None = None) -> None:
        """Raises HostResting or one of CRAWL_FAULTS, and the URL then stays queued.

        A `scan` takes the place of a request.
        """
        host, scope, record, _ = visit
        host.server.delay, host.server.rank = scope.delay, record.score + scope.score_bonus
        try:
            await self._process_chain(visit, scan=scan)
        except (HostResting, *CRAWL_FAULTS):
            raise
        except Exception as error:
            # Otherwise one odd answer would end this run, and each one after it.
            await self._recorder.record(visit, Failed(report_bug(error, record.url)))

    async def _fetch(self, visit: Visit) -> Response:
        """A 304 that brings other directives is asked for whole, to be judged under them."""
        response = await fetch(visit, self._buffer.store)
        if response.status != NOT_MODIFIED or not changes_directives(visit.record, response):
            return response
        url_state.forget_validators(visit.record)
        whole = await fetch(visit, self._buffer.store)
        headers = whole.headers.copy()
        headers.extend((_ROBOTS_TAG, tag) for tag in response.headers.getall(_ROBOTS_TAG, ()))
        whole.headers = CIMultiDictProxy(headers)
        return whole

    async def _read(self, visit: Visit) -> Result | tuple[Response, Extracted | Listing | None]:
        """Stages 2 and 3: the answer and what it holds, or else what the visit comes to."""
        store, record, encoding = self._buffer.store, visit.record, visit.scope.options.encoding
        if scans.has(store, record.id):
            return AwaitsOcr()
        try:
            response = await self._fetch(visit)
        except FetchError as error:
            return Failed(str(error), transient=error.fault is Fault.TRANSIENT)
        if record.digest and is_same_file(store, record, answer := validators_of(response)):
            return NotModified(answer)
        try:
            content = await self._extractor.extract(response, encoding, as_listing=record.listing)
            return await self._renderer.complete(response, content, visit.scope, record.visited_at)
        except FetchError as error:
            return Failed(str(error), transient=error.fault is Fault.TRANSIENT)
        except NeedsOcr:
            return AwaitsOcr(response)
        except Unreadable as error:
            return self._judge.unreadable(visit, str(error), response)

    async def _examine(
        self, visit: Visit, hops: list[Hop], is_recheck: bool, scan: ReadScan | None
    ) -> Result | Redirect | None:
        """Stages 1 to 4. None if another visit has dealt with the URL meanwhile."""
        host, scope, record, _ = visit
        if not scan and (bare := _known_alias(visit)):
            return SameWithoutSession(bare)
        if refusal := await self._chooser.refusal(visit):
            if scans.has(self._buffer.store, record.id):
                self._buffer.defer(scans.drop, record.id)
            return self._judge.refusal(visit, refusal)
        read = scan or await self._read(visit)
        if not isinstance(read, tuple):
            return read
        response, content = read
        if isinstance(content, Unreadable):
            return self._judge.unreadable(visit, str(content), response)
        if isinstance(content, Extracted):
            host.sessions.note_links(link.url for link in content.links if "?" in link.url)
            if not scan and (
                bare := await host.server.without_session(
                    scope, record.url, content, self._extractor
                )
            ):
                return SameWithoutSession(bare)
            host.sessions.strip_links(content)
            apply_link_title(content, record.link_text)
            keep_languages(content, scope.options.languages)
        result = await self._judge.answer(visit, response, content, hops)
        if isinstance(result, Redirect):
            return replace(result, url=host.sessions.strip(result.url))
        if is_recheck or not (original := self._original_to_recheck(visit, result)):
            return result
        last_visit = record.visited_at
        await self._process_chain(Visit(host, scope, original), is_recheck=True)
        self._buffer.committed()
        if record.visited_at != last_visit:  # The original redirects to it.
            return None
        return await self._judge.answer(visit, response, content, hops)

    def _original_to_recheck(self, visit: Visit, result: Result | Redirect) -> UrlRecord | None:
        """A page that seems a duplicate may have moved here. Only its old address can tell."""
        if not isinstance(result, Judged) or result.verdict.reason is not Reason.ORIGINAL:
            return None
        original = self._buffer.find_url(result.verdict.detail or "")
        if not original or original.site != visit.record.site or original.error:
            return None
        is_stale = (original.visited_at or 0) < visit.host.recent(visit.scope)
        return original if is_stale and original.outcome is Outcome.KEPT else None

    async def _process_chain(
        self, first: Visit, *, is_recheck: bool = False, scan: ReadScan | None = None
    ) -> None:
        """Redirects are recorded last, since where they end tells whether a page has moved."""
        hops: list[Hop] = []

        async def step(url: str) -> Redirect | UrlRecord | None:
            record = self._chooser.redirect_target(first, hops) if hops else first.record
            if record is None:
                return None
            visit = first._replace(record=record)
            result = await self._examine(visit, hops, is_recheck, None if hops else scan)
            if result is None:
                return record
            if isinstance(result, Redirect):
                hops.append(Hop(record, result))
                return result
            await self._recorder.record(visit, result)
            if isinstance(result, Judged) and record.verdict[:2] == _EXACT_DUPLICATE:
                await self._recheck_if_error_page(visit, result)
            return record

        end, failure = None, None
        try:
            end = await follow_redirects(first.record.url, step)
        except RedirectError as error:
            failure = Failed(str(error))
        for record, hop in {hop.record: hop for hop in hops}.items():
            if record is not end:
                visit = first._replace(record=record)
                await self._recorder.record(visit, failure or self._judge.redirect(visit, hop, end))

    async def _recheck_if_error_page(self, visit: Visit, duplicate: Judged) -> None:
        """Two equal pages may both be their folder's error page. If so, judge both again."""
        host, scope, record, _ = visit
        document, original = duplicate.document, duplicate.verdict.detail
        if document and original and await host.soft404.probe_folder(scope, record.url, document):
            for suspect in filter(None, (record, self._buffer.find_url(original))):
                url_state.queue(suspect, unconditional=True)
                self._buffer.update_url(suspect)


def _known_alias(visit: Visit) -> str | None:
    """The URL without a session that was not known as one when the URL was found.

    A stored page is not given up on a learnt rule alone, but tested first.
    """
    url = visit.record.url
    if "?" not in url and "(" not in url:
        return None
    bare = normalize_url(url) or url
    if visit.record.outcome not in (Outcome.KEPT, Outcome.IN_DOUBT):
        bare = visit.host.sessions.strip(bare)
    return None if bare == url else bare
