"""When stored pages vanish: a few are let go, but most of a site waits for the operator."""

from collections import Counter

from tshol.store import pages, pending_changes, urls
from tshol.store.database import Store
from tshol.store.pending_changes import PendingChange
from tshol.store.urls import Outcome

MIN_MASS = 3
"""Fewer lost pages than this are no mass disappearance, unless they are all that there is."""
_BATCH = 200
_WISHES_OF_THE_SITE = (Outcome.NOINDEX, Outcome.DUPLICATE)


def lost(found: list[PendingChange]) -> list[PendingChange]:
    """All but the pages that were replaced, each by a text of its own."""
    shared = Counter(doubt.fingerprint for doubt in found)
    return [d for d in found if d.outcome != Outcome.KEPT or shared[d.fingerprint] > 1]


def is_mass(gone: int, sound: int, unchecked: int, share_among_witnesses: float) -> bool:
    estimate = gone + unchecked * share_among_witnesses
    enough = gone >= MIN_MASS or (gone > 1 and not sound + unchecked)
    return enough and estimate > (gone + sound + unchecked) / 2


def hide(store: Store, url: str, outcome: str, detail: str | None) -> None:
    """Take a page out of results. One of its duplicates may now stand in for it."""
    with store.write():
        if pages.set_hidden(store, url, f"{outcome}: {detail}" if detail else str(outcome)):
            urls.queue_duplicates_of(store, url)


def uphold(store: Store, found: list[PendingChange], *, keep_gone: bool) -> None:
    """Act on doubts. A lost page is hidden; its last good version stays in the store."""
    gone = {doubt.page for doubt in lost(found)}
    for first in range(0, len(found), _BATCH):
        with store.write():
            for doubt in found[first : first + _BATCH]:
                _uphold(store, doubt, doubt.page in gone, keep_gone)


def _uphold(store: Store, doubt: PendingChange, is_gone: bool, keep_gone: bool) -> None:
    outcome, detail = doubt.outcome, doubt.detail
    if not is_gone:
        if page := pending_changes.new_version(store, doubt):
            pages.save(store, page)
            urls.queue_duplicates_of(store, doubt.url)
    else:
        if outcome == Outcome.KEPT:
            outcome, detail = Outcome.SOFT_404, "other pages turned into the same text with it"
        if not keep_gone or outcome in _WISHES_OF_THE_SITE:
            hide(store, doubt.url, outcome, detail)
    urls.set_outcome(store, doubt.url, outcome, detail)
    pending_changes.drop(store, doubt.url)
