"""Writing a backup of all that the data directory holds and cannot derive."""

import hashlib
import shutil
import socket
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tshol import locks
from tshol.backup.archive import MANIFEST, Manifest, open_archive
from tshol.clock import timestamp
from tshol.errors import TsholError
from tshol.files.atomic_file import atomic_write
from tshol.files.compressed_files import compressing, compression_of, open_decompressed
from tshol.settings import INDEX_FOLDER
from tshol.store.database import REMOVALS_FILE, STORE_FILE, Store, has_store, open_as_it_is
from tshol.store.integrity import check_store
from tshol.store.migrations import stored_version
from tshol.store.pages import count_searchable

_WORK_FOLDER = ".backup-work"
_LEFT_OUT = (INDEX_FOLDER, "locks", REMOVALS_FILE)
_PROBLEMS_NAMED = 20


def origin_of(directory: Path) -> str:
    return f"{socket.gethostname()}:{directory.resolve()}"


def size_and_hash(path: Path) -> tuple[int, str]:
    with path.open("rb") as file:
        return path.stat().st_size, hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def work_folder(directory: Path, parent: Path | None = None) -> Iterator[Path]:
    """A private folder, by default on the store's disk. Clears what a killed run left there."""
    mark = hashlib.sha256(origin_of(directory).encode()).hexdigest()[:12]
    folder = parent / f"{_WORK_FOLDER}-{mark}" if parent else directory / _WORK_FOLDER
    with locks.hold(directory, "backup", wait=0, busy="A backup or a restore is already running."):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder)


def clear_leftovers(directory: Path) -> None:
    """Delete the copy of the store that a killed backup left. Waits for one that is running."""
    with locks.hold(directory, "backup"):
        shutil.rmtree(directory / _WORK_FOLDER, ignore_errors=True)


def _place_to_work(directory: Path, target: Path) -> Path | None:
    """None if the store's own disk has room for a copy of it."""
    needed = sum(path.stat().st_size for path in directory.glob(f"{STORE_FILE}*"))
    if shutil.disk_usage(directory).free > 2 * needed:
        return None
    return target.resolve().parent if _is_file_name(target) else Path(tempfile.gettempdir())


def _is_file_name(target: Path) -> bool:
    return str(target) != "-" and (target.is_file() or not target.exists())


def write_backup(directory: Path, target: Path, *, damaged: bool = False) -> Manifest:
    """Archive the store as it stands at one moment. Writers are never held up.

    A damaged store is archived only with `damaged`, and never in the place of another backup.
    """
    if not has_store(directory):
        raise TsholError(f"There is no store in {directory}, so there is nothing to back up.")
    replaces = target.is_file() and target.stat().st_size > 0
    if replaces and not _is_backup(target):
        raise TsholError(f"{target} exists and is not a backup. Choose another name.")
    # The archive holds the console's credential, so only its owner may read it.
    with (
        atomic_write(target, private=True, verify=_verify_archive) as file,
        work_folder(directory, _place_to_work(directory, target)) as work,
    ):
        version, pages = _copy_store(directory, work, check=replaces or not damaged)
        others = [path for path in _other_files(directory, directory) if not _is_backup(path)]
        names = [STORE_FILE, *(path.relative_to(directory).as_posix() for path in others)]
        for name in names[1:]:
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(directory / name, work / name)
        files = {name: size_and_hash(work / name) for name in names}
        manifest = Manifest(timestamp(), origin_of(directory), version, pages, files)
        (work / MANIFEST).write_bytes(manifest.encode())
        with (
            compressing(file, compression_of(target)) as stream,
            tarfile.open(fileobj=stream, mode="w|", bufsize=2**16) as archive,
        ):
            for name in (MANIFEST, *names):
                archive.add(work / name, name)
    return manifest


def _copy_store(directory: Path, work: Path, *, check: bool) -> tuple[int, int]:
    """Returns the copy's version and its number of searchable pages."""
    with open_as_it_is(directory) as store:
        store.copy_to(work)
    with Store(work) as copied:
        if check and (problems := check_store(copied).problems):
            listed = "".join(f"\n  {problem}" for problem in problems[:_PROBLEMS_NAMED])
            raise TsholError(
                f"The store is damaged, so no backup was written or replaced:{listed}\n"
                "`tshol check` says more. To save it as it is, give a new name and add --damaged."
            )
        return stored_version(copied.db), count_searchable(copied)


def _verify_archive(path: Path) -> None:
    with open_archive(path, "The backup that was just written", "It replaced nothing.") as archive:
        archive.unpack(None)


def _other_files(directory: Path, folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        name = path.relative_to(directory).as_posix()
        if name in _LEFT_OUT or path.name.startswith((".", STORE_FILE, MANIFEST, "lost+found")):
            continue
        if path.is_dir():
            yield from _other_files(directory, path)
        elif path.is_file():
            yield path


def backups_and_exports_in(directory: Path) -> list[str]:
    files = _other_files(directory, directory)
    return [str(path) for path in files if _is_backup(path) or _is_export(path)]


def _is_export(path: Path) -> bool:
    try:
        with open_decompressed(path) as opened:
            return opened.head.startswith((b'{"url":', b"WARC/"))
    except OSError:
        return False


def _is_backup(path: Path) -> bool:
    try:
        with open_decompressed(path) as opened:
            # The manifest's name lies in the first header, or after one of extended attributes.
            return f"{MANIFEST}\0".encode() in opened.head[: 3 * tarfile.BLOCKSIZE]
    except OSError:
        return False
