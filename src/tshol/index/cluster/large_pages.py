"""Indexing a page whose terms do not fit into one request.

They are sent in pieces to a staging index, which unlike a generation keeps what it is sent. The
cluster then copies the whole document into the draft, so the page matches and scores as any other.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tshol.index.cluster import bulk, layout
from tshol.index.cluster.catalog import Catalog
from tshol.index.cluster.client import Client, RefusedError, TooLargeError
from tshol.index.engine import TEXT_FIELDS

_PIECE_BYTES = 200_000
_PIECES_AT_ONCE = 40
"""As many as fit into 10 MiB, which is a common limit."""
_COPY_SECONDS = 600.0
_FILL_IN = "for (piece in params.pieces) { ctx._source[piece[0]][piece[1]] = piece[2] }"
Fields = dict[str, Any]


def _pieces(terms: str) -> Iterator[str]:
    encoded, start = terms.encode(), 0
    while start < len(encoded):
        end = encoded.find(b" ", start + _PIECE_BYTES) + 1 or len(encoded)
        yield encoded[start:end].decode()
        start = end


def _long_fields(fields: Fields) -> dict[str, list[str]]:
    """As lists, whose values the mapping joins without a gap."""
    pieces = {name: list(_pieces(fields[name])) for name in TEXT_FIELDS}
    return {name: values for name, values in pieces.items() if len(values) > 1}


def _check_memory(client: Client, size: int) -> None:
    """A node refuses a request larger than its limit, but would try to put such a page together."""
    limits = []
    with suppress(RefusedError):
        nodes = client.request("GET", "/_nodes/data:true/stats/indexing_pressure")["nodes"]
        limits = [node["indexing_pressure"]["memory"]["limit_in_bytes"] for node in nodes.values()]
    if limits and size > min(limits):
        raise TooLargeError(
            f"Its terms take {size / 1e6:,.0f} MB, and the nodes have {min(limits) / 1e6:,.0f} MB "
            "for indexing (indexing_pressure.memory.limit, a tenth of the heap)."
        )


def add_whole(catalog: Catalog, draft: str, replicas: int, fields: Fields) -> None:
    """Raises RefusedError if the cluster cannot take it, or does not permit a step."""
    client, long = catalog.client, _long_fields(fields)
    item = bulk.put(fields["id"], fields | long)
    _check_memory(client, len(item))
    with suppress(TooLargeError):
        return bulk.write(client, layout.draft_alias(draft), [item])
    del item
    staging = catalog.names.new_index(0)
    alias = layout.draft_alias(staging)  # So that the next publish deletes one that is left over.
    definition = {
        "settings": {"number_of_shards": 1, "refresh_interval": -1},
        "mappings": {"enabled": False},
        "aliases": {alias: {}},
    }
    catalog.create(f"/{staging}", definition, replicas)
    try:
        blanks = {name: [""] * len(values) for name, values in long.items()}
        bulk.write(client, alias, [bulk.put(fields["id"], fields | blanks)])
        _fill_in(client, alias, fields["id"], long)
        client.request("POST", f"/{staging}/_refresh", seconds=_COPY_SECONDS)
        _copy(client, staging, layout.draft_alias(draft))
    finally:
        catalog.delete([staging])
    return None


def _fill_in(client: Client, alias: str, identity: int, long: dict[str, list[str]]) -> None:
    """Each piece has its place, so one that is sent twice does no harm."""
    pieces = [(name, *piece) for name, values in long.items() for piece in enumerate(values)]
    at_once = _PIECES_AT_ONCE
    while pieces:
        script = {"source": _FILL_IN, "params": {"pieces": pieces[:at_once]}}
        try:
            bulk.write(client, alias, [bulk.update(identity, script)])
            del pieces[:at_once]
        except TooLargeError:
            if not (at_once := at_once // 2):
                raise


def _copy(client: Client, source: str, alias: str) -> None:
    body = {"source": {"index": source}, "dest": {"index": alias}}
    answer = client.request("POST", "/_reindex?require_alias=true", body, seconds=_COPY_SECONDS)
    if answer["created"] + answer["updated"] != 1:
        raise client.refusal(502, {"type": "incomplete", "reason": "the page was not copied"})


def add_beginning(client: Client, draft: str, fields: Fields) -> float:
    """Indexes as much as one request takes, and returns its share of the page."""
    long = _long_fields(fields)
    share = min(1.0, _PIECES_AT_ONCE / max(1, sum(map(len, long.values()))))
    while True:
        cut = {name: values[: max(1, int(share * len(values)))] for name, values in long.items()}
        try:
            bulk.write(client, layout.draft_alias(draft), [bulk.put(fields["id"], fields | cut)])
        except TooLargeError:
            if all(len(values) == 1 for values in cut.values()):
                raise
            share /= 2
        else:
            return min((len(cut[name]) / len(long[name]) for name in long), default=1.0)
