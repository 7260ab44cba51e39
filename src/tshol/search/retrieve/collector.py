"""Collects the top hits of each tier in one order, and folds near-duplicates together."""

from collections import defaultdict
from dataclasses import dataclass, field

from tshol.index.engine import IndexReader, Order, Scored
from tshol.index.plan import Combined, Constant, Groups, Plan
from tshol.index.stored_fields import Record
from tshol.search.core.deadline import Deadline
from tshol.search.core.results import Sort
from tshol.search.retrieve.tier import Step, Tier

_LEAST_SHARE_RERANKED = 0.5
"""A page with less than this share of the best score is not reranked: it would seldom win."""
_LIKELY_REPOSTS = 10
_MOST_FOLDED = 50_000
_REPOSTS_COUNTED = 1000


@dataclass(slots=True)
class Ranked:
    tier: Tier
    page: Scored
    record: Record | None = None
    reposts: list[Scored] = field(default_factory=list)


class Collector:
    """Takes tiers in order, counts each, and keeps the first `wanted` hits, whatever the offset."""

    def __init__(
        self, reader: IndexReader, wanted: int, sort: Sort, collapse: bool, deadline: Deadline
    ) -> None:
        self._reader, self._wanted, self._sort = reader, wanted, sort
        self._collapse, self._deadline = collapse, deadline
        self._groups: set[int] = set()
        self._seen: list[Scored] = []
        self.tiers: list[Tier] = []
        self.hits: list[Ranked] = []
        self.total = 0

    @property
    def exact_total(self) -> int:
        return self.tiers[0].total if self.tiers and self.tiers[0].step is Step.EXACT else 0

    def add(self, tier: Tier) -> None:
        self._deadline.check()
        if len(self.hits) >= self._wanted:
            tier.total = self._reader.count(tier.plan)
        else:
            self._fill(tier)
        if tier.total:
            self.tiers.append(tier)
            self.total += tier.total

    def _fill(self, tier: Tier) -> None:
        limit, taken = self._wanted - len(self.hits), 0
        if self._collapse and tier.step >= Step.PHRASES:
            limit += _LIKELY_REPOSTS  # These plans cost too much to run twice.
        while True:
            ranked = self._top(tier, limit)
            for hit in ranked[taken:]:
                self._seen.append(hit.page)
                group = hit.page.group if self._collapse else 0
                if group not in self._groups:
                    self.hits.append(hit)
                    if group:
                        self._groups.add(group)
            taken = len(ranked)
            if len(self.hits) >= self._wanted or taken >= min(tier.total, _MOST_FOLDED):
                return
            self._deadline.check()
            limit = taken * 4

    def _top(self, tier: Tier, limit: int) -> list[Ranked]:
        if self._sort == "date" or not tier.reranker:
            order: Order = "recency" if self._sort == "date" else "score"
            tier.total, pages = self._reader.top(tier.plan, limit, order)
            return [Ranked(tier, page) for page in pages]
        # The window is fixed, whatever the offset, so that no hit moves between result pages.
        tier.total, pages = self._reader.top(tier.plan, max(limit, tier.reranker.pages))
        window = [
            page
            for page in pages[: tier.reranker.pages]
            if page.score >= _LEAST_SHARE_RERANKED * pages[0].score
        ]
        records = list(map(Record, self._reader.records(window)))
        scores = tier.reranker(records, [page.score for page in window])
        leading = [
            Ranked(tier, page._replace(score=score), record)
            for page, score, record in zip(window, scores, records, strict=True)
        ]
        leading.sort(key=lambda hit: hit.page[:2], reverse=True)
        return leading + [Ranked(tier, page) for page in pages[len(window) :]]

    def load(self, hits: list[Ranked]) -> list[Record]:
        fetched = iter(self._reader.records([hit.page for hit in hits if not hit.record]))
        return [hit.record or Record(next(fetched)) for hit in hits]

    def gather_reposts(self, hits: list[Ranked], matching: Plan) -> None:
        """Give each hit the matching pages that are folded into it, newest first."""
        groups = tuple(hit.page.group for hit in hits if hit.page.group)
        if not groups or not self._collapse:
            return
        pages = self._seen
        if len(pages) < self.total:
            plan = Combined(must=(Constant(Groups(groups)), Constant(matching)))
            _, pages = self._reader.top(plan, _REPOSTS_COUNTED, "recency")
        members = defaultdict(list)
        for page in sorted(pages, key=lambda page: -page.recency):
            members[page.group].append(page)
        for hit in hits:
            if hit.page.group:
                hit.reposts = [p for p in members[hit.page.group] if p.recency != hit.page.recency]
