"""Before a vanished page is let go, look at the rest of its host."""

from collections.abc import Awaitable, Callable

from tshol.crawl.pipeline import apply_changes
from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.store import pending_changes, urls
from tshol.store.pending_changes import PendingChange
from tshol.store.urls import QUEUED, UrlRecord

MOST_WITNESSES = 12
_AT_ONCE = 60.0
"""A page that was read this shortly before the first loss still speaks for its host."""


async def settle(
    ledger: WriteBuffer,
    site: int,
    host: int,
    visit: Callable[[UrlRecord], Awaitable[None]],
    *,
    busy_since: float,
    keep_gone: bool,
) -> None:
    """Uphold a site's doubts on one host, or hold them all for the operator."""
    store = ledger.store

    def current() -> list[PendingChange]:
        ledger.flush()
        return [doubt for doubt in pending_changes.on_host(store, host) if doubt.site == site]

    found = current()
    first_seen = min((doubt.seen_at for doubt in found if not doubt.held), default=busy_since)
    since = max(busy_since, first_seen - _AT_ONCE)
    # A few sound witnesses are enough; a lost one calls for more.
    enough = 4 if apply_changes.lost(found) else 2
    asked = lost = 0
    for witness in urls.kept_sample(store, site, host, since, MOST_WITNESSES):
        if asked >= enough and not lost:
            break
        await visit(ledger.in_hand(witness))
        found, asked = current(), asked + 1
        lost += any(doubt.url == witness.url for doubt in apply_changes.lost(found))

    gone = len(apply_changes.lost(found))
    sound, unchecked = urls.count_kept(store, site, host, since)
    if apply_changes.is_mass(gone, sound + len(found) - gone, unchecked, lost / max(asked, 1)):
        pending_changes.hold(store, site, host)
        return
    recent = [doubt for doubt in found if not doubt.held]
    ledger.progress.changed += len(recent) - len(apply_changes.lost(recent))
    apply_changes.uphold(store, recent, keep_gone=keep_gone)
    for doubt in found:
        if doubt.held and (record := ledger.find(doubt.url)):
            # The site is back, so what was seen while it was away proves nothing.
            record.due = QUEUED
            ledger.touch(record)
