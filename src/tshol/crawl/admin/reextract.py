"""Extracting stored pages again from their bytes, without the network."""

from collections import Counter
from collections.abc import Callable

from tshol.crawl.policy.scope import Scope, owner
from tshol.extract.document import extract_document
from tshol.extract.extracted import Unreadable
from tshol.extract.legacy_encodings import Tables, load_tables
from tshol.settings import Settings
from tshol.store import pages, saving
from tshol.store.crawl import ranges, sites, urls
from tshol.store.database import Store
from tshol.store.outcomes import Outcome, Verdict
from tshol.store.page_types import NOSNIPPET, Page, StoredPage, pack_page
from tshol.store.saving import Saved
from tshol.urls.parts import is_web_url
from tshol.urls.same_site import host_of


def reextract(
    store: Store,
    settings: Settings,
    site_url: str | None = None,
    progress: Callable[[int, int | None], None] = lambda done, total: None,
) -> Counter[str]:
    """Counts the pages that were changed, unchanged, recovered and unreadable.

    A page that cannot be read keeps the text that it has.
    """
    tables, registry = load_tables(settings.directory), ranges.all_ranges(store)
    scopes = [Scope(site, settings.crawl, registry) for site in sites.all_sites(store)]
    wanted = [
        url
        for url in pages.urls_with_originals(store)
        if site_url is None or (is_web_url(url) and host_of(url) == host_of(site_url))
    ]
    # A running crawl then loads the same tables.
    sites.mark_changed(store)
    counts: Counter[str] = Counter()
    for done, url in enumerate(wanted, 1):
        if stored := pages.find(store, url):
            scope = owner(scopes, url) if is_web_url(url) else None
            counts[_reextract_page(store, stored, scope, tables)] += 1
        progress(done, len(wanted))
    return counts


def _reextract_page(store: Store, stored: StoredPage, scope: Scope | None, tables: Tables) -> str:
    original = pages.original(store, stored.id)
    was_unreadable = not stored.text and stored.hidden is not None
    if original is None or (stored.hidden and not was_unreadable):
        return "unchanged"
    charset = (scope.options.encoding or None) if scope else None
    try:
        found = extract_document(
            original.body,
            stored.url,
            original.content_type,
            charset=charset,
            tables=tables,
            links=False,
        )
    except Unreadable:
        return "unreadable"
    if found.unreadable or not found.text.strip():
        return "unreadable"
    if was_unreadable and scope and found.language not in scope.options.languages:
        return "unchanged"
    page = Page.from_extracted(
        stored.url, found, stored.fetched_at, noarchive=bool(stored.noarchive)
    )
    page.nosnippet |= stored.noarchive == NOSNIPPET  # A header may have said so.
    packed = pack_page(page, original)
    with store.write():
        if pages.find(store, stored.url) != stored:
            # A running crawl has stored something newer.
            return "unchanged"
        saved = saving.save(store, packed, stored.source)
        if was_unreadable:
            urls.set_verdict(store, stored.url, Verdict(Outcome.KEPT))
            return "recovered"
    return "changed" if saved is Saved.CHANGED else "unchanged"
