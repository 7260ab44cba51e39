"""Compressed files. One is read as its first bytes say, and written as its name says."""

import bz2
import gzip
import io
import lzma
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from xopen import xopen

from tshol.files.file_types import HEAD_BYTES

STDIN = Path("-")
_LARGEST_DICTIONARY = 2**25
_ZSTD_SIGNATURE = b"\x28\xb5\x2f\xfd"
_COMPRESSED_SUFFIXES = (".gz", ".xz", ".bz2", ".zst")


def _open_zstd_with_dictionary(raw: BinaryIO) -> Any:
    """A .warc.zst may start with a frame that holds its dictionary, itself perhaps compressed."""
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    size = int.from_bytes(raw.read(8)[4:], "little")
    dictionary = raw.read(min(size, _LARGEST_DICTIONARY + 1))
    if dictionary.startswith(_ZSTD_SIGNATURE):
        dictionary = zstd.ZstdDecompressor().decompress(dictionary, _LARGEST_DICTIONARY + 1)
    if len(dictionary) > _LARGEST_DICTIONARY:
        raise OSError(f"its dictionary is larger than {_LARGEST_DICTIONARY >> 20} MB")
    return zstd.open(raw, zstd_dict=zstd.ZstdDict(dictionary))


# xopen trusts a file's name, and its faster gzip loses the last good bytes before a tear.
_OPENERS: dict[bytes, Callable[[BinaryIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    b"BZh": bz2.open,
    _ZSTD_SIGNATURE: partial(xopen, mode="rb", format="zst", threads=0),
    b"\x5d\x2a\x4d\x18": _open_zstd_with_dictionary,
}


class Opened(NamedTuple):
    stream: BinaryIO
    """The plain bytes. Damage to the compression is an OSError with no errno."""
    head: bytes
    """The first of them, which the stream has yet to give."""
    raw: BinaryIO


@contextmanager
def open_decompressed(path: Path) -> Iterator[Opened]:
    with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as raw:
        yield decompressed(raw)


def decompressed(raw: Any) -> Opened:
    """`raw` must have `peek`, as files and the members of a ZIP file do."""
    plain = _Plain(raw)
    return Opened(io.BufferedReader(plain, 2**16), plain.head, raw)


class _Plain(io.RawIOBase):
    def __init__(self, raw: Any) -> None:
        self._position = 0
        self._damage: OSError | None = None
        self.head = b""
        try:
            with _damage_as_os_error():
                start = raw.peek(8)
                opener = next((o for magic, o in _OPENERS.items() if start.startswith(magic)), None)
                self._stream = opener(raw) if opener else raw
                while len(self.head) < HEAD_BYTES and (more := self._stream.read1(HEAD_BYTES)):
                    self.head += more
        except OSError as error:
            # Raised once the head is read, so that the reader can say where the damage lies.
            self._damage = error

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        if unread := self.head[self._position : self._position + len(buffer)]:
            count = len(unread)
            buffer[:count] = unread
        elif self._damage:
            raise self._damage
        else:
            with _damage_as_os_error():
                count = self._stream.readinto1(buffer)
        self._position += count
        return count


@contextmanager
def _damage_as_os_error() -> Iterator[None]:
    try:
        yield
    except OSError:
        raise
    except Exception as error:  # Each decompressor has error classes of its own.
        raise OSError(str(error)) from error


def compression_of(path: Path | None) -> str | None:
    """The format that the name of a file asks for, as xopen calls it."""
    suffix = path.suffix.lower() if path else ""
    return suffix[1:] if suffix in _COMPRESSED_SUFFIXES else None


@contextmanager
def compressing(stream: BinaryIO, compression: str | None) -> Iterator[BinaryIO]:
    if compression is None:
        yield stream
        return
    with xopen(stream, "wb", format=compression, threads=0) as compressed:
        yield compressed
