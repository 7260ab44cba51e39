"""Writing JSON Lines: one page a line."""

from collections.abc import Iterable
from typing import BinaryIO

import orjson

from tshol.store.pages import StoredPage


def write_jsonl(pages: Iterable[StoredPage], stream: BinaryIO) -> int:
    count = 0
    for page in pages:
        record = {
            "url": page.url,
            "title": page.title,
            "text": page.text,
            "date": page.date,
            "language": page.language,
            "fetched_at": page.fetched_at,
            "sha256": page.sha256,
            "noarchive": bool(page.noarchive),
        }
        stream.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
        count += 1
    return count
