"""From Latin letters to the likeliest phrases in the index.

Unlike `lattice.best_paths`, this knows no syllable for certain: "ta" may be any of thirty,
and only the next one shows that it is བཀྲ. So it prunes pairs, not first syllables.
"""

from collections import defaultdict
from heapq import nsmallest
from math import inf, log
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tshol.search.core.index_view import IndexView, PhraseCount, Words
from tshol.search.core.results import Why
from tshol.search.rewrite.lattice import Rewrite
from tshol.text.grammar.fusion import without_fused
from tshol.text.romanization.loose_wylie import looseness
from tshol.text.romanization.phonetics import loose_key, spelling_keys

_LONGEST_PIECE = 14
_REMEMBERED = 10_000
_VOWELS = frozenset("aeiouyAEIOUY")
_CHOICES = 24
_REACH = 200
"""The i-th best path is tried with the j-th best choice if i times j is at most this."""
_WINDOW = 7.0
"""And only if the sum of their ranks is within this of the best sum."""
_BEAM = 16
_PHRASES_COUNTED = 10
# Costs are in nats, like those of the spellings.
_RUN_TOGETHER = 2.0
_WRITTEN_OUT = -0.5
_RARITY_WEIGHT = 0.7
_PHRASE_WEIGHT = 1.2
_MARGIN = 4.0
_LEAST_COST = 1.0


class _Choice(NamedTuple):
    rank: float
    cost: float
    syllable: str
    by_ear: bool


class _Path(NamedTuple):
    rank: float
    cost: float
    words: Words
    by_ear: bool


_Piece = tuple[str, bool, bool]
"""Letters, whether others come before them in their word, and whether they are the whole word."""


class _Cache:
    """Look-ups in one generation's lexicon."""

    def __init__(self) -> None:
        self.by_key: dict[str, list[str]] = {}
        self.choices: dict[_Piece, list[_Choice]] = {}


_caches: WeakKeyDictionary[IndexView, _Cache] = WeakKeyDictionary()


def _rarity(pages: int, index: IndexView) -> float:
    return _RARITY_WEIGHT * log((index.size + 1) / (pages + 0.5))


def _spelt_by(piece: _Piece, index: IndexView, cache: _Cache) -> dict[str, tuple[float, bool]]:
    """The cost of each syllable that the piece may spell, and whether it does so by ear."""

    def by_key(key: str) -> list[str]:
        if key not in cache.by_key:
            cache.by_key[key] = index.syllables_by_key("p:" + key)
        return cache.by_key[key]

    letters, inside, whole = piece
    if letters.isdigit():
        return {letters: (0, False)} if whole else {}
    found: dict[str, tuple[float, bool]] = {}
    for key, cost in spelling_keys(letters.lower().strip("'"), inside_word=inside).items():
        found |= dict.fromkeys(by_key(key), (cost, True))
    for syllable in by_key(loose_key(letters)):
        if (loose := looseness(letters, syllable)) is not None:
            cost = loose + (_WRITTEN_OUT if whole else _RUN_TOGETHER)
            found[syllable] = (min(cost, found.get(syllable, (inf,))[0]), not whole)
    return found


def _choices(pieces: set[_Piece], index: IndexView) -> dict[_Piece, list[_Choice]]:
    cache = _caches.get(index)
    if cache is None or len(cache.choices) + len(cache.by_key) > _REMEMBERED:
        cache = _caches[index] = _Cache()
    new = {p: _spelt_by(p, index, cache) for p in pieces if p not in cache.choices}
    asked = list({(syllable,) for found in new.values() for syllable in found})
    counts = zip(asked, index.frequencies(asked), strict=True)
    rarity = {syllable: _rarity(pages, index) for (syllable,), pages in counts}
    for piece, found in new.items():
        choices = [_Choice(cost + rarity[s], cost, s, ear) for s, (cost, ear) in found.items()]
        cache.choices[piece] = sorted(choices)[:_CHOICES]
    return cache.choices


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


def _steps(
    word: str, index: IndexView, *, last: bool
) -> dict[int, list[tuple[int, list[_Choice]]]]:
    """For each place in the word, the ways onward from which its end can be reached."""
    pieces = _pieces(word, last=last)
    choices = _choices({piece for _, _, piece in pieces}, index)
    steps: dict[int, list[tuple[int, list[_Choice]]]] = {}
    for start, end, piece in reversed(pieces):
        if choices[piece] and (end == len(word) or end in steps):
            steps.setdefault(start, []).append((end, choices[piece]))
    return steps


def _extend(paths: list[_Path], choices: list[_Choice], index: IndexView) -> list[_Path]:
    """The likeliest of the paths' continuations that occur. Both lists are best first."""
    if not paths[0].words:
        return [_Path(c.rank, c.cost, (c.syllable,), c.by_ear) for c in choices]
    worst = paths[0].rank + choices[0].rank + _WINDOW
    tried = [
        (path, choice)
        for place, path in enumerate(paths, 1)
        for choice in choices[: _REACH // place]
        if path.rank + choice.rank <= worst
    ]
    counts = index.frequencies([(p.words[-1], c.syllable) for p, c in tried])
    longer = [
        _Path(
            (p.rank if len(p.words) > 1 else p.cost) + c.cost + _rarity(pages, index),
            p.cost + c.cost,
            (*p.words, c.syllable),
            p.by_ear or c.by_ear,
        )
        for (p, c), pages in zip(tried, counts, strict=True)
        if pages
    ]
    return nsmallest(_BEAM, longer)


def _distinct(paths: list[_Path], limit: int) -> list[_Path]:
    best: dict[Words, _Path] = {}
    for path in sorted(paths):
        best.setdefault(path.words, path)
    return list(best.values())[:limit]


def _without_needless_particles(paths: list[_Path]) -> list[_Path]:
    """ལྷ་ས finds ལྷ་སའི already, so the second stays only if it fits the letters better."""
    costs = {path.words: path.cost for path in sorted(paths, reverse=True)}

    def needless(path: _Path) -> bool:
        bare = (*path.words[:-1], without_fused(path.words[-1]))
        return bare != path.words and costs.get(bare, inf) <= path.cost

    return [path for path in paths if not needless(path)]


def decode(typed: list[str], index: IndexView, count: PhraseCount) -> list[Rewrite]:
    """The phrases that have hits and that these words may spell, cheapest first."""
    paths = [_Path(0, 0, (), False)]
    for number, word in enumerate(typed, 1):
        steps = _steps(word, index, last=number == len(typed))
        arrived: dict[int, list[_Path]] = defaultdict(list, {0: paths})
        for start in sorted(steps):
            if here := _distinct(arrived[start], _CHOICES):
                for end, choices in steps[start]:
                    arrived[end] += _extend(here, choices, index)
        if not (paths := arrived[len(word)]):
            return []
    paths = _without_needless_particles(paths)
    # Pairs can all occur where the phrase does not, so the final rank uses the phrase's count.
    ranked = sorted(
        path._replace(rank=path.cost - _PHRASE_WEIGHT * log(pages))
        for path in _distinct(paths, _PHRASES_COUNTED)
        if (pages := count(path.words))
    )
    return [
        Rewrite(
            path.words,
            _LEAST_COST + path.rank - ranked[0].rank,
            Why.PHONETIC if path.by_ear else Why.TRANSLITERATION,
        )
        for path in ranked
        if path.rank <= ranked[0].rank + _MARGIN
    ]
