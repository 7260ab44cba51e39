"""The places in a page that are worth aligning, found in its terms' codes without unpacking it."""

from collections.abc import Iterable

import numpy as np

from tshol.index.stored_fields import Record
from tshol.search.parallels.passage import Passage

_BAND = 16
"""How far a copy may drift, by words added or left out, and still count as one place."""
_MOST_OCCURRENCES = 256
"""Of one pair in one page. A commoner pair says little about where to look."""
_RIVAL = 0.75
_CONTINUING = 1.1
_IN_LINE = 0.4
_SIFTED_FROM = 4000
_SIEVE = 0xFFFF


class Bands:
    def __init__(self, record: Record, passage: Passage, windows: Iterable[range]) -> None:
        """No other `windows` will be asked about."""
        self._passage = passage
        body = np.frombuffer(record.codes, "<u2")[record.title_terms + 2 :]
        self.terms = len(body)
        places = np.arange(max(0, len(body) - 1))
        if len(body) > _SIFTED_FROM:  # Sorting all the pairs of a long work would take too long.
            wanted = np.concatenate([passage.pair_codes[w.start : w.stop - 1] for w in windows])
            sieve = np.zeros(_SIEVE + 1, np.bool_)
            sieve[((wanted >> 16) * 3 + wanted) & _SIEVE] = True
            places = sieve.take(body[:-1] * np.uint16(3) + body[1:]).nonzero()[0]
        pairs = body[places].astype(np.uint32) << 16 | body[places + 1]
        order = pairs.argsort(kind="stable")
        self._pairs, self._places = pairs[order], places[order]

    def best(self, window: range, most: int, expected: int | None) -> list[tuple[float, int]]:
        """The rarity of the window's pairs at each place, and the shift from syllables to terms.

        Among repeats, the `expected` shift wins, so that one long copy stays in one piece.
        """
        wanted = self._passage.pair_codes[window.start : window.stop - 1]
        width = len(wanted)
        firsts = self._pairs.searchsorted(wanted)
        counts = self._pairs.searchsorted(wanted, "right") - firsts
        if len(self._pairs) > _MOST_OCCURRENCES:
            rarer = counts * (counts <= _MOST_OCCURRENCES)
            # Where nearly all of its pairs are that common, an early place will do.
            is_enough = np.count_nonzero(rarer) > width // 4
            counts = rarer if is_enough else np.minimum(counts, _MOST_OCCURRENCES)
        pairs = np.arange(width).repeat(counts)
        if not len(pairs):
            return []
        found = self._places[np.arange(len(pairs)) + (firsts - counts.cumsum() + counts)[pairs]]
        # A pair counts once in its own band, and once in the next.
        ours = self._passage.places[window.start + pairs] - self._passage.places[window.start]
        drifts = found - ours + 2 * width
        cells = drifts // _BAND * width + pairs
        cells = np.concatenate((cells, cells + width))
        cells.sort()
        bands, in_band = np.divmod(cells, width)
        rarity = self._passage.rarity[window.start + in_band]
        rarity[1:][cells[1:] == cells[:-1]] = 0
        weights = np.bincount(bands, rarity).astype(float, copy=False)
        if len(pairs) > 2 * width:
            # In a repetitive page many bands have all the pairs. Prefer one that has them in line.
            lines, numbers = np.unique(drifts, return_inverse=True)
            in_line = np.bincount(numbers, self._passage.rarity[window.start + pairs])
            bonus = np.zeros_like(weights)
            np.maximum.at(bonus, lines // _BAND, in_line)
            np.maximum.at(bonus, lines // _BAND + 1, in_line)
            weights += _IN_LINE * bonus
        origin = 2 * width + window.start
        if expected is not None and (band := (expected + origin) // _BAND) > 0:
            weights[band - 1 : band + 2] *= _CONTINUING
        best: list[tuple[float, int]] = []
        while len(best) < most:
            band = int(weights.argmax())
            if best and weights[band] < _RIVAL * best[0][0]:
                break
            best.append((float(weights[band]), band * _BAND - origin))
            weights[max(0, band - 1) : band + 2] = 0
        return best
