"""From a Tibetan name in Latin letters to the likeliest phrases in the index."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from math import log1p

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
from tshol.text.romanization.loose_wylie import looseness
from tshol.text.romanization.name_syllables import NAME_SYLLABLES
from tshol.text.romanization.phonetics import loose_key, phonetic_keys, spelling_keys

_LONGEST_PIECE = 14
_VOWELS = frozenset("aeiouyAEIOUY")
_PHRASES_COUNTED = 10
_NOT_OF_NAMES = 1.5
_RUN_TOGETHER = 2.0
_WRITTEN_OUT = -0.5
_LONGEST_NAME = 30
_NAMES_KEPT = 60
_USUAL_PAIR = 0.3

_Piece = tuple[str, bool, bool]
"""Letters, whether others come before them in their word, and whether they are the whole word."""


def _spelt_by(piece: _Piece, index: IndexView) -> Iterator[Spelt]:
    letters, inside, whole = piece
    if letters.isdigit():
        yield from [Spelt(letters, 0, by_ear=False)] if whole else []
        return
    found: dict[str, Spelt] = {}
    for key, cost in spelling_keys(letters.lower().strip("'"), inside_word=inside).items():
        for syllable in index.syllables_by_key("p:" + key):
            spelt = Spelt(syllable, cost + _NOT_OF_NAMES * (syllable not in NAME_SYLLABLES))
            found[syllable] = min(spelt, found.get(syllable, spelt))
    for syllable in index.syllables_by_key("p:" + loose_key(letters)):
        if (loose := looseness(letters, syllable)) is not None:
            cost = loose + (_WRITTEN_OUT if whole else _RUN_TOGETHER)
            if syllable in found:
                cost = min(cost, found[syllable].cost)
            found[syllable] = Spelt(syllable, cost, by_ear=not whole)
    yield from found.values()


_reader = Reader(_spelt_by, rarity_weight=0.7, phrase_weight=1.2, breadth=24, reach=200, window=7)


def _pieces(word: str, *, last: bool) -> list[tuple[int, int, _Piece]]:
    """The stretches of a word that could be one syllable, by their starts."""
    if word.isdigit():
        return [(0, len(word), (word, False, True))]
    pieces = [
        (start, end, (word[start:end], start > 0, end - start == len(word)))
        for start in range(len(word))
        for end in range(start + 1, min(start + _LONGEST_PIECE, len(word)) + 1)
        if not _VOWELS.isdisjoint(word[start:end])
    ]
    if last and len(word) <= _LONGEST_PIECE:
        # The index may hold the last syllable only with its genitive.
        pieces.insert(0, (0, len(word), (word.removesuffix("'") + "'i", False, True)))
    return pieces


@cache
def _name_syllables() -> dict[str, list[str]]:
    by_key = defaultdict(list)
    for syllable in NAME_SYLLABLES:
        for key in phonetic_keys(syllable):
            by_key[key].append(syllable)
    return dict(by_key)


def names_spelt_by(word: str, index: IndexView) -> list[Words]:
    """In the usual syllables of names, likeliest first, whether or not any page's text has them."""
    paths: dict[int, dict[Words, float]] = defaultdict(dict, {0: {(): 0.0}})
    for start, end, (letters, inside, _) in _pieces(word[:_LONGEST_NAME], last=False):
        best = sorted(paths[start].items(), key=lambda path: path[::-1])[:_NAMES_KEPT]
        for key, cost in spelling_keys(letters, inside_word=inside).items():
            for syllable in _name_syllables().get(key, ()):
                for before, so_far in best:
                    name = (*before, syllable)
                    pages = index.frequencies([name[-2:]])[0] if before else 0
                    total = so_far + 1 + cost - _USUAL_PAIR * log1p(pages)
                    paths[end][name] = min(total, paths[end].get(name, total))
    return sorted(found := paths[len(word)], key=lambda name: (found[name], name))


def decode(typed: list[str], index: IndexView, count: PhraseCount) -> list[Rewrite]:
    """The phrases that have hits and that these words may spell, cheapest first."""
    paths = [Path()]
    for number, word in enumerate(typed, 1):
        pieces = _pieces(word, last=number == len(typed))
        choices = _reader.choices([piece for _, _, piece in pieces], index)
        steps = [Step(start, end, c) for (start, end, _), c in zip(pieces, choices, strict=True)]
        if not (paths := _reader.walk(paths, steps, len(word), index)):
            return []
    paths = distinct(without_needless_particles(paths), _PHRASES_COUNTED)
    return as_rewrites(_reader.with_hits(paths, count))
