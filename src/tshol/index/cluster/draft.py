"""Writing the next generation: the cluster clones the last one, and only changes are sent."""

import time
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from hashlib import blake2b
from typing import Any

from tshol.errors import UnavailableError
from tshol.index.cluster import bulk, layout
from tshol.index.cluster.catalog import Catalog
from tshol.index.cluster.client import WRITE_SECONDS
from tshol.index.engine import TEXT_FIELDS, Assets, Document, Generation, VersionChain
from tshol.index.terms import PAIR_JOINT
from tshol.settings.opensearch import OpenSearchSettings

_ASSET_PART_BYTES = 2_000_000
_FLUSH_SECONDS = 600.0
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
    for name in TEXT_FIELDS:
        # Lucene weighs a term against the pages that have its field, not against all pages.
        # So each page has each field, if only with a term that no query holds.
        if not fields[name] or fields[name].isspace():
            fields[name] = PAIR_JOINT
    fields["record"] = b64encode(document.record).decode()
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
        self._in_flight = settings.bulk_requests
        self._index = catalog.names.new_index(number)
        self._inherited: dict[str, list[str]] = {}
        self._switching = False
        catalog.delete(catalog.drafts())
        definition: dict[str, Any] = {
            "settings": _WRITABLE | layout.replica_settings(settings),
            "aliases": {layout.draft_alias(self._index): {}},
        }
        if base:
            source = catalog.index_of(base.number)
            for description in catalog.descriptions([source]):
                self._inherited = description.assets
            path = f"/{source}/_clone/{self._index}"
        else:
            definition["settings"]["number_of_shards"] = settings.shards
            definition["mappings"] = layout.mappings()
            path = f"/{self._index}"
        try:
            catalog.create(path, definition)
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

    def delete(self, ids: Iterable[int]) -> None:
        self._write(map(bulk.erase, ids))

    def add(self, documents: Iterable[Document]) -> None:
        self._write(bulk.put(document.id, _page_document(document)) for document in documents)

    def add_version_chains(self, chains: Iterable[VersionChain]) -> None:
        self._write(
            bulk.put(
                f"versions-{chain.id}",
                {"versions": chain.terms, "record": b64encode(chain.record).decode()},
            )
            for chain in chains
        )

    def _other_items(self, generation: Generation, assets: Assets) -> Iterator[bytes]:
        """Parts of assets are named by their content, so those that the base has are not sent."""
        parts: dict[str, list[str]] = {name: [] for name in assets}
        inherited = set().union(*self._inherited.values())
        for name, content in assets.items():
            if content is None:
                parts[name] = self._inherited[name]
                continue
            for start in range(0, len(content), _ASSET_PART_BYTES):
                part = content[start : start + _ASSET_PART_BYTES]
                identity = "asset-" + blake2b(part, digest_size=16).hexdigest()
                parts[name].append(identity)
                if identity not in inherited:
                    yield bulk.put(identity, layout.blob_document(part))
        yield from map(bulk.erase, inherited.difference(*parts.values()))
        shards = len(self._client.request("GET", f"/{self._index}/_search_shards")["shards"])
        description = layout.Description(generation, parts, shards)
        yield bulk.put(layout.DESCRIPTION_ID, layout.blob_document(description.encode()))

    def _check_no_copy_failed(self, answer: Any) -> None:
        if answer["_shards"]["failed"]:
            self._client.check_shards(answer)

    def commit(self, generation: Generation, assets: Assets) -> None:
        client, index = self._client, self._index
        self._write(self._other_items(generation, assets))
        self._await_copies()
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
