"""Whether an answer is the one that was read last time, so that it need not be extracted."""

from hashlib import blake2b

from tshol.crawl.net.http_client import Response
from tshol.crawl.net.robots import header_directives
from tshol.crawl.pipeline.extract import is_file
from tshol.crawl.state.url_state import Validators
from tshol.store import pages
from tshol.store.crawl.urls import UrlRecord
from tshol.store.database import Store
from tshol.store.outcomes import Outcome
from tshol.store.page_types import Source

_OBEYED = frozenset({"noindex", "nofollow", "noarchive", "nosnippet"})


def _directives(response: Response) -> str | None:
    return " ".join(sorted(_OBEYED & header_directives(response))) or None


def validators_of(response: Response) -> Validators:
    digest = None
    if response.has_content and is_file(response):
        hashed = blake2b(response.content_type.encode(), digest_size=16)
        hashed.update(response.body)
        digest = hashed.hexdigest()
    sent = (response.header("ETag"), response.header("Last-Modified"))
    return Validators(*sent, digest, _directives(response))


def changes_directives(record: UrlRecord, not_modified: Response) -> bool:
    """Many servers leave X-Robots-Tag out of a 304, so its absence only casts doubt on noindex."""
    if now := _directives(not_modified):
        return now != record.directives
    return "noindex" in (record.directives or "")


def is_same_file(store: Store, record: UrlRecord, answer: Validators) -> bool:
    if not answer.digest or (answer.digest, answer.directives) != (
        record.digest,
        record.directives,
    ):
        return False
    stored = pages.find(store, record.url)
    return record.outcome is not Outcome.KEPT or bool(stored and stored.source != Source.IMPORT)
