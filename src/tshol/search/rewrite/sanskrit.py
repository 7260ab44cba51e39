"""From Sanskrit in Latin letters to the phrases in the index that write it in Tibetan ones."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, islice
from math import log

from tshol.search.core.index_view import IndexView, PhraseCount, Words
from tshol.search.core.results import Why
from tshol.search.rewrite.lattice import Rewrite
from tshol.search.rewrite.sanskrit_lattice import Lattice, Letters, Path
from tshol.text.romanization.sanskrit import VOWELS, has_marks, typed_words
from tshol.text.structure import split_onset

_MOST_CHARACTERS = 160
_MOST_READINGS, _PHRASES_COUNTED, _PARTS_COUNTED, _FRAGMENTS_COUNTED = 6, 10, 7, 2
_SHORTEST_PART, _SHORTEST_FRAGMENT = 6, 12
_LEAST_SHARE = 0.55
_MOST_STARTS = 3
_EVIDENT_SYLLABLES, _SHORT_PHRASE, _MOST_ENDINGS = 5, 3, 2
_CLOSING = "n[aā]ma|mah[aā]y[aā]na|s[uū]tra|tantra(?:r[aā]ja)?|D[aā]ra[nṇ][iī]"
_TITLE_ENDING = re.compile(f"(?:{_CLOSING})+m?$")
_TITLE_WORD = re.compile(f"^(?:[aā]rya|[sś]r[iī])+|(?:{_CLOSING})(?:m$)?")
"""Words that titles take or leave, as `typed_words` spells them."""

# Costs are in nats, like those of the spellings.
_WINDOW, _PART_WINDOW = 3.0, 1.6
_PHRASE_WEIGHT, _NEXT_BEST = 0.3, 0.3
_LEAST_COST, _PART, _LETTER_LEFT_OUT = 1.0, 2.0, 0.3


def _worth_counting(lattice: Lattice, end: int) -> Iterator[Path]:
    endings: Counter[Words] = Counter()
    for path in lattice.paths_to(end):
        # A few native syllables are Tibetan words, which spell the letters only by chance.
        if len(path.words) >= _EVIDENT_SYLLABLES or not all(map(split_onset, path.words)):
            # If a long phrase has no hit, the fault is seldom in its last syllable.
            endings[path.words[:-1]] += 1
            if len(path.words) <= _SHORT_PHRASE or endings[path.words[:-1]] <= _MOST_ENDINGS:
                yield path


def _parts(words: list[str], letters: Letters, leading: Lattice) -> list[Path]:
    """Readings of long parts of the words, best first."""
    typed = "".join(words)
    length = len(typed)
    spans = [match.span() for match in _TITLE_WORD.finditer(typed)]
    bounds = {0, *accumulate(map(len, words)), *(at for span in spans for at in span)}
    # The letters before each place, less those of title words.
    telling = [0, *accumulate(not any(a <= at < b for a, b in spans) for at in range(length))]

    def long(start: int, end: int) -> bool:
        least = _SHORTEST_PART if {start, end} <= bounds else _SHORTEST_FRAGMENT
        return telling[end] - telling[start] >= max(least, _LEAST_SHARE * telling[-1])

    starts = sorted(bounds)[:_MOST_STARTS]
    if not leading.reaches(length):
        # What follows the break may be a part too.
        furthest = max(filter(leading.reaches, range(length)), default=0)
        starts += range(max(furthest - 1, 0), min(furthest + _MOST_STARTS, length))
    stretches = []
    for start in (start for start in set(starts) if long(start, length)):
        lattice = Lattice(letters, start, _PART_WINDOW) if start else leading
        for end in filter(lattice.reaches, range(length + 1)):
            cuts = len({start, end} - bounds)
            whole_syllable = end in bounds or typed[end - 1] in VOWELS
            if end - start < length and cuts <= 1 and whole_syllable and long(start, end):
                lost = telling[-1] - telling[end] + telling[start]
                stretches.append((_PART * cuts + _LETTER_LEFT_OUT * lost, start, -end, lattice))
    return sorted(
        Path(extra + _NEXT_BEST * number, extra + path.cost, path.words)
        for extra, _, back, lattice in sorted(stretches)[:_PARTS_COUNTED]
        for number, path in enumerate(islice(_worth_counting(lattice, -back), _PARTS_COUNTED))
    )


def _with_hits(paths: list[Path], pages: dict[Words, int], least: float) -> list[Rewrite]:
    ranks: dict[Words, float] = {}
    for _, cost, words in paths:
        if pages[words]:
            ranks.setdefault(words, cost - _PHRASE_WEIGHT * log(pages[words]))
    best = sorted(ranks, key=ranks.__getitem__)[:_MOST_READINGS]
    return [Rewrite(w, least + (ranks[w] - ranks[best[0]]), Why.TRANSLITERATION) for w in best]


def sanskrit_readings(text: str, index: IndexView, count: PhraseCount) -> list[Rewrite]:
    """The phrases that have hits and that write this Sanskrit, cheapest first.

    Failing those, the phrases for a long part of it, at a higher cost. Which phrases are counted
    does not depend on their counts.
    """
    words = typed_words(text) if len(text) <= _MOST_CHARACTERS else []
    if not (typed := "".join(words)):
        return []
    ending = _TITLE_ENDING.search(typed)
    letters = Letters(
        typed, {len(typed), ending.start() if ending else 0}, index, marked=has_marks(text)
    )
    lattice = Lattice(letters, 0, _WINDOW)
    parts = _parts(words, letters, lattice)
    room = _PHRASES_COUNTED - min(len(parts), _PARTS_COUNTED if ending else _FRAGMENTS_COUNTED)
    wholes = list(islice(_worth_counting(lattice, len(typed)), room))
    parts = parts[: _PHRASES_COUNTED - len(wholes)]
    pages = {path.words: count(path.words) for path in wholes + parts}
    return _with_hits(wholes, pages, _LEAST_COST) or _with_hits(parts, pages, _LEAST_COST + _PART)
