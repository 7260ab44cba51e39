"""Did you mean: the phrase that the reader more likely wanted.

A candidate's odds are the pages that hold it, times the chance of the typo that would turn
it into what was typed. Odds are kept as natural logarithms.
"""

from math import ceil, exp, inf, log

from tshol.search.core.index_view import IndexView, PhraseCount, Words
from tshol.search.core.results import Why
from tshol.search.rewrite.fuzzy_phrase import FuzzyPhrase
from tshol.search.rewrite.lattice import Rewrite
from tshol.search.rewrite.word_division import known_form, sound_alike_words
from tshol.text.typo_model import DROPPED

_MOST = 3
_USUALLY_TRIED = 8
_MOST_TRIED = 20
_RUNNER_UP = 2.0
"""How far a further suggestion may lie behind the first."""
_TRUSTED_PAGES = 10
"""A well-formed phrase on so many pages is taken as meant, unless a word is far commoner."""
_COMMONER, _FAR_COMMONER = 20, 100
"""The first is enough where a known word sounds like an unknown one."""
_KNOWN_WORD = 1.5
"""Added to the odds of a known word or name."""

_LONGEST_DOUBTED = 4
_TRUST = {1: 2.0, 2: 0.8, 3: -0.5}
_TRUST_IN_LONGER = -1.2
"""The log-odds added to a phrase that has hits, by its length. A short phrase gets more, since
many other correct phrases are one edit from it."""


def _commoner_homophone(
    phrase: Words, index: IndexView, count: PhraseCount, pages: int
) -> list[Words]:
    least = pages * (_FAR_COMMONER if known_form(phrase, index) else _COMMONER)
    alike = sound_alike_words(phrase, index)[:_MOST] if least <= index.size else []
    return [rewrite.words for rewrite in alike if count(rewrite.words) >= least][:1]


def _likeliest(
    candidates: list[Rewrite], index: IndexView, count: PhraseCount, needed: float, min_pages: int
) -> list[Words]:
    """Those whose odds are above `needed`."""
    scored: dict[Words, float] = {}
    for tried, (words, cost, why) in enumerate(candidates[:_MOST_TRIED]):
        if scored and tried >= _USUALLY_TRIED:
            break
        if why is Why.VERB or words in scored:
            continue
        cost -= _KNOWN_WORD if min_pages == 1 and index.known.kind(words) else 0
        if log(index.pages_at_most(words)) - cost > needed and (pages := count(words)) >= min_pages:
            scored[words] = log(pages) - cost
            needed = max(needed, scored[words] - _RUNNER_UP)
    best_first = sorted(scored, key=lambda words: (scored[words], words), reverse=True)
    return [words for words in best_first[:_MOST] if scored[words] > needed]


def corrections(
    fuzzy: FuzzyPhrase, count: PhraseCount, exact_pages: int, misspelt: set[str]
) -> list[Words]:
    """Phrases that have hits, best first. `misspelt` are its syllables that are not valid."""
    phrase, index = fuzzy.phrase, fuzzy.index
    if misspelt or not exact_pages:
        by_ear = sound_alike_words(phrase, index)[:_MOST]
        found = [*by_ear, *fuzzy.all_typos(count)]
        mended = [r for r in found if not (misspelt and misspelt.issubset(r.words))]
        return _likeliest(mended, index, count, -inf, 1)
    if len(phrase) > _LONGEST_DOUBTED:
        return []
    if homophone := _commoner_homophone(phrase, index, count, exact_pages):
        return homophone
    needed = log(exact_pages) + _TRUST.get(len(phrase), _TRUST_IN_LONGER)
    min_pages, is_trusted = ceil(exp(needed + DROPPED)), exact_pages >= _TRUSTED_PAGES
    if is_trusted:
        needed, min_pages = -inf, _FAR_COMMONER * exact_pages
    if min_pages > index.size or known_form(phrase, index) or (is_trusted and len(phrase) != 2):
        return []
    found = FuzzyPhrase(phrase, index, min_pages).all_typos(count)
    found = [r for r in found if not is_trusted or index.known.kind(r.words)]
    return _likeliest(found, index, count, needed, min_pages)
