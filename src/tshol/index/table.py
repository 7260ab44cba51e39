"""A sorted table that is searched without being parsed, so that opening it costs nothing.

Each line is a key and its values, separated by tabs. Neither may hold a tab or a newline.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice


def build_table(rows: Mapping[str, Iterable[str]], base: bytes = b"") -> bytes:
    """The rows, added to those of `base`."""
    lines = ["\t".join((key, *values)).encode() for key, values in rows.items()]
    return b"\n".join([*sorted(base.split(b"\n")[:-1] + lines), b""])


class Table:
    def __init__(self, blob: bytes) -> None:
        self._blob = blob

    def _lines_from(self, prefix: bytes) -> Iterator[list[str]]:
        blob = self._blob
        low, high = 0, len(blob)
        while low < high:
            start = blob.rfind(b"\n", 0, (low + high) // 2) + 1
            if blob[start : start + len(prefix)] < prefix:
                low = blob.find(b"\n", start) + 1
            else:
                high = start
        while low < len(blob) and blob.startswith(prefix, low):
            end = blob.find(b"\n", low)
            yield blob[low:end].decode().split("\t")
            low = end + 1

    def get(self, key: str) -> list[str]:
        return [value for line in self._lines_from(key.encode() + b"\t") for value in line[1:]]

    def starting_with(self, prefix: str, limit: int | None = None) -> list[tuple[str, list[str]]]:
        lines = islice(self._lines_from(prefix.encode()), limit)
        return [(line[0], line[1:]) for line in lines]

    def items(self) -> list[tuple[str, list[str]]]:
        return self.starting_with("")
