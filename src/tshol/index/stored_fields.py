"""A page's record: the fields that the index stores to show it. The text is unpacked lazily."""

import struct
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

import orjson

from tshol.errors import DamagedIndexError
from tshol.files.zstd_blocks import pack, unpack, unpack_text

_HEADER = struct.Struct("<IIIII")
"""The checksums of all before the text and of the text, then where each later part starts."""
_CHECKED_FROM = 4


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
    id: int
    former_ids: Sequence[int] = ()
    """Of the pages that moved to this one, whose versions it answers for."""


def pack_record(metadata: Metadata, stream: str, checkpoints: bytes, packed_text: bytes) -> bytes:
    parts = (orjson.dumps(tuple(metadata)), pack(stream.encode()), checkpoints)
    _, *ends = accumulate(map(len, parts), initial=_HEADER.size)
    head = b"".join((_HEADER.pack(0, crc32(packed_text), *ends)[_CHECKED_FROM:], *parts))
    return b"".join((crc32(head).to_bytes(_CHECKED_FROM, "little"), head, packed_text))


def _damaged() -> DamagedIndexError:
    return DamagedIndexError.naming("a page's record does not match its checksum")


class Record:
    __slots__ = ("_packed_text", "_text_checksum", "checkpoints", "metadata", "stream")

    def __init__(self, packed: bytes) -> None:
        if len(packed) < _HEADER.size:
            raise _damaged()
        header = _HEADER.unpack_from(packed)
        checksum, self._text_checksum, stream_start, stream_end, text_start = header
        view = memoryview(packed)
        if crc32(view[_CHECKED_FROM:text_start]) != checksum or text_start < _HEADER.size:
            raise _damaged()
        self.metadata = Metadata(*orjson.loads(view[_HEADER.size : stream_start]))
        self.stream = unpack(view[stream_start:stream_end]).decode()
        self.checkpoints = view[stream_end:text_start].cast("I")
        self._packed_text = view[text_start:]

    def packed_text(self) -> memoryview:
        if crc32(self._packed_text) != self._text_checksum:
            raise _damaged()
        return self._packed_text

    def text(self) -> str:
        return unpack_text(self.packed_text())
