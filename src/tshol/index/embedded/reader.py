"""Running plans on one tantivy generation."""

import mmap
import os
import weakref
from collections.abc import Sequence
from itertools import product, takewhile
from pathlib import Path
from typing import Any, cast

from tantivy import FieldType, Index, Occur, Query

from tshol.index.embedded import folder
from tshol.index.engine import (
    FACETS,
    Count,
    Found,
    Generation,
    Records,
    Request,
    Scored,
    Top,
)
from tshol.index.plan import (
    Combined,
    Constant,
    Days,
    Ids,
    Phrase,
    Plan,
    Regex,
    Term,
    Terms,
    Within,
    choices,
)
from tshol.index.statistics import rarity

_TIE_MARGIN = 8
_PAGES_FOR_A_TIE = 4000
"""A larger index has more ties, and too small a margin runs the query twice."""
_USUAL_RECORD = 8192
_LEAST_MAPPED = 2**18


def _asset(path: Path) -> bytes | memoryview:
    """A large one is mapped, so that processes share it and a search reads only what it needs."""
    with path.open("rb") as file:
        if os.fstat(file.fileno()).st_size < _LEAST_MAPPED:
            return file.read()
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


class EmbeddedReader:
    is_remote = False

    def __init__(self, path: Path, generation: Generation, withheld: list[int]) -> None:
        self.generation = generation
        # Read now: the folder may be deleted while this reader still answers.
        self._assets = {file.name: _asset(file) for file in (path / folder.ASSETS).iterdir()}
        self._records = os.open(path / folder.RECORDS, os.O_RDONLY)
        weakref.finalize(self, os.close, self._records)
        self._records_end = os.fstat(self._records).st_size
        index = Index.open(str(path / folder.TERMS))
        index.config_reader("manual")
        self._schema = index.schema
        self._searcher: Any = index.searcher()  # The binding's stubs lack SearchResult.count.
        self._withheld = Query.term_set_query(self._schema, "id", withheld) if withheld else None
        self._versions = None
        if (path / folder.VERSIONS).is_dir():
            versions = Index.open(str(path / folder.VERSIONS))
            versions.config_reader("manual")
            self._versions = versions.schema, versions.searcher()

    def _translate(self, plan: Plan) -> Query | None:
        """None matches nothing. A plain phrase runs much faster than one inside a wrapper."""
        if isinstance(plan, Term):
            if plan.field.startswith("title") and not self._searcher.doc_freq(*plan[:2]):
                return None
            detail = "basic" if plan.field == "tags" else "freq"
            query = Query.term_query(self._schema, plan.field, plan.term, detail)
            return query if plan.boost == 1 else Query.boost_query(query, plan.boost)
        if isinstance(plan, Phrase):
            return self._phrase(*plan)
        if isinstance(plan, Combined):
            return self._combine(plan)
        if isinstance(plan, Constant):
            inner = self._translate(plan.plan)
            return inner and Query.const_score_query(inner, plan.score)
        if isinstance(plan, Days):
            return Query.range_query(self._schema, "day", FieldType.Unsigned, plan.first, plan.last)
        if isinstance(plan, Ids):
            return Query.term_set_query(self._schema, plan.field, list(plan.ids))
        if isinstance(plan, Terms):
            return Query.term_set_query(self._schema, plan.field, list(plan.terms))
        if isinstance(plan, Regex):
            return Query.regex_query(self._schema, plan.field, plan.pattern)
        if isinstance(plan, Within):
            return self._within(*plan)
        # A term set would take longer to build than these few terms take to run.
        groups = [Query.term_query(self._schema, "group", group, "basic") for group in plan.groups]
        return Query.boolean_query([(Occur.Should, group) for group in groups])

    def _phrase(self, field: str, terms: tuple[str, ...], boost: float) -> Query | None:
        # Most phrases are in no title, and a look-up or two shows it sooner than the query would.
        pages = list(takewhile(bool, (self._searcher.doc_freq(field, term) for term in terms)))
        if len(pages) < len(terms):
            return None
        # Pairs overlap, so the ends and every other one pin down the phrase. The rarest is
        # among them, as it lets the query skip the most pages.
        last = len(terms) - 1
        kept = sorted({0, *range(pages.index(min(pages)) % 2, last, 2), last})
        query = Query.phrase_query(self._schema, field, [(at, terms[at]) for at in kept])
        # BM25 sums the IDF of a phrase's terms, so the boost makes up for those left out.
        idf = [rarity(count, self.generation.pages) for count in pages]
        return Query.boost_query(query, boost * sum(idf) / sum([idf[at] for at in kept]))

    def _within(
        self, field: str, firsts: tuple[str, ...], seconds: tuple[str, ...], gap: int
    ) -> Query | None:
        # Slop reaches as far back as forth, so an even number of distances takes two queries.
        slop = gap // 2
        held = (
            [t for t in terms if self._searcher.doc_freq(field, t)] for terms in (firsts, seconds)
        )
        clauses = [
            (
                Occur.Should,
                Query.phrase_query(self._schema, field, [(0, one), (middle, other)], slop),
            )
            for one, other in product(*held)
            for middle in {1 + slop, 1 + gap - slop}
        ]
        return Query.boolean_query(clauses) if clauses else None

    def _combine(self, plan: Combined) -> Query | None:
        must = list(takewhile(bool, map(self._translate, plan.must)))
        if len(must) < len(plan.must):
            return None
        should = [query for query in map(self._translate, plan.should) if query]
        if not (must or should):
            return None
        clauses = [(Occur.Must, query) for query in must if query]
        clauses += [(Occur.Should, query) for query in should]
        # One by one, these are tried only on pages that match. A union would read all its own.
        unwanted = (choice for part in plan.must_not for choice in choices(part))
        clauses += [(Occur.MustNot, query) for query in map(self._translate, unwanted) if query]
        if len(clauses) == 1 and not plan.minimum_should:
            return clauses[0][1]
        return Query.boolean_query(clauses, plan.minimum_should or None)

    def _query(self, plan: Plan) -> Query | None:
        query = self._translate(plan)
        return query.and_must_not_match(self._withheld) if query and self._withheld else query

    def run(self, requests: Sequence[Request]) -> list[Any]:
        return [self._answer(request) for request in requests]

    def _answer(self, request: Request) -> Any:
        if isinstance(request, Records):
            return self._read_records(request.pages)
        query = self._query(request.plan)
        if isinstance(request, Top):
            return self._top(query, request) if query else Found(0, [])
        if isinstance(request, Count):
            return self._searcher.search(query, 1, order_by_field="day").count if query else 0
        return self._facets(query or Query.empty_query(), request.size)

    def _by_score(self, query: Query, limit: int, counted: bool) -> tuple[int, list[Any]]:
        """tantivy breaks ties by document order, so this takes in every page that ties for last."""
        asked = limit + max(_TIE_MARGIN, self.generation.pages // _PAGES_FOR_A_TIE)
        found = self._searcher.search(query, asked, counted)
        hits = found.hits
        while len(hits) == asked != found.count and hits[-1][0] == hits[limit - 1][0]:
            asked = min(asked * 16, found.count or self._searcher.num_docs + 1)
            hits = self._searcher.search(query, asked, False).hits
        if len(hits) > limit:
            last = hits[limit - 1][0]
            hits = [hit for hit in hits if hit[0] >= last]
        return found.count or min(len(hits), limit), hits

    def _top(self, query: Query, request: Top) -> Found:
        searcher = self._searcher
        limit = max(1, min(request.limit, searcher.num_docs))
        if request.order == "score":
            total, hits = self._by_score(query, limit, request.counted)
        else:
            found = searcher.search(query, limit, order_by_field=request.order)
            total, hits = found.count, found.hits
            if request.order == "recency":
                hits = [(0.0, address) for _, address in hits]
        if not hits:
            return Found(0, [])
        scores, addresses = map(list, zip(*hits, strict=True))
        recencies = searcher.fast_field_values("recency", addresses)
        ranked = sorted(zip(scores, recencies, addresses, strict=True), reverse=True)[:limit]
        grouped = [address for _, recency, address in ranked if recency & 1]
        groups = iter(searcher.fast_field_values("group", grouped) if grouped else ())
        pages = [
            Scored(score, recency >> 1, next(groups) if recency & 1 else 0, address)
            for score, recency, address in ranked
        ]
        return Found(total, pages, self._read_records(pages) if request.with_records else ())

    def _read_records(self, pages: Sequence[Scored]) -> list[bytes]:
        addresses = [page.ref for page in pages]
        offsets = self._searcher.fast_field_values("record", addresses) if pages else ()
        return list(map(self._record, offsets))

    def _record(self, offset: int) -> bytes:
        start = folder.RECORD_LENGTH.size
        read = os.pread(self._records, _USUAL_RECORD, offset)
        # The record's own checksum shows if it is cut short or has a wrong length.
        end = min(start + int.from_bytes(read[:start], "little"), self._records_end - offset)
        if end > len(read):
            read += os.pread(self._records, end - len(read), offset + len(read))
        return read[start:end]

    def version_chain(self, terms: Sequence[str]) -> bytes | None:
        if self._versions is None:
            return None
        schema, searcher = self._versions
        hits = searcher.search(Query.term_set_query(schema, "terms", list(terms)), 1).hits
        offsets = searcher.fast_field_values("record", [address for _, address in hits])
        return self._record(cast(int, offsets[0])) if offsets else None

    def _facets(self, query: Query, size: int) -> dict[str, dict[str, int]]:
        asked = {name: {"terms": {"field": name, "size": size}} for name in FACETS}
        answer = self._searcher.aggregate(query, asked)
        return {
            name: {bucket["key"]: bucket["doc_count"] for bucket in answer[name]["buckets"]}
            for name in FACETS
        }

    def asset(self, name: str) -> bytes | memoryview:
        return self._assets.get(name, b"")
