"""Reading JSON Lines: one page a line."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any, BinaryIO

import orjson

from tshol.importing.items import (
    MAX_DOCUMENT_BYTES,
    TOO_LARGE,
    ImportContext,
    Item,
    Prepared,
    Problem,
)
from tshol.importing.record_fields import page_from
from tshol.store.page_types import pack_page
from tshol.text.editions.details import to_json

MAX_VALUES = 5_000_000
"""In one line or array. Parsed, a value takes up to thirty times its bytes."""
_UP_TO_A_VALUE = rb'(?:[^",\[{]++|"(?:[^"\\]++|\\.)*+")*+[,\[{]'
_CHUNK_SIZE = 2**19
_TOO_DEEP = "a value is nested too deeply"
_NOT_DATA = (b"//", b"#", b"```")


@dataclass(frozen=True, slots=True)
class Lines:
    source: str
    first_number: int
    lines: list[bytes]
    unit: str = "line"

    @property
    def size(self) -> int:
        return sum(map(len, self.lines))

    def prepare(self, context: ImportContext) -> list[Prepared]:
        prepared: list[Prepared] = []
        for number, line in enumerate(self.lines, self.first_number):
            # Files that were joined together have a byte-order mark at each seam.
            line = line.removeprefix(b"\xef\xbb\xbf").strip()
            if not line or line.startswith(_NOT_DATA):
                continue
            try:
                page = pack_page(page_from(_record(line), context))
                if "e+" in page.details:  # orjson may have rounded an integer above 64 bits.
                    page = pack_page(page_from(json.loads(line), context))
                prepared.append(page)
            except (ValueError, RecursionError) as error:
                place = f"{self.source}, {self.unit} {number}"
                reason = str(error) if isinstance(error, ValueError) else _TOO_DEEP
                prepared.append(Problem(place, reason, damaged=True))
        return prepared


def _parse(data: bytes) -> Any:
    """Each value but the outermost follows a comma or an opening bracket."""
    if len(data) > MAX_VALUES and re.match(b"(?:%b){%d}+" % (_UP_TO_A_VALUE, MAX_VALUES), data):
        raise ValueError(f"more values than the limit of {MAX_VALUES:,}")
    return orjson.loads(data)


def _record(line: bytes) -> dict[str, Any]:
    try:
        record = _parse(line)
    except orjson.JSONDecodeError as error:
        raise ValueError(f"not valid JSON ({error.msg}, at column {error.colno})") from None
    if not isinstance(record, dict):
        raise ValueError('expected an object such as {"url": "…", "text": "…"}')
    return record


def read_jsonl(stream: BinaryIO, source: str, head: bytes) -> Iterator[Item]:
    """Cut a stream that starts with `head` into runs of whole lines. Takes one JSON array too."""
    encoding = json.detect_encoding(head)
    if head.decode(encoding, "ignore").lstrip().startswith("["):
        yield from _read_array(stream, source)
        return
    first, run, size, problem = 1, [], 0, None
    try:
        for line in _lines(stream, encoding):
            run.append(line)
            size += len(line)
            if size >= _CHUNK_SIZE:
                yield Lines(source, first, run)
                first, run, size = first + len(run), [], 0
    except (OSError, ValueError) as error:
        reason = f"the file cannot be read from here on ({error})"
        problem = Problem(f"{source}, line {first + len(run)}", reason, damaged=True)
    yield Lines(source, first, run)
    if problem:
        yield problem


def _lines(stream: BinaryIO, encoding: str) -> Iterator[bytes]:
    file: IO[Any] = stream if encoding.startswith("utf-8") else io.TextIOWrapper(stream, encoding)
    while read := file.readline(MAX_DOCUMENT_BYTES + 1):
        if len(read) > MAX_DOCUMENT_BYTES:
            raise ValueError(f"the line is {TOO_LARGE}")
        line = read if isinstance(read, bytes) else read.encode()
        yield from line.splitlines() if b"\r" in line else (line,)


def _read_array(stream: BinaryIO, source: str) -> Iterator[Item]:
    data = stream.read(MAX_DOCUMENT_BYTES + 1)
    if len(data) > MAX_DOCUMENT_BYTES:
        reason = f"one JSON array, {TOO_LARGE}. Write one object a line"
        yield Problem(source, reason, damaged=True)
        return
    try:
        data = data.decode(json.detect_encoding(data)).encode()
        _parse(data)  # For its limits and its stricter rules.
        lines = [to_json(record).encode() for record in json.loads(data)]
    except orjson.JSONDecodeError as error:
        reason = f"not valid JSON ({error.msg}, at column {error.colno})"
        yield Problem(f"{source}, line {error.lineno}", reason, damaged=True)
        return
    except (ValueError, RecursionError) as error:
        reason = str(error) if isinstance(error, ValueError) else _TOO_DEEP
        yield Problem(source, reason, damaged=True)
        return
    for number, line in enumerate(lines, 1):
        yield Lines(source, number, [line], "item")
