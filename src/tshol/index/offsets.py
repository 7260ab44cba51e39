"""From a place in a stream of terms back to its place in the text."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import islice

from tshol.text.grammar.asides import blank_asides, may_split_a_syllable
from tshol.text.tokens import BREAK, word_finder

Span = tuple[int, int]
"""Code-point offsets: the start, and one past the end."""


def locate(
    text: str, stream: str, ranges: Sequence[Span], checkpoints: Sequence[int] = (1, 0)
) -> list[Span]:
    """Where stretches of the stream lie in the text. Reads only the blocks that they touch.

    A range runs from the space before its first word to the space after its last.
    Without the checkpoints of `analysis`, the text is one block.
    """
    blocks = len(checkpoints) // 2
    block_end = counted = 0
    found, words_from = {}, word_finder(blank_asides(text) if may_split_a_syllable(text) else text)
    for inside in sorted({edge for start, end in ranges for edge in (start + 1, end - 1)}):
        if inside >= block_end:
            block = bisect_right(checkpoints, inside, 0, blocks) - 1
            block_end = checkpoints[block + 1] if block + 1 < blocks else len(stream)
            words = words_from(checkpoints[blocks + block])
            counted, word = checkpoints[block], next(words)
        if passed := stream.count(" ", counted, inside) - stream.count(BREAK, counted, inside):
            word = next(islice(words, passed - 1, None))
        counted, found[inside] = inside, word
    return [(found[start + 1].start(), found[end - 1].end()) for start, end in ranges]
