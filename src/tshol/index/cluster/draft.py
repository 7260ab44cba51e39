"""Writing the next generation: the cluster clones the last one, and only changes are sent."""

import logging
import time
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

import orjson

from tshol.errors import UnavailableError
from tshol.index.cluster import bulk, large_pages, layout
from tshol.index.cluster.catalog import Catalog, join_parts
from tshol.index.cluster.client import WRITE_SECONDS, RefusedError
from tshol.index.cluster.layout import PARTLY_INDEXED, RECORD_COLUMN
from tshol.index.engine import TEXT_FIELDS, Assets, Document, Generation, VersionChain
from tshol.index.stored_fields import Record
from tshol.index.terms import PAIR_JOINT
from tshol.settings.opensearch import OpenSearchSettings

logger = logging.getLogger(__name__)

_LARGEST_ORDINARY_ITEM = 1_000_000
_FLUSH_SECONDS = 600.0
_MERGE_SECONDS = 3600.0
_TERMS_A_SEGMENT = 300_000_000  # About 3 GB. The cluster never merges one of over 5 GB again.
_SEGMENTS_OF_CHANGES = 2
_REPLICA_GRACE_SECONDS = 5.0
_ABANDON_SECONDS = 5.0
_SEALED = {"blocks.write": True, "unassigned.node_left.delayed_timeout": None}
_WRITABLE = {
    "blocks.write": False,
    "unassigned.node_left.delayed_timeout": 0,
    "refresh_interval": -1,
    "max_terms_count": 2**31 - 1,
}


def _page_document(document: Document) -> dict[str, Any]:
    fields = document._asdict()
    del fields["record"]
    for name in TEXT_FIELDS:
        # Lucene weighs a term against the pages that have its field, not against all pages.
        # So each page has each field, if only with a term that no query holds.
        if not fields[name] or fields[name].isspace():
            fields[name] = PAIR_JOINT
    return fields


class ClusterDraft:
    def __init__(
        self,
        catalog: Catalog,
        settings: OpenSearchSettings,
        number: int,
        base: Generation | None,
        switch: Callable[[str], None],
    ) -> None:
        self._catalog, self._client, self._switch = catalog, catalog.client, switch
        self._in_flight, self._replicas = settings.bulk_requests, settings.replicas
        self._index = catalog.names.new_index(number)
        self._inherited: dict[str, list[str]] = {}
        self._records: dict[str, list[str]] = {}
        self._partly_indexed: dict[str, str] = {}
        self._switching, self._is_update = False, base is not None
        catalog.delete(catalog.drafts())
        definition: dict[str, Any] = {
            "settings": dict(_WRITABLE),
            "aliases": {layout.draft_alias(self._index): {}},
        }
        if base:
            source = catalog.index_of(base.number)
            for description in catalog.descriptions([source]):
                self._inherited, self._records = description.assets, description.records
            if listed := self._inherited.get(PARTLY_INDEXED):
                joined = join_parts(self._client, source, {PARTLY_INDEXED: listed})
                self._partly_indexed = orjson.loads(joined[PARTLY_INDEXED])
            path = f"/{source}/_clone/{self._index}"
        else:
            definition["settings"]["number_of_shards"] = settings.shards
            definition["mappings"] = layout.mappings()
            path = f"/{self._index}"
        self._held: set[str] = set().union(*self._inherited.values(), *self._records.values())
        """The parts that the index has."""
        try:
            catalog.create(path, definition, self._replicas)
            self._await_copies()
        except BaseException:
            self.abandon()
            raise

    def _await_copies(self) -> None:
        """Wait while shards are being copied. A replica that finds no node holds nothing up."""
        path, moving_at = f"/_cluster/health/{self._index}", time.monotonic()
        while True:
            health = self._client.request("GET", path, seconds=WRITE_SECONDS)
            if health["initializing_shards"]:
                moving_at = time.monotonic()
            stalled = time.monotonic() - moving_at
            if health["status"] == "green":
                return
            if health["status"] == "yellow" and stalled > _REPLICA_GRACE_SECONDS:
                return
            if stalled > WRITE_SECONDS:
                raise UnavailableError(
                    f"OpenSearch has no node for the index {self._index}. Are its disks full? "
                    "GET /_cluster/allocation/explain tells why."
                )
            time.sleep(0.05)

    def _write(self, items: Iterable[bytes]) -> None:
        bulk.write(self._client, layout.draft_alias(self._index), items, self._in_flight)

    def _in_parts(self, content: bytes) -> list[str]:
        """Writes those that the index lacks, and returns the ids of all."""
        identities = []

        def missing() -> Iterator[bytes]:
            for identity, part in layout.parts_of(content):
                identities.append(identity)
                if identity not in self._held:
                    self._held.add(identity)
                    yield bulk.put(identity, layout.blob_document(part))

        self._write(missing())
        return identities

    def _record_field(self, identity: int | str, record: bytes) -> dict[str, str]:
        if len(record) > layout.PART_BYTES:
            self._records[str(identity)] = self._in_parts(record)
            return {RECORD_COLUMN: ""}
        self._records.pop(str(identity), None)
        return {RECORD_COLUMN: b64encode(record).decode()}

    def delete(self, ids: Iterable[int]) -> None:
        def items() -> Iterator[bytes]:
            for identity in ids:
                self._records.pop(str(identity), None)
                self._partly_indexed.pop(str(identity), None)
                yield bulk.erase(identity)

        self._write(items())

    def add(self, documents: Iterable[Document]) -> None:
        def items() -> Iterator[bytes]:
            for document in documents:
                fields = _page_document(document) | self._record_field(document.id, document.record)
                item = bulk.put(document.id, fields)
                if len(item) <= _LARGEST_ORDINARY_ITEM:
                    yield item
                else:
                    del item
                    self._add_large(document, fields)

        self._write(items())

    def _add_large(self, document: Document, fields: dict[str, Any]) -> None:
        """One that the cluster cannot take whole still counts as a page, and keeps its text."""
        self._records[str(document.id)] = self._in_parts(document.record)
        fields[RECORD_COLUMN] = ""
        try:
            large_pages.add_whole(self._catalog, self._index, self._replicas, fields)
        except RefusedError as refusal:
            share = large_pages.add_beginning(self._client, self._index, fields)
            if share < 1:
                words = self._partly_indexed[str(document.id)] = (
                    f"Only the first {int(100 * share)}% can be searched. {refusal} "
                    "When that is mended, run: tshol index --rebuild"
                )
                logger.warning("%s: %s", Record(document.record).metadata.url, words)

    def add_version_chains(self, chains: Iterable[VersionChain]) -> None:
        def item(chain: VersionChain) -> bytes:
            identity = f"versions-{chain.id}"
            record = self._record_field(identity, chain.record)
            return bulk.put(identity, {"versions": chain.terms, **record})

        self._write(map(item, chains))

    def _other_items(self, generation: Generation, assets: Assets, shards: int) -> Iterator[bytes]:
        if self._partly_indexed:
            assets = assets | {PARTLY_INDEXED: orjson.dumps(self._partly_indexed)}
        parts = {
            name: self._inherited[name] if content is None else self._in_parts(content)
            for name, content in assets.items()
        }
        yield from map(bulk.erase, self._held.difference(*parts.values(), *self._records.values()))
        description = layout.Description(generation, parts, shards, self._records)
        yield bulk.put(layout.DESCRIPTION_ID, layout.blob_document(description.encode()))

    def _check_no_copy_failed(self, answer: Any) -> None:
        if answer["_shards"]["failed"]:
            self._client.check_shards(answer)

    def _merge(self, terms_a_shard: int) -> None:
        """A search looks up each of its terms in each segment. The smallest are merged first."""
        most = 1 + terms_a_shard // _TERMS_A_SEGMENT + self._is_update * _SEGMENTS_OF_CHANGES
        path = f"/{self._index}/_forcemerge?max_num_segments={most}&flush=false"
        try:
            self._client.send("POST", path, None, _MERGE_SECONDS)
        except UnavailableError as error:
            logger.warning("Searches may be slower, as the index was not merged. %s", error)

    def commit(self, generation: Generation, assets: Assets) -> None:
        client, index = self._client, self._index
        shards = len(client.request("GET", f"/{index}/_search_shards")["shards"])
        self._write(self._other_items(generation, assets, shards))
        self._await_copies()
        self._merge(generation.terms // shards)
        for step in ("_refresh", "_flush"):
            check = self._check_no_copy_failed
            client.request("POST", f"/{index}/{step}", seconds=_FLUSH_SECONDS, check=check)
        client.request("PUT", f"/{index}/_settings", _SEALED, seconds=WRITE_SECONDS)
        if (held := self._catalog.count_pages(index)) != generation.pages:
            raise UnavailableError(
                f"OpenSearch holds {held:,} of {generation.pages:,} pages, so the live "
                "index was left as it is. Run: tshol index --rebuild"
            )
        self._switching = True
        self._switch(index)

    def abandon(self) -> None:
        # A switch whose answer was lost may still happen. If not, the next draft clears this one.
        if not self._switching:
            with suppress(UnavailableError):
                self._catalog.delete([self._index], _ABANDON_SECONDS)
