"""Did you mean: the phrase that the reader more likely wanted.

A candidate's odds are the pages that hold it, times the chance of the slip that would turn
it into what was typed. Odds are kept as natural logarithms.
"""

from math import ceil, exp, inf, log

from tshol.search.corpus import Corpus, Words, index_terms
from tshol.search.near import Near
from tshol.search.results import Why
from tshol.search.review import review
from tshol.text.slips import DROPPED

_MOST = 3
_USUALLY_TRIED = 8
_MOST_TRIED = 20
_RUNNER_UP = 2.0
"""How far a further suggestion may lie behind the first."""
_TRUSTED_PAGES = 10
"""A well-formed phrase on so many pages is taken as meant."""
_TRUST = {1: 2.0, 2: 0.8, 3: -0.5}
_TRUST_IN_LONGER = -1.2
"""By length, the head start of a phrase that has hits: a short one has many innocent neighbours."""


def _at_most(phrase: Words, corpus: Corpus) -> int:
    *inner, last = index_terms(phrase)
    return min(corpus.frequencies(inner) + corpus.last_frequencies([last]))


def corrections(
    phrase: Words, corpus: Corpus, exact_pages: int, near: Near | None = None
) -> list[Words]:
    """Phrases that have hits, best first. Pass the phrase's `near` to share its work."""
    misspelt = {found.syllable for found in review(phrase, corpus)}
    needed, floor = -inf, 1
    if exact_pages and not misspelt:
        needed = log(exact_pages) + _TRUST.get(len(phrase), _TRUST_IN_LONGER)
        floor = ceil(exp(needed + DROPPED))
        if exact_pages >= _TRUSTED_PAGES or floor > corpus.size:
            return []
    if near is None or floor > 1:
        near = Near(phrase, corpus, floor)
    scored: list[tuple[float, Words]] = []
    for tried, (words, cost, why) in enumerate(near.slips()[:_MOST_TRIED]):
        if scored and tried >= _USUALLY_TRIED:
            break
        if why is Why.VERB or (misspelt and misspelt.issubset(words)):
            continue
        if log(_at_most(words, corpus)) - cost > needed and (pages := corpus.count(words)) >= floor:
            odds = log(pages) - cost
            scored.append((odds, words))
            needed = max(needed, odds - _RUNNER_UP)
    return [words for odds, words in sorted(scored, reverse=True)[:_MOST] if odds > needed]
