"""What a page tells of its site's template, as hashes from which the store learns it."""

import heapq
import re
from collections.abc import Container, Iterable
from hashlib import blake2b
from itertools import combinations
from typing import NamedTuple, Self
from zlib import crc32

_CLAUSES = 6
_SAMPLE = 4000
_MOST_LINES = 500
_CLAUSE_END = re.compile("[།༔\n。.]")
_EMPTY_LINES = re.compile("\n{3,}")


class Doubts(NamedTuple):
    article: str
    """Names the page's main text by its longest clauses, most of which a repost keeps."""
    lines: frozenset[int]
    """The hashes of the lines that were kept only in doubt."""

    @classmethod
    def of(cls, main_text: str, lines: Iterable[str]) -> Self:
        clauses = set(map(str.strip, _CLAUSE_END.split(main_text[:_SAMPLE]))) - {""}
        longest = heapq.nlargest(_CLAUSES, sorted(clauses), key=len)
        article = ",".join(sorted(f"{crc32(clause.encode()):x}" for clause in longest))
        # A template stands at the ends of a page.
        listed = list(lines)
        del listed[_MOST_LINES // 2 : -_MOST_LINES // 2]
        return cls(article, frozenset(map(line_hash, listed)))

    def encode(self) -> str:
        """Empty if no line is in doubt."""
        return " ".join([self.article, *map(str, sorted(self.lines))]) if self.lines else ""

    @classmethod
    def decode(cls, encoded: str) -> Self:
        article, *lines = encoded.split(" ")
        return cls(article, frozenset(map(int, lines)))


def line_hash(line: str) -> int:
    return int.from_bytes(blake2b(line.encode(), digest_size=7).digest())


def without_lines(text: str, hashes: Container[int]) -> str:
    kept = (line for line in text.split("\n") if not line or line_hash(line) not in hashes)
    return _EMPTY_LINES.sub("\n\n", "\n".join(kept)).strip("\n")


def is_third_article(article: str, others: Iterable[str]) -> bool:
    """Whether two of the others differ from this one and from each other."""
    unlike = [other for other in others if _differ(article, other)]
    return any(_differ(*pair) for pair in combinations(unlike, 2))


def _differ(article: str, other: str) -> bool:
    ours, theirs = set(article.split(",")), set(other.split(","))
    return 2 * len(ours & theirs) < min(len(ours), len(theirs))
