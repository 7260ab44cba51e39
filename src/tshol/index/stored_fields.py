"""A page's record: the fields that the index stores to show it. The text is unpacked lazily."""

import struct
from itertools import accumulate
from typing import NamedTuple

import orjson

from tshol.files.zstd_blocks import pack, unpack, unpack_text

_OFFSETS = struct.Struct("<III")


class Metadata(NamedTuple):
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


def pack_record(metadata: Metadata, stream: str, checkpoints: bytes, packed_text: bytes) -> bytes:
    parts = (orjson.dumps(tuple(metadata)), pack(stream.encode()), checkpoints)
    _, *ends = accumulate(map(len, parts), initial=_OFFSETS.size)
    return b"".join((_OFFSETS.pack(*ends), *parts, packed_text))


class Record:
    __slots__ = ("_packed_text", "checkpoints", "metadata", "stream")

    def __init__(self, packed: bytes) -> None:
        stream_start, stream_end, text_start = _OFFSETS.unpack_from(packed)
        view = memoryview(packed)
        self.metadata = Metadata(*orjson.loads(view[_OFFSETS.size : stream_start]))
        self.stream = unpack(view[stream_start:stream_end]).decode()
        self.checkpoints = view[stream_end:text_start].cast("I")
        self._packed_text = view[text_start:]

    def text(self) -> str:
        return unpack_text(self._packed_text)
