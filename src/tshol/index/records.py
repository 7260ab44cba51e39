"""What a generation keeps of a page for showing it, unpacked only as far as it is used."""

import struct
from typing import NamedTuple

import orjson

from tshol.text.packing import pack, unpack

_LENGTHS = struct.Struct("<III")


class Heading(NamedTuple):
    key: str
    url: str
    site: str
    title: str
    title_stream: str
    date: str | None
    language: str
    fetched_at: str
    sha256: str
    noarchive: bool


def pack_record(heading: Heading, stream: str, checkpoints: bytes, packed_text: bytes) -> bytes:
    parts = (orjson.dumps(tuple(heading)), pack(stream.encode()), checkpoints)
    return b"".join((_LENGTHS.pack(*map(len, parts)), *parts, packed_text))


class Record:
    __slots__ = ("_rest", "_table_length", "heading", "stream")

    def __init__(self, packed: bytes) -> None:
        heading_length, stream_length, self._table_length = _LENGTHS.unpack_from(packed)
        stream_start = _LENGTHS.size + heading_length
        self.heading = Heading._make(orjson.loads(packed[_LENGTHS.size : stream_start]))
        self.stream = unpack(packed[stream_start : stream_start + stream_length]).decode()
        self._rest = packed[stream_start + stream_length :]

    def checkpoints(self) -> tuple[int, ...]:
        return struct.unpack_from(f"<{self._table_length // 4}I", self._rest)

    def text(self) -> str:
        return unpack(self._rest[self._table_length :]).decode()
