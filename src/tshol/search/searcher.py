"""The one way in to searching, for the commands, the server and Python callers."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Self

from tshol.errors import OutdatedIndexError, QueryError
from tshol.index.engine import Engine, Generation, IndexReader
from tshol.index.factory import open_engine
from tshol.index.plan import Combined, Constant, Plan, Term
from tshol.index.stored_fields import Record
from tshol.index.tags import tag
from tshol.search.core.deadline import Deadline
from tshol.search.core.index_view import IndexView
from tshol.search.core.results import MODES, SORTS, Facets, MatchedPage, Mode, Results, Sort
from tshol.search.hit_builder import build_hits, build_page, earlier_record
from tshol.search.query.parser import parse
from tshol.search.retrieve.collector import Collector
from tshol.search.retrieve.planner import Planner
from tshol.search.retrieve.relevance_feedback import narrowing_terms, similar_tier
from tshol.search.retrieve.tier import Step, Tier
from tshol.search.suggest import query_feedback
from tshol.settings import Settings

MOST_HITS = 100
DEEPEST_OFFSET = 10_000
ENOUGH_HITS = 10
_SHA256 = re.compile("[0-9a-f]{64}")
_FACET_VALUES = 50
_SNAPSHOT_HIGHLIGHTS = 50_000
_PAGES_FETCHED_TOGETHER = 50


def _check(name: str, value: object, allowed: tuple[str, ...] | range) -> None:
    if value not in allowed:
        listed = (
            f"{allowed[0]} to {allowed[-1]}" if isinstance(allowed, range) else ", ".join(allowed)
        )
        raise QueryError(f"{name} cannot be {value!r}; it may be {listed}.")


def _rank(planner: Planner, collector: Collector, mode: Mode, deadline: Deadline) -> None:
    def wanted(step: Step) -> bool:
        deadline.check()
        if mode != "auto":
            return mode == "broad"
        return step is Step.CLOSEST or collector.total < ENOUGH_HITS

    for tier in planner.tiers(wanted):
        collector.add(tier)


def _key_plan(key: str) -> Plan:
    return Constant(Term("tags", tag("key", key)))


class Searcher:
    """Safe to share between threads. Each call answers from one whole generation."""

    def __init__(
        self, engine: Engine, deadline: float, upgrade: Callable[[], object] | None = None
    ) -> None:
        """`upgrade` is called to rebuild an index that is in another version's format."""
        self._engine, self._seconds, self._upgrade = engine, deadline, upgrade
        self._last_index: IndexView | None = None

    @classmethod
    def from_settings(cls, settings: Settings, upgrade: Callable[[], object] | None = None) -> Self:
        return cls(open_engine(settings), settings.search.deadline, upgrade)

    def _reader(self) -> IndexReader:
        try:
            return self._engine.reader()
        except OutdatedIndexError:
            if self._upgrade is None:
                raise
        self._upgrade()
        return self._engine.reader()

    def _index(self) -> IndexView:
        reader, index = self._reader(), self._last_index
        if index is None or index.reader is not reader:
            index = self._last_index = IndexView(reader)
        return index

    def generation(self) -> Generation:
        return self._index().reader.generation

    def verify(self) -> Generation:
        """Like `generation`, after a quick look for damage. For a health check."""
        self._reader()
        self._engine.verify()
        return self.generation()

    def search(
        self,
        query: str,
        *,
        limit: int = 10,
        offset: int = 0,
        mode: Mode = "auto",
        sort: Sort = "relevance",
        collapse: bool = True,
        narrow: bool = False,
    ) -> Results:
        """With `narrow`, the results also hold counts and related terms to narrow by."""
        _check("limit", limit, range(MOST_HITS + 1))
        _check("offset", offset, range(DEEPEST_OFFSET + 1))
        _check("mode", mode, MODES)
        _check("sort", sort, SORTS)
        index = self._index()
        deadline = Deadline(self._seconds)
        parsed = parse(query, index.syllables)
        planner = Planner(parsed, index)
        collector = Collector(index.reader, offset + limit + 1, sort, collapse, deadline)
        _rank(planner, collector, mode, deadline)
        spelling = query_feedback.misspellings(parsed, planner, collector)
        # In exact mode, a well-spelt query that has hits gets no suggestions.
        may_be_mistyped = mode != "exact" or spelling or not collector.exact_total
        shown = collector.hits[offset : offset + limit]
        collector.gather_reposts(shown, planner.matching())
        results = Results(
            total=collector.total,
            exact_total=collector.exact_total,
            searched_as=query_feedback.readings(planner, collector),
            misspelled=[misspelling.syllable for misspelling in spelling],
            suggestions=query_feedback.suggestions(parsed, planner, collector)
            if may_be_mistyped
            else [],
            hits=build_hits(collector, shown, index.reader),
            has_more=len(collector.hits) > offset + limit,
            spelling=spelling,
        )
        if narrow:
            deadline.check()
            self._add_ways_to_narrow(results, planner, collector)
        return results

    @staticmethod
    def _add_ways_to_narrow(results: Results, planner: Planner, collector: Collector) -> None:
        if not collector.tiers:
            results.facets = Facets({}, {}, {})
            return
        counts = planner.index.reader.facets(planner.matching(), _FACET_VALUES)
        years = dict(sorted(counts["year"].items(), reverse=True))
        results.facets = Facets(counts["site"], years, counts["language"])
        if crowded := [tier for tier in collector.tiers if tier.tree and tier.total > ENOUGH_HITS]:
            results.related = narrowing_terms(crowded[0], planner.index)

    def matching_pages(self, query: str, mode: Mode = "exact") -> Iterator[MatchedPage]:
        """Every hit in ranked order, near-duplicates too. No deadline applies."""
        _check("mode", mode, MODES)
        index, deadline = self._index(), Deadline(float("inf"))
        parsed = parse(query, index.syllables)
        collector = Collector(index.reader, index.size + 1, "relevance", False, deadline)
        _rank(Planner(parsed, index), collector, mode, deadline)
        batches = (
            collector.hits[first : first + _PAGES_FETCHED_TOGETHER]
            for first in range(0, len(collector.hits), _PAGES_FETCHED_TOGETHER)
        )
        return (
            build_page(record, hit.tier)
            for batch in batches
            for hit, record in zip(batch, collector.load(batch), strict=True)
        )

    @staticmethod
    def _find(index: IndexView, key: str) -> tuple[Record, int] | None:
        """The record of a page, or of the one that it moved to, and its near-duplicates' group."""
        for kind in ("key", "former"):
            _, pages = index.reader.top(Constant(Term("tags", tag(kind, key))), 1)
            if pages:
                return Record(index.reader.records(pages)[0]), pages[0].group
        return None

    def snapshot(self, key: str, query: str = "", version: str = "") -> MatchedPage | None:
        """None if no such page is searchable, it forbids archiving, or it had no such version.

        `version` is the SHA-256 of a text, and by default the current one's.
        """
        if version and not _SHA256.fullmatch(version := version.lower()):
            raise QueryError("version must be a SHA-256: 64 of the characters 0 to 9 and a to f.")
        index = self._index()
        found = self._find(index, key)
        if found is None or found[0].metadata.noarchive:
            return None
        record: Record | None = found[0]
        is_current = version in ("", found[0].metadata.sha256)
        if not is_current:
            record = earlier_record(index.reader, found[0].metadata, version, bool(query))
        if record is None:
            return None
        page = build_page(record, self._first_tier(index, record, query), _SNAPSHOT_HIGHLIGHTS)
        page.is_current = is_current
        return page

    def _first_tier(self, index: IndexView, record: Record, query: str) -> Tier | None:
        deadline = Deadline(self._seconds)
        # A link with a faulty query still opens the page.
        with suppress(QueryError):
            for tier in Planner(parse(query, index.syllables), index).tiers(lambda step: True):
                deadline.check()
                if index.reader.count(Combined(must=(_key_plan(record.metadata.key), tier.plan))):
                    return tier
        return None

    def similar(self, key: str, limit: int = 10) -> Results:
        """Pages on the same subject as one page, its own reposts left out."""
        _check("limit", limit, range(MOST_HITS + 1))
        index = self._index()
        collector = Collector(index.reader, limit, "relevance", True, Deadline(self._seconds))
        if (found := self._find(index, key)) is None:
            raise QueryError("There is no such page in the index.")
        if tier := similar_tier(*found, _key_plan(found[0].metadata.key), index):
            collector.add(tier)
        hits = build_hits(collector, collector.hits[:limit], index.reader)
        return Results(collector.total, 0, [], [], [], hits)

    def complete(self, prefix: str, limit: int = 8) -> list[str]:
        """Whole queries that begin with what has been typed, from the collection alone."""
        from tshol.search.suggest.autocomplete import complete

        _check("limit", limit, range(MOST_HITS + 1))
        return complete(prefix, self._index(), limit)
