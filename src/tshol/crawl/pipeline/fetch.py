"""Stage 2, fetch: one request, conditional where it can be."""

from tshol.crawl.net.http_client import REDIRECT_STATUSES, Fault, FetchError, Response
from tshol.crawl.net.politeness import BUSY
from tshol.crawl.pipeline.host_state import Visit
from tshol.files.file_types import FileType
from tshol.store import pages
from tshol.store.crawl import urls
from tshol.store.crawl.urls import UrlRecord
from tshol.store.database import Store
from tshol.store.outcomes import Outcome
from tshol.store.page_types import Source

NOT_MODIFIED = 304
GONE_STATUSES = (404, 410)
REFUSAL_STATUSES = (401, 403, 451)
_TRANSIENT_STATUSES = (*BUSY, 408, 500)


async def fetch(visit: Visit, store: Store) -> Response:
    """A body, a redirect, "not modified", "gone" or a refusal. Others raise FetchError."""
    conditions = _conditions(visit.record, store)
    headers = conditions | _referrer(visit.record, store)
    response = await visit.host.server.get(visit.record.url, headers or None)
    status = response.status
    if response.has_content:
        is_empty = not response.body and response.file_type is not FileType.MEDIA
        if is_empty and "Refresh" not in response.headers:
            raise FetchError(Fault.ANSWER, "the answer is empty")
    elif status in REDIRECT_STATUSES and "Location" in response.headers:
        if not response.redirect():
            cause = "it redirects to something that is not an http or https URL"
            raise FetchError(Fault.ANSWER, cause)
    elif not (
        status in GONE_STATUSES + REFUSAL_STATUSES or (status == NOT_MODIFIED and conditions)
    ):
        fault = Fault.TRANSIENT if status in _TRANSIENT_STATUSES else Fault.ANSWER
        raise FetchError(fault, f"HTTP {status}")
    return response


def _referrer(record: UrlRecord, store: Store) -> dict[str, str]:
    """Against hotlinking, sites refuse a file unless one of their pages led to it.

    No other host is told, since the page may be on an intranet.
    """
    source = urls.by_id(store, record.found_on)
    if source is None or source.host != record.host:
        return {}
    return {"Referer": source.url.partition("#")[0]}


def _conditions(record: UrlRecord, store: Store) -> dict[str, str]:
    """None are sent for a kept page whose text the store no longer has, or has from an import."""
    conditions = {"If-None-Match": record.etag, "If-Modified-Since": record.last_modified}
    headers = {name: value for name, value in conditions.items() if value}
    if headers and record.outcome is Outcome.KEPT:
        stored = pages.find(store, record.url)
        return headers if stored and stored.source != Source.IMPORT else {}
    return headers
