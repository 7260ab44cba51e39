"""A page as a row of syllables, and the places in it that are worth aligning."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tshol.index.offsets import locate
from tshol.index.stored_fields import Record
from tshol.search.parallels.passage import Passage
from tshol.text.tokens import BREAK

_BAND = 16
"""How far a copy may drift, by words added or left out, and still count as one place."""
_MARGIN = 24
_MOST_OCCURRENCES = 256
"""Of one pair in one page. A commoner pair says little about where to look."""
_RIVAL = 0.75
_CONTINUING = 1.3


class Source:
    def __init__(self, record: Record) -> None:
        self.record, self._stream = record, record.stream
        characters = np.frombuffer(self._stream.encode("utf-32-le"), np.uint32)
        self._spaces = (characters == ord(" ")).nonzero()[0]
        self._terms = (characters[self._spaces[:-1] + 1] != ord(BREAK)).nonzero()[0]
        """Each syllable's place among the terms."""

    def __len__(self) -> int:
        return len(self._terms)

    def stream(self, start: int, end: int) -> str:
        """Of these syllables, with the clause ends between them."""
        first, last = self._terms[start], self._terms[end - 1]
        return self._stream[self._spaces[first] : self._spaces[last + 1] + 1]

    def terms(self, start: int, end: int) -> list[str]:
        return self.stream(start, end).replace(BREAK, "").split()

    def starts_clause(self, start: int, end: int) -> list[bool]:
        """For each of these syllables but the first."""
        return list(np.diff(self._terms[start:end]) > 1)

    def offsets(self, text: str, syllables: list[int]) -> list[int]:
        """Where each starts in the text. One past the last syllable is the text's end."""
        terms = self._terms[[at for at in syllables if at < len(self)]]
        ranges = zip(self._spaces[terms].tolist(), self._spaces[terms + 1].tolist(), strict=True)
        spans = iter(locate(text, self._stream, list(ranges), self.record.checkpoints))
        return [next(spans)[0] if at < len(self) else len(text) for at in syllables]

    @cached_property
    def _pairs(self) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
        """The codes of its pairs in order, and where each stands."""
        body = np.frombuffer(self.record.codes, "<u2")[self.record.title_terms + 2 :]
        codes = body[self._terms].astype(np.uint32)
        pairs = codes[:-1] << 16 | codes[1:]
        places = pairs.argsort()
        return pairs[places], places

    def places(
        self, passage: Passage, window: range, most: int, expected: int | None
    ) -> list[tuple[float, int]]:
        """The best few: the rarity of the window's pairs that stand there, and the shift to them.

        Among repeats, the `expected` shift wins, so that one long copy stays in one piece.
        """
        codes, places = self._pairs
        wanted = passage.pair_codes[window.start : window.stop - 1]
        firsts = codes.searchsorted(wanted)
        counts = codes.searchsorted(wanted, "right") - firsts
        if len(codes) > _MOST_OCCURRENCES:
            rarer = counts <= _MOST_OCCURRENCES
            # Where even its rarest pairs are that common, any of their places will do.
            is_enough = np.count_nonzero(counts * rarer) > len(counts) // 4
            counts = counts * rarer if is_enough else np.minimum(counts, _MOST_OCCURRENCES)
        pairs = np.arange(len(wanted)).repeat(counts)
        if len(pairs) < min(3, len(wanted) - 1):
            return []
        found = places[np.arange(len(pairs)) + (firsts - counts.cumsum() + counts)[pairs]]
        # A pair counts once in its own band, and once in the next.
        cells = (found - pairs + len(wanted)) // _BAND * len(wanted) + pairs
        bands, pairs = np.divmod(
            np.unique(np.concatenate((cells, cells + len(wanted)))), len(wanted)
        )
        weights = np.bincount(bands, passage.rarity[window.start + pairs])
        origin = len(wanted) + window.start
        if expected is not None and (band := round((expected + origin) / _BAND)) >= 0:
            weights[band : band + 1] *= _CONTINUING
        best: list[tuple[float, int]] = []
        while len(best) < most:
            band = int(weights.argmax())
            if best and weights[band] < _RIVAL * best[0][0]:
                break
            best.append((float(weights[band]), band * _BAND - origin))
            weights[max(0, band - 1) : band + 2] = 0
        return best

    def around(self, window: range, shift: int) -> range:
        """The syllables to align a window with."""
        start, stop = window.start + shift - _MARGIN, window.stop + shift + _MARGIN
        return range(max(0, min(start, len(self) - 1)), min(len(self), max(stop, 1)))
