"""Generations as folders, and the pointer that readers follow."""

import os
import shutil
import threading
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from time import monotonic, thread_time
from typing import NamedTuple, cast

from tshol.errors import DamagedIndexError, NoIndexError, OutdatedIndexError, UnavailableError
from tshol.files.checked_json import write_checked
from tshol.index.embedded import folder
from tshol.index.embedded.integrity import GenerationFiles
from tshol.index.embedded.reader import EmbeddedReader
from tshol.index.engine import Draft, Generation, IndexReader

_SHARE_OF_TIME_FOR_CHECKS = 0.005
_LONGEST_UNCHECKED_SECONDS = 0.2
_Stamp = tuple[int, int, int] | None


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 - on every query's path
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


class _Opened(NamedTuple):
    stamps: tuple[_Stamp, ...]
    reader: IndexReader
    files: GenerationFiles


class EmbeddedEngine:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._watched = [str(root / folder.LIVE), str(root / folder.WITHHELD)]
        self._opened: _Opened | None = None
        self._files: GenerationFiles | None = None
        self._next_check = 0.0
        self._opening = threading.Lock()

    def describe(self) -> dict[str, str]:
        return {"engine": "embedded", "location": str(self._root)}

    def _stamps(self) -> tuple[_Stamp, ...]:
        return tuple(map(_stamp, self._watched))

    def reader(self) -> IndexReader:
        opened = self._opened
        if opened and opened.stamps == self._stamps() and monotonic() < self._next_check:
            return opened.reader
        return self._checked().reader

    def _checked(self, check: Callable[[GenerationFiles], None] | None = None) -> _Opened:
        while True:
            stamps = self._stamps()
            try:
                opened = self._open_if_changed(stamps)
                started = thread_time()
                opened.files.check_changed()
                pause = (thread_time() - started) / _SHARE_OF_TIME_FOR_CHECKS
                self._next_check = monotonic() + min(pause, _LONGEST_UNCHECKED_SECONDS)
                if check:
                    check(opened.files)
            except UnavailableError:
                # A publish may have dropped the generation meanwhile.
                if stamps == self._stamps():
                    self._next_check = 0
                    raise
            else:
                if check or stamps == self._stamps():
                    return opened

    def _open_if_changed(self, stamps: tuple[_Stamp, ...]) -> _Opened:
        with self._opening:
            if self._opened is None or self._opened.stamps != stamps:
                self._opened = None
                self._opened = _Opened(stamps, *self._open())
            return self._opened

    def _open(self) -> tuple[IndexReader, GenerationFiles]:
        number = self._live_number()
        if number is None:
            raise NoIndexError(
                f"There is no index in {self._root.parent} yet. "
                "Run tshol crawl URL or tshol import FILE; or tshol index, if pages are stored."
            )
        path = self._root / str(number)
        generation, manifest = folder.read_description(self._root, number)
        generation.require_current_format()
        # It remembers what it found, so that a damaged file is not read again for each request.
        if self._files is None or self._files.manifest != manifest:
            self._files = GenerationFiles(path, manifest)
        self._files.check_changed()
        self._files.check_small()
        erased = folder.read_json(self._root / folder.WITHHELD)
        withheld = [page for page, change in erased if change > generation.change]
        try:
            return EmbeddedReader(path, generation, withheld), self._files
        except (FileNotFoundError, ValueError) as error:
            raise DamagedIndexError.naming(error) from None
        except OSError as error:
            raise UnavailableError(f"The index cannot be opened ({error}).") from None

    def verify(self, number: int | None = None, *, thorough: bool = False) -> None:
        if number is None:
            self._checked(
                GenerationFiles.check_all if thorough else GenerationFiles.check_next_part
            )
            self.live()  # An open reader does not read its description again.
            return
        _, manifest = folder.read_description(self._root, number)
        files = GenerationFiles(self._root / str(number), manifest)
        files.check_changed()
        (files.check_all if thorough else files.check_small)()

    def generations(self) -> list[Generation]:
        found = []
        for number in folder.generation_numbers(self._root):
            with suppress(DamagedIndexError):
                found.append(folder.read_description(self._root, number)[0])
        return found

    def last_number(self) -> int:
        return max(folder.generation_numbers(self._root), default=0)

    def _live_number(self) -> int | None:
        path = self._root / folder.LIVE
        if not path.is_file() and not self.last_number():
            return None
        if path.is_file() and path.read_bytes().isdigit():  # From before files had checksums.
            raise OutdatedIndexError
        return cast(int | None, folder.read_json(path))

    def live(self) -> Generation | None:
        number = self._live_number()
        return folder.read_description(self._root, number)[0] if number else None

    def draft(self, number: int, base: Generation | None) -> Draft:
        from tshol.index.embedded.draft import EmbeddedDraft

        if not self.last_number():
            # So that a generation with no pointer beside it always means damage.
            self._root.mkdir(exist_ok=True)
            write_checked(self._root / folder.LIVE, None)
        return EmbeddedDraft(self._root, base, self.activate)

    def activate(self, number: int) -> None:
        write_checked(self._root / folder.LIVE, number)

    def keep_only(self, numbers: Collection[int]) -> None:
        shutil.rmtree(self._root / folder.DRAFT, ignore_errors=True)
        for number in set(folder.generation_numbers(self._root)).difference(numbers):
            # Without its description a half-deleted generation is never offered for rollback.
            (self._root / str(number) / folder.DESCRIPTION).unlink(missing_ok=True)
            shutil.rmtree(self._root / str(number))

    def withhold(self, erased: Mapping[int, int]) -> None:
        path, listed = self._root / folder.WITHHELD, sorted(map(list, erased.items()))
        with suppress(DamagedIndexError):
            if listed == folder.read_json(path):
                return
        self._root.mkdir(exist_ok=True)
        write_checked(path, listed)
