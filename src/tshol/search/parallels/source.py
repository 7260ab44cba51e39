"""A page as a row of syllables."""

import numpy as np

from tshol.index.offsets import locate
from tshol.index.stored_fields import Record
from tshol.text.tokens import BREAK

_MARGIN = 28


class Source:
    def __init__(self, record: Record) -> None:
        self.record, self._stream = record, record.stream
        characters = np.frombuffer(self._stream.encode("ascii", "replace"), np.uint8)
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

    def around(self, window: range, shift: int) -> range:
        """The syllables to align a window with, given the shift that `Bands` found."""
        term = window.start + shift
        start = int(self._terms.searchsorted(term)) + min(term, 0)
        stop = max(start + len(window) + _MARGIN, 1)
        return range(max(0, start - _MARGIN), min(len(self), stop))
