"""Applying pending changes: a replaced page is updated, and a lost or moved one is hidden."""

from collections import Counter
from collections.abc import Iterable

from tshol.crawl.pipeline.find_moves import successor
from tshol.store import moves, pages, saving
from tshol.store.crawl import pending_changes, urls
from tshol.store.crawl.pending_changes import PendingChange
from tshol.store.database import Store
from tshol.store.outcomes import Outcome, Reason, Verdict
from tshol.store.page_types import Source

_BATCH = 200
_HIDDEN_DESPITE_KEEP_GONE = (Outcome.NOINDEX, Outcome.DUPLICATE)


def hide_page(store: Store, url: str, verdict: Verdict) -> None:
    """Take a page out of results. One of its duplicates may now stand in for it."""
    with store.write():
        if saving.hide(store, url, verdict):
            urls.queue_duplicates_of(store, url)


def apply_moves(store: Store, changes: Iterable[PendingChange]) -> int:
    """A page that the site has at a new address is not lost, however many went with it."""
    moved = 0
    for change in changes:
        may_have_moved = change.verdict.outcome in moves.MAY_HAVE_MOVED
        old = pages.by_id(store, change.page) if may_have_moved else None
        if old and (new := successor(store, old, change.verdict)):
            with store.write():
                hide_page(store, old.url, change.verdict)
                moves.link(store, old.id, new.id)
                urls.set_verdict(store, old.url, change.verdict)
                urls.end_doubt(store, old.url)
                pending_changes.drop(store, old.url)
            moved += 1
    return moved


def apply_changes(
    store: Store,
    changes: list[PendingChange],
    *,
    keep_gone: bool,
    others: Iterable[PendingChange] = (),
) -> int:
    """Returns how many pages got a new text. Every earlier text stays in the store.

    A new text that several pages share, among these or the `others`, is an error page.
    """
    sharing = Counter(change.fingerprint for change in {*changes, *others})
    replaced = 0
    for first in range(0, len(changes), _BATCH):
        with store.write():
            for change in changes[first : first + _BATCH]:
                replaced += _apply(store, change, sharing[change.fingerprint] > 1, keep_gone)
    return replaced


def _apply(store: Store, change: PendingChange, is_shared: bool, keep_gone: bool) -> bool:
    url, verdict = change.url, change.verdict
    if verdict.outcome is Outcome.KEPT and is_shared:
        verdict = Verdict(Outcome.SOFT_404, Reason.SHARED_TEXT, str(change.fingerprint))
    page = pending_changes.new_version(store, change) if verdict.outcome is Outcome.KEPT else None
    if page:
        # The address has been reused, and the article that it had may live on at another.
        if (old := pages.by_id(store, change.page)) and (new := successor(store, old, verdict)):
            moves.link(store, old.id, new.id)
        saving.save(store, page, Source.CRAWL)
        urls.queue_duplicates_of(store, url)
        urls.end_doubt(store, url)
    elif verdict.outcome is not Outcome.KEPT and (
        not keep_gone or verdict.outcome in _HIDDEN_DESPITE_KEEP_GONE
    ):
        hide_page(store, url, verdict)
    urls.set_verdict(store, url, verdict)
    pending_changes.drop(store, url)
    return page is not None
