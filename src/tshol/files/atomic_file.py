"""Writing a file whole or not at all."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tshol.errors import TsholError


@contextmanager
def atomic_write(
    path: Path | None, *, private: bool = False, verify: Callable[[Path], None] | None = None
) -> Iterator[BinaryIO]:
    """A stream that becomes `path` only if the block succeeds. None or "-" is standard output.

    `verify` is given the finished file before it replaces anything, and may raise.
    """
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if path.is_dir():
        raise TsholError(f"{path} is a folder. Give the name of a file in it.")
    if path.exists() and (not path.is_file() or path.parent in (Path("/dev"), Path("/dev/fd"))):
        with path.open("ab") as device:
            yield device
        return
    path = path.resolve()
    mode = 0o600 if private else path.stat().st_mode & 0o666 if path.exists() else 0o666
    draft = path.with_name(f".tshol-{os.urandom(4).hex()}.part")
    try:
        draft.touch(mode, exist_ok=False)
    except OSError as error:
        raise TsholError(f"Cannot write in {path.parent}: {error.strerror}.") from None
    try:
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if verify:
            verify(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def replace_file(path: Path, content: bytes) -> None:
    """For tshol's own files. After a power cut the new content is there, once this returns."""
    with atomic_write(path) as stream:
        stream.write(content)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
