"""Where the query's terms stand in each candidate, for all of them at once.

A record has a 16-bit code for each of its words. A table turns these into small numbers: one for
each of the query's syllables with its variants, and 0 for any other. All else works on the few
places that are not 0.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tshol.index.stored_fields import Record
from tshol.search.core.index_view import IndexView, code_of
from tshol.search.core.tuning import TUNING
from tshol.search.interpret.term_selection import Group, SelectedTerms
from tshol.search.rerank.phrase_features import K1, B
from tshol.search.rewrite.syllable_candidates import plain_variants
from tshol.text.grammar.particles import PARTICLES
from tshol.text.tokens import BREAK

Array = NDArray[Any]
_OF_A_GROUP = ("held", "rarity", "bm25", "frequency", "lead")
"""How many of its terms the page has; the same by their rarity; their frequency, saturated early
and late; and how early each first stands."""
NAMES = (
    *(f"{group}.{name}" for name in _OF_A_GROUP for group in Group),
    "clause",
    "passage",
    "early_passage",
    "length",
    "title_terms",
)

_MOST_NUMBERS = 250
_BITS, _BITS_A_UNIT = 64, 2
_HALF_PASSAGE = 20
_LEAD = 100.0
_EARLY_PASSAGE = 200.0
_NEVER = 1e9
_SATURATION = 8.0


@lru_cache(maxsize=1 << 13)
def _codes(word: str) -> tuple[int, ...]:
    return tuple(map(code_of, plain_variants(word)))


@lru_cache(maxsize=2)
def weights_for(*, translated: bool) -> Array:
    fitted = TUNING.translated if translated else TUNING.tibetan
    return np.array([(fitted | {"title_terms": TUNING.title_terms}).get(n, 0.0) for n in NAMES])


class Measured(NamedTuple):
    features: Array
    """A row for each page, and a column for each of NAMES."""
    shares: Array
    """How much of the query each page has, from 0 to 1."""
    as_asked: Array
    """Nearly the engine's score of each page, but from tshol's own statistics."""


class WordFeatures:
    """Numbers 1 to `_words` are the query's words, the next its particles, and the last BREAK."""

    def __init__(self, selected: SelectedTerms, index: IndexView) -> None:
        self._index, self._selected = index, selected
        terms = selected.terms
        words = dict.fromkeys(w for term in terms for unit, _ in term.units for w in unit)
        alone = {unit[0] for term in terms for unit, _ in term.units if len(unit) == 1}
        self._number_of: dict[str, int] = {}
        self._numbers: dict[int, int] = {}
        self._size = 1
        self._number([word for word in words if word not in PARTICLES or word in alone])
        self._words = self._size - 1
        self._number([word for word in words if word not in self._number_of])
        self._numbers[code_of(BREAK)] = self._break = self._size
        self._size = size = self._size + 1

        # A cell is one number, or two in a row. Terms that want the same cells share a column.
        cells: dict[int, tuple[int, float]] = {}
        self._column_of = list(range(len(terms)))
        for column, term in enumerate(terms):
            own = {self._cell(unit): share for unit, share in reversed(term.units)}
            if own.keys() <= cells.keys():
                self._column_of[column] = cells[next(iter(own))][0]
            for cell, share in own.items():
                cells.setdefault(cell, (column, share))
        cells.pop(0, None)
        self._columns, self._strengths = np.full(size * size, len(terms)), np.zeros(size * size)
        self._columns[list(cells)] = [column for column, _ in cells.values()]
        self._strengths[list(cells)] = [share for _, share in cells.values()]

    def _number(self, words: list[str]) -> None:
        """Words of the query that are variants of one another share a number."""
        for word in words:
            codes = _codes(word)
            number = self._numbers.get(codes[0]) or self._numbers.get(codes[1])
            if not number and self._size < _MOST_NUMBERS:
                number, self._size = self._size, self._size + 1
            if number:
                self._number_of[word] = number
                for code in codes:
                    self._numbers.setdefault(code, number)

    def _cell(self, unit: tuple[str, ...]) -> int:
        numbers = [self._number_of.get(word, 0) for word in unit]
        return 0 if not all(numbers) else numbers[0] * self._size + sum(numbers[1:])

    def measure(self, records: Sequence[Record]) -> Measured:
        """No page's features depend on which others are measured with it."""
        terms, pages, size = self._selected.terms, len(records), self._size
        table = np.zeros(1 << 16, np.uint8)
        table[list(self._numbers)] = list(self._numbers.values())
        gap = code_of(BREAK).to_bytes(2, "little") * 2
        joined = gap.join([b"", *[record.codes for record in records], b""])
        numbers = table.take(np.frombuffer(joined, "<u2"))
        lengths = np.array([len(record.codes) // 2 for record in records])
        starts = np.cumsum(lengths + 2) - lengths

        places = np.flatnonzero(numbers - np.uint8(1) < self._words)
        word = numbers.take(places).astype(np.intp)
        firsts = np.searchsorted(places, starts)
        page = np.repeat(np.arange(pages), np.diff(firsts, append=len(places)))
        offsets = places - starts.take(page)

        # Each place is looked up alone, with the word after it, and with a particle before it.
        width, rows = len(terms) + 1, word * size
        pair_cells = rows + numbers.take(places + 1)
        alone, paired = self._columns.take(rows), self._columns.take(pair_cells)
        pairs = np.flatnonzero((paired < len(terms)) & (pair_cells != rows))
        before = numbers.take(places - 1)
        led = np.flatnonzero((before > self._words) & (before < self._break))
        led_cells = before.take(led).astype(np.intp) * size + word.take(led)
        at = np.concatenate((np.arange(len(places)), pairs, led))
        cells = np.concatenate((rows, pair_cells.take(pairs), led_cells))
        spots = self._columns.take(cells) + page.take(at) * width
        counts = np.bincount(spots, self._strengths.take(cells), pages * width)
        counts = counts.reshape(pages, width)[:, :-1]
        first = np.full(pages * width, _NEVER)
        # Written from last to first, so that the first place stays.
        first[spots[::-1]] = offsets.take(at[::-1])
        first = first.reshape(pages, width)[:, :-1]

        rarities = np.array([term.rarity for term in terms])
        roots = np.sqrt(rarities)
        groups = np.array([[group in term.groups for group in Group] for term in terms], float)
        damping = (1 - B + B * lengths / self._index.usual_length)[:, None]
        held, bm25 = np.minimum(counts, 1), counts / (counts + K1 * damping)
        late = counts / (counts + _SATURATION * damping)
        early = held * (_LEAD / (_LEAD + first))
        in_title = held * (first < np.array([record.title_terms for record in records])[:, None])
        by_group = np.stack((held, held * roots, bm25 * roots, late * rarities, early)) @ groups

        masks = _bit_masks(roots * groups[:, 0])
        bits = masks.take(alone)
        if self._selected.is_translated:
            bits |= masks.take(paired)
            bits[led] |= masks.take(self._columns.take(led_cells))
        ends = np.searchsorted(places, np.flatnonzero(numbers == self._break))
        clause = np.bincount(ends, minlength=len(places) + 1)[:-1].cumsum()
        passage = (offsets // _HALF_PASSAGE) + starts.take(page)
        features = (
            *by_group,
            _fullest(bits, clause, page, pages)[0],
            *_fullest(bits, passage, page, pages, offsets),
            np.log(lengths + _LEAD),
            in_title @ roots,
        )
        return Measured(np.column_stack(features), self._shares(counts), bm25 @ self._asked())

    def _asked(self) -> Array:
        weights = np.zeros(len(self._selected.terms))
        for asked in self._selected.asked:
            weights[self._column_of[asked.term]] = self._selected.terms[asked.term].weight
        return weights

    def _shares(self, counts: Array) -> Array:
        """By the wording of the query that suits the page best."""
        wordings = self._selected.wordings
        weights = np.zeros((counts.shape[1], len(wordings)))
        for number, wording in enumerate(wordings):
            for term, share in wording.items():
                weights[self._column_of[term], number] += share
        shares: Array = ((counts > 0) @ weights).max(1)
        return shares


def _bit_masks(weights: Array) -> Array:
    """For each term a few bits, by its weight, so that counting bits adds up weights."""
    widths = np.append(np.rint(_BITS_A_UNIT * weights), 0).astype(np.uint64)
    if widths.sum() > _BITS:
        widths = (widths * np.uint64(_BITS) // widths.sum()).astype(np.uint64)
    one = np.uint64(1)
    masks: Array = ((one << widths) - one) << (np.cumsum(widths) - widths)
    return masks


def _fullest(
    bits: Array, stretch: Array, page: Array, pages: int, offsets: Array | None = None
) -> Array:
    """For each page, the most bits in any one of its stretches.

    With `offsets`, in two adjacent ones; and in a second row, counting less the later they stand.
    """
    best = np.zeros((2, pages))
    if len(bits):
        firsts = np.flatnonzero(np.diff(stretch, prepend=-2))
        together = np.bitwise_or.reduceat(bits, firsts)
        if offsets is not None:
            together[:-1] |= together[1:] * (np.diff(stretch.take(firsts)) == 1)
        owners, counted = page.take(firsts), np.bitwise_count(together) / _BITS_A_UNIT
        borders = np.flatnonzero(np.diff(owners, prepend=-1))
        found = owners.take(borders)
        best[0, found] = np.maximum.reduceat(counted, borders)
        if offsets is not None:
            counted *= _EARLY_PASSAGE / (_EARLY_PASSAGE + offsets.take(firsts))
            best[1, found] = np.maximum.reduceat(counted, borders)
    return best
