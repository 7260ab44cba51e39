"""Telling a list of articles, whose text may change wholly, from a page that has been replaced."""

from tshol.crawl.policy.page_similarity import Excerpts
from tshol.extract.document import extract_document
from tshol.extract.extracted import Unreadable
from tshol.files.zstd_blocks import unpack_text
from tshol.store import pages
from tshol.store.crawl import pending_changes
from tshol.store.crawl.pending_changes import PendingChange
from tshol.store.database import Store
from tshol.urls.same_site import host_of

_MOST_LINKS = 300
_OPENING = 20_000
"""Characters of each linked page that are compared."""


def is_list_page(store: Store, change: PendingChange) -> bool:
    """Whether the new text is mostly taken from the stored pages that it links to."""
    packed = pending_changes.new_version(store, change)
    if not (packed and (original := packed.original) and "html" in original.content_type.lower()):
        return False
    try:
        links = extract_document(original.body, change.url, original.content_type).links
    except Unreadable:
        return False
    own = (link.url for link in links[:_MOST_LINKS] if host_of(link.url) == host_of(change.url))
    linked = filter(None, (pages.find(store, url) for url in own if url != change.url))
    sources = Excerpts(f"{page.title}\n\n{page.text[:_OPENING]}" for page in linked)
    text = unpack_text(packed.text)
    return 2 * sum(map(len, sources.found_in(text))) >= len(text)
