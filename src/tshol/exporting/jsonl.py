"""Writing JSON Lines: one page a line."""

from collections.abc import Iterable
from typing import BinaryIO

import orjson

from tshol.exporting.items import ExportedPage
from tshol.store.page_types import NOSNIPPET
from tshol.text.editions.details import Details, to_json

_CONTENT = ("url", "title", "text", "date", "language", "fetched_at", "sha256")
OWN_NAMES = frozenset((*_CONTENT, "noarchive", "nosnippet", "version_state", "moved_to"))
"""Any other name in a line is one of the page's fields, or its `places`."""


def write_jsonl(pages: Iterable[ExportedPage], stream: BinaryIO) -> int:
    count = 0
    for url, page, state, moved_to in pages:
        record = {
            "url": url,
            "title": page.title,
            "text": page.text,
            "date": page.date,
            "language": page.language,
            "fetched_at": page.fetched_at,
            "sha256": page.sha256,
            "noarchive": bool(page.noarchive),
        }
        if page.noarchive == NOSNIPPET:
            record["nosnippet"] = True
        if state:
            record["version_state"] = state.value
        if moved_to:
            record["moved_to"] = moved_to
        line = orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)
        if page.details and (others := _others(Details.decode(page.details))):
            line = b"%b,%b\n" % (line[:-2], to_json(others)[1:].encode())
        stream.write(line)
        count += 1
    return count


def _others(details: Details) -> dict[str, object]:
    """A field that has one of the line's own names is written with `field_` before it."""
    own = OWN_NAMES | {"places"} if details.places else OWN_NAMES
    others = {
        f"field_{name}" if name.strip().lower() in own else name: value
        for name, value in details.fields.items()
    }
    return others | {"places": details.places} if details.places else others
