"""What a collection keeps on the cluster, with P for its prefix.

P-7-1f3a9c02        generation 7: its pages, version chains, assets and description; never changed
P-7-1f3a9c02-draft  alias of that index until it is whole; every write goes through it
P-kept              alias of each whole generation
P-live              alias of the live one; moving it is the switch
P-withheld          alias of P-withheld-list: erased pages that a kept generation still holds

An index is ours only if it has both such a name and such an alias.
"""

import os
import re
from base64 import b64decode, b64encode
from typing import Any, NamedTuple

import orjson

from tshol.files.zstd_blocks import pack, unpack
from tshol.index.engine import FACETS, TEXT_FIELDS, Generation
from tshol.settings.opensearch import OpenSearchSettings

DESCRIPTION_ID = "description"
WITHHELD_ID = "withheld"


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

    def encode(self) -> bytes:
        return orjson.dumps(tuple(self))

    @classmethod
    def decode(cls, blob: bytes) -> "Description":
        generation, assets, shards = orjson.loads(blob)
        return cls(Generation.from_fields(generation), assets, shards)


def blob_document(content: bytes) -> dict[str, str]:
    """It has no indexed field, so no plan matches it and no statistic counts it."""
    return {"record": b64encode(pack(content)).decode()}


def stored_record(document: Any) -> bytes:
    return b64decode(document["fields"]["record"][0])


def stored_blob(document: Any) -> bytes:
    return unpack(stored_record(document))


def replica_settings(settings: OpenSearchSettings) -> dict[str, Any]:
    return {"auto_expand_replicas": f"0-{settings.replicas}"}


def mappings() -> dict[str, Any]:
    fields: dict[str, Any] = {
        name: {"type": "text", "analyzer": "whitespace", "index_options": detail}
        for name, detail in TEXT_FIELDS.items()
    }
    fields |= {name: {"type": "keyword"} for name in FACETS}
    fields |= {name: {"type": "long"} for name in ("id", "group", "arrival", "day", "recency")}
    fields["versions"] = {"type": "text", "analyzer": "whitespace", "index_options": "docs"}
    fields["record"] = {"type": "binary", "store": True}
    return {"dynamic": "strict", "_source": {"enabled": False}, "properties": fields}
