"""The compressed form in which the store and the index keep text."""

import threading

import zstandard


class _Codecs(threading.local):
    """zstd contexts are costly to make and not safe to share between threads."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_codecs = _Codecs()


def pack(data: bytes) -> bytes:
    return _codecs.compress(data)


def unpack(packed: bytes) -> bytes:
    return _codecs.decompress(packed)
