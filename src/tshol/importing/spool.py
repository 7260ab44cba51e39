"""Pages that have been read and checked, waiting on disk to enter the store."""

import marshal
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

from tshol.errors import TsholError
from tshol.store.page_types import PackedPage, VersionState, reads_the_same


class _Place(NamedTuple):
    may_be_current: bool
    fetched_at: str
    start: int
    length: int


class Move(NamedTuple):
    url: str
    sha256: str
    version_state: str
    moved_to: str


class Spool:
    """Of a URL's versions, the one fetched last is its latest; among equals, the one given last."""

    def __init__(self, data_directory: Path) -> None:
        self.data_directory = data_directory
        # On the store's disk, since /tmp may be memory. It has no name, so a crash leaves nothing.
        nearest = next(p for p in (data_directory, *data_directory.parents) if p.is_dir())
        try:
            self._file = tempfile.TemporaryFile(dir=nearest)  # noqa: SIM115
        except OSError as error:
            raise TsholError(f"Cannot write in {nearest}: {error.strerror}.") from None
        self._places: dict[str, _Place] = {}
        self._earlier: dict[str, list[_Place]] = {}
        self.repeats = 0
        self.moves: list[Move] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees the list of pages too, which the indexing of a large import has no room for."""
        self._file.close()
        self._places, self._earlier = {}, {}

    def __len__(self) -> int:
        return len(self._places)

    def add(self, page: PackedPage) -> None:
        start = self._file.tell()
        length = self._file.write(marshal.dumps((*page[:-1], [*map(tuple, page.parts)])))
        place = _Place(page.version_state != VersionState.EARLIER, page.fetched_at, start, length)
        if page.moved_to:
            self.moves.append(Move(page.url, page.sha256, page.version_state, page.moved_to))
        if known := self._places.get(page.url):
            self.repeats += 1
            self._earlier.setdefault(page.url, []).append(min(known, place))
        self._places[page.url] = max(known or place, place)

    def _read(self, place: _Place) -> PackedPage:
        self._file.seek(place.start)
        *values, parts = marshal.loads(self._file.read(place.length))
        return PackedPage._make((*values, tuple(map(PackedPage._make, parts))))

    def __iter__(self) -> Iterator[PackedPage]:
        """The latest version of each URL."""
        return map(self._read, self._places.values())

    def has_earlier(self, latest: PackedPage) -> bool:
        return latest.url in self._earlier

    def earlier(self, latest: PackedPage) -> Iterator[PackedPage]:
        """Its URL's other versions, oldest first. Captures in a row that read the same are one."""
        before = None
        for page in map(self._read, sorted(self._earlier.get(latest.url, ()))):
            if before and not reads_the_same(before, page):
                yield before
                before = page
            before = before or page
        if before and not reads_the_same(before, latest):
            yield before
