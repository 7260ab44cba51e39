"""The one way in to searching, for the commands, the server and Python callers."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf
from typing import TYPE_CHECKING, Self

from tshol.errors import OutdatedIndexError, QueryError
from tshol.index.engine import Engine, Generation, IndexReader
from tshol.index.factory import open_engine
from tshol.index.plan import Constant, Groups, Ids, Term
from tshol.index.session import Session
from tshol.index.stored_fields import Record
from tshol.index.tags import tag
from tshol.search.core.deadline import Deadline
from tshol.search.core.index_view import IndexView
from tshol.search.core.results import (
    MODES,
    SORTS,
    FeedEntry,
    MatchedPage,
    Mode,
    Repost,
    Results,
    Sort,
)
from tshol.search.executor import Execution
from tshol.search.interpret.interpretation import Interpretation
from tshol.search.present.explanation import Explainer, Explanation
from tshol.search.present.hits import (
    BY_VARIANTS,
    build_hit,
    build_page,
    build_repost,
    earlier_record,
)
from tshol.search.present.named_works import NamedWork, within_work
from tshol.search.query.filters import filter_plans
from tshol.search.query.parser import ParsedQuery, parse
from tshol.search.rerank.order import by_relevance, folded
from tshol.search.results_page import results_page, with_work
from tshol.search.retrieve.candidates import Depth, retrieve
from tshol.search.retrieve.plans import Filter, Kind, related_plan
from tshol.search.retrieve.relevance_feedback import characteristic_pairs
from tshol.settings import Settings

if TYPE_CHECKING:
    from tshol.search.parallels.results import Parallels

MOST_HITS = 100
DEEPEST_OFFSET = 10_000
_SHA256 = re.compile("[0-9a-f]{64}")
_SNAPSHOT_HIGHLIGHTS = 50_000


def _check(name: str, value: object, allowed: tuple[str, ...] | range) -> None:
    if value not in allowed:
        listed = (
            f"{allowed[0]} to {allowed[-1]}" if isinstance(allowed, range) else ", ".join(allowed)
        )
        raise QueryError(f"{name} cannot be {value!r}; it may be {listed}.")


def _understood(typed: str, index: IndexView, session: Session) -> ParsedQuery:
    """Parsed, and with what the index knows of the work and the authors that it names."""
    query = within_work(parse(typed, index.syllables), index, session)
    if any(given.name == "author" for given in query.filters):
        from tshol.search.query.authors import with_other_names

        query.filters = with_other_names(query.filters, index, session)
    return query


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

    def _begin(self) -> tuple[IndexView, Session]:
        index = self._index()
        return index, Session(index.reader, Deadline(self._seconds).check)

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
        index, session = self._begin()
        depth = Depth(offset + limit + 1, "recency" if sort == "date" else "score", collapse)
        parsed, shown = _understood(query, index, session), slice(offset, offset + limit)
        return results_page(parsed, index, session, mode, depth, shown, narrow=narrow)

    def feed(
        self, query: str, *, mode: Mode = "auto", limit: int = 30, collapse: bool = True
    ) -> tuple[int, list[FeedEntry]]:
        """How many pages match, and the last ones to be first stored."""
        from tshol.search.feed import feed_entries

        _check("limit", limit, range(1, MOST_HITS + 1))
        _check("mode", mode, MODES)
        index, session = self._begin()
        parsed = _understood(query, index, session)
        return feed_entries(parsed, index, session, mode, limit, collapse)

    def matching_pages(
        self, query: str, mode: Mode = "exact", sort: Sort = "relevance", *, most: int | None = None
    ) -> Iterator[MatchedPage]:
        """Every hit in order, near-duplicates too, with no deadline.

        With `most`: only so many hits, and so many highlights in each, within the deadline.
        """
        _check("mode", mode, MODES)
        _check("sort", sort, SORTS)
        index, timed = self._begin()
        session = timed if most else Session(index.reader)
        depth = Depth(most or index.size + 1, "recency" if sort == "date" else "score", False)
        execution = Execution(parsed := _understood(query, index, session), index, session)
        work = NamedWork(parsed, index, session)
        retrieved = execution.retrieve(execution.read(work.mode_for_words(mode), depth), depth)
        ranking = execution.rank(retrieved, depth)
        ranking, explainer, _ = with_work(work, mode, session, retrieved, ranking, depth)
        return (
            build_page(record, explainer.explain(record) or BY_VARIANTS, most or inf)
            for _, record in session.with_records([hit.page for hit in ranking.hits])
        )

    @staticmethod
    def _find(session: Session, key: str) -> tuple[Record, int] | None:
        """The record of a page, or of the one that it moved to, and its near-duplicates' group."""
        for kind in ("key", "former"):
            plan = Constant(Term("tags", tag(kind, key)))
            if pages := session.top(plan, 1, with_records=True).pages:
                return session.records(pages)[0], pages[0].group
        return None

    def snapshot(self, key: str, query: str = "", version: str = "") -> MatchedPage | None:
        """None if no such page is searchable, it forbids archiving, or it had no such version.

        `version` is the SHA-256 of a text, and by default the current one's.
        """
        if version and not _SHA256.fullmatch(version := version.lower()):
            raise QueryError("version must be a SHA-256: 64 of the characters 0 to 9 and a to f.")
        index, session = self._begin()
        found = self._find(session, key)
        if found is None or found[0].metadata.noarchive:
            return None
        record: Record | None = found[0]
        is_current = version in ("", found[0].metadata.sha256)
        if not is_current:
            record = earlier_record(index.reader, found[0].metadata, version, bool(query))
        if record is None:
            return None
        explanation = None if query else Explanation("exact", ())
        # A link with a faulty query still opens the page.
        with suppress(QueryError):
            execution = Execution(_understood(query, index, session), index, session)
            explanation = execution.explainer_for(record).explain(record)
        page = build_page(record, explanation, _SNAPSHOT_HIGHLIGHTS)
        page.is_current = is_current
        return page

    def heading(self, key: str) -> Repost | None:
        """What a list of results shows of any page, even one that has no snapshot."""
        found = self._find(self._begin()[1], key)
        return found and build_repost(found[0])

    def similar(self, key: str, limit: int = 10) -> Results:
        """Pages on the same subject as one page, its own reposts left out."""
        _check("limit", limit, range(MOST_HITS + 1))
        index, session = self._begin()
        if (found := self._find(session, key)) is None:
            raise QueryError("There is no such page in the index.")
        record, group = found
        meaning, depth = (
            Interpretation(related=characteristic_pairs(record, index)),
            Depth(limit + 1),
        )
        itself = Filter(must_not=(Groups((group,)) if group else Ids((record.metadata.id,)),))
        plan = related_plan(meaning, index)
        runs = retrieve(session, [(Kind.RELATED, itself.apply(plan))] if plan else [], depth)
        shown = folded(by_relevance(session, index, meaning, runs, {}), depth)[:limit]
        records, explainer = session.records([hit.page for hit in shown]), Explainer(meaning)
        hits = [build_hit(*pair, explainer) for pair in zip(shown, records, strict=True)]
        return Results(sum(run.total for run in runs), 0, [], [], [], hits)

    def parallels(
        self,
        passage: str = "",
        *,
        key: str = "",
        filters: str = "",
        limit: int | None = None,
        collapse: bool = True,
    ) -> "Parallels":
        """Where else a passage stands, or each stretch of a whole text, in Tibetan or Wylie.

        The page with this `key` is left out, and with no passage it is the text. `filters` are
        written as in a query. The `limit` is 10 hits, or in a whole text 3 for each stretch.
        """
        from tshol.search.parallels.passage import read_filters, read_typed
        from tshol.search.parallels.results import CHARACTERS_PER_DEADLINE
        from tshol.search.parallels.search import find_parallels
        from tshol.search.query.authors import with_other_names

        if limit is not None:
            _check("limit", limit, range(1, MOST_HITS + 1))
        index, session = self._begin()
        text, typed_filters = read_typed(passage, index.syllables)
        given = [*typed_filters, *read_filters(filters)]
        must, must_not = filter_plans(with_other_names(given, index, session))
        if key:
            found = self._find(session, key)
            if found and not text.strip():
                page = self.snapshot(key)
                text = page.text if page else ""
            if not (found and text):
                raise QueryError("There is no such page in the index, or it forbids a saved copy.")
            must_not.append(Ids((found[0].metadata.id,)))
        deadline = Deadline(self._seconds * (1 + len(text) // CHARACTERS_PER_DEADLINE))
        only = Filter(tuple(must), tuple(must_not))
        return find_parallels(text, index, only, deadline.check, limit, collapse)

    def complete(self, prefix: str, limit: int = 8) -> list[str]:
        """Whole queries that begin with what has been typed, from the collection alone."""
        from tshol.search.suggest.autocomplete import complete

        _check("limit", limit, range(MOST_HITS + 1))
        return complete(prefix, self._index(), limit)
