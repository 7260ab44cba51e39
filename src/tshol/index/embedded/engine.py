"""Generations as folders, and the pointer that readers follow."""

import os
import threading
from collections.abc import Mapping
from pathlib import Path

import orjson

from tshol.errors import NoIndexError, UnavailableError
from tshol.files.atomic_file import replace_file
from tshol.index.embedded import folder
from tshol.index.embedded.reader import EmbeddedReader
from tshol.index.engine import Draft, Generation, IndexReader

_Stamp = tuple[int, int, int] | None


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 - on every query's path
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


class EmbeddedEngine:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._watched = (str(root / folder.LIVE), str(root / folder.WITHHELD))
        self._opened: tuple[tuple[_Stamp, ...], IndexReader] | None = None
        self._opening = threading.Lock()

    def describe(self) -> dict[str, str]:
        return {"engine": "embedded", "location": str(self._root)}

    def _stamps(self) -> tuple[_Stamp, ...]:
        return tuple(map(_stamp, self._watched))

    def reader(self) -> IndexReader:
        opened = self._opened
        if opened and opened[0] == self._stamps():
            return opened[1]
        with self._opening:
            while True:
                stamps = self._stamps()
                if self._opened and self._opened[0] == stamps:
                    return self._opened[1]
                try:
                    reader = self._open()
                except (UnavailableError, OSError, ValueError) as error:
                    if stamps != self._stamps():
                        continue  # The generation was dropped while it was being opened.
                    if isinstance(error, UnavailableError):
                        raise
                    raise UnavailableError(
                        f"The index cannot be read ({error}). Run: tshol index --rebuild"
                    ) from None
                if stamps == self._stamps():
                    self._opened = stamps, reader

    def _open(self) -> IndexReader:
        generation = self.live()
        if generation is None:
            raise NoIndexError(
                f"There is no index in {self._root.parent} yet. "
                "Run tshol crawl URL or tshol import FILE; or tshol index, if pages are stored."
            )
        erased = folder.read_json(self._root / folder.WITHHELD) or []
        withheld = [page for page, change in erased if change > generation.change]
        return EmbeddedReader(self._root / str(generation.number), generation, withheld)

    def generations(self) -> list[Generation]:
        numbers = folder.generation_numbers(self._root)
        return [found for n in numbers if (found := folder.read_generation(self._root, n))]

    def live(self) -> Generation | None:
        number = folder.read_json(self._root / folder.LIVE)
        return folder.read_generation(self._root, number) if number else None

    def draft(self, number: int, base: Generation | None) -> Draft:
        from tshol.index.embedded.draft import EmbeddedDraft

        return EmbeddedDraft(self._root, base, self.activate)

    def activate(self, number: int) -> None:
        replace_file(self._root / folder.LIVE, orjson.dumps(number))

    def withhold(self, erased: Mapping[int, int]) -> None:
        path, listed = self._root / folder.WITHHELD, sorted(map(list, erased.items()))
        if listed != (folder.read_json(path) or []):
            self._root.mkdir(exist_ok=True)
            replace_file(path, orjson.dumps(listed))
