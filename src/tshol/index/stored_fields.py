"""A page's record: what the index stores to rank it and to show it. Parts are unpacked lazily."""

import struct
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

import orjson

from tshol.errors import DamagedIndexError
from tshol.files.zstd_blocks import pack, unpack, unpack_text

_HEADER = struct.Struct("<8I")
"""The checksums of the three parts that are read apart, the terms in the title, and four ends."""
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
    former_ids: Sequence[int]
    """Of the pages that moved to this one, whose versions it answers for."""
    first_key: str
    first_stored_at: str
    """Both are of the page at its first address."""
    details: str = ""
    """The `Details` that readers see, encoded."""
    has_markers: bool = False
    nosnippet: bool = False
    """If so, no reader may be shown any of its text."""


_OPTIONAL = len(Metadata._field_defaults)
"""An ordinary page's record leaves these out."""


def pack_record(
    metadata: Metadata, codes: bytes, stream: str, checkpoints: bytes, packed_text: bytes
) -> bytes:
    about = tuple(metadata) if any(metadata[-_OPTIONAL:]) else metadata[:-_OPTIONAL]
    parts = (codes, orjson.dumps(about), pack(stream.encode()), checkpoints)
    _, *ends = accumulate(map(len, parts), initial=_HEADER.size)
    middle, title_terms = b"".join(parts[1:]), metadata.title_stream.count(" ") - 1
    header = _HEADER.pack(0, crc32(middle), crc32(packed_text), title_terms, *ends)
    head = header[_CHECKED_FROM:] + codes
    return b"".join((crc32(head).to_bytes(_CHECKED_FROM, "little"), head, middle, packed_text))


def _damaged() -> DamagedIndexError:
    return DamagedIndexError.naming("a page's record does not match its checksum")


class Record:
    """For one thread. Each part is checked against its checksum when it is first used."""

    __slots__ = (
        "_header",
        "_packed",
        "_text",
        "checkpoints",
        "codes",
        "metadata",
        "stream",
        "title_terms",
    )
    codes: memoryview
    """`statistics.term_code` of each term, as uint16: the title's, two BREAKs, and the body's."""
    metadata: Metadata
    stream: str
    checkpoints: memoryview

    def __init__(self, packed: bytes | memoryview) -> None:
        if len(packed) < _HEADER.size:
            raise _damaged()
        self._header = header = _HEADER.unpack_from(packed)
        self._packed = view = memoryview(packed)
        self._text: str | None = None
        if crc32(view[_CHECKED_FROM : header[4]]) != header[0] or header[4] < _HEADER.size:
            raise _damaged()
        self.title_terms, self.codes = header[3], view[_HEADER.size : header[4]]

    if not TYPE_CHECKING:  # A type checker would otherwise accept any name here.

        def __getattr__(self, name: str) -> object:
            """Called only for a slot that is still empty."""
            if name not in ("metadata", "stream", "checkpoints"):
                raise AttributeError(name)
            self._unpack()
            return getattr(self, name)

    def _unpack(self) -> None:
        view, (_, checksum, _, _, start, stream_start, stream_end, end) = self._packed, self._header
        if crc32(view[start:end]) != checksum:
            raise _damaged()
        self.metadata = Metadata(*orjson.loads(view[start:stream_start]))
        self.stream = unpack(view[stream_start:stream_end]).decode()
        self.checkpoints = view[stream_end:end].cast("I")

    def packed_text(self) -> memoryview:
        packed = self._packed[self._header[-1] :]
        if crc32(packed) != self._header[2]:
            raise _damaged()
        return packed

    def text(self) -> str:
        if self._text is None:
            self._text = unpack_text(self.packed_text())
        return self._text
