"""Where Tibetan words begin and end, by the known words and the collection's own counts."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise
from math import log
from typing import NamedTuple

from tshol.search.core.index_view import IndexView, Words, index_terms
from tshol.search.core.results import Why
from tshol.search.rewrite.lattice import Rewrite
from tshol.text.abbreviations import written_out
from tshol.text.grammar.fusion import unfuse
from tshol.text.grammar.particles import is_light
from tshol.text.grammar.verbs import other_stems
from tshol.text.pronunciation import sound_key
from tshol.text.tokens import is_syllable

_LONGEST_WORD = 8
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
    SYLLABLE = auto()
    LIGHT = auto()


_COSTS = {
    Sort.KNOWN: 1.0,
    Sort.MISSPELT: 1.7,
    Sort.COHESIVE: 1.6,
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
    if index.known.kind(phrase):
        return phrase
    forms = [(*phrase[:-1], stem) for stem, _ in unfuse(phrase[-1])]
    # The lexicon cites a verb with its nominaliser.
    if other_stems(phrase[-1]) and any(index.known.kind((*phrase, last)) for last in "པབ"):
        return phrase
    if (in_full := tuple(map(written_out, phrase))) != phrase:
        forms.append(in_full)
    return next((form for form in forms if index.known.kind(form)), None)


def pages_at_most(phrase: Words, index: IndexView) -> int:
    *inner, last = index_terms(phrase)
    return min(index.frequencies(inner) + index.last_frequencies([last]))


def sound_alike_words(phrase: Words, index: IndexView) -> list[Rewrite]:
    """The known words that a phrase may spell by ear, and that pages may hold; likeliest first."""
    ranked = []
    for word in index.known.sounding_like(phrase) if phrase[1:] else ():
        if pages := pages_at_most(word, index):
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


def _words_at(phrase: Words, start: int, index: IndexView, counts: list[int]) -> Iterator[Word]:
    """`counts` are of the phrase's syllables, and then of its pairs."""
    first, pairs = phrase[start], counts[len(phrase) :]
    yield Word(start, start + 1, (first,), Sort.LIGHT if is_light(first) else Sort.SYLLABLE)
    for end in range(start + 2, min(start + _LONGEST_WORD, len(phrase)) + 1):
        span, fewest = phrase[start:end], min(pairs[start : end - 1])
        if known := known_form(span, index):
            yield Word(start, end, known, Sort.KNOWN)
        elif fewest < _LEAST_PAGES and (alike := sound_alike_words(span, index)):
            yield Word(start, end, alike[0].words, Sort.MISSPELT)
        elif len(span) == 2 and not is_light(first):
            is_bound = fewest >= _COHESION * min(counts[start:end]) and not is_light(span[1])
            if fewest >= _LEAST_PAGES and (is_bound or span[1] in _NOMINALISERS):
                yield Word(start, end, span, Sort.COHESIVE)


def divide(phrase: Words, index: IndexView, *, longest: int = _LONGEST_WORD) -> list[Word]:
    """Into the fewest and commonest words, of at most so many syllables each."""
    counts = index.frequencies([*((word,) for word in phrase), *pairwise(phrase)])
    best: dict[int, tuple[float, list[Word]]] = {0: (0.0, [])}
    for start in range(len(phrase)):
        cost_before, before = best[start]
        for word in _words_at(phrase, start, index, counts):
            if word.end - start <= longest:
                pages = counts[len(phrase) + start] if word.end > start + 1 else 0
                cost = cost_before + _COSTS[word.sort] - _COMMONNESS * log(pages + 1)
                if word.end not in best or cost < best[word.end][0]:
                    best[word.end] = cost, [*before, word]
    return best[len(phrase)][1]


def belongs_outward(outward: Words, inner_pages: int, index: IndexView) -> bool:
    """Whether the syllable at a match's edge makes a word with the one outside, not its inner one.

    `outward` is that pair in the order of the text, and `inner_pages` counts the pair inside.
    """
    if not all(map(is_syllable, outward)) or any(map(is_light, outward)):
        return False
    [pages] = index.frequencies([outward])
    return pages > inner_pages * (1 if index.known.kind(outward) else _FAR_COMMONER)
