"""Running requests on one generation's index, a batch in each round trip."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import islice
from typing import Any
from zlib import crc32

import orjson
from pybase64 import b64decode

from tshol.errors import DeadlineError, UnavailableError
from tshol.index.cluster.catalog import join_parts
from tshol.index.cluster.client import Client, TooLargeError
from tshol.index.cluster.layout import RECORD_COLUMN, Description
from tshol.index.cluster.queries import translate
from tshol.index.engine import FACETS, Count, FacetCounts, Found, Records, Request, Scored, Top
from tshol.index.plan import Combined, Phrase, Plan

RESULT_WINDOW = 10_000
_FEWEST_SHARING, _MOST_SHARING, _MOST_FORMS = 3, 64, 8
"""Fewer counts are quicker apart. More might pass the cluster's limit of 1,024 clauses."""
_GRACE_SECONDS = 1.0  # For the cluster to report a time-out, before the node is given up.
# Sort values are the cheapest way to have a page's numbers returned.
_BY_RECENCY = [{"recency": "desc"}, "group", "id"]
_SORTS = {
    "score": ["_score", *_BY_RECENCY],
    "recency": _BY_RECENCY,
    "arrival": [{"arrival": "desc"}, *_BY_RECENCY],
}
_WITH_RECORDS = {"docvalue_fields": [RECORD_COLUMN]}
Body = dict[str, Any]


def _hits(answer: Any) -> list[Any]:
    return list(answer["hits"]["hits"])


def _record(hit: Any) -> bytes:
    encoded = hit["fields"][RECORD_COLUMN][0]
    return b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)


def _counted_phrase(request: Request) -> Plan | None:
    """The plan of a `Count` that is made of a few phrases, such as the forms of one."""
    if not isinstance(request, Count):
        return None
    plan = request.plan
    forms = plan.should + plan.must + plan.must_not if isinstance(plan, Combined) else (plan,)
    is_small = len(forms) <= _MOST_FORMS and all(isinstance(form, Phrase) for form in forms)
    return plan if is_small else None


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
        ids = [hit.get("_id") or str(hit["sort"][-1]) for hit in hits]
        long = join_parts(self._client, self._index, {i: parts[i] for i in ids if i in parts})
        return [long.get(i) or _record(hit) for i, hit in zip(ids, hits, strict=True)]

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
        path = f"/{self._index}/_msearch"  # A filter_path would cost more than it saves.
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

    def _visible(self, query: Body) -> Body:
        return {"bool": {"must": query, "must_not": self._withheld}} if self._withholds else query

    def _body(self, request: Request) -> Body:
        if isinstance(request, Records):
            ids = [page.id for page in request.pages]
            return {
                "query": {"terms": {"id": ids}},
                "size": len(ids),
                "sort": ["id"],
            } | _WITH_RECORDS
        query = self._visible(translate(request.plan))
        body: Body = {"query": query, "size": 0, "track_total_hits": True}
        if isinstance(request, Top):
            body |= {"sort": _SORTS[request.order], "track_total_hits": request.counted}
            body["size"] = max(1, min(request.limit, RESULT_WINDOW))
            if request.with_records:
                body |= _WITH_RECORDS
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
        """The counts of phrases share a search: most are 0, and cost far less than its set-up."""
        plans = {at: plan for at, each in enumerate(requests) if (plan := _counted_phrase(each))}
        shared = list(plans)[:_MOST_SHARING] if len(plans) >= _FEWEST_SHARING else []
        own = [at for at in range(len(requests)) if at not in shared]
        bodies = [self._body(requests[at]) for at in own]
        if shared:
            bodies.append(self._counting([translate(plans[at]) for at in shared]))
        found = self._search(bodies)
        answers = {at: self._read(requests[at], bodies[n], found[n]) for n, at in enumerate(own)}
        if shared:
            buckets = found[-1]["aggregations"]["each"]["buckets"]
            answers.update(zip(shared, (bucket["doc_count"] for bucket in buckets), strict=True))
        return [answers[at] for at in range(len(requests))]

    def _counting(self, queries: list[Body]) -> Body:
        any_of_them = self._visible({"bool": {"should": queries}})
        return {
            "query": any_of_them,
            "size": 0,
            "aggs": {"each": {"filters": {"filters": queries}}},
        }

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
        body = {"query": {"terms": {"versions": terms}}, "size": 1, "stored_fields": []}
        return next(iter(self._records(_hits(self._search([body | _WITH_RECORDS])[0]))), None)
