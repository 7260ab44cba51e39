"""A sorted table of text that is quick to open, as only the rows asked for are parsed.

Each line is a key and its values, separated by tabs. Neither may hold a tab or a newline.
"""

from bisect import bisect_left
from collections.abc import Iterable, Mapping


def build_table(rows: Mapping[str, Iterable[str]], base: bytes = b"") -> bytes:
    """The rows, added to those of `base`."""
    lines = ["\t".join((key, *values)).encode() for key, values in rows.items()]
    return b"\n".join([*sorted(base.split(b"\n")[:-1] + lines), b""])


class Table:
    def __init__(self, blob: bytes) -> None:
        self._lines = blob.split(b"\n")[:-1]

    def starting_with(self, prefix: str, limit: int | None = None) -> list[tuple[str, list[str]]]:
        encoded = prefix.encode()
        first = bisect_left(self._lines, encoded)
        end = bisect_left(self._lines, encoded + b"\xff", first)
        lines = self._lines[first : end if limit is None else min(end, first + limit)]
        return [(key, values) for key, *values in (line.decode().split("\t") for line in lines)]

    def has_prefix(self, prefix: str) -> bool:
        at = bisect_left(self._lines, encoded := prefix.encode())
        return at < len(self._lines) and self._lines[at].startswith(encoded)

    def get(self, key: str) -> list[str]:
        lines, start = self._lines, f"{key}\t".encode()
        at, values = bisect_left(lines, start), []
        while at < len(lines) and lines[at].startswith(start):
            values += lines[at][len(start) :].decode().split("\t")
            at += 1
        return values
