"""How long a stored page's loss or replacement must last before it counts."""

from tshol.clock import DAY
from tshol.crawl.policy.page_similarity import is_much_shorter
from tshol.store.crawl.pending_changes import PendingChange
from tshol.store.outcomes import Outcome

AT_ONCE, TWICE, SEVERAL_TIMES = 1, 2, 4
LONG_ENOUGH = 2 * DAY
"""Two sightings this far apart do for several, as when a site is crawled once a week."""

_PLAIN_STATEMENTS = (Outcome.GONE, Outcome.REDIRECTED, Outcome.NOINDEX)
_LIKELY_STATEMENTS = (Outcome.WITHDRAWN, Outcome.ROBOTS, Outcome.SOFT_404)


def sightings_needed(outcome: Outcome, stored_text: str, new_text: str) -> int:
    """A short text or none in place of a page is most often an error, and may take days to mend."""
    if outcome in _PLAIN_STATEMENTS:
        return AT_ONCE
    if outcome in _LIKELY_STATEMENTS or not is_much_shorter(stored_text, new_text):
        return TWICE
    return SEVERAL_TIMES


def has_lasted(change: PendingChange) -> bool:
    is_old = change.seen_at - change.first_seen_at >= LONG_ENOUGH
    return is_old or change.sightings >= change.sightings_needed
