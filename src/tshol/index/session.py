"""One query's calls to the engine: remembered, and on a cluster sent ahead in batches."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tshol.index.engine import (
    Count,
    FacetCounts,
    Found,
    IndexReader,
    Order,
    Records,
    Request,
    Scored,
    Top,
)
from tshol.index.plan import Plan
from tshol.index.stored_fields import Record

_RECORDS_AT_ONCE = 50
_MOST_RECORDS = 800
_BYTES_AT_ONCE = 4_000_000


class Session:
    """For one thread. Its answers are the same whether or not anything was asked ahead."""

    def __init__(self, reader: IndexReader, before_call: Callable[[], None] = lambda: None) -> None:
        self._reader, self._before_call = reader, before_call
        self._answers: dict[Top | Count | FacetCounts, Any] = {}
        self._records: dict[int, Record] = {}
        self._noted: dict[Top | Count | FacetCounts, None] | None = None
        self._noted_pages: dict[int, Scored] = {}
        self._noted_plans: list[Plan] = []

    @property
    def is_rehearsing(self) -> bool:
        return self._noted is not None

    def ask_ahead(self, rehearse: Callable[[], object]) -> None:
        """On a cluster, call `rehearse` and send all that it asks for as one batch.

        While it runs, whatever is not known yet matches nothing. It may `want_records`, but not
        read them. On the embedded engine it is not called, as asking later costs nothing more.
        """
        if not self._reader.is_remote:
            return
        noted: dict[Top | Count | FacetCounts, None] = {}
        self._noted = noted
        try:
            rehearse()
        finally:
            self._noted = None
        pages, self._noted_pages = list(self._noted_pages.values()), {}
        plans, self._noted_plans = self._noted_plans, []
        # A top brings its count with it.
        counted = {Count(top.plan) for top in noted if isinstance(top, Top) and top.counted}
        requests = [request for request in noted if request not in counted]
        sent: list[Request] = [
            r._replace(with_records=True) if isinstance(r, Top) and r.plan in plans else r
            for r in requests
        ]
        if pages:
            sent.append(Records(pages))
        answers = self._run(sent) if sent else []
        if pages:
            self._keep_records(pages, answers.pop())
        for request, answer in zip(requests, answers, strict=True):
            self._keep(request, answer)

    def _run(self, requests: Sequence[Request]) -> list[Any]:
        self._before_call()
        return self._reader.run(requests)

    def _keep(self, request: Top | Count | FacetCounts, answer: Any) -> None:
        self._answers[request] = answer
        if isinstance(request, Top):
            if request.counted and self._reader.is_remote:
                self._answers[Count(request.plan)] = answer.total
            if answer.records:
                self._keep_records(answer.pages, answer.records)

    def _keep_records(self, pages: Sequence[Scored], packed: Sequence[bytes]) -> None:
        self._records.update(
            zip([page.recency for page in pages], map(Record, packed), strict=True)
        )

    def _ask(self, request: Top | Count | FacetCounts, unknown: Any) -> Any:
        if (answer := self._answers.get(request)) is not None:
            return answer
        if self._noted is not None:
            self._noted[request] = None
            return unknown
        self._keep(request, answer := self._run([request])[0])
        return answer

    def top(self, plan: Plan, limit: int, order: Order = "score", **options: bool) -> Found:
        found: Found = self._ask(Top(plan, limit, order, **options), Found(0, []))
        return found

    def every_page(self, plan: Plan, most: int) -> list[Scored]:
        """Answered at once, even in a rehearsal, and not remembered."""
        found: Found = self._run([Top(plan, most, "recency", counted=False)])[0]
        return found.pages

    def count(self, plan: Plan) -> int:
        return int(self._ask(Count(plan), 0))

    def facets(self, plan: Plan, size: int) -> dict[str, dict[str, int]]:
        counts: dict[str, dict[str, int]] = self._ask(FacetCounts(plan, size), {})
        return counts

    def want_records(self, pages: Sequence[Scored]) -> None:
        """In a rehearsal."""
        self._noted_pages |= {p.recency: p for p in pages if p.recency not in self._records}

    def want_records_of(self, plan: Plan) -> None:
        """If a rehearsal asks for its `top`, the records come too, which spares a round trip."""
        if self.is_rehearsing:
            self._noted_plans.append(plan)

    def records(self, pages: Sequence[Scored]) -> list[Record]:
        known = self._records
        if missing := [page for page in pages if page.recency not in known]:
            self._keep_records(missing, self._run([Records(missing)])[0])
        return [known[page.recency] for page in pages]

    def with_records(self, pages: Sequence[Scored]) -> Iterator[tuple[Scored, Record]]:
        """For any number of pages: a few are read at a time, and none is remembered."""
        first, size = 0, _RECORDS_AT_ONCE
        while batch := pages[first : first + size]:
            packed = self._run([Records(batch)])[0]
            yield from zip(batch, map(Record, packed), strict=True)
            # Small records come in larger batches, which spares a cluster most round trips.
            room = _BYTES_AT_ONCE * len(batch) // sum(map(len, packed))
            first, size = first + size, max(_RECORDS_AT_ONCE, min(room, 2 * size, _MOST_RECORDS))
