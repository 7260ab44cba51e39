"""Running requests on one generation's index, a batch in each round trip."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import islice
from typing import Any
from zlib import crc32

import orjson

from tshol.errors import DeadlineError, UnavailableError
from tshol.index.cluster.catalog import join_parts
from tshol.index.cluster.client import Client, TooLargeError
from tshol.index.cluster.layout import Description, stored_record
from tshol.index.cluster.queries import translate
from tshol.index.engine import FACETS, Count, FacetCounts, Found, Records, Request, Scored, Top
from tshol.index.plan import Plan

RESULT_WINDOW = 10_000
_GRACE_SECONDS = 1.0  # For the cluster to report a time-out, before the node is given up.
_ANSWER = "filter_path=error," + ",".join(
    f"responses.{part}"
    for part in "error status timed_out _shards aggregations hits.total hits.hits.sort"
    " hits.hits.fields hits.hits._id".split()
)
# Sort values are the cheapest way to have a page's numbers returned.
_BY_RECENCY = [{"recency": "desc"}, "group", "id"]
_SORTS = {
    "score": ["_score", *_BY_RECENCY],
    "recency": _BY_RECENCY,
    "arrival": [{"arrival": "desc"}, *_BY_RECENCY],
}
Body = dict[str, Any]


def _hits(answer: Any) -> list[Any]:
    return list(answer.get("hits", {}).get("hits", ()))


def _scored(values: list[Any]) -> Scored:
    return Scored._make(values) if len(values) > len(_BY_RECENCY) else Scored(0.0, *values)


class ClusterReader:
    """Names its index, not the alias, so that all of one query's requests see the same pages."""

    is_remote = True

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

    def load_assets(self, previous: "ClusterReader | None") -> None:
        """Those that the `previous` reader has too are not fetched again."""
        listed = self._description.assets
        if previous:
            had = previous._description.assets
            self._assets = {n: previous._assets[n] for n in listed if listed[n] == had.get(n)}
        wanted = {name: parts for name, parts in listed.items() if name not in self._assets}
        self._assets |= join_parts(self._client, self._index, wanted)

    def _records(self, hits: list[Any]) -> list[bytes]:
        """Long ones take one more round trip."""
        parts = self._description.records
        wanted = {hit["_id"]: parts[hit["_id"]] for hit in hits if hit["_id"] in parts}
        long = join_parts(self._client, self._index, wanted)
        return [long.get(hit["_id"]) or stored_record(hit) for hit in hits]

    def asset(self, name: str) -> bytes:
        return self._assets.get(name, b"")

    def _search(self, bodies: Sequence[Body]) -> list[Any]:
        lines = []
        for body in bodies:
            query = orjson.dumps(body["query"])
            # Copies of a shard can score a little differently: one query keeps to one set of them.
            header = {"preference": str(crc32(query))}
            if "_score" in body.get("sort", ()) and self._description.shards > 1:
                header["search_type"] = "dfs_query_then_fetch"
            defaults = {"stored_fields": "_none_", "timeout": f"{round(self._deadline * 1000)}ms"}
            lines += [header, defaults | body | {"query": orjson.Fragment(query)}]
        content = b"".join(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE) for line in lines)
        path = f"/{self._index}/_msearch?{_ANSWER}"
        try:
            answer = self._client.request(
                "POST", path, content, seconds=self._seconds, check=self._whole
            )
        except TooLargeError:  # Each search repeats the list of withheld pages.
            if not (half := len(bodies) // 2):
                raise
            return self._search(bodies[:half]) + self._search(bodies[half:])
        return list(answer["responses"])

    def _whole(self, batch: Any) -> None:
        for answer in batch["responses"]:
            if "error" in answer:
                raise self._client.refusal(answer["status"], answer["error"])
            if answer["timed_out"]:
                raise DeadlineError(f"OpenSearch did not finish in {self._deadline:g} seconds.")
            self._client.check_shards(answer)

    def _query(self, plan: Plan) -> Body:
        query = translate(plan)
        return {"bool": {"must": query, "must_not": self._withheld}} if self._withholds else query

    def _body(self, request: Request) -> Body:
        if isinstance(request, Records):
            ids = [page.id for page in request.pages]
            asked = {"size": len(ids), "sort": ["id"], "stored_fields": ["record"]}
            return {"query": {"terms": {"id": ids}}, **asked}
        body: Body = {"query": self._query(request.plan), "size": 0, "track_total_hits": True}
        if isinstance(request, Top):
            body |= {"sort": _SORTS[request.order], "track_total_hits": request.counted}
            body["size"] = max(1, min(request.limit, RESULT_WINDOW))
            if request.with_records:
                body["stored_fields"] = ["record"]
            if request.limit > RESULT_WINDOW and request.order == "score":
                # A score can shift between two requests, and a walk by score would then skip pages.
                body["sort"] = [*_BY_RECENCY, "_score"]
        elif isinstance(request, FacetCounts):
            # A shard that reported only its own commonest values would make the counts too low.
            counting = {
                "size": request.size + 1,
                "shard_size": max(RESULT_WINDOW, 2 * request.size),
            }
            body["aggs"] = {name: {"terms": {"field": name, **counting}} for name in FACETS}
        return body

    def run(self, requests: Sequence[Request]) -> list[Any]:
        bodies = list(map(self._body, requests))
        return list(map(self._read, requests, bodies, self._search(bodies)))

    def _read(self, request: Request, body: Body, answer: Any) -> Any:
        if isinstance(request, Count):
            return answer["hits"]["total"]["value"]
        if isinstance(request, Top):
            return self._read_top(request, body, answer)
        if isinstance(request, Records):
            hits = _hits(answer)
            found = dict(zip((hit["sort"][0] for hit in hits), self._records(hits), strict=True))
            if not found.keys() >= {page.id for page in request.pages}:
                raise UnavailableError("The index was replaced during the search. Try again.")
            return [found[page.id] for page in request.pages]
        buckets = {name: answer["aggregations"][name]["buckets"] for name in FACETS}
        counted = {name: [b for b in buckets[name] if b["key"]][: request.size] for name in FACETS}
        return {name: {b["key"]: b["doc_count"] for b in counted[name]} for name in FACETS}

    def _walk(self, body: Body, hits: list[Any]) -> Iterator[list[Any]]:
        """Each hit's sort values. Those past the cluster's window take further round trips."""
        yield from (hit["sort"] for hit in hits)
        while len(hits) == RESULT_WINDOW:
            further = {"search_after": hits[-1]["sort"], "track_total_hits": False}
            hits = _hits(self._search([body | further])[0])
            yield from (hit["sort"] for hit in hits)

    def _read_top(self, request: Top, body: Body, answer: Any) -> Found:
        hits = _hits(answer)
        if body["sort"][-1] == "_score":
            every = (Scored(score, *rest) for *rest, score in self._walk(body, hits))
            pages = nlargest(request.limit, every)
        else:
            pages = list(map(_scored, islice(self._walk(body, hits), max(1, request.limit))))
        total = answer["hits"]["total"]["value"] if request.counted else len(pages)
        return Found(total, pages, self._records(hits) if request.with_records else ())

    def version_chain(self, terms: Sequence[str]) -> bytes | None:
        body = {"query": {"terms": {"versions": terms}}, "size": 1, "stored_fields": ["record"]}
        return next(iter(self._records(_hits(self._search([body])[0]))), None)
