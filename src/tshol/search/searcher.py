"""The one way in to searching, for the commands, the server and Python callers."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Self, get_args

from tshol.errors import QueryError
from tshol.index.engine import Engine, Generation
from tshol.index.engines import open_engine
from tshol.index.plan import Combined, Constant, Plan, Term
from tshol.index.records import Record
from tshol.index.tags import tag
from tshol.search import advice
from tshol.search.corpus import Corpus
from tshol.search.deadline import Deadline
from tshol.search.hits import build_hits, build_page
from tshol.search.ranking import Ranking
from tshol.search.related import narrowing_terms, similar_tier
from tshol.search.results import Facets, MatchedPage, Mode, Results, Sort
from tshol.search.steps import Steps
from tshol.search.syntax import parse
from tshol.search.tier import Step
from tshol.settings import Settings

MOST_HITS = 100
DEEPEST_OFFSET = 10_000
ENOUGH_HITS = 10
_FACET_VALUES = 50
_SNAPSHOT_HIGHLIGHTS = 50_000
_PAGES_FETCHED_TOGETHER = 50
_MODES, _SORTS = get_args(Mode), get_args(Sort)


def _check(name: str, value: object, allowed: tuple[str, ...] | range) -> None:
    if value not in allowed:
        listed = (
            f"{allowed[0]} to {allowed[-1]}" if isinstance(allowed, range) else ", ".join(allowed)
        )
        raise QueryError(f"{name} cannot be {value!r}; it may be {listed}.")


def _rank(steps: Steps, ranking: Ranking, mode: Mode, deadline: Deadline) -> None:
    def wanted(step: Step) -> bool:
        deadline.check()
        if mode != "auto":
            return mode == "broad"
        return step is Step.CLOSEST or ranking.total < ENOUGH_HITS

    for tier in steps.tiers(wanted):
        ranking.add(tier)


def _key_plan(key: str) -> Plan:
    return Constant(Term("tags", tag("key", key)))


class Searcher:
    """Safe to share between threads. Each call answers from one whole generation."""

    def __init__(self, engine: Engine, deadline: float) -> None:
        self._engine, self._seconds = engine, deadline
        self._last_corpus: Corpus | None = None

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        return cls(open_engine(settings), settings.search.deadline)

    def _corpus(self) -> Corpus:
        reader, corpus = self._engine.reader(), self._last_corpus
        if corpus is None or corpus.reader is not reader:
            corpus = self._last_corpus = Corpus(reader)
        return corpus

    def generation(self) -> Generation:
        return self._corpus().reader.generation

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
        _check("mode", mode, _MODES)
        _check("sort", sort, _SORTS)
        deadline = Deadline(self._seconds)
        corpus = self._corpus()
        parsed = parse(query, corpus.syllables)
        steps = Steps(parsed, corpus)
        ranking = Ranking(corpus.reader, offset + limit + 1, sort, collapse, deadline)
        _rank(steps, ranking, mode, deadline)
        spelling = advice.misspellings(parsed, steps, ranking)
        # Whoever asks for exact matches and gets them needs no second guess.
        doubtful = mode != "exact" or spelling or not ranking.exact_total
        shown = ranking.hits[offset : offset + limit]
        ranking.gather_reposts(shown, steps.matching())
        results = Results(
            total=ranking.total,
            exact_total=ranking.exact_total,
            searched_as=advice.readings(steps, ranking),
            misspelled=[misspelling.syllable for misspelling in spelling],
            suggestions=advice.suggestions(parsed, steps, ranking) if doubtful else [],
            hits=build_hits(ranking, shown, corpus.reader),
            has_more=len(ranking.hits) > offset + limit,
            spelling=spelling,
        )
        if narrow:
            deadline.check()
            self._add_ways_to_narrow(results, steps, ranking)
        return results

    @staticmethod
    def _add_ways_to_narrow(results: Results, steps: Steps, ranking: Ranking) -> None:
        if not ranking.tiers:
            results.facets = Facets({}, {}, {})
            return
        counts = steps.corpus.reader.facets(steps.matching(), _FACET_VALUES)
        years = dict(sorted(counts["year"].items(), reverse=True))
        results.facets = Facets(counts["site"], years, counts["language"])
        if crowded := [tier for tier in ranking.tiers if tier.tree and tier.total > ENOUGH_HITS]:
            results.related = narrowing_terms(crowded[0], steps.corpus)

    def matching_pages(self, query: str, mode: Mode = "exact") -> Iterator[MatchedPage]:
        """Every hit in ranked order, near-duplicates too. No deadline applies."""
        _check("mode", mode, _MODES)
        corpus, deadline = self._corpus(), Deadline(float("inf"))
        parsed = parse(query, corpus.syllables)
        ranking = Ranking(corpus.reader, corpus.size + 1, "relevance", False, deadline)
        _rank(Steps(parsed, corpus), ranking, mode, deadline)
        batches = (
            ranking.hits[first : first + _PAGES_FETCHED_TOGETHER]
            for first in range(0, len(ranking.hits), _PAGES_FETCHED_TOGETHER)
        )
        return (
            build_page(record, hit.tier)
            for batch in batches
            for hit, record in zip(batch, ranking.load(batch), strict=True)
        )

    @staticmethod
    def _find(corpus: Corpus, key: str) -> tuple[Record, int] | None:
        """A page's record and its group of near-duplicates."""
        _, pages = corpus.reader.top(_key_plan(key), 1)
        return (Record(corpus.reader.records(pages)[0]), pages[0].group) if pages else None

    def snapshot(self, key: str, query: str = "") -> MatchedPage | None:
        """None if no such page is searchable, or if it forbids archiving."""
        corpus = self._corpus()
        found = self._find(corpus, key)
        if found is None or found[0].heading.noarchive:
            return None
        deadline = Deadline(self._seconds)
        # A link with a faulty query still opens the page.
        with suppress(QueryError):
            for tier in Steps(parse(query, corpus.syllables), corpus).tiers(lambda step: True):
                deadline.check()
                if corpus.reader.count(Combined(must=(_key_plan(key), tier.plan))):
                    return build_page(found[0], tier, _SNAPSHOT_HIGHLIGHTS)
        return build_page(found[0], None)

    def similar(self, key: str, limit: int = 10) -> Results:
        """Pages on the same subject as one page, its own reposts left out."""
        _check("limit", limit, range(MOST_HITS + 1))
        corpus = self._corpus()
        ranking = Ranking(corpus.reader, limit, "relevance", True, Deadline(self._seconds))
        if (found := self._find(corpus, key)) is None:
            raise QueryError("There is no such page in the index.")
        if tier := similar_tier(*found, _key_plan(key), corpus):
            ranking.add(tier)
        hits = build_hits(ranking, ranking.hits[:limit], corpus.reader)
        return Results(ranking.total, 0, [], [], [], hits)

    def complete(self, prefix: str, limit: int = 8) -> list[str]:
        """Whole queries that begin with what has been typed, from the collection alone."""
        from tshol.search.completion import complete

        _check("limit", limit, range(MOST_HITS + 1))
        return complete(prefix, self._corpus(), limit)
