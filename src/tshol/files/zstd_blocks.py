"""The compressed form in which the store and the index keep text."""

import threading
from codecs import utf_16_le_decode, utf_16_le_encode

import zstandard


class _Codecs(threading.local):
    """zstd contexts are costly to make and not safe to share between threads."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_codecs = _Codecs()


def pack(data: bytes) -> bytes:
    return _codecs.compress(data)


def unpack(packed: bytes | memoryview) -> bytes:
    return _codecs.decompress(packed)


def pack_text(text: str) -> bytes:
    """As UTF-16: two bytes for a Tibetan letter rather than three, and far quicker to decode."""
    return pack(utf_16_le_encode(text)[0])


def unpack_text(packed: bytes | memoryview) -> str:
    return utf_16_le_decode(unpack(packed))[0]
