"""How many pages hold each word and each pair, kept by tshol and not by the engine.

An engine's own counts include replaced pages, so they depend on how the index was built, and on a
cluster each look-up is a round trip.

A table is a sorted array of 64-bit entries: a key of 40 bits, then a count of 24. One table is made
at a full build. A second holds the changes since, which may be negative.
"""

from bisect import bisect_left
from math import log
from zlib import crc32

from tshol.text.tokens import BREAK

TABLE, CHANGES = "frequencies", "frequency-changes"
"""The names of the two assets."""
COUNT_BITS = 24
COUNT_MASK = (1 << COUNT_BITS) - 1
FIRST_MULTIPLIER, LAST_MULTIPLIER = 0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93
_KEY_MASK = (1 << 64) - 1 - COUNT_MASK


def term_hash(term: str) -> int:
    return crc32(term.encode())


def term_code(term: str) -> int:
    """Stands for the term in a record's `codes`. Two terms may share one, so it only ranks."""
    return term_hash(term) & 0xFFFF


BREAK_HASH = term_hash(BREAK)


def key_parts(term: str) -> tuple[int, int]:
    """A word's key is the second. A pair's is its first word's first, xor its last one's second."""
    hashed = term_hash(term)
    return hashed * FIRST_MULTIPLIER & _KEY_MASK, hashed * LAST_MULTIPLIER & _KEY_MASK


class Frequencies:
    def __init__(self, table: bytes | memoryview, changes: bytes | memoryview) -> None:
        self._tables = [memoryview(each).cast("Q") for each in (table, changes) if each]

    def pages_with(self, key: int) -> int:
        count = 0
        for table in self._tables:
            at = bisect_left(table, key)
            if at < len(table) and (found := table[at] - key) <= COUNT_MASK:
                count += found
        return count & COUNT_MASK


def rarity(pages: float, of: int) -> float:
    """BM25's inverse document frequency, as both engines compute it."""
    return log(1 + (max(of - pages, 0) + 0.5) / (pages + 0.5))
