"""Where an imported version goes: in the place of the stored one, or among the earlier ones."""

from collections.abc import Iterable

from tshol.store import pages, saving
from tshol.store.crawl import urls
from tshol.store.database import Store
from tshol.store.outcomes import Outcome, Verdict
from tshol.store.page_types import PackedPage, StoredPage, VersionState, reads_the_same
from tshol.store.saving import Saved

_TAKEN_DOWN = (Outcome.GONE, Outcome.WITHDRAWN, Outcome.ROBOTS, Outcome.NOINDEX)


def store_versions(store: Store, latest: PackedPage, earlier: Iterable[PackedPage]) -> str:
    """Returns what became of the latest, as the name of a count in the import's report."""
    outcome = _store_latest(store, latest)
    for page in earlier:
        if pages.id_of(store, page.url):
            saving.save_earlier(store, page)
        else:  # The latest has a removed text.
            _store_latest(store, page._replace(version_state=VersionState.HIDDEN))
    return outcome


def _is_outdated(store: Store, stored: StoredPage, page: PackedPage) -> bool:
    if page.version_state != VersionState.CURRENT:
        return True
    # An old capture must not bring back what its author has since taken down.
    if stored.hidden in _TAKEN_DOWN and page.fetched_at < pages.hidden_at(store, stored.id):
        return True
    return stored.fetched_at > page.fetched_at and stored.sha256 != page.sha256


def _store_latest(store: Store, page: PackedPage) -> str:
    stored = pages.find(store, page.url)
    if stored and _is_outdated(store, stored, page):
        if reads_the_same(stored, page):
            return Saved.UNCHANGED
        return Saved.REMOVED if saving.save_earlier(store, page) is Saved.REMOVED else "older"
    saved = saving.save(store, page)
    if page.version_state != VersionState.CURRENT:
        saving.hide(store, page.url, Verdict(Outcome.WITHDRAWN))
    elif stored and stored.hidden in _TAKEN_DOWN and saved is Saved.CHANGED:
        urls.set_verdict(store, page.url, Verdict(Outcome.KEPT))
    if saved is Saved.CHANGED:
        # The site has the last word, and must not be let off with "not modified".
        urls.queue_whole(store, page.url)
    return saved
