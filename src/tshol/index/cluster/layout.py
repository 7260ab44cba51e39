"""What a collection keeps on the cluster, with P for its prefix.

P-7-1f3a9c02        generation 7: its pages, version chains, assets and description; never changed
P-7-1f3a9c02-draft  alias of that index until it is whole; every write goes through it
P-0-5be1d7c4-draft  a draft in which a large page is put together
P-kept              alias of each whole generation
P-live              alias of the live one; moving it is the switch
P-withheld          alias of P-withheld-list: erased pages that a kept generation still holds

An index is ours only if it has both such a name and such an alias.
"""

import os
import re
from base64 import b64decode, b64encode
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any, NamedTuple

import orjson

from tshol.files.zstd_blocks import pack, unpack
from tshol.index.engine import FACETS, TEXT_FIELDS, Generation

DESCRIPTION_ID = "description"
WITHHELD_ID = "withheld"
PARTLY_INDEXED = "partly_indexed"
"""An asset: by page id, the words on a page that the cluster could not take whole."""
RECORD_COLUMN = "record_column"
"""The record of a page or of a version chain. A stored field, as blobs have, would be unpacked for
each hit together with the copy of all its terms that the cluster keeps for recovery."""
PART_BYTES = 700_000
"""In base64 it fits into 1 MiB, which is nginx's default limit on a request."""


class Names(NamedTuple):
    prefix: str

    @property
    def live(self) -> str:
        return f"{self.prefix}-live"

    @property
    def kept(self) -> str:
        return f"{self.prefix}-kept"

    @property
    def withheld(self) -> str:
        return f"{self.prefix}-withheld"

    def new_index(self, number: int) -> str:
        """Never used before, so a name always means the same pages."""
        return f"{self.prefix}-{number}-{os.urandom(4).hex()}"

    def number(self, index: str) -> int | None:
        found = re.fullmatch(rf"{self.prefix}-(\d+)-[0-9a-f]{{8}}", index)
        return int(found[1]) if found else None


def draft_alias(index: str) -> str:
    return f"{index}-draft"


class Description(NamedTuple):
    generation: Generation
    assets: dict[str, list[str]]
    """For each asset, the ids of the documents that hold its parts."""
    shards: int
    records: dict[str, list[str]]
    """The same for each record that is too long for its own document, by that document's id."""

    def encode(self) -> bytes:
        return orjson.dumps(tuple(self))

    @classmethod
    def decode(cls, blob: bytes) -> "Description":
        generation, assets, shards, *records = orjson.loads(blob)
        return cls(Generation.from_fields(generation), assets, shards, dict(*records))


def blob_document(content: bytes) -> dict[str, str]:
    """It has no indexed field, so no plan matches it and no statistic counts it."""
    return {"record": b64encode(pack(content)).decode()}


def parts_of(content: bytes) -> Iterator[tuple[str, bytes]]:
    """Each with an id that is made from its content."""
    for start in range(0, len(content), PART_BYTES):
        part = content[start : start + PART_BYTES]
        yield "part-" + blake2b(part, digest_size=16).hexdigest(), part


def stored_record(document: Any) -> bytes:
    return b64decode(document["fields"]["record"][0])


def stored_blob(document: Any) -> bytes:
    return unpack(stored_record(document))


def mappings() -> dict[str, Any]:
    fields: dict[str, Any] = {
        name: {"type": "text", "analyzer": "whitespace", "index_options": detail}
        for name, detail in TEXT_FIELDS.items()
    }
    for name, detail in TEXT_FIELDS.items():
        if detail == "positions":  # A phrase may span two values of a long field.
            fields[name]["position_increment_gap"] = 0
    fields |= {name: {"type": "keyword"} for name in FACETS}
    fields |= {name: {"type": "long"} for name in ("id", "group", "arrival", "day", "recency")}
    fields["versions"] = {"type": "text", "analyzer": "whitespace", "index_options": "docs"}
    fields["record"] = {"type": "binary", "store": True}
    fields[RECORD_COLUMN] = {"type": "binary", "doc_values": True}
    return {"dynamic": "strict", "_source": {"enabled": False}, "properties": fields}
