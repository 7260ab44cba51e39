"""Running plans on one tantivy generation."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tantivy import FieldType, Index, Occur, Query

from tshol.index.embedded import folder
from tshol.index.engine import FACETS, Generation, Order, Scored
from tshol.index.plan import Combined, Constant, Days, Phrase, Plan, Term

_TIE_MARGIN = 30


class EmbeddedReader:
    def __init__(self, path: Path, generation: Generation, withheld: list[int]) -> None:
        self.generation = generation
        # Read now: the folder may be deleted while this reader still answers.
        self._assets = {file.name: file.read_bytes() for file in (path / folder.ASSETS).iterdir()}
        index = Index.open(str(path / folder.TERMS))
        index.config_reader("manual")
        self._schema = index.schema
        self._searcher: Any = index.searcher()  # The binding's stubs lack SearchResult.count.
        self._withheld = Query.term_set_query(self._schema, "id", withheld) if withheld else None

    def _translate(self, plan: Plan) -> Query:
        if isinstance(plan, Term):
            detail = "basic" if plan.field == "tags" else "freq"
            query = Query.term_query(self._schema, plan.field, plan.term, detail)
            return query if plan.boost == 1 else Query.boost_query(query, plan.boost)
        if isinstance(plan, Phrase):
            # Most phrases are in no title, and one look-up shows it sooner than the query would.
            if plan.field == "title_pairs" and not self._searcher.doc_freq(
                plan.field, plan.terms[-1]
            ):
                return Query.empty_query()
            query = Query.phrase_query(self._schema, plan.field, list(plan.terms))
            return query if plan.boost == 1 else Query.boost_query(query, plan.boost)
        if isinstance(plan, Combined):
            clauses = [(Occur.Must, self._translate(part)) for part in plan.must]
            clauses += [(Occur.Should, self._translate(part)) for part in plan.should]
            clauses += [(Occur.MustNot, self._translate(part)) for part in plan.must_not]
            return Query.boolean_query(clauses, plan.minimum_should or None)
        if isinstance(plan, Constant):
            return Query.const_score_query(self._translate(plan.plan), plan.score)
        if isinstance(plan, Days):
            return Query.range_query(self._schema, "day", FieldType.Unsigned, plan.first, plan.last)
        return Query.term_set_query(self._schema, "group", plan.groups)

    def _query(self, plan: Plan) -> Query:
        query = self._translate(plan)
        return query.and_must_not_match(self._withheld) if self._withheld else query

    def top(self, plan: Plan, limit: int, order: Order = "score") -> tuple[int, list[Scored]]:
        query, searcher = self._query(plan), self._searcher
        limit = max(1, min(limit, searcher.num_docs))
        if order == "recency":
            found = searcher.search(query, limit, order_by_field="recency")
            total, hits = found.count, [(0.0, address) for _, address in found.hits]
        else:
            found = searcher.search(query, limit + _TIE_MARGIN)
            total, hits = found.count, found.hits
            # tantivy breaks ties by document order, so take in every page that ties for last.
            while len(hits) < total and hits[-1][0] == hits[limit - 1][0]:
                hits = searcher.search(query, min(total, len(hits) * 16)).hits
            if len(hits) > limit:
                last = hits[limit - 1][0]
                hits = [hit for hit in hits if hit[0] >= last]
        if not hits:
            return 0, []
        scores, addresses = map(list, zip(*hits, strict=True))
        recencies = searcher.fast_field_values("recency", addresses)
        groups = searcher.fast_field_values("group", addresses)
        ranked = sorted(zip(scores, recencies, groups, addresses, strict=True), reverse=True)
        return total, list(map(Scored._make, ranked[:limit]))

    def count(self, plan: Plan) -> int:
        return int(self._searcher.search(self._query(plan), 1, order_by_field="day").count)

    def records(self, pages: Sequence[Scored]) -> list[bytes]:
        return [self._searcher.doc(page.ref).get_first("record") for page in pages]

    def frequencies(self, field: str, terms: Sequence[str]) -> list[int]:
        doc_freq = self._searcher.doc_freq
        return [doc_freq(field, term) for term in terms]

    def facets(self, plan: Plan, size: int) -> dict[str, dict[str, int]]:
        asked = {name: {"terms": {"field": name, "size": size}} for name in FACETS}
        answer = self._searcher.aggregate(self._query(plan), asked)
        return {
            name: {bucket["key"]: bucket["doc_count"] for bucket in answer[name]["buckets"]}
            for name in FACETS
        }

    def asset(self, name: str) -> bytes:
        return self._assets.get(name, b"")
