"""Pages that have been read and checked, waiting on disk to enter the store."""

import marshal
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from tshol.errors import TsholError
from tshol.store.pages import PackedPage


class Spool:
    """Holds one version of each URL: the last fetched, and among equals the last given."""

    def __init__(self, data_directory: Path) -> None:
        self.data_directory = data_directory
        # On the store's disk, since /tmp may be memory. It has no name, so a crash leaves nothing.
        nearest = next(p for p in (data_directory, *data_directory.parents) if p.is_dir())
        try:
            self._file = tempfile.TemporaryFile(dir=nearest)  # noqa: SIM115
        except OSError as error:
            raise TsholError(f"Cannot write in {nearest}: {error.strerror}.") from None
        self._places: dict[str, tuple[str, int, int]] = {}
        self.repeats = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def __len__(self) -> int:
        return len(self._places)

    def add(self, page: PackedPage) -> None:
        if known := self._places.get(page.url):
            self.repeats += 1
            if known[0] > page.fetched_at:
                return
        start = self._file.tell()
        length = self._file.write(marshal.dumps(tuple(page)))
        self._places[page.url] = (page.fetched_at, start, length)

    def __iter__(self) -> Iterator[PackedPage]:
        for _, start, length in self._places.values():
            self._file.seek(start)
            yield PackedPage._make(marshal.loads(self._file.read(length)))
