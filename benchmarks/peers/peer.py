"""OpenSearch used directly, as someone who knows it well would set it up, and as it comes."""

import os
import time
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from benchmarks.peers import load
from benchmarks.peers.queries import Query
from benchmarks.peers.timing import Server
from scripts.opensearch import Node
from tshol.index.cluster import bulk
from tshol.index.cluster.client import Client
from tshol.index.cluster.nodes import read_nodes
from tshol.settings.opensearch import OpenSearchSettings

TUNED, DEFAULT = "tuned", "default"
_PATIENCE_SECONDS = 3600
_WARM_UP_PAGES = 5000

_TEXT = {"type": "text", "analyzer": "syllables", "index_phrases": True, "index_options": "offsets"}
_TUNED_DEFINITION = {
    "settings": {
        "refresh_interval": -1,
        "translog": {"durability": "async", "flush_threshold_size": "4gb"},
        "analysis": {
            "tokenizer": {
                # The tsheg and the shad are punctuation; vowel signs and subjoined letters are not.
                "tsheg": {"type": "char_group", "tokenize_on_chars": ["whitespace", "punctuation"]}
            },
            "analyzer": {"syllables": {"tokenizer": "tsheg", "filter": ["lowercase"]}},
        },
    },
    "mappings": {
        "dynamic": False,
        "properties": {"title": _TEXT, "text": _TEXT, "date": {"type": "date"}},
    },
}
_MATCHES = {
    "phrases": {"type": "phrase"},
    "questions": {},
    "typos": {"fuzziness": "AUTO", "operator": "and"},
    "Wylie": {"operator": "and"},
    "plain phrases": {"operator": "and"},
}


def _documents(path: Path) -> Iterator[bytes]:
    """Lines go as they are, with no id, which spares the peer a look-up for each."""
    with path.open("rb") as lines:
        yield from (b'{"index":{}}\n' + line for line in lines)


def _encode(index: str, highlighting: bool, kind: str, query: Query) -> bytes:
    snippet: dict[str, Any] = {"number_of_fragments": 1, "fragment_size": 150}
    if kind == "phrases" and index == TUNED:
        # A phrase that index_phrases answers gets no highlight at all, unless the highlighter
        # has a query of its own. Slop keeps that one off the field of pairs.
        snippet["highlight_query"] = {"match_phrase": {"text": {"query": query.theirs, "slop": 1}}}
    match = {"query": query.theirs, "fields": ["title^2", "text"], **_MATCHES[kind]}
    body: dict[str, Any] = {"query": {"multi_match": match}, "_source": ["url", "title", "date"]}
    if highlighting:
        body["highlight"] = {"fields": {"text": snippet}}
    if kind == "phrases":  # Elsewhere it may stop counting, and so skip pages that cannot win.
        body["track_total_hits"] = True
    return load.request(f"/{index}/_search?request_cache=false", orjson.dumps(body))


def _has_highlight(answer: bytes) -> bool:
    return any("highlight" in hit for hit in orjson.loads(answer)["hits"]["hits"][:1])


class Peer:
    def __init__(self, node: Node) -> None:
        self.node = node
        self._client = Client(read_nodes(OpenSearchSettings(url=node.url), Path()))

    def ask(self, method: str, path: str, body: Any = None) -> Any:
        return self._client.request(method, path, body, seconds=_PATIENCE_SECONDS)

    def _fill(self, index: str, definition: dict[str, Any], documents: Iterator[bytes]) -> None:
        self.ask("PUT", f"/{index}-pages", definition | {"aliases": {index: {}}})
        self.ask("PUT", f"/{index}/_settings", {"number_of_replicas": 0})
        bulk.write(self._client, index, documents, (os.cpu_count() or 1) + 1)
        self.ask("POST", f"/{index}/_refresh")
        self.ask("POST", f"/{index}/_flush")

    def build(self, index: str, path: Path) -> float:
        """Seconds until the pages are searchable and on disk. Warming and merging are free."""
        definition = _TUNED_DEFINITION if index == TUNED else {}
        self._fill("warm-up", definition, islice(_documents(path), _WARM_UP_PAGES))
        self.ask("DELETE", "/warm-up-pages")
        started = time.perf_counter()
        self._fill(index, definition, _documents(path))
        seconds = time.perf_counter() - started
        self.merge(index)
        return seconds

    def merge(self, index: str) -> None:
        for step in ("_forcemerge?max_num_segments=1", "_refresh", "_flush"):
            self.ask("POST", f"/{index}/{step}")

    def megabytes(self, index: str) -> float:
        statistics = self.ask("GET", f"/{index}/_stats/store")["_all"]["primaries"]
        return float(statistics["store"]["size_in_bytes"]) / 1e6

    def server(self, index: str, *, highlighting: bool = True) -> Server:
        encode = partial(_encode, index, highlighting)
        return Server(self.node.url, (self.node.process.pid,), encode, _has_highlight)

    def restart(self, heap_megabytes: int) -> None:
        self.node.kill()
        self.node.start(heap_megabytes)
        self.node.wait()
        self.ask("GET", f"/_cluster/health/{TUNED}?wait_for_status=green&timeout=10m")
