"""Decides a URL's next state: its verdict, its validators and when it is due.

Nothing else sets these on a record. The caller then gives the record to the write buffer.
Changes outside a visit, such as `--refresh` or a confirmed loss, are SQL in `store.crawl.urls`.
"""

import time
from typing import NamedTuple

from tshol.crawl.policy import revisit
from tshol.crawl.policy.scope import Scope
from tshol.store.crawl.urls import PARKED, QUEUED, UrlRecord
from tshol.store.outcomes import Outcome, Reason, Verdict

_FAILURE_PENALTY = 400
"""Taken off the score, so that a retry goes to the back of the queue."""


class Validators(NamedTuple):
    """What makes the next request conditional."""

    etag: str | None = None
    last_modified: str | None = None
    digest: str | None = None
    directives: str | None = None


def forget_validators(record: UrlRecord) -> None:
    record.etag = record.last_modified = record.digest = None


def queue(record: UrlRecord, *, unconditional: bool = False) -> None:
    record.due = QUEUED
    if unconditional:
        forget_validators(record)


def park(record: UrlRecord) -> None:
    """Its site is paused."""
    record.due = PARKED


def drop(record: UrlRecord) -> None:
    """Its site has been removed."""
    record.due = None


def await_ocr(record: UrlRecord) -> None:
    """The OCR lane brings it back. Until then a stored page keeps its verdict."""
    record.due, record.error = None, None
    if record.outcome not in (Outcome.KEPT, Outcome.IN_DOUBT):
        record.verdict = Verdict(Outcome.WAITING, Reason.NEEDS_OCR)


def set_verdict(record: UrlRecord, verdict: Verdict) -> None:
    """For what is learnt of a URL without fetching it. It stays due when it was."""
    record.verdict = verdict


def after_refusal(record: UrlRecord, scope: Scope, verdict: Verdict) -> None:
    """No request was made, so a pending change stays pending."""
    if record.outcome is not Outcome.IN_DOUBT:
        record.verdict = verdict
        forget_validators(record)
    wait = revisit.wait_after_refusal(record, verdict.outcome)
    record.due = None if wait is None else time.time() + wait
    if verdict.outcome is Outcome.ROBOTS:
        _recheck_if_in_doubt(record, scope)


def after_failure(record: UrlRecord, scope: Scope, error: str, *, transient: bool) -> None:
    """A URL that has answered before keeps its verdict."""
    if record.visited_at is None:
        record.verdict = Verdict(Outcome.FAILED)
    record.error = error
    record.failures += 1
    record.score -= _FAILURE_PENALTY
    wait = revisit.wait_after_failure(record, scope.settings, transient=transient)
    record.due = time.time() + wait if wait else QUEUED
    _recheck_if_in_doubt(record, scope)


def after_answer(
    record: UrlRecord,
    scope: Scope,
    verdict: Verdict,
    validators: Validators,
    *,
    changed: bool,
    must_last: bool = False,
) -> None:
    record.verdict = verdict
    record.etag, record.last_modified, record.digest, record.directives = validators
    record.score += _FAILURE_PENALTY * record.failures
    record.failures, record.error = 0, None
    record.revisit = revisit.next_interval(record, scope.settings, changed=changed)
    record.visited_at = time.time()
    record.due = record.visited_at + revisit.wait_after_visit(
        record.id, record.revisit, scope.options.priority, scope.settings
    )
    if verdict.outcome is Outcome.KEPT:
        record.doubt_since = None
    _recheck_if_in_doubt(record, scope, must_last=must_last)


def _recheck_if_in_doubt(record: UrlRecord, scope: Scope, *, must_last: bool = False) -> None:
    if record.due and record.doubt_since is not None:
        now = time.time()
        wait = revisit.wait_in_doubt(now - record.doubt_since, scope.settings, must_last=must_last)
        record.due = min(record.due, now + wait)


def after_not_modified(record: UrlRecord, scope: Scope, new: Validators | None) -> None:
    known = Validators(record.etag, record.last_modified, record.digest, record.directives)
    after_answer(record, scope, record.verdict, new or known, changed=False)


def after_pending_change(
    record: UrlRecord, scope: Scope, seen: Verdict, *, changed: bool, must_last: bool
) -> None:
    """The stored page seems gone or replaced. Its next answer must be whole, to be judged again."""
    if record.outcome is not Outcome.IN_DOUBT or record.doubt_since is None:
        record.doubt_since = time.time()
    verdict = seen._replace(outcome=Outcome.IN_DOUBT)
    after_answer(record, scope, verdict, Validators(), changed=changed, must_last=must_last)
