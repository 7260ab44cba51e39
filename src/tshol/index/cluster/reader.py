"""Running plans on one generation's index."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import islice
from typing import Any
from zlib import crc32

import orjson

from tshol.errors import DeadlineError, UnavailableError
from tshol.index.cluster.catalog import fetch, with_record
from tshol.index.cluster.client import Client
from tshol.index.cluster.layout import Description, stored_blob, stored_record
from tshol.index.cluster.queries import translate
from tshol.index.engine import FACETS, Order, Scored
from tshol.index.plan import Plan

RESULT_WINDOW = 10_000
_RECORDS_A_REQUEST = 200
_GRACE_SECONDS = 1.0  # For the cluster to report a time-out, before the node is given up.
_ANSWER = "filter_path=error,timed_out,_shards,hits.total,hits.hits.sort,aggregations"
# Sort values are the cheapest way to have a page's numbers returned.
_BY_SCORE = ["_score", {"recency": "desc"}, "group", "id"]
_BY_RECENCY = [{"recency": "desc"}, "group", "id"]
_BY_RECENCY_WITH_SCORE = [*_BY_RECENCY, "_score"]


class ClusterReader:
    """Names its index, not the alias, so that all of one query's requests see the same pages."""

    def __init__(
        self,
        client: Client,
        index: str,
        description: Description,
        withheld: list[int],
        deadline: float,
    ) -> None:
        self.generation = description.generation
        self._client, self._index, self._description = client.for_queries(), index, description
        self._withheld = {"terms": {"id": orjson.Fragment(orjson.dumps(withheld))}}
        self._withholds = bool(withheld)
        self._deadline, self._seconds = deadline, deadline + _GRACE_SECONDS
        self._assets: dict[str, bytes] = {}

    def _search(self, plan: Plan, **request: Any) -> Any:
        query = translate(plan)
        if self._withholds:
            query = {"bool": {"must": query, "must_not": self._withheld}}
        encoded = orjson.dumps(query)
        # Copies of a shard can score a little differently: one query keeps to one set of them.
        path = f"/{self._index}/_search?{_ANSWER}&preference={crc32(encoded)}"
        if "_score" in request.get("sort", ()) and len(self._description.routings) > 1:
            path += "&search_type=dfs_query_then_fetch"
        body = {
            "query": orjson.Fragment(encoded),
            "stored_fields": "_none_",
            "track_total_hits": "search_after" not in request,
            "timeout": f"{round(self._deadline * 1000)}ms",
            **request,
        }
        return self._client.request("POST", path, body, seconds=self._seconds, check=self._whole)

    def _whole(self, answer: Any) -> None:
        if answer["timed_out"]:
            raise DeadlineError(f"OpenSearch did not finish in {self._deadline:g} seconds.")
        self._client.check_shards(answer)

    def _sorted(self, plan: Plan, sort: list[Any], size: int) -> tuple[int, Iterator[list[Any]]]:
        """The total, and each hit's sort values. Hits past the first `size` are asked for later."""
        first = self._search(plan, sort=sort, size=size)["hits"]

        def walk(hits: list[Any]) -> Iterator[list[Any]]:
            yield from (hit["sort"] for hit in hits)
            while len(hits) == size:
                answer = self._search(plan, sort=sort, size=size, search_after=hits[-1]["sort"])
                hits = answer.get("hits", {}).get("hits", [])
                yield from (hit["sort"] for hit in hits)

        return first["total"]["value"], walk(first.get("hits", []))

    def top(self, plan: Plan, limit: int, order: Order = "score") -> tuple[int, list[Scored]]:
        limit = max(1, min(limit, self.generation.pages))
        if order == "recency":
            total, hits = self._sorted(plan, _BY_RECENCY, min(limit, RESULT_WINDOW))
            return total, [Scored(0.0, *hit) for hit in islice(hits, limit)]
        if limit <= RESULT_WINDOW:
            total, hits = self._sorted(plan, _BY_SCORE, limit)
            return total, list(map(Scored._make, islice(hits, limit)))
        # A score can shift between two requests, and a walk by score would then skip pages.
        total, hits = self._sorted(plan, _BY_RECENCY_WITH_SCORE, RESULT_WINDOW)
        return total, nlargest(limit, (Scored(score, *rest) for *rest, score in hits))

    def count(self, plan: Plan) -> int:
        return int(self._search(plan, size=0)["hits"]["total"]["value"])

    def _documents(self, ids: Sequence[str]) -> Iterator[Any]:
        for start in range(0, len(ids), _RECORDS_A_REQUEST):
            wanted = [with_record(self._index, i) for i in ids[start : start + _RECORDS_A_REQUEST]]
            found = fetch(self._client, wanted, self._seconds)
            if not all(found):
                raise UnavailableError("The index was replaced during the search. Try again.")
            yield from found

    def records(self, pages: Sequence[Scored]) -> list[bytes]:
        return list(map(stored_record, self._documents([str(page.ref) for page in pages])))

    def version_chain(self, terms: Sequence[str]) -> bytes | None:
        body = {"query": {"terms": {"versions": terms}}, "size": 1, "stored_fields": ["record"]}
        answer = self._client.request(
            "POST", f"/{self._index}/_search", body, seconds=self._seconds, check=self._whole
        )
        return next(map(stored_record, answer["hits"]["hits"]), None)

    def frequencies(self, field: str, terms: Sequence[str]) -> list[int]:
        """Asks each shard for the statistics of a made-up page: it reads no postings."""
        if not terms:
            return []
        page = {field: " ".join(terms)}
        asked = [{"doc": page, "routing": routing} for routing in self._description.routings]
        path = (
            f"/{self._index}/_mtermvectors?term_statistics=true&field_statistics=false"
            "&positions=false&offsets=false&payloads=false&realtime=false"
        )

        def check(answer: Any) -> None:
            for shard in answer["docs"]:
                if not shard.get("found"):
                    raise self._client.refusal(503, shard.get("error"))

        answer = self._client.request(
            "POST", path, {"docs": asked}, seconds=self._seconds, check=check
        )
        shards = [doc["term_vectors"].get(field, {}).get("terms", {}) for doc in answer["docs"]]
        return [sum(found.get(term, {}).get("doc_freq", 0) for found in shards) for term in terms]

    def facets(self, plan: Plan, size: int) -> dict[str, dict[str, int]]:
        # A shard that reported only its own commonest values would make the counts too low.
        counting = {"size": size + 1, "shard_size": max(RESULT_WINDOW, 2 * size)}
        asked = {name: {"terms": {"field": name, **counting}} for name in FACETS}
        answer = self._search(plan, size=0, aggs=asked)["aggregations"]
        counted = {name: [b for b in answer[name]["buckets"] if b["key"]] for name in FACETS}
        return {name: {b["key"]: b["doc_count"] for b in counted[name][:size]} for name in FACETS}

    def asset(self, name: str) -> bytes:
        if name not in self._assets:
            parts = self._documents(self._description.assets.get(name, []))
            self._assets[name] = b"".join(map(stored_blob, parts))
        return self._assets[name]
