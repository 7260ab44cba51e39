"""From a place in a stream of terms back to its place in the text."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from tshol.text.tokens import BREAK, TSHEG, tokenize

Span = tuple[int, int]

_CACHED_PIECES = 40_000
_LONGEST_CACHED_PIECE = 16
_WHOLE_PIECES = {((0, length),): ((0, length),) for length in range(_LONGEST_CACHED_PIECE)}


class _WordSpans(dict[str, tuple[Span, ...]]):
    """The words in what lies between two tshegs. Unlike with lru_cache, a hit runs no wrapper."""

    def __missing__(self, piece: str) -> tuple[Span, ...]:
        spans = tuple([(start, end) for word, start, end in tokenize(piece) if word != BREAK])
        if len(piece) <= _LONGEST_CACHED_PIECE:
            if len(self) >= _CACHED_PIECES:
                self.clear()
            self[piece] = _WHOLE_PIECES.get(spans, spans)
        return spans


_spans_of = _WordSpans().__getitem__


def locate(
    text: str, stream: str, ranges: Sequence[Span], checkpoints: Sequence[int] = (1, 0)
) -> list[Span]:
    """Where stretches of the stream lie in the text. Reads only the blocks that they touch.

    A range runs from the space before its first word to the space after its last.
    Without the checkpoints of `analysis`, the text is one block.
    """
    blocks = len(checkpoints) // 2
    read, pieces, totals = -1, [""], [0]
    found = {}
    # In order, so that each block is read once.
    for inside in sorted({edge for start, end in ranges for edge in (start + 1, end - 1)}):
        block = bisect_right(checkpoints, inside, 0, blocks) - 1
        first, origin = checkpoints[block], checkpoints[blocks + block]
        if block != read:
            end = checkpoints[blocks + block + 1] if block + 1 < blocks else len(text)
            # Cutting at spaces too moves no word, and leaves far fewer distinct pieces.
            pieces = text[origin:end].replace(" ", TSHEG).split(TSHEG)
            read, totals = block, list(accumulate(map(len, map(_spans_of, pieces))))
        ordinal = stream.count(" ", first, inside) - stream.count(BREAK, first, inside)
        piece = bisect_right(totals, ordinal)
        opens, closes = _spans_of(pieces[piece])[ordinal - totals[piece]]
        origin += len("".join(pieces[:piece])) + piece
        found[inside] = origin + opens, origin + closes
    return [(found[start + 1][0], found[end - 1][1]) for start, end in ranges]
