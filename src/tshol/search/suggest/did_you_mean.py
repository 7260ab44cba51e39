"""Did you mean: the phrase that the reader more likely wanted.

A candidate's odds are the pages that hold it, times the chance of the typo that would turn
it into what was typed. Odds are kept as natural logarithms.
"""

from math import ceil, exp, inf, log

from tshol.search.core.index_view import IndexView, PhraseCount, Words
from tshol.search.core.results import Why
from tshol.search.rewrite.fuzzy_phrase import FuzzyPhrase
from tshol.search.rewrite.word_division import pages_at_most
from tshol.text.typo_model import DROPPED

_MOST = 3
_USUALLY_TRIED = 8
_MOST_TRIED = 20
_RUNNER_UP = 2.0
"""How far a further suggestion may lie behind the first."""
_TRUSTED_PAGES = 10
"""A well-formed phrase on so many pages is taken as meant."""
_LONGEST_DOUBTED = 6
_TRUST = {1: 2.0, 2: 0.8, 3: -0.5}
_TRUST_IN_LONGER = -1.2
"""The log-odds added to a phrase that has hits, by its length. A short phrase gets more, since
many other correct phrases are one edit from it."""


def corrections(
    phrase: Words,
    index: IndexView,
    count: PhraseCount,
    exact_pages: int,
    misspelt: set[str],
    fuzzy: FuzzyPhrase | None,
) -> list[Words]:
    """Phrases that have hits, best first. `misspelt` are its syllables that are not valid."""

    needed, min_pages = -inf, 1
    if exact_pages and not misspelt:
        needed = log(exact_pages) + _TRUST.get(len(phrase), _TRUST_IN_LONGER)
        min_pages = ceil(exp(needed + DROPPED))
        if (
            exact_pages >= _TRUSTED_PAGES
            or len(phrase) > _LONGEST_DOUBTED
            or min_pages > index.size
        ):
            return []
    if fuzzy is None or min_pages > 1:
        fuzzy = FuzzyPhrase(phrase, index, min_pages)
    scored: list[tuple[float, Words]] = []
    for tried, (words, cost, why) in enumerate(fuzzy.all_typos(count)[:_MOST_TRIED]):
        if scored and tried >= _USUALLY_TRIED:
            break
        if why is Why.VERB or (misspelt and misspelt.issubset(words)):
            continue
        if (
            log(pages_at_most(words, index)) - cost > needed
            and (pages := count(words)) >= min_pages
        ):
            odds = log(pages) - cost
            scored.append((odds, words))
            needed = max(needed, odds - _RUNNER_UP)
    return [words for odds, words in sorted(scored, reverse=True)[:_MOST] if odds > needed]
