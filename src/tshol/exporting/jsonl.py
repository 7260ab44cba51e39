"""Writing JSON Lines: one page a line."""

from collections.abc import Iterable
from typing import BinaryIO

import orjson

from tshol.exporting.items import ExportedPage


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
        if state:
            record["version_state"] = state.value
        if moved_to:
            record["moved_to"] = moved_to
        stream.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
        count += 1
    return count
