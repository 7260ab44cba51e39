"""Before a stored page is hidden or replaced, check whether the rest of its host still works."""

import logging
from collections.abc import Awaitable, Callable

from tshol.crawl.pipeline.apply_changes import apply_changes, losses
from tshol.crawl.policy.scope import Scope
from tshol.crawl.state import url_state
from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.store.crawl import pending_changes, urls
from tshol.store.crawl.pending_changes import PendingChange
from tshol.store.crawl.urls import UrlRecord

MAX_RECHECKS = 12
MIN_MASS_LOSS = 3
"""Fewer lost pages than this are no mass loss, unless they are all that there is."""
_RECENT_SECONDS = 60.0
"""A page that was read this shortly before the first loss needs no recheck."""

logger = logging.getLogger(__name__)


async def verify_changes(
    buffer: WriteBuffer,
    scope: Scope,
    host: int,
    visit: Callable[[UrlRecord], Awaitable[None]],
    crawling_since: float,
) -> int:
    """Apply a site's pending changes on one host, or hold them all for the operator.

    Returns how many pages got a new text.
    """
    store, site = buffer.store, scope.site.id

    def current() -> list[PendingChange]:
        return [change for change in buffer.pending_changes(host) if change.site == site]

    changes = current()
    first_seen = min((c.seen_at for c in changes if not c.held), default=crawling_since)
    since = max(crawling_since, first_seen - _RECENT_SECONDS)
    # Recheck a few other pages of the host; if one of them is gone too, recheck more.
    enough = 4 if losses(changes) else 2
    rechecked = also_lost = 0
    for other in urls.kept_sample(store, site, host, since, MAX_RECHECKS):
        if rechecked >= enough and not also_lost:
            break
        await visit(buffer.tracked(other))
        changes, rechecked = current(), rechecked + 1
        also_lost += any(change.url == other.url for change in losses(changes))

    lost = len(losses(changes))
    intact, unchecked = urls.count_kept(store, site, host, since)
    if _is_mass_loss(lost, intact + len(changes) - lost, unchecked, also_lost / max(rechecked, 1)):
        logger.info("%s: holding %d changes for the operator", scope.site.url, len(changes))
        pending_changes.hold(store, site, host)
        return 0
    recent = [change for change in changes if not change.held]
    apply_changes(store, recent, keep_gone=scope.settings.keep_gone)
    for change in changes:
        if change.held and (record := buffer.find_url(change.url)):
            # The site is back, so what was seen while it was down must be seen again.
            url_state.queue(record)
            buffer.update_url(record)
    return len(recent) - len(losses(recent))


def _is_mass_loss(lost: int, intact: int, unchecked: int, share_lost_in_sample: float) -> bool:
    estimate = lost + unchecked * share_lost_in_sample
    enough = lost >= MIN_MASS_LOSS or (lost > 1 and not intact + unchecked)
    return enough and estimate > (lost + intact + unchecked) / 2
