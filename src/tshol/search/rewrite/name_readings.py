"""Names in Chinese characters, and foreign names in Latin letters, read by their sounds.

So many spellings are allowed that most input spells something. A reading must therefore
fit well, and its syllables must keep company as those of a name do.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import log

from tshol.search.core.index_view import IndexView, PhraseCount, Words
from tshol.search.rewrite.lattice import Rewrite
from tshol.search.rewrite.sound_lattice import (
    Path,
    Reader,
    Spelt,
    Step,
    as_rewrites,
    distinct,
    without_needless_particles,
)
from tshol.text.grammar.fusion import fuse, unfuse
from tshol.text.grammar.particles import is_light
from tshol.text.romanization import loans, transcription
from tshol.text.romanization.loose_wylie import strip_accents
from tshol.text.romanization.name_syllables import NAME_SYLLABLES

MOST_READINGS = 4
_MOST_CHARACTERS, _MOST_LETTERS, _LONGEST_PIECE = 8, 24, 6
_PATHS_JUDGED, _PHRASES_COUNTED = 24, 6
_FUSED = 1.5
_PAIR_ALLOWANCE = 1.5
"""Each pair that occurs makes a chance match less likely, and so excuses this much cost."""
_CHANCE_WEIGHT = 0.5
_SURE = 5.0
_DISCOUNT = 0.7
"""Taken from a count of pages, as one page proves little."""
_WORST_FIT = 3.0
_GOOD_FIT = 0.5
"""For each syllable. What the best reading costs beyond this is added to all."""
_CUSTOMARY, _NOT_CUSTOMARY, _NOT_OF_NAMES = -0.8, 0.7, 2.5
_GRAMMATICAL = 2.0
"""For a particle or another light word, unless names often have its sound."""
_ALSO_IN_NAMES = frozenset("ལ ན ནི རུ སུ སོ ཏོ ནོ དོ ནམ རམ སམ ཡང པ བ པོ བོ མོ པར བར པོར".split())

_Piece = tuple[str, bool, bool]
"""Letters and whether a vowel precedes them, or characters and whether they write Tibetan; then
whether they end the name."""


def _indexed(
    spellings: Iterable[tuple[str, float]], index: IndexView, *, last: bool
) -> Iterator[Spelt]:
    """A rare name may occur only with a particle fused to it."""
    known = index.syllables
    for syllable, cost in spellings:
        if syllable in known:
            yield Spelt(
                syllable,
                cost + _GRAMMATICAL * (is_light(syllable) and syllable not in _ALSO_IN_NAMES),
            )
        if last and cost <= _FUSED:
            for particle in ("འི", "ས", "ར"):
                if syllable + particle in known and fuse(syllable, particle):
                    yield Spelt(syllable + particle, cost + _FUSED)


def _foreign(piece: _Piece, index: IndexView) -> Iterator[Spelt]:
    letters, after_vowel, last = piece
    return _indexed(loans.loan_syllables(letters, after_vowel=after_vowel), index, last=last)


def _chinese(piece: _Piece, index: IndexView) -> Iterator[Spelt]:
    characters, tibetan, last = piece
    if not tibetan:
        yield from _indexed(transcription.borrowed_syllables(characters), index, last=last)
        return
    for key, cost in transcription.transcribed_keys(characters):
        for found in index.syllables_by_key("p:" + key):
            if found in NAME_SYLLABLES:
                yield Spelt(found, cost + _NOT_CUSTOMARY)
            elif cost <= 1 and not is_light(found):
                yield Spelt(found, cost + _NOT_OF_NAMES)
    for found in transcription.customary_syllables(characters):
        if found in index.syllables:
            yield Spelt(found, _CUSTOMARY * len(characters))


# A name is seldom the commonest phrase that sounds like it, so frequency counts for little.
_foreign_reader, _chinese_reader = (
    Reader(
        spell, rarity_weight=0.15, phrase_weight=0.6, breadth=14, reach=reach, window=3, slack=slack
    )
    for spell, reach, slack in ((_foreign, 24, 2.8), (_chinese, 60, 5.0))
)


def _company(words: Words, index: IndexView) -> tuple[float, int]:
    """The cost of a chance meeting of these syllables, and the pages of their rarest pair.

    It is 0 if they stand together far more often than at random, and at worst `_SURE`.
    """
    counts = index.frequencies([*((word,) for word in words), *pairwise(words)])
    if len(words) == 1:
        return _SURE + log(counts[0] or 1), counts[0]
    # Occurrences in a page, as a Poisson law gives them from the share of pages that have any.
    rates = [-log(1 - (min(pages or 1, index.size) - _DISCOUNT) / index.size) for pages in counts]
    alone, together = rates[: len(words)], rates[len(words) :]
    costs = [
        _SURE - min(max(log(both * index.usual_length / (first * second)), 0), _SURE)
        for both, (first, second) in zip(together, pairwise(alone), strict=True)
    ]
    return (sum(costs) / len(costs) + max(costs)) / 2, min(counts[len(words) :])


def _without_fused_repeats(paths: list[Path]) -> list[Path]:
    found = {path.words for path in paths}
    return [
        path
        for path in paths
        if not any((*path.words[:-1], stem) in found for stem, _ in unfuse(path.words[-1]))
    ]


def _readings(
    reader: Reader[_Piece], paths: list[Path], index: IndexView, count: PhraseCount
) -> list[Rewrite]:
    likely = []
    for path in without_needless_particles(distinct(paths, _PATHS_JUDGED)):
        chance, pages = _company(path.words, index)
        cost = path.cost + _CHANCE_WEIGHT * chance
        if cost <= _most_cost(len(path.words)):
            likely.append(
                Path(cost - reader.phrase_weight * log(pages or 1), cost, path.words, True)
            )
    ranked = reader.with_hits(sorted(likely)[:_PHRASES_COUNTED], count)
    if not (ranked := _without_fused_repeats(ranked)[:MOST_READINGS]):
        return []
    return as_rewrites(ranked, max(0, ranked[0].cost / len(ranked[0].words) - _GOOD_FIT))


def _most_cost(syllables: float) -> float:
    return _WORST_FIT + _PAIR_ALLOWANCE * (syllables - 1)


def chinese_readings(characters: Words, index: IndexView, count: PhraseCount) -> list[Rewrite]:
    """Phrases with hits that 2 to 8 simplified characters may write by sound, cheapest first."""
    length = len(characters)
    if not 2 <= length <= _MOST_CHARACTERS or not all(map(transcription.pinyin, characters)):
        return []
    paths = []
    for tibetan, doubt in zip((True, False), transcription.name_costs(characters), strict=True):
        if doubt + length * _CUSTOMARY > _most_cost(length):
            continue
        spans = [(at, end) for at in range(length) for end in (at + 1, at + 2) if end <= length]
        pieces = [("".join(characters[at:end]), tibetan, end == length) for at, end in spans]
        choices = _chinese_reader.choices(pieces, index)
        steps = [
            Step(at, end, found, 0 if at else doubt)
            for (at, end), found in zip(spans, choices, strict=True)
        ]
        paths += _chinese_reader.walk([Path()], steps, length, index, _most_cost(length))
    return _readings(_chinese_reader, paths, index, count)


def foreign_readings(word: str, index: IndexView, count: PhraseCount) -> list[Rewrite]:
    """Phrases with hits that may write this name, which is not Tibetan, cheapest first."""
    plain = strip_accents(word[: _MOST_LETTERS + 1].lower()).replace("'", "").replace("-", "")
    if len(word) > _MOST_LETTERS or len(plain) < 3 or not (plain.isascii() and plain.isalpha()):
        return []
    name = loans.respelt(plain)
    length = len(name)
    spans = [
        (at, end)
        for at in range(length)
        for end in range(at + 1, min(at + _LONGEST_PIECE, length) + 1)
    ]
    pieces = [
        (name[at:end], at > 0 and name[at - 1] in "aeiou", end == length) for at, end in spans
    ]
    steps = []
    for (at, end), found in zip(spans, _foreign_reader.choices(pieces, index), strict=True):
        if found.best:
            odd = loans.cut_cost(name, at, end)
            steps.append(Step(at, end, found, odd))
            if end - at > 1 and (cost := loans.unwritten_cost(name, end)) is not None:
                steps.append(Step(at, end + 1, found, odd + cost))
    paths = _foreign_reader.walk([Path()], steps, length, index, _most_cost(length / 2))
    return _readings(_foreign_reader, paths, index, count)
