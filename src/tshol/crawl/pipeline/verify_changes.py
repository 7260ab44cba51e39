"""Before a stored page is hidden or replaced, check whether the rest of its host still works."""

import logging
from collections.abc import Awaitable, Callable

from tshol.crawl.pipeline.apply_changes import apply_changes, apply_moves
from tshol.crawl.pipeline.find_moves import link_moved_pages
from tshol.crawl.pipeline.repeats import is_list_page
from tshol.crawl.policy.lasting import has_lasted
from tshol.crawl.policy.scope import Scope
from tshol.crawl.state import url_state
from tshol.crawl.state.write_buffer import WriteBuffer
from tshol.store.crawl import pending_changes, urls
from tshol.store.crawl.pending_changes import PendingChange
from tshol.store.crawl.urls import Cohort, UrlRecord
from tshol.store.outcomes import Outcome

MAX_RECHECKS = 12
ENOUGH_RECHECKS = 4
_RECHECKS_WHILE_HELD = 2
"""With each visit to the start page, which may come back with quite another text."""
MIN_MASS_LOSS = 3
"""Fewer lost pages than this are no mass loss, unless no other page answers as before."""
_RECENT_SECONDS = 60.0
"""A page that was read this shortly before the first loss needs no recheck."""

logger = logging.getLogger(__name__)


class Verifier:
    """For one site's pending changes on one host."""

    def __init__(
        self,
        buffer: WriteBuffer,
        scope: Scope,
        host: int,
        visit: Callable[[UrlRecord], Awaitable[None]],
        crawling_since: float,
    ) -> None:
        self._buffer, self._scope, self._host, self._visit = buffer, scope, host, visit
        self._store, self._crawling_since = buffer.store, crawling_since

    def _changes(self, cohort: Cohort | None = None) -> list[PendingChange]:
        return [
            change
            for change in self._buffer.pending_changes(self._host)
            if change.site == self._scope.site.id
            and (cohort is None or cohort.first_page <= change.page <= cohort.last_page)
        ]

    async def verify(self, *, page_recovered: bool) -> int:
        """Apply the changes that have lasted, or hold them all. Returns the pages with a new text.

        Only pages from before the trouble can vouch for the host, since a new owner's always
        answer. If those are held, the later pages are judged among themselves.
        """
        moved = apply_moves(self._store, self._changes())
        replaced = first_page = judged_up_to = 0
        while rest := [change for change in self._changes() if change.page > judged_up_to]:
            judged_up_to = min(change.last_page for change in rest)
            cohort = Cohort(self._scope.site.id, self._host, first_page, judged_up_to)
            changes = self._changes(cohort)
            is_held = any(change.held for change in changes)
            if (is_held and (page_recovered or moved)) or not all(c.verified for c in changes):
                is_back = is_held and await self._is_back(cohort, page_recovered)
                if is_back and (outdated := [c for c in self._changes(cohort) if c.verified]):
                    self._queue(outdated)
                    break  # What is still lost is verified when those have been read.
                is_held = await self._is_mass_loss(cohort)
                if is_held:
                    self._hold(cohort)
                else:
                    replaced += self._apply(cohort)
            if is_held:
                first_page = judged_up_to + 1
        return replaced

    async def _is_back(self, cohort: Cohort, page_recovered: bool) -> bool:
        """Whether a held page answers as before. Those that were read longest ago are tried."""
        stale = [c for c in self._changes(cohort) if c.held and c.seen_at < self._crawling_since]
        stale.sort(key=lambda change: change.seen_at)
        for change in stale[: MAX_RECHECKS if page_recovered else _RECHECKS_WHILE_HELD]:
            if change.verified and (record := self._buffer.find_url(change.url)):
                await self._visit(record)
                self._buffer.committed()
                if record.outcome is Outcome.KEPT:
                    return True
        return False

    async def _is_mass_loss(self, cohort: Cohort) -> bool:
        link_moved_pages(self._store)
        seen = (change.seen_at for change in self._changes(cohort) if not change.verified)
        since = max(self._crawling_since, min(seen, default=0) - _RECENT_SECONDS)
        # Recheck a few other pages of the host; if one of them is gone too, recheck more.
        sound = 0
        in_doubt: set[str] = set()
        for row in urls.unconfirmed_sample(self._store, cohort, since, MAX_RECHECKS):
            if sound >= ENOUGH_RECHECKS and not in_doubt:
                break
            await self._visit(other := self._buffer.tracked(row))
            self._buffer.committed()
            sound += other.outcome is Outcome.KEPT and other.error is None
            if other.outcome is Outcome.IN_DOUBT:
                in_doubt.add(other.url)
        apply_moves(self._store, (c for c in self._changes(cohort) if c.url in in_doubt))
        changes = self._changes(cohort)
        also_lost = sum(change.url in in_doubt for change in changes)
        intact, unknown = urls.count_confirmed(self._store, cohort, since)
        return _is_mass_loss(
            len(changes), intact, unknown, also_lost / (sound + len(in_doubt) or 1)
        )

    def _hold(self, cohort: Cohort) -> None:
        changes = self._changes(cohort)
        logger.info("%s: holding %d changes for the operator", self._scope.site.url, len(changes))
        with self._store.write():
            pending_changes.set_verified(self._store, changes, held=True)
            for change in changes:
                if not change.verified:
                    # The start page is read every day, and shows when the site is back.
                    urls.skip_early_recheck(self._store, change.url)

    def _apply(self, cohort: Cohort) -> int:
        changes = self._changes(cohort)
        # The site is back, so what was seen while it was down must be seen again.
        outdated = [change for change in changes if change.held and change.verified]
        lasting = [
            change
            for change in changes
            if not change.verified and (has_lasted(change) or is_list_page(self._store, change))
        ]
        pending_changes.set_verified(self._store, changes, held=False)
        keep_gone = self._scope.settings.keep_gone
        replaced = apply_changes(self._store, lasting, keep_gone=keep_gone, others=changes)
        self._queue(outdated)
        return replaced

    def _queue(self, changes: list[PendingChange]) -> None:
        for change in changes:
            if record := self._buffer.find_url(change.url):
                url_state.queue(record)
                self._buffer.update_url(record)


def _is_mass_loss(lost: int, intact: int, unknown: int, share_lost_in_sample: float) -> bool:
    """A page that fails is unknown: it says nothing for the host, nor against it."""
    if not intact:
        return lost > 0 and lost + unknown > 1
    estimate = lost + unknown * share_lost_in_sample
    return lost >= MIN_MASS_LOSS and estimate > (lost + intact + unknown) / 2
