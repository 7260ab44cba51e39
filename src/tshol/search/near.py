"""Other phrases that a reader would accept for the one typed, in three steps of closeness.

Each step returns the likeliest few whose adjacent pairs all occur in the index.
"""

from collections.abc import Iterator

from tshol.search import edits
from tshol.search.alternatives import fused_options, slip_options
from tshol.search.corpus import Corpus, Words
from tshol.search.lattice import Rewrite
from tshol.search.repairs import Edit, Repairs
from tshol.search.results import Why
from tshol.text.slips import ADDED_AFFIX

_LIMIT = 8
_SHORT = 4
"""A phrase of up to this many words is tried in every way at every place."""
_WEAK_GAPS = 6
"""How many gaps are tried in a phrase where the index shows nothing wrong."""
_LONGEST_LISTED_FORM = 8
_MOST_VARIANTS = 4
_MOST_SLIPS = 4
_SLIPS_TRIED = 200
_REPEATED_SLIPS_TRIED = 12


def fused(phrase: Words, corpus: Corpus) -> list[Rewrite]:
    """The same words with one fused particle added, dropped or changed."""

    def at_words(*places: int) -> list[Edit]:
        return [
            (at, at + 1, found) for at in places if (found := fused_options(phrase[at], corpus))
        ]

    repairs = Repairs(phrase, corpus)
    if repairs.broken:
        return repairs.mended(lambda gap: at_words(gap - 1, gap), 1)[:_LIMIT]
    first = 0 if len(phrase) <= _SHORT else len(phrase) - 1
    return repairs.anywhere(at_words(*range(first, len(phrase))))[:_LIMIT]


def variant(phrase: Words, corpus: Corpus) -> list[Rewrite]:
    """Other particles, verb stems, spellings, abbreviations and ways to write a number."""

    def at_gap(gap: int) -> Iterator[Edit]:
        yield from edits.gap_variants(phrase, gap, corpus, thorough=True)
        for at in range(max(gap - _LONGEST_LISTED_FORM, 0), gap + 1):
            yield from edits.listed_variants(phrase, at)
            if at >= gap - 2:
                yield from edits.joined_variants(phrase, at, corpus)
            if at >= gap - 1:
                yield from edits.syllable_variants(phrase, at, corpus)

    repairs = Repairs(phrase, corpus)
    if repairs.broken:
        return repairs.mended(at_gap, _MOST_VARIANTS)[:_LIMIT]
    found: list[Edit] = []
    for at in repairs.doubtful_words(_WEAK_GAPS):
        found += edits.syllable_variants(phrase, at, corpus)
        found += edits.joined_variants(phrase, at, corpus)
        found += edits.listed_variants(phrase, at)
        if at:
            found += edits.gap_variants(phrase, at, corpus, thorough=len(phrase) <= _SHORT)
    return repairs.anywhere(found)[:_LIMIT]


def mistaken(phrase: Words, corpus: Corpus, *, floor: int = 1) -> list[Rewrite]:
    """Typos and sound-alikes, in the query or on a page. `floor` pages must hold each pair."""

    def one_slip(gap: int) -> Iterator[Edit]:
        for at in (gap - 1, gap):
            yield from edits.syllable_slips(phrase, at, corpus, _SLIPS_TRIED)
        for beside in range(max(gap - 1, 1), min(gap + 2, len(phrase))):
            yield from edits.tsheg_slips(phrase, beside, corpus)

    def one_of_several(gap: int) -> Iterator[Edit]:
        for at in (gap - 1, gap):
            options = slip_options(phrase[at], corpus)
            if likely := [o for o in options if o.cost <= ADDED_AFFIX or o.why == Why.SOUND]:
                yield at, at + 1, likely[:_REPEATED_SLIPS_TRIED]

    repairs = Repairs(phrase, corpus, floor)
    if repairs.broken:
        once = repairs.mended(one_slip, 1)
        return (once if once or floor > 1 else repairs.mended(one_of_several, _MOST_SLIPS))[:_LIMIT]
    places = repairs.doubtful_words(_WEAK_GAPS)
    found: list[Edit] = []
    for at in places:
        found += edits.syllable_slips(phrase, at, corpus, _SLIPS_TRIED // len(places))
        if at:
            found += edits.tsheg_slips(phrase, at, corpus)
    return repairs.anywhere(found)[:_LIMIT]
