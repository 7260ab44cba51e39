"""Which words are ordinary English, and so are not names spelt by ear."""

from bisect import bisect_left
from functools import cache
from pathlib import Path

from tshol.text.grammar.foreign_words import as_american

TABLE = Path(__file__).parents[1] / "data/english.txt"
HEAD = 5
"""Words that share this many first letters share a line of the table."""


@cache
def _lines() -> list[bytes]:
    """In order, as the comments' "#" sorts before any letter."""
    return TABLE.read_bytes().split(b"\n")[:-1]


def _is_listed(word: str) -> bool:
    lines, head = _lines(), word[:HEAD].encode()
    first, *rests = lines[min(bisect_left(lines, head), len(lines) - 1)].split()
    return first == head and (word[HEAD:] or "-").encode() in rests


def is_english(word: str) -> bool:
    """Takes a word in lower case, inflected or not. Names and loans such as "lama" are not."""
    if not (word.isascii() and word.isalpha()):
        return False
    return _is_listed(word) or _is_listed(as_american(word))
