"""Undoing an HTTP body's Content-Encoding, as leniently as a browser and within a size."""

import io
import zlib
from typing import Any

_GZIP = b"\x1f\x8b\x08"
_GZIP_TRAILER = 8
_MOST_MEMBERS = 10_000
_MOST_CODINGS = 4
_PIECE = 1 << 16


def decode_content(body: bytes, codings: str, limit: int, *, may_be_cut: bool = False) -> bytes:
    """Stops soon after `limit` bytes. Raises ValueError if the body is damaged or cut short.

    A coding that is none, such as `UTF-8`, is ignored, and so is what follows the compressed data.
    With `may_be_cut`, a gzip or deflate stream gives what it has.
    """
    for coding in reversed(codings.lower().split(",")[:_MOST_CODINGS]):
        if not body or len(body) > limit:
            break
        match coding.strip():
            case "gzip" | "x-gzip":
                body = _gunzip(body, limit, may_be_cut)
            case "deflate":
                has_header = body[0] & 0x0F == 8 and int.from_bytes(body[:2]) % 31 == 0
                body = _inflate(body, 2 * has_header, limit, may_be_cut)[0]
            case "br" | "zstd" as name:
                body = _read(name, body, limit)
    return body


def _inflate(data: bytes, at: int, limit: int, may_be_cut: bool) -> tuple[bytes, int]:
    """The content, and where its stream ends. Checksums go unread: servers get them wrong."""
    inflater, content = zlib.decompressobj(-zlib.MAX_WBITS), bytearray()
    while not inflater.eof and len(content) <= limit:
        if not (piece := data[at : at + _PIECE]):
            if may_be_cut:
                break
            raise ValueError("its compressed body is cut short")
        try:
            content += inflater.decompress(piece, limit + 1 - len(content))
        except zlib.error as error:
            raise ValueError("its compressed body is damaged") from error
        at += len(piece) - len(inflater.unused_data)
    return bytes(content), at


def _gunzip(data: bytes, limit: int, may_be_cut: bool) -> bytes:
    members: list[bytes] = []
    at = 0
    while limit >= 0 and data.startswith(_GZIP, at) and len(data) > at + 10:
        flags, at = data[at + 3], at + 10
        if flags & 4:  # The optional fields of RFC 1952: extra, name, comment and checksum.
            at += 2 + int.from_bytes(data[at : at + 2], "little")
        for flag in (8, 16):
            if flags & flag:
                at = data.find(b"\0", at) + 1 or len(data)
        member, at = _inflate(data, at + (flags & 2), limit, may_be_cut)
        members.append(member)
        at, limit = at + _GZIP_TRAILER, limit - len(member)
        if len(members) > _MOST_MEMBERS:
            raise ValueError("its compressed body has too many parts")
    if not members:
        raise ValueError("its body is not gzip, though it says so")
    return b"".join(members)


def _read(coding: str, data: bytes, limit: int) -> bytes:
    from fastwarc import stream_io

    decoder: Any = stream_io.BrotliReader if coding == "br" else stream_io.ZstdReader
    content = bytearray()
    try:
        reader = decoder(io.BytesIO(data))
        while len(content) <= limit and (piece := reader.read(_PIECE)):
            content += piece
    except OSError as error:
        raise ValueError("its compressed body is damaged") from error
    return bytes(content)
