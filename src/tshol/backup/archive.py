"""A backup's format: a tar archive whose first member lists the size and hash of each other one."""

import hashlib
import json
import os
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path, PureWindowsPath
from typing import IO, Any, Self

from tshol.errors import TsholError
from tshol.files.compressed_files import open_decompressed
from tshol.store.database import STORE_FILE
from tshol.store.migrations import SCHEMA_VERSION

MANIFEST = "tshol-backup.json"
_MAX_MANIFEST_BYTES = 16 * 2**20
_CHUNK_BYTES = 2**20


def _checksum(fields: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(fields).encode()).hexdigest()


@dataclass(frozen=True)
class Manifest:
    created_at: str
    origin: str
    """The machine and the directory that it was taken from."""
    store_version: int
    pages: int
    files: dict[str, tuple[int, str]]
    """Size and SHA-256, by path within the data directory."""

    def encode(self) -> bytes:
        fields = asdict(self)
        return json.dumps({**fields, "sha256": _checksum(fields)}, indent=1).encode()

    @classmethod
    def decode(cls, content: IO[bytes]) -> Self:
        try:
            fields = json.load(content)
            # Format 1 has no checksum.
            stated = fields.pop("sha256", None)
            if stated != _checksum(fields) and (stated or fields["store_version"] != 1):
                raise ValueError
            if fields["store_version"] > SCHEMA_VERSION:
                raise TsholError("The backup was written by a newer tshol. Upgrade tshol.")
            files = {name: (int(size), hash_) for name, (size, hash_) in fields["files"].items()}
            manifest = cls(**fields | {"files": files})
        except (ValueError, TypeError, KeyError, AttributeError):
            raise tarfile.ReadError("its manifest cannot be read") from None
        for name in manifest.files:
            # Windows's rules are the stricter: they know both slashes, and drives.
            if PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts:
                raise tarfile.ReadError(f"{name!r} lies outside the data directory")
        if STORE_FILE not in manifest.files:
            raise tarfile.ReadError("it holds no store")
        return manifest


class Archive:
    """Read once, from start to end."""

    def __init__(self, tar: tarfile.TarFile) -> None:
        self._tar = tar
        member = tar.next()
        if not member or member.name != MANIFEST or member.size > _MAX_MANIFEST_BYTES:
            raise tarfile.ReadError("it has no manifest")
        self.manifest = Manifest.decode(self._content(member))

    def _content(self, member: tarfile.TarInfo) -> IO[bytes]:
        content = self._tar.extractfile(member) if member.isreg() else None
        if content is None:
            raise tarfile.ReadError(f"{member.name!r} is not a plain file")
        return content

    def unpack(self, folder: Path | None) -> None:
        """Check each file against the manifest. With no folder, nothing is written."""
        awaited = dict(self.manifest.files)
        while member := self._tar.next():
            size, expected = awaited.pop(member.name, (None, ""))
            if member.size != size:
                raise tarfile.ReadError(f"{member.name!r} does not match the manifest")
            if self._copy(member, folder and folder / member.name) != expected:
                raise tarfile.ReadError(f"{member.name!r} does not match its checksum")
        if awaited:
            raise tarfile.ReadError(f"{next(iter(awaited))!r} is missing")

    def _copy(self, member: tarfile.TarInfo, path: Path | None) -> str:
        content, digest = self._content(member), hashlib.sha256()
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        with (path or Path(os.devnull)).open("wb") as file:
            while chunk := content.read(_CHUNK_BYTES):
                digest.update(chunk)
                file.write(chunk)
            if path:
                file.flush()
                os.fsync(file.fileno())
                path.chmod(member.mode & 0o666 | 0o600)
        return digest.hexdigest()


@contextmanager
def open_archive(path: Path, name: str, consequence: str) -> Iterator[Archive]:
    """Damage that is met inside the block raises a TsholError, worded with the last two."""
    try:
        with (
            open_decompressed(path) as opened,
            tarfile.open(fileobj=opened.stream, mode="r|", bufsize=2**16) as tar,
        ):
            yield Archive(tar)
    except (tarfile.TarError, OSError) as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise TsholError(
            f"{name} is damaged or is not a tshol backup ({error}). {consequence}"
        ) from None
