"""Earlier versions in the index, so that a citation opens on a server that has no store.

A chain's record is a checksum, a list of its versions, and the store's deltas as they are.
"""

import struct
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

import orjson

from tshol.errors import DamagedIndexError
from tshol.files.version_deltas import Content, unpack_delta
from tshol.files.zstd_blocks import pack, unpack
from tshol.index.engine import IndexReader, VersionChain

_NUMBER = struct.Struct("<I")
_HASH_DIGITS_IN_TERM = 24


class Link(NamedTuple):
    sha256: str | None
    """None for a version that forbade a copy. It is there as the base of the next."""
    fetched_at: str
    delta: bytes


def _term(page_id: int, sha256: str) -> str:
    return f"{page_id}:{sha256[:_HASH_DIGITS_IN_TERM]}"


def pack_chain(page_id: int, name: int | str, links: Sequence[Link]) -> VersionChain:
    listed = pack(orjson.dumps([(sha256, when, len(delta)) for sha256, when, delta in links]))
    body = b"".join((_NUMBER.pack(len(listed)), listed, *(link.delta for link in links)))
    terms = " ".join(_term(page_id, link.sha256) for link in links if link.sha256)
    return VersionChain(f"{page_id}-{name}", terms, _NUMBER.pack(crc32(body)) + body)


def find_version(
    reader: IndexReader, page_ids: Iterable[int], sha256: str
) -> tuple[Content, str] | None:
    """The version of any of these pages that has this hash, and when it was fetched."""
    record = reader.version_chain([_term(page_id, sha256) for page_id in page_ids])
    if record is None:
        return None
    checksum, body = record[: _NUMBER.size], record[_NUMBER.size :]
    if not body or checksum != _NUMBER.pack(crc32(body)):
        raise DamagedIndexError.naming("a page's earlier versions do not match their checksum")
    start = _NUMBER.size + _NUMBER.unpack_from(body)[0]
    content = b""
    for found, fetched_at, length in orjson.loads(unpack(body[_NUMBER.size : start])):
        try:
            content = unpack_delta(body[start : start + length], content)
        except ValueError:  # The store had lost an earlier link when this was published.
            return None
        if found == sha256:
            return Content.decode(content), fetched_at
        start += length
    return None
