"""Smith-Waterman alignment of syllables, for many short pairs of texts at once."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tshol.search.parallels.variants import variant_key

# Gaps are cheap, since a quotation often leaves a clause out. `cores` is stricter.
_SAME, _VARIANT, _IN_A_RUN, _CHANGED, _GAP = 10, 6, 2, -3, 2
_LONGEST_SKIP = 24
_OVERLAP = 64
"""No window is longer."""


class Link(NamedTuple):
    """A syllable of the passage, and the one that answers to it in the source."""

    ours: int
    theirs: int
    is_same: bool
    """Otherwise a variant."""


class Row(NamedTuple):
    start: int
    terms: Sequence[str]


def _table(rows: Sequence[Row], padding: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Numbers that are equal for the same terms, and numbers that are equal for variants."""
    same, alike = np.full((2, len(rows), max(len(row.terms) for row in rows)), padding)
    for number, (_, terms) in enumerate(rows):
        same[number, : len(terms)] = list(map(hash, terms))
        alike[number, : len(terms)] = list(map(variant_key, terms))
    return same, alike


def align(ours: Sequence[Row], theirs: Sequence[Row]) -> Iterator[list[Link]]:
    """The best local alignment of each of `ours` with its fellow."""
    # The axes are our syllable, the pair of texts, and their syllable.
    same, alike = (
        one.T[:, :, None] == other
        for one, other in zip(_table(ours, -1), _table(theirs, -2), strict=True)
    )
    gains = alike * np.int16(_VARIANT - _CHANGED) + same * np.int16(_SAME - _VARIANT) + _CHANGED
    gains[1:, :, 1:] += (alike[1:, :, 1:] & alike[:-1, :, :-1]) * np.int16(_IN_A_RUN)
    height, count, width = gains.shape
    scores = np.zeros((height + 1, count, width + 1), np.int16)
    slope = np.arange(width, dtype=np.int16) * _GAP
    for row in range(height):
        best = np.maximum(scores[row, :, :-1] + gains[row], scores[row, :, 1:] - _GAP)
        np.maximum(best, 0, out=best)
        scores[row + 1, :, 1:] = np.maximum.accumulate(best + slope, axis=1) - slope
    for number in range(count):
        score, gain = scores[:, number].item, gains[:, number].item
        row, column = divmod(int(scores[:, number].argmax()), width + 1)
        links = []
        while here := score(row, column):
            step = gain(row - 1, column - 1)
            if here == score(row - 1, column - 1) + step:
                row, column = row - 1, column - 1
                if step > 0:
                    places = ours[number].start + row, theirs[number].start + column
                    links.append(Link(*places, step >= _SAME))
            elif here == score(row - 1, column) - _GAP:
                row -= 1
            else:
                column -= 1
        yield links[::-1]


def extend(chain: list[Link], links: list[Link]) -> bool:
    """Add the next window's alignment, if it goes on from where the chain ends."""
    tail = {link: at for at, link in enumerate(chain[-_OVERLAP:])}
    for at, link in enumerate(links):
        if link in tail:
            if links[-1].ours > chain[-1].ours:
                chain[len(chain) - len(tail) + tail[link] :] = links[at:]
            return True
    last = chain[-1]
    later = [link for link in links if link.ours > last.ours and link.theirs > last.theirs]
    if 2 * len(later) < len(links) or _skipped(last, later[0]) > _LONGEST_SKIP:
        return False
    chain += later
    return True


def _skipped(before: Link, after: Link) -> int:
    return max(after.ours - before.ours, after.theirs - before.theirs) - 1


def cores(links: list[Link]) -> Iterator[list[Link]]:
    """The stretches in which most syllables agree, without the chance matches around them."""
    start = 0
    while start < len(links):
        score = best = 1.0
        end = start
        for at in range(start + 1, len(links)):
            skipped = _skipped(links[at - 1], links[at])
            score -= skipped and 0.5 + 0.75 * skipped
            if score <= 0 or score < best - _LONGEST_SKIP / 2:
                break
            if (score := score + 1) > best:
                best, end = score, at
        yield links[start : end + 1]
        start = end + 1


def paired(links: Sequence[Link]) -> list[int]:
    """Where our pairs start that stand side by side in the source too."""
    return [a[0] for a, b in pairwise(links) if b[0] - a[0] == 1 == b[1] - a[1]]
