"""Applying pending changes: a replaced page is updated, and a lost one is hidden."""

from collections import Counter

from tshol.store import pages
from tshol.store.crawl import pending_changes, urls
from tshol.store.crawl.pending_changes import PendingChange
from tshol.store.database import Store
from tshol.store.outcomes import Outcome, Reason, Verdict

_BATCH = 200
_HIDDEN_DESPITE_KEEP_GONE = (Outcome.NOINDEX, Outcome.DUPLICATE)


def losses(changes: list[PendingChange]) -> list[PendingChange]:
    """All but the pages that were replaced, each by a text of its own."""
    shared = Counter(change.fingerprint for change in changes)
    return [
        change
        for change in changes
        if change.verdict.outcome is not Outcome.KEPT or shared[change.fingerprint] > 1
    ]


def hide_page(store: Store, url: str, verdict: Verdict) -> None:
    """Take a page out of results. One of its duplicates may now stand in for it."""
    with store.write():
        if pages.hide(store, url, verdict):
            urls.queue_duplicates_of(store, url)


def apply_changes(store: Store, changes: list[PendingChange], *, keep_gone: bool) -> None:
    """A lost page's last good version stays in the store."""
    lost = {change.page for change in losses(changes)}
    for first in range(0, len(changes), _BATCH):
        with store.write():
            for change in changes[first : first + _BATCH]:
                _apply(store, change, change.page in lost, keep_gone)


def _apply(store: Store, change: PendingChange, is_lost: bool, keep_gone: bool) -> None:
    verdict = change.verdict
    if is_lost:
        if verdict.outcome is Outcome.KEPT:
            verdict = Verdict(Outcome.SOFT_404, Reason.SHARED_TEXT)
        if not keep_gone or verdict.outcome in _HIDDEN_DESPITE_KEEP_GONE:
            hide_page(store, change.url, verdict)
    elif page := pending_changes.new_version(store, change):
        pages.save(store, page)
        urls.queue_duplicates_of(store, change.url)
    urls.set_verdict(store, change.url, verdict)
    pending_changes.drop(store, change.url)
