"""Noticing damage to a generation's files. tantivy reads its own without checking them.

To read them all would take many times as long as a search. So a file is trusted while its size and
time are as written, and the health check reads on through them, to find what changes neither.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from zlib import crc32

from tshol.errors import DamagedIndexError
from tshol.index.embedded.folder import RECORDS, FileState, Manifest

_CHUNK_BYTES = 2**20
_CHUNKS_A_STEP = 16
_READ_ON_OPENING = 4 * 2**20


def _running_checksums(path: Path, start: int, end: int, checksum: int) -> Iterator[int]:
    with path.open("rb", buffering=0) as file:
        for at in range(start, end, _CHUNK_BYTES):
            checksum = crc32(os.pread(file.fileno(), min(_CHUNK_BYTES, end - at), at), checksum)
            yield checksum


def describe_files(folder: Path, base: Manifest) -> Manifest:
    """Reads only what the generation has added to those of its `base`."""
    manifest = {}
    for path in folder.rglob("*"):
        if path.is_dir() or path.suffix == ".lock":
            continue
        name, status = path.relative_to(folder).as_posix(), path.stat()
        known = base.get(name)
        # Only tantivy's JSON files are written anew under one name. The records only grow.
        start, _, checksum = known if known and path.suffix != ".json" else (0, 0, 0)
        *_, checksum = checksum, *_running_checksums(path, start, status.st_size, checksum)
        manifest[name] = FileState(*_stamp(status), checksum)
    return manifest


def _stamp(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns


class GenerationFiles:
    """Each check raises DamagedIndexError. Safe to share between threads."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.manifest, self._folder = manifest, folder
        self._paths = {name: f"{folder}/{name}" for name in manifest}
        self._findings = {name: (state[:2], True) for name, state in manifest.items()}
        """For each file: its stamp when it was last read or written, and whether it was sound."""
        self._scrub: Iterator[None] = iter(())
        self._scrubbing = threading.Lock()

    def _damage(self, name: str, state: str) -> DamagedIndexError:
        return DamagedIndexError.naming(f"{self._paths[name]} {state}")

    def _stamp_of(self, name: str) -> tuple[int, int]:
        try:
            return _stamp(os.stat(self._paths[name]))  # noqa: PTH116 - on the path of queries
        except (FileNotFoundError, NotADirectoryError):
            raise self._damage(name, "is missing") from None

    def _read(self, name: str) -> Iterator[None]:
        """Pauses after each chunk."""
        (size, _, expected), stamp, checksum = self.manifest[name], self._stamp_of(name), 0
        try:
            for checksum in _running_checksums(self._folder / name, 0, size, 0):  # noqa: B007
                yield
        except FileNotFoundError:
            raise self._damage(name, "is missing") from None
        if checksum == expected:
            self._findings[name] = (stamp, True)
            return
        if stamp == self.manifest[name][:2]:
            # With a new time, every other process reads it too, and so does the next publish.
            with suppress(OSError):
                os.utime(self._paths[name])
        self._findings[name] = (self._stamp_of(name), False)
        raise self._damage(name, "does not match its checksum")

    def _read_whole(self, name: str) -> None:
        for _ in self._read(name):
            pass

    def check_changed(self) -> None:
        """Read the files whose size or time has changed."""
        for name, state in self.manifest.items():
            stamp, (seen, was_sound) = self._stamp_of(name), self._findings[name]
            if stamp == seen and was_sound:
                continue
            if stamp[0] < state.size or (stamp[0] > state.size and name != RECORDS):
                raise self._damage(name, "is not of the size that was written")
            if stamp == seen:
                raise self._damage(name, "does not match its checksum")
            # A later generation may be adding to the records, each of which has its own checksum.
            if stamp[0] == state.size or not was_sound:
                self._read_whole(name)

    def check_small(self) -> None:
        budget = _READ_ON_OPENING
        for name in sorted(self.manifest, key=lambda name: self.manifest[name].size):
            if (budget := budget - self.manifest[name].size) >= 0:
                self._read_whole(name)

    def check_all(self) -> None:
        for name in self.manifest:
            self._read_whole(name)

    def check_next_part(self) -> None:
        """Read on from where the last call stopped, and at the end start again."""
        if sum(state.size for state in self.manifest.values()) <= _CHUNKS_A_STEP * _CHUNK_BYTES:
            self.check_all()
            return
        with self._scrubbing:
            if sum(1 for _ in islice(self._scrub, _CHUNKS_A_STEP)) < _CHUNKS_A_STEP:
                self._scrub = (step for name in self.manifest for step in self._read(name))
