"""Earlier versions of a page, as the store and the index keep them: each against the one before."""

from typing import NamedTuple, Self

import orjson
import zstandard

_LEVEL = 6
_WINDOW_BITS = range(10, 31)
_HASH_BITS = range(12, 25)


class Content(NamedTuple):
    title: str
    date: str | None
    language: str
    text: str
    details: str = ""

    def encode(self) -> bytes:
        about = (*self[:3], self.details) if self.details else self[:3]
        return f"{orjson.dumps(about).decode()}\n{self.text}".encode("utf-16-le")

    @classmethod
    def decode(cls, encoded: bytes) -> Self:
        fields, _, text = encoded.decode("utf-16-le").partition("\n")
        title, date, language, *details = orjson.loads(fields)
        return cls(title, date, language, text, *details)


def _dictionary(base: bytes) -> zstandard.ZstdCompressionDict | None:
    return zstandard.ZstdCompressionDict(base, zstandard.DICT_TYPE_RAWCONTENT) if base else None


def _within(bits: int, allowed: range) -> int:
    return min(max(bits, allowed[0]), allowed[-1])


def pack_delta(data: bytes, base: bytes) -> bytes:
    # The level's own window and table would not reach back to the start of a long base.
    bits = (len(data) + len(base)).bit_length()
    parameters = zstandard.ZstdCompressionParameters.from_level(
        _LEVEL,
        source_size=len(data),
        dict_size=len(base),
        window_log=_within(bits, _WINDOW_BITS),
        hash_log=_within(bits - 1, _HASH_BITS),
        write_checksum=1,
    )
    compressor = zstandard.ZstdCompressor(
        dict_data=_dictionary(base), compression_params=parameters
    )
    return compressor.compress(data)


def unpack_delta(delta: bytes, base: bytes) -> bytes:
    """Raises ValueError if either is damaged, or if this is not the delta's base."""
    try:
        # As a stream, since a damaged header may state any size.
        stream = zstandard.ZstdDecompressor(_dictionary(base), 1 << _WINDOW_BITS[-1])
        reader = stream.decompressobj()
        data = reader.decompress(delta)
    except zstandard.ZstdError as error:
        raise ValueError(str(error)) from None
    if not reader.eof:
        raise ValueError("it is cut short")
    return data
