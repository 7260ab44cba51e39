"""Making the tables of `index.statistics`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tshol.index.statistics import (
    BREAK_HASH,
    COUNT_MASK,
    FIRST_MULTIPLIER,
    LAST_MULTIPLIER,
    term_hash,
)

Hashes = NDArray[np.uint32]
_Entries = NDArray[np.uint64]

_COUNT = np.uint64(COUNT_MASK)
_KEY = ~_COUNT
_BETWEEN_TITLE_AND_BODY = np.full(2, BREAK_HASH, np.uint32)
_TERMS_AT_ONCE = 1 << 20
_LEAST_MERGED = 1 << 22


def hashes_of(stream: str) -> Hashes:
    return np.fromiter(map(term_hash, stream.split()), np.uint32)


def whole_page(title: Hashes, body: Hashes) -> Hashes:
    """As the engine's fields have it, so that the pairs are the same."""
    return np.concatenate((title, _BETWEEN_TITLE_AND_BODY, body))


def _without_repeats(entries: _Entries) -> _Entries:
    entries.sort()
    return entries[np.concatenate(([True], entries[1:] != entries[:-1]))]


def _keys(hashes: Hashes) -> _Entries:
    wide = hashes.astype(np.uint64)
    words = wide * np.uint64(LAST_MULTIPLIER)
    keys = np.concatenate((words, wide[:-1] * np.uint64(FIRST_MULTIPLIER) ^ words[1:]))
    keys &= _KEY
    return _without_repeats(keys)


def _distinct_keys(hashes: Hashes) -> _Entries:
    if len(hashes) <= _TERMS_AT_ONCE:
        return _keys(hashes)
    starts = range(0, len(hashes), _TERMS_AT_ONCE)
    parts = [_keys(hashes[start : start + _TERMS_AT_ONCE + 1]) for start in starts]
    return _without_repeats(np.concatenate(parts))


def _summed(parts: Sequence[_Entries]) -> _Entries:
    entries = np.concatenate(parts)
    if not len(entries):
        return entries
    entries.sort()
    keys = entries & _KEY
    firsts = np.flatnonzero(np.concatenate(([True], keys[1:] != keys[:-1])))
    counts = np.add.reduceat(entries, firsts) & _COUNT
    summed: _Entries = (keys[firsts] | counts)[counts != 0]
    return summed


class FrequencyCounter:
    def __init__(self, table: bytes | memoryview = b"", terms: int = 0) -> None:
        self.terms = terms
        """In all the pages together."""
        self._parts = [np.frombuffer(table, np.uint64)]
        self._unmerged = 0

    def add(self, page: Hashes, sign: int = 1) -> None:
        """With a `sign` of -1, takes a page away."""
        self.terms += sign * len(page)
        self._parts.append(_distinct_keys(page) | np.uint64(sign & COUNT_MASK))
        self._unmerged += len(self._parts[-1])
        if self._unmerged > max(_LEAST_MERGED, 2 * len(self._parts[0])):
            self._parts, self._unmerged = [_summed(self._parts)], 0

    def table(self) -> bytes:
        return _summed(self._parts).tobytes()
