"""The text whose parallels are wanted: its filters, its script, its syllables and their rarity."""

import re
from collections.abc import Container
from itertools import pairwise
from math import log

import numpy as np

from tshol.errors import QueryError
from tshol.index.terms import to_term
from tshol.search.core.index_view import IndexView, code_of
from tshol.search.parallels.results import LONGEST_TEXT
from tshol.search.query.parser import Filter, parse
from tshol.text.grammar.asides import without_asides
from tshol.text.legacy import convert_query
from tshol.text.romanization.loose_wylie import without_diacritics
from tshol.text.romanization.wylie import strict_conversions
from tshol.text.tokens import BREAK, TSHEG, tokenize

FEWEST_SYLLABLES = 4
LONGEST_PASSAGE = 150
"""In syllables. More is a whole text, of which any stretch may be a quotation."""
_ONE_WINDOW, _WINDOW, _STEP = 64, 48, 32
_SMALLEST_COLLECTION = 1000
"""In fewer pages, a pair that all of them hold may still be a rare one."""
_LEAST_WYLIE = 0.75
_LONGEST_WYLIE_WORD = 10_000
_LIKE_A_FILTER = re.compile(r"-?[A-Za-z]{4,}[:：]\S{1,300}")
_MOST_FILTERS = 50


def check_length(text: str) -> None:
    if len(text) > LONGEST_TEXT:
        raise QueryError(f"The text has {len(text):,} characters; the limit is {LONGEST_TEXT:,}.")


def read_filters(written: str) -> list[Filter]:
    if not written.strip():
        return []
    query = parse(written)
    if query.required or query.excluded or query.narrowing:
        raise QueryError("The filters must be written as in a query, such as site:a.org year:2015.")
    return query.filters


def _is_filter(word: str) -> bool:
    return bool(_LIKE_A_FILTER.fullmatch(word) and parse(word).filters)


def read_typed(typed: str, known: Container[str]) -> tuple[str, list[Filter]]:
    """The text in Tibetan script, and the filters that stood before or after it."""
    check_length(typed)
    if re.search("[\ud800-\udfff]", typed):
        raise QueryError("The passage is not valid Unicode text.")
    filters = []
    for _ in range(_MOST_FILTERS):
        if (ends := typed.split(None, 1)) and _is_filter(ends[0]):
            filters.append(ends.pop(0))
        elif (ends := typed.rsplit(None, 1)) and _is_filter(ends[-1]):
            filters.append(ends.pop())
        else:
            break
        typed = "".join(ends)
    text = convert_query(typed)
    return _from_wylie(text, known) or text, read_filters(" ".join(filters))


def _converted(latin: str, known: Container[str]) -> str | None:
    readings = strict_conversions(without_diacritics(latin), known, clipped=True)
    # Capitals may be Wylie, but with commas they are ACIP, which writes a shad so.
    return min(readings, key=lambda tibetan: "," in tibetan, default=None)


def _from_wylie(text: str, known: Container[str]) -> str | None:
    """A word that is not Wylie stays as typed, and so shows as a difference."""
    if text.count(TSHEG) > text.count(" ") or not re.search("[A-Za-z]", text):
        return None
    if max(map(len, text.split())) > _LONGEST_WYLIE_WORD:
        return None
    lines, read, unread = [], 0, 0
    for line in without_asides(text).splitlines():
        whole = _converted(line, known)
        pieces = [whole.strip()] if whole else []
        read += len(line.split()) if whole else 0
        for word in () if whole else line.split():
            tibetan = _converted(word, known)
            if not re.search("[A-Za-z]", word):
                tibetan = word.replace("/", "།")
            else:
                read, unread = read + bool(tibetan), unread + (not tibetan)
            pieces.append(tibetan or word)
        lines += [piece + (" " if piece.endswith("།") else TSHEG) for piece in pieces]
    return "".join(lines).rstrip(" " + TSHEG) if read > _LEAST_WYLIE * (read + unread) else None


class Passage:
    """Its syllables are numbered without the clause ends, on which copies often differ."""

    def __init__(self, text: str, index: IndexView) -> None:
        check_length(text)
        self.text = text
        self.words: list[str] = []
        self.starts: list[int] = []
        self.clause_starts: set[int] = set()
        places = []
        for place, (word, start, _) in enumerate(tokenize(text)):
            if word == BREAK:
                self.clause_starts.add(len(self.words))
            else:
                self.words.append(word)
                self.starts.append(start)
                places.append(place)
        self.places = np.array(places, np.intp)
        """Each syllable's among the terms, which count the clause ends too."""
        self.starts.append(len(text))
        terms = {word: to_term(word) for word in set(self.words)}
        self.terms = [terms[word] for word in self.words]
        codes = np.array([code_of(word) for word in self.words], np.uint32)
        self.pair_codes = codes[:-1] << 16 | codes[1:]
        counts = index.frequencies(pairwise(self.words))
        self.pair_pages = [0 if n in self.clause_starts else c for n, c in enumerate(counts, 1)]
        """For the pair that starts at each syllable; 0 across a clause's end."""
        pages = np.array(self.pair_pages, float)
        rarity = 1 - np.log(np.maximum(pages, 1)) / log(max(index.size, _SMALLEST_COLLECTION))
        self.rarity = np.where(pages > 0, np.maximum(rarity, 0.02), 0.2)
        """Of each pair: 1 if one page has it, and nearly 0 if all do."""

    def __len__(self) -> int:
        return len(self.words)

    @property
    def is_whole_text(self) -> bool:
        return len(self) > LONGEST_PASSAGE

    def windows(self) -> list[range]:
        """Overlapping parts, each of which is looked for and aligned by itself."""
        if len(self) <= _ONE_WINDOW:
            return [range(len(self))]
        starts = [*range(0, len(self) - _WINDOW, _STEP), len(self) - _WINDOW]
        return [range(start, start + _WINDOW) for start in starts]
