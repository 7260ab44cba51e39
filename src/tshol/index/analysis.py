"""A text to its stream of terms, and a place in the stream back to a place in the text.

Text is cut at tshegs with `str.split`, and each distinct piece is tokenized once.
"""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Generic, TypeVar

from tshol.index.terms import to_term
from tshol.text.tokens import BREAK, TSHEG, tokenize

Span = tuple[int, int]
T = TypeVar("T")

_BLOCK_LENGTH = 192
# Places after which tokenizing needs no context.
_BLOCK_END = re.compile("[་。，]|[.,] |\n\n")
_BREAK = BREAK + " "
_TWO_BREAKS = _BREAK * 2
_CACHED_PIECES = 150_000
_LONGEST_CACHED_PIECE = 24


class _PieceCache(dict[str, T], Generic[T]):
    """Unlike lru_cache, a hit runs no wrapper: `map` calls the dict's own lookup."""

    def __init__(self, compute: Callable[[str], T]) -> None:
        self._compute = compute

    def __missing__(self, piece: str) -> T:
        value = self._compute(piece)
        if len(piece) <= _LONGEST_CACHED_PIECE:
            if len(self) >= _CACHED_PIECES:
                self.clear()
            self[piece] = value
        return value


def _piece_terms(piece: str) -> str:
    return "".join([to_term(token.word) + " " for token in tokenize(piece)])


_shared_spans: dict[tuple[Span, ...], tuple[Span, ...]] = {
    ((0, length),): ((0, length),) for length in range(_LONGEST_CACHED_PIECE)
}


def _piece_spans(piece: str) -> tuple[Span, ...]:
    spans = tuple([(start, end) for word, start, end in tokenize(piece) if word != BREAK])
    return _shared_spans.get(spans, spans)


_terms_of = _PieceCache(_piece_terms).__getitem__
_spans_of = _PieceCache(_piece_spans).__getitem__


def _cut_at_shads(text: str) -> str:
    """The space beside a shad becomes a tsheg: the same tokens, and far fewer distinct pieces."""
    return text.replace("། ", "།་").replace(" །", "་།")


def analyse(text: str) -> tuple[str, "array[int]"]:
    """The stream, and checkpoints: a stream offset and a text offset for each block's start.

    In the stream each term has a space on both sides, and no two BREAKs are adjacent.
    """
    text = _cut_at_shads(text)
    blocks = [" "]
    checkpoints = array("I")
    start, written, after_break = 0, 1, True
    while start < len(text):
        cut = _BLOCK_END.search(text, start + _BLOCK_LENGTH)
        end = cut.end() if cut else len(text)
        block = "".join(map(_terms_of, text[start:end].split(TSHEG)))
        while _TWO_BREAKS in block:
            block = block.replace(_TWO_BREAKS, _BREAK)
        if after_break:
            block = block.removeprefix(_BREAK)
        if block:
            blocks.append(block)
            checkpoints.extend((written, start))
            written += len(block)
            after_break = block[-2] == BREAK
        start = end
    return "".join(blocks), checkpoints


def locate(
    text: str, stream: str, checkpoints: Sequence[int], ranges: Sequence[Span]
) -> list[Span]:
    """Where stretches of the stream lie in the text. Reads only the blocks that they touch.

    A range runs from the space before its first word to the space after its last.
    """
    stream_starts, text_starts = checkpoints[0::2], checkpoints[1::2]
    layouts: dict[int, tuple[list[str], list[int]]] = {}

    def word_span(inside: int) -> Span:
        block = bisect_right(stream_starts, inside) - 1
        first, origin = stream_starts[block], text_starts[block]
        if block not in layouts:
            end = text_starts[block + 1] if block + 1 < len(text_starts) else len(text)
            pieces = _cut_at_shads(text[origin:end]).split(TSHEG)
            layouts[block] = pieces, list(accumulate(map(len, map(_spans_of, pieces))))
        pieces, totals = layouts[block]
        ordinal = stream.count(" ", first, inside) - stream.count(BREAK, first, inside)
        piece = bisect_right(totals, ordinal)
        start, end = _spans_of(pieces[piece])[ordinal - totals[piece]]
        origin += len("".join(pieces[:piece])) + piece
        return origin + start, origin + end

    return [(word_span(start + 1)[0], word_span(end - 1)[1]) for start, end in ranges]
