"""Finding, making and switching the indices under one prefix."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from tshol.errors import UnavailableError
from tshol.index.cluster.client import LOOKUP_SECONDS, WRITE_SECONDS, Client, RefusedError
from tshol.index.cluster.layout import DESCRIPTION_ID, Description, Names, draft_alias, stored_blob
from tshol.index.cluster.queries import translate
from tshol.index.plan import EVERYTHING

_NO_INDEX = "index_not_found_exception"
_ZONES = re.compile(r"multiple of total awareness attributes \[(\d+)\]")


def fetch(
    client: Client, wanted: Sequence[dict[str, Any]], seconds: float = LOOKUP_SECONDS
) -> list[Any]:
    """Documents by `_index` and `_id`; None for each that is known not to exist."""

    def check(answer: Any) -> None:
        if "docs" not in answer:
            raise client.refusal(400, {"type": "unexpected answer", "reason": "is it OpenSearch?"})
        for document in answer["docs"]:
            kind = document.get("error", {}).get("type", _NO_INDEX)
            if kind != _NO_INDEX:
                raise client.refusal(503, document["error"])

    if not wanted:
        return []
    answer = client.request("POST", "/_mget", {"docs": wanted}, seconds=seconds, check=check)
    return [document if document.get("found") else None for document in answer["docs"]]


def with_record(index: str, identity: str) -> dict[str, Any]:
    return {"_index": index, "_id": identity, "stored_fields": ["record"]}


def join_parts(client: Client, index: str, wanted: Mapping[str, list[str]]) -> dict[str, bytes]:
    """Blobs by name, given the ids of their parts."""
    asked = [with_record(index, part) for parts in wanted.values() for part in parts]
    found = fetch(client, asked, WRITE_SECONDS)
    if not all(found):
        raise UnavailableError("The index was replaced while it was read. Try again.")
    blobs = map(stored_blob, found)
    return {name: b"".join(islice(blobs, len(parts))) for name, parts in wanted.items()}


class Catalog:
    def __init__(self, client: Client, names: Names) -> None:
        self.client, self.names = client, names

    def _aliases(self) -> dict[str, Any]:
        answer = self.client.request("GET", f"/{self.names.prefix}-*/_alias")
        numbered = [index for index in answer if self.names.number(index) is not None]
        numbered.sort(key=lambda index: self.names.number(index) or 0)
        return {index: answer[index]["aliases"] for index in numbered}

    def kept(self) -> list[str]:
        """Oldest first."""
        return [index for index, aliases in self._aliases().items() if self.names.kept in aliases]

    def drafts(self) -> list[str]:
        return [index for index, names in self._aliases().items() if draft_alias(index) in names]

    def index_of(self, number: int) -> str:
        for index in reversed(self.kept()):
            if self.names.number(index) == number:
                return index
        raise self.client.refusal(404, {"type": _NO_INDEX, "reason": f"generation {number}"})

    def descriptions(self, indices: Iterable[str]) -> list[Description]:
        found = fetch(self.client, [with_record(index, DESCRIPTION_ID) for index in indices])
        return [Description.decode(stored_blob(document)) for document in found if document]

    def count_pages(self, index: str) -> int:
        every_page, check = {"query": translate(EVERYTHING)}, self.client.check_shards
        return int(
            self.client.request("POST", f"/{index}/_count", every_page, check=check)["count"]
        )

    def create(self, path: str, definition: dict[str, Any], replicas: int) -> None:
        """A cluster may demand as many copies in each zone. Then it gets the next such number."""

        def attempt(copies: int) -> None:
            settings = definition["settings"] | {"auto_expand_replicas": f"0-{copies - 1}"}
            body = definition | {"settings": settings}
            self._change("PUT", path, body, done_already="resource_already_exists_exception")

        try:
            attempt(replicas + 1)
        except RefusedError as error:
            if not (zones := _ZONES.search(str(error))):
                raise
            attempt((replicas // int(zones[1]) + 1) * int(zones[1]))

    def delete(self, indices: Iterable[str], seconds: float = WRITE_SECONDS) -> None:
        for index in indices:
            self._change("DELETE", f"/{index}", None, done_already=_NO_INDEX, seconds=seconds)

    def _change(
        self, method: str, path: str, body: Any, done_already: str, seconds: float = WRITE_SECONDS
    ) -> None:
        try:
            self.client.request(method, path, body, seconds=seconds)
        except RefusedError as error:
            if error.kind != done_already:
                raise

    def switch(self, index: str) -> None:
        """In one step the index stops being a draft, is kept, and is the only live one."""
        names = self.names
        actions = [{"remove": {"index": old, "alias": names.live}} for old in self.kept()]
        actions.append({"remove": {"index": index, "alias": draft_alias(index)}})
        actions += [{"add": {"index": index, "alias": name}} for name in (names.kept, names.live)]
        self.client.request("POST", "/_aliases", {"actions": actions}, seconds=WRITE_SECONDS)
