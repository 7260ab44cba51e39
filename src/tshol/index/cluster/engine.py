"""Generations as indices behind an alias, and how every server comes to see a change."""

import threading
import time
from collections.abc import Collection, Mapping
from math import inf
from typing import Any, NamedTuple

import orjson

from tshol.errors import DamagedIndexError, NoIndexError, TsholError
from tshol.index.cluster import bulk, layout
from tshol.index.cluster.catalog import Catalog, fetch, join_parts, with_record
from tshol.index.cluster.client import WRITE_SECONDS, Client
from tshol.index.cluster.layout import DESCRIPTION_ID, WITHHELD_ID, Description, Names
from tshol.index.cluster.nodes import read_nodes
from tshol.index.cluster.prefix import PREFIX_FILE, checked_prefix, record_prefix, recorded_prefix
from tshol.index.cluster.reader import ClusterReader
from tshol.index.engine import Draft, Generation, IndexReader
from tshol.settings import Settings

LEASE_SECONDS = 0.1
"""A reader caches which index is live for this long, and a writer waits as long after a change.

So a change holds everywhere once it is reported, though a busy server seldom asks.
"""


class _Lease(NamedTuple):
    asked_at: float
    state: tuple[str, int | None]
    """The live index, and the version of the list of withheld pages."""
    reader: ClusterReader


class ClusterEngine:
    def __init__(self, settings: Settings) -> None:
        self._directory, self._settings = settings.directory, settings.opensearch
        self._deadline = settings.search.deadline
        given = self._settings.prefix
        self._given_prefix = given and checked_prefix(given, "The OpenSearch prefix")
        self._client = Client(read_nodes(self._settings, self._directory))
        self._lease: _Lease | None = None
        self._renewing = threading.Lock()

    def _names(self) -> Names | None:
        prefix = self._given_prefix or recorded_prefix(self._directory)
        return Names(prefix) if prefix else None

    def _own_catalog(self) -> Catalog:
        """For writing, which only the data directory that made the indices may do."""
        given, prefix = self._given_prefix, recorded_prefix(self._directory)
        if not prefix or (given and given != prefix):
            if given and Catalog(self._client, Names(given)).kept():
                raise TsholError(
                    f"The prefix {given} belongs to another data directory. Choose another one, "
                    f"or take it over by writing it into {self._directory / PREFIX_FILE}."
                )
            prefix = record_prefix(self._directory, given)
        return Catalog(self._client, Names(prefix))

    def describe(self) -> dict[str, str]:
        names = self._names()
        return {
            "engine": "opensearch",
            "location": self._client.addresses,
            "prefix": names.prefix if names else "",
        }

    def reader(self) -> IndexReader:
        lease, now = self._lease, time.monotonic()
        if lease and now - lease.asked_at < LEASE_SECONDS:
            return lease.reader
        names = self._names()
        if names is None:
            self._check_reachable()
            raise NoIndexError(
                f"{self._directory} has published nothing to OpenSearch yet. Run tshol index, or "
                "give the prefix that tshol status shows (serve --prefix, TSHOL_OPENSEARCH_PREFIX)."
            )
        list_version = {"_index": names.withheld, "_id": WITHHELD_ID, "_source": False}
        wanted = [with_record(names.live, DESCRIPTION_ID), list_version]
        live, withheld = fetch(self._client, wanted, self._deadline)
        if live is None and (kept := Catalog(self._client, names).kept()):
            # A first publish may have ended between the two requests.
            if not fetch(self._client, wanted[:1], self._deadline)[0]:
                raise DamagedIndexError.naming(f"{kept[-1]} is there, but no index is live")
            return self.reader()
        if live is None:
            raise NoIndexError(
                f"OpenSearch at {self._client.addresses} has no index with the prefix "
                f"{names.prefix}. Run: tshol index"
            )
        state = live["_index"], withheld and withheld["_version"]
        reader = lease.reader if lease and lease.state == state else self._open(names, live)
        with self._renewing:
            latest = self._lease
            if latest and latest.state == state:
                reader = latest.reader
            if not latest or latest.asked_at < now:
                self._lease = _Lease(now, state, reader)
        return reader

    def _check_reachable(self) -> None:
        """So that a cluster that is down is reported as that, and not as an empty index."""
        self._client.request("GET", "/")

    def _erased(self, names: Names) -> tuple[list[list[int]] | None, list[str]]:
        """The list of withheld pages, and the ids of its parts if it is long."""
        (document,) = fetch(self._client, [with_record(names.withheld, WITHHELD_ID)])
        held = orjson.loads(layout.stored_blob(document)) if document else None
        if not isinstance(held, dict):
            return held, []
        return orjson.loads(join_parts(self._client, names.withheld, held)["parts"]), held["parts"]

    def _open(self, names: Names, live: Any) -> ClusterReader:
        description = Description.decode(layout.stored_blob(live))
        description.generation.require_current_format()
        if (erased := self._erased(names)[0]) is None:
            raise DamagedIndexError.naming(f"{names.withheld} is missing")
        withheld = [page for page, change in erased if change > description.generation.change]
        reader = ClusterReader(self._client, live["_index"], description, withheld, self._deadline)
        reader.load_assets(self._lease and self._lease.reader)
        return reader

    def verify(self, number: int | None = None, *, thorough: bool = False) -> None:
        """The cluster checks its own files. This sees that every page and asset is there."""
        if number is None:
            self._lease = self._lease and self._lease._replace(asked_at=-inf)
            number = self.reader().generation.number
        names = self._names()
        assert names
        catalog = Catalog(self._client, names)
        index = catalog.index_of(number)
        descriptions = catalog.descriptions([index])
        if not descriptions:
            raise DamagedIndexError.naming(f"{index} has lost its description")
        ((generation, assets, _, records),) = descriptions
        if (held := catalog.count_pages(index)) != generation.pages:
            raise DamagedIndexError.naming(f"{index} has {held:,} of {generation.pages:,} pages")
        for blobs, what in ((assets, "its vocabulary"), (records, "a long text")):
            parts = [{"_index": index, "_id": part} for listed in blobs.values() for part in listed]
            if not all(fetch(self._client, parts)):
                raise DamagedIndexError.naming(f"{index} has lost part of {what}")

    def last_number(self) -> int:
        names = self._names()
        kept = Catalog(self._client, names).kept() if names else []
        return (names and kept and names.number(kept[-1])) or 0

    def generations(self) -> list[Generation]:
        names = self._names()
        if names is None:
            self._check_reachable()
            return []
        catalog = Catalog(self._client, names)
        return [description.generation for description in catalog.descriptions(catalog.kept())]

    def live(self) -> Generation | None:
        names = self._names()
        if names is None:
            self._check_reachable()
            return None
        found = Catalog(self._client, names).descriptions([names.live])
        return found[0].generation if found else None

    def draft(self, number: int, base: Generation | None) -> Draft:
        from tshol.index.cluster.draft import ClusterDraft

        return ClusterDraft(self._own_catalog(), self._settings, number, base, self._switch)

    def _switch(self, index: str) -> None:
        self._own_catalog().switch(index)
        time.sleep(LEASE_SECONDS)

    def activate(self, number: int) -> None:
        self._switch(self._own_catalog().index_of(number))

    def keep_only(self, numbers: Collection[int]) -> None:
        catalog = self._own_catalog()
        unwanted = [i for i in catalog.kept() if catalog.names.number(i) not in numbers]
        catalog.delete([*unwanted, *catalog.drafts()])

    def withhold(self, erased: Mapping[int, int]) -> None:
        catalog, listed = self._own_catalog(), sorted(map(list, erased.items()))
        before, old_parts = self._erased(catalog.names)
        if listed == before:
            return
        alias = catalog.names.withheld
        definition = {
            "settings": {"number_of_shards": 1},
            "mappings": layout.mappings(),
            "aliases": {alias: {}},
        }
        catalog.create(f"/{alias}-list", definition, self._settings.replicas)
        content = orjson.dumps(listed)
        parts = dict(layout.parts_of(content)) if len(content) > layout.PART_BYTES else {}
        items = (bulk.put(name, layout.blob_document(part)) for name, part in parts.items())
        bulk.write(self._client, alias, items)
        path = f"/{alias}/_doc/{WITHHELD_ID}?require_alias=true&refresh=true"
        document = layout.blob_document(orjson.dumps({"parts": list(parts)}) if parts else content)
        self._client.request("PUT", path, document, seconds=WRITE_SECONDS)
        time.sleep(LEASE_SECONDS)
        bulk.write(self._client, alias, map(bulk.erase, set(old_parts).difference(parts)))
