"""A sorted table of text that is quick to open, as only the rows asked for are parsed.

Each line is a key and its values, separated by tabs. Neither may hold a tab or a newline.
"""

import re
import sys
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Mapping

_BLOCK = re.compile(rb"([^\n]*+)(?s:.{400})?[^\n]*+\n")
"""A line, and those that begin soon after it."""


def build_table(rows: Mapping[str, Iterable[str]], base: bytes = b"") -> bytes:
    """The rows, added to those of `base`."""
    lines = ["\t".join((key, *values)).encode() for key, values in rows.items()]
    return b"\n".join([*sorted(base.split(b"\n")[:-1] + lines), b""])


class Table:
    """Searched in place, so processes share a mapped one. It holds each block's first line."""

    def __init__(self, blob: bytes | memoryview) -> None:
        self._blob = memoryview(blob)
        blocks = list(_BLOCK.finditer(blob))
        self._firsts = [block[1] for block in blocks]
        self._starts = array("Q", [0, *(block.end() for block in blocks)])

    def _text_for(self, prefix: bytes, rows: int) -> bytes:
        """Lines, each after a newline, among which are so many of those that start with it."""
        firsts = self._firsts
        end = at = bisect_left(firsts, prefix)
        while end < len(firsts) and end - at < rows and firsts[end].startswith(prefix):
            end += 1
        return b"\n" + self._blob[self._starts[at and at - 1] : self._starts[end]]

    def _lines(self, prefix: str, limit: int = sys.maxsize) -> list[str]:
        text, start = self._text_for(encoded := prefix.encode(), limit), b"\n" + encoded
        if (first := text.find(start, 0, -1)) < 0:
            return []
        end = text.index(b"\n", text.rindex(start, 0, -1) + 1)
        return text[first + 1 : end].decode().split("\n")[:limit]

    def starting_with(self, prefix: str, limit: int = sys.maxsize) -> list[tuple[str, list[str]]]:
        rows = (line.split("\t") for line in self._lines(prefix, limit))
        return [(key, values) for key, *values in rows]

    def has_prefix(self, prefix: str) -> bool:
        return self._text_for(encoded := prefix.encode(), 1).find(b"\n" + encoded, 0, -1) >= 0

    def get(self, key: str) -> list[str]:
        values = []
        for line in self._lines(key + "\t"):
            values += line.split("\t")[1:]
        return values
