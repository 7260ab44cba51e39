"""Where the query's single words and pairs stand in each candidate, for all of them at once.

A record has a 16-bit code for each of its terms. A table turns these into small numbers: one for
each of the query's words with its variants, and 0 for any other. All else works on the few places
that are not 0.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tshol.index.stored_fields import Record
from tshol.search.core.index_view import IndexView, Words, code_of
from tshol.search.interpret.term_selection import SelectedTerms, WeightedTerm
from tshol.search.rerank.phrase_features import K1, B
from tshol.search.retrieve.plans import term_weight
from tshol.search.rewrite.syllable_candidates import variant_options
from tshol.text.grammar.fusion import without_fused
from tshol.text.grammar.numerals import number_forms
from tshol.text.grammar.particles import PARTICLES, is_light
from tshol.text.tokens import BREAK

Array = NDArray[Any]
NAMES = (
    "bm25",
    "clause",
    "passage",
    "lead",
    "tf_idf",
    "pairs",
    "pair_lead",
    "length",
    "title_words",
)

_MOST_WORDS = 48
_MOST_PARTICLES = 14
_BITS = 64
_HALF_PASSAGE = 20
_LEAD = 100.0
_NEVER = 1e9
_SATURATION = 8.0


def _forms(word: str, index: IndexView) -> list[str]:
    if word.isdigit():
        others = [words for _, words in number_forms((word,), 0)]
    else:
        others = [words for words, _, _ in variant_options(word, index)]
    return [word, without_fused(word), *(words[0] for words in others if len(words) == 1)]


class Measured(NamedTuple):
    features: Array
    """A row for each page, and a column for each of NAMES."""
    shares: Array
    """How much of the query's words and pairs each page has, from 0 to 1."""


class WordFeatures:
    """Numbers 1 to `_words` are the query's words, the next its particles, and the last BREAK."""

    def __init__(self, selected: SelectedTerms, index: IndexView) -> None:
        self._index, self._selected = index, selected
        typed = dict.fromkeys(word for phrase in selected.phrases for word in phrase)
        self._number_of: dict[str, int] = {}
        self._numbers: dict[int, int] = {}
        self._size = 1
        self._number(
            [w for w in typed if w not in PARTICLES or typed.keys() <= PARTICLES], _MOST_WORDS
        )
        self._words = self._size - 1
        self._number([w for w in typed if w not in self._number_of], self._words + _MOST_PARTICLES)
        self._numbers[code_of(BREAK)] = self._break = self._size
        self._size += 1

        # A word that stands for several has the weight of the commonest.
        words = {self._numbers.get(code_of(u.words[0]), 0): u for u in selected.words}
        self._word_units = [words.get(number) for number in range(1, self._words + 1)]
        pairs = {self._pair(unit.words): unit for unit in selected.pairs}
        wanted = (self._pair(pair) for phrase in selected.phrases for pair in pairwise(phrase))
        self._pair_units = {pair: pairs.get(pair) for pair in wanted if pair}

    def _number(self, words: list[str], most: int) -> None:
        """Words of the query that are variants of one another share a number."""
        for word in words:
            codes = list(map(code_of, _forms(word, self._index)))
            number = self._numbers.get(codes[0]) or self._numbers.get(codes[1])
            if not number:
                if self._size > most:
                    continue
                number, self._size = self._size, self._size + 1
            self._number_of[word] = number
            for code in codes:
                self._numbers.setdefault(code, number)

    def _pair(self, words: Words) -> int:
        """0 unless both are the query's, and one is more than a particle."""
        first, second = (self._number_of.get(w) or self._numbers.get(code_of(w), 0) for w in words)
        return first * self._size + second if 0 < min(first, second) <= self._words else 0

    def measure(self, records: Sequence[Record]) -> Measured:
        """No page's features depend on which others are measured with it."""
        pages, words, size = len(records), self._words, self._size
        table = np.zeros(1 << 16, np.uint8)
        table[list(self._numbers)] = list(self._numbers.values())
        gap = code_of(BREAK).to_bytes(2, "little") * 2
        joined = gap.join([b"", *(record.codes for record in records), b""])
        numbers = table.take(np.frombuffer(joined, "<u2"))
        lengths = np.array([len(record.codes) // 2 for record in records])
        starts = np.cumsum(lengths + 2) - lengths

        places = np.flatnonzero(numbers - np.uint8(1) < words)
        word = numbers.take(places).astype(np.intp)
        firsts = np.searchsorted(places, starts)
        page = np.repeat(np.arange(pages), np.diff(firsts, append=len(places)))
        offsets = places - starts.take(page)

        # A column for each word and each pair, and a last one for two words that are no pair.
        columns = words + len(self._pair_units) + 1
        column_of = np.full(size * size, columns - 1)
        column_of[list(self._pair_units)] = np.arange(words, columns - 1)
        before = numbers.take(places - 1).astype(np.intp)
        after_particle = np.where(before > words, before * size + word, 0)
        rows = page * columns
        cells = np.concatenate(
            (
                rows + word - 1,
                rows + column_of.take(word * size + numbers.take(places + 1)),
                rows + column_of.take(after_particle),
            )
        )
        counts = np.bincount(cells, minlength=pages * columns).reshape(pages, columns)[:, :-1]
        first = np.full(pages * columns, _NEVER)
        # Written from last to first, so that the first place stays.
        first[cells[::-1]] = np.tile(offsets, 3)[::-1]
        first = first.reshape(pages, columns)[:, :-1]

        units = [*self._word_units, *self._pair_units.values()]
        weights = np.array([term_weight(unit) if unit else 0.0 for unit in units])
        rarities = np.sqrt([unit.rarity if unit else 1.0 for unit in self._word_units])
        held, early = counts > 0, _LEAD / (_LEAD + first)
        damping = (1 - B + B * lengths / self._index.usual_length)[:, None]

        saturated = counts[:, :words] / (counts[:, :words] + _SATURATION * damping)
        in_title = first < np.array([record.title_terms for record in records])[:, None]

        bits = _bit_masks(rarities).take(word - 1)
        clause = np.searchsorted(np.flatnonzero(numbers == self._break), places)
        passage = (offsets // _HALF_PASSAGE) + starts.take(page)
        features = (
            (counts / (counts + K1 * damping)) @ ((K1 + 1) * weights),
            _fullest(bits, clause, page, pages, with_next=False),
            _fullest(bits, passage, page, pages, with_next=True),
            early[:, :words].sum(1),
            saturated @ ((_SATURATION + 1) * rarities**2),
            held[:, words:].sum(1),
            early[:, words:].sum(1),
            np.log(lengths + _LEAD),
            in_title[:, :words] @ rarities + 0.5 * in_title[:, words:].sum(1),
        )
        return Measured(np.column_stack(features), self._shares(held, units))

    def _shares(self, held: Array, units: list[WeightedTerm | None]) -> Array:
        """By the wording of the query that suits the page best. Words and pairs count alike."""
        usual = self._index.rarity(1) / 2
        column_of = {pair: at for at, pair in enumerate(self._pair_units, self._words)}
        weights = np.zeros((len(units), len(self._selected.wordings)))
        for number, phrases in enumerate(self._selected.wordings):
            telling = [w for phrase in phrases for w in phrase if not is_light(w)]
            single = {self._number_of.get(word, 0) - 1 for word in telling or phrases[0]}
            pairs = {
                column_of.get(self._pair(p), -1) for phrase in phrases for p in pairwise(phrase)
            }
            halves = [[c for c in half if 0 <= c < len(units)] for half in (single, pairs)]
            halves[0] = [column for column in halves[0] if column < self._words]
            for half in (halves := list(filter(None, halves))):
                own = [(unit.rarity if (unit := units[at]) else usual) ** 0.5 for at in half]
                weights[half, number] = np.array(own) / (sum(own) * len(halves))
        shares: Array = (held @ weights).max(1)
        return shares


def _bit_masks(rarities: Array) -> Array:
    """For each word one bit or a few, by its weight, so that counting bits adds up weights."""
    widths = np.maximum(1, np.rint(rarities)).astype(np.uint64)
    if widths.sum() > _BITS:
        widths[:] = 1
    one = np.uint64(1)
    masks: Array = ((one << widths) - one) << (np.cumsum(widths) - widths)
    return masks


def _fullest(bits: Array, stretch: Array, page: Array, pages: int, *, with_next: bool) -> Array:
    """For each page, the most bits in any one of its stretches, or in two that are adjacent."""
    best = np.zeros(pages)
    if len(bits):
        firsts = np.flatnonzero(np.diff(stretch, prepend=-2))
        together = np.bitwise_or.reduceat(bits, firsts)
        if with_next:
            together[:-1] |= together[1:] * (np.diff(stretch.take(firsts)) == 1)
        owners = page.take(firsts)
        borders = np.flatnonzero(np.diff(owners, prepend=-1))
        best[owners.take(borders)] = np.maximum.reduceat(np.bitwise_count(together), borders)
    return best
