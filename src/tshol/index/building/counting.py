"""Making the tables of `index.statistics`."""

from array import array
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from tshol.index.statistics import (
    BREAK_HASH,
    COUNT_MASK,
    FIRST_MULTIPLIER,
    LAST_MULTIPLIER,
    term_hash,
)

Hashes = bytes
"""Of terms in turn, as uint32."""
_Entries = NDArray[np.uint64]

_COUNT = np.uint64(COUNT_MASK)
_KEY = ~_COUNT
_BETWEEN_TITLE_AND_BODY = array("I", [BREAK_HASH] * 2).tobytes()
_TERMS_IN_A_BATCH, _TERMS_AT_ONCE = 1 << 18, 1 << 20
_LEAST_MERGED = 1 << 22


def hashes_of(stream: str) -> Hashes:
    return array("I", map(term_hash, stream.split())).tobytes()


def whole_page(title: Hashes, body: Hashes) -> Hashes:
    """As the engine's fields have it, so that the pairs are the same."""
    return title + _BETWEEN_TITLE_AND_BODY + body


def _page_keys(hashes: NDArray[np.uint32], pages: NDArray[np.uint64]) -> _Entries:
    """The distinct keys of words and pairs, each with its page's number in place of a count."""
    wide = hashes.astype(np.uint64)
    entries = np.empty(2 * len(wide) - 1, np.uint64)
    words, pairs = entries[: len(wide)], entries[len(wide) :]
    np.multiply(wide, np.uint64(LAST_MULTIPLIER), out=words)
    np.multiply(wide[:-1], np.uint64(FIRST_MULTIPLIER), out=pairs)
    pairs ^= words[1:]
    entries &= _KEY
    words |= pages
    pairs |= pages[1:]
    # No pair runs from one page into the next, so a word stands twice in its place.
    borders = np.flatnonzero(pages[1:] != pages[:-1])
    pairs[borders] = words[borders]
    return _without_repeats(entries)


def _without_repeats(entries: _Entries) -> _Entries:
    entries.sort()
    return entries[np.concatenate(([True], entries[1:] != entries[:-1]))]


def _counted(pages: Sequence[Hashes], sign: int) -> _Entries:
    hashes = np.frombuffer(b"".join(pages), np.uint32)
    numbers = np.arange(len(pages), dtype=np.uint64).repeat([len(page) // 4 for page in pages])
    starts = range(0, len(hashes), _TERMS_AT_ONCE)
    stretches = (slice(start, start + _TERMS_AT_ONCE + 1) for start in starts)
    parts = [_page_keys(hashes[stretch], numbers[stretch]) for stretch in stretches]
    keys = (_without_repeats(np.concatenate(parts)) if parts[1:] else parts[0]) & _KEY
    firsts = np.flatnonzero(np.concatenate(([True], keys[1:] != keys[:-1])))
    counts = sign * np.diff(firsts, append=len(keys)) & COUNT_MASK
    entries: _Entries = keys[firsts] | counts.astype(np.uint64)
    return entries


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
    """Sorts on a thread of its own, one batch behind its caller."""

    def __init__(self, table: bytes | memoryview = b"", terms: int = 0) -> None:
        self._worker = ThreadPoolExecutor(1)
        self._pending: Future[None] | None = None
        self.terms = terms
        """In all the pages together."""
        self._parts = [np.frombuffer(table, np.uint64)]
        self._unmerged = 0
        self._batch: list[Hashes] = []
        self._batch_terms, self._sign = 0, 1

    def add(self, page: Hashes, sign: int = 1) -> None:
        """With a `sign` of -1, takes a page away."""
        if sign != self._sign or self._batch_terms > _TERMS_IN_A_BATCH:
            self._count_batch()
        terms = len(page) // 4
        self.terms += sign * terms
        self._batch.append(page)
        self._batch_terms, self._sign = self._batch_terms + terms, sign

    def _count_batch(self) -> None:
        if self._pending:
            self._pending.result()
        if self._batch:
            self._pending = self._worker.submit(self._count, self._batch, self._sign)
        self._batch, self._batch_terms = [], 0

    def _count(self, pages: list[Hashes], sign: int) -> None:
        self._parts.append(_counted(pages, sign))
        self._unmerged += len(self._parts[-1])
        if self._unmerged > max(_LEAST_MERGED, 2 * len(self._parts[0])):
            self._parts, self._unmerged = [_summed(self._parts)], 0

    def table(self) -> bytes:
        """Once, after the last page."""
        self._count_batch()
        self._count_batch()  # This waits for the last one.
        self._worker.shutdown()
        return _summed(self._parts).tobytes()
