"""Where Tibetan words begin and end, by the known words and the collection's own counts."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise
from math import log
from typing import NamedTuple

from tshol.index.word_lists.known_words import Known
from tshol.search.core.index_view import IndexView, Words
from tshol.search.core.results import Why
from tshol.search.rewrite.lattice import Rewrite
from tshol.text.abbreviations import written_out
from tshol.text.grammar.fusion import unfuse
from tshol.text.grammar.particles import is_light
from tshol.text.pronunciation import sound_key
from tshol.text.tokens import is_syllable

_LONGEST_MISSPELT, _LONGEST_MENDED = 5, 8
"""Of a word, and of a phrase in which such a word is looked for."""
_NOMINALISERS = frozenset("པ བ པོ བོ མ མོ".split())
_COHESION = 0.15
"""Two syllables make a word if they stand together on this share of the rarer one's pages."""
_LEAST_PAGES = 3
_COMMONNESS = 0.02
_MISSPELT, _HOMOPHONE, _ROUGHLY_ALIKE = 1.5, 0.5, 1.5
_FAR_COMMONER = 5


class Sort(Enum):
    KNOWN = auto()
    MISSPELT = auto()
    """It sounds like a known word."""
    COHESIVE = auto()
    PAIR = auto()
    """Two syllables that pages have together, and that would else each stand alone."""
    SYLLABLE = auto()
    LIGHT = auto()


DOUBTFUL = (Sort.PAIR, Sort.SYLLABLE)
"""These may be pieces of words."""
_COSTS = {
    Sort.KNOWN: 1.0,
    Sort.MISSPELT: 1.7,
    Sort.COHESIVE: 1.6,
    Sort.PAIR: 2.55,
    Sort.SYLLABLE: 1.3,
    Sort.LIGHT: 0.7,
}


class Word(NamedTuple):
    start: int
    end: int
    plain: Words
    """Without a fused particle, and rightly spelt."""
    sort: Sort


def known_form(phrase: Words, index: IndexView) -> Words | None:
    """The known word that it is, with or without a fused particle."""
    forms = [tuple(map(written_out, phrase)), phrase]
    forms += [(*phrase[:-1], stem) for stem, _ in unfuse(phrase[-1])]
    # The lexicon cites a verb with its nominaliser.
    if phrase[1:] and any(index.known.kind((*phrase, last)) for last in "པབ"):
        return phrase

    return next((form for form in forms if index.known.kind(form)), None)


def sound_alike_words(phrase: Words, index: IndexView) -> list[Rewrite]:
    """The known words that a phrase may spell by ear, and that pages may hold; likeliest first."""
    ranked = []
    for word in index.known.sounding_like(phrase) if phrase[1:] else ():
        if pages := index.pages_at_most(word):
            cost = _MISSPELT + sum(
                _HOMOPHONE if sound_key(typed) == sound_key(meant) else _ROUGHLY_ALIKE
                for typed, meant in zip(phrase, word, strict=True)
                if typed != meant
            )
            ranked.append((cost - 0.7 * log(pages), Rewrite(word, cost, Why.SOUND)))
    ranked.sort()
    best = ranked[0] if ranked else None
    return [
        rewrite._replace(cost=best[1].cost + rank - best[0]) for rank, rewrite in ranked if best
    ]


def _words_at(phrase: Words, start: int, index: IndexView, pairs: list[int]) -> Iterator[Word]:
    """`pairs` are the pages that hold each of the phrase's pairs."""
    first, end = phrase[start], start + 1
    sort = Sort.KNOWN if index.known.kind((first,)) is Known.NAME else Sort.SYLLABLE
    yield Word(start, end, (first,), Sort.LIGHT if is_light(first) else sort)
    while end < len(phrase) and index.known.begins_a_word(
        tuple(map(written_out, phrase[start:end]))
    ):
        end += 1
        if known := known_form(phrase[start:end], index):
            yield Word(start, end, known, Sort.KNOWN)
    if start == len(pairs):
        return
    second, together = phrase[start + 1], pairs[start]
    if together >= _LEAST_PAGES and not is_light(first):
        least = _COHESION * min(index.frequencies([(first,), (second,)]))
        if second in _NOMINALISERS or (together >= least and not is_light(second)):
            yield Word(start, start + 2, (first, second), Sort.COHESIVE)
        elif not is_light(second):
            yield Word(start, start + 2, (first, second), Sort.PAIR)
    last = min(start + _LONGEST_MISSPELT, len(phrase)) if len(phrase) <= _LONGEST_MENDED else 0
    for end in range(start + 2, last + 1):
        is_rare = min(pairs[start : end - 1]) < _LEAST_PAGES
        if is_rare and (alike := sound_alike_words(phrase[start:end], index)):
            yield Word(start, end, alike[0].words, Sort.MISSPELT)


def _cost(word: Word, pairs: list[int]) -> float:
    if word.end - word.start == 1:
        return _COSTS[Sort.LIGHT if word.sort is Sort.LIGHT else Sort.SYLLABLE]
    return _COSTS[word.sort] - _COMMONNESS * log(pairs[word.start] + 1)


class Division:
    """Of one phrase."""

    def __init__(self, phrase: Words, index: IndexView) -> None:
        self.phrase = phrase
        pairs = index.frequencies(list(pairwise(phrase)))
        self._choices = [
            (word, _cost(word, pairs))
            for at in range(len(phrase))
            for word in _words_at(phrase, at, index, pairs)
        ]
        self.words = self.of_at_most(len(phrase))

    def of_at_most(self, syllables: int) -> list[Word]:
        """The fewest and commonest words, none of them longer than this."""
        best: dict[int, tuple[float, list[Word]]] = {0: (0.0, [])}
        for word, own_cost in self._choices:
            cost, before = best[word.start]
            is_better = word.end not in best or cost + own_cost < best[word.end][0]
            if is_better and word.end - word.start <= syllables:
                best[word.end] = cost + own_cost, [*before, word]
        return best[len(self.phrase)][1]

    @property
    def is_known_words(self) -> bool:
        """Whether it is several and nothing else. Then it has no typo."""
        return len(self.words) > 1 and all(word.sort is Sort.KNOWN for word in self.words)


def belongs_outward(outward: Words, inner_pages: int, index: IndexView) -> bool:
    """Whether the syllable at a match's edge makes a word with the one outside, not its inner one.

    `outward` is that pair in the order of the text, and `inner_pages` counts the pair inside.
    """
    if not all(map(is_syllable, outward)):
        return False

    [pages] = index.frequencies([outward])
    if index.known.kind(outward):
        return pages > inner_pages
    is_free = is_light(outward[0]) or (is_light(outward[1]) and outward[1] not in _NOMINALISERS)
    return not is_free and pages > inner_pages * _FAR_COMMONER
