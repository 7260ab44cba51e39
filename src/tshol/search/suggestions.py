"""Did you mean: the phrase that the reader more likely wanted.

A candidate's odds are the pages that hold it, times the chance of the slip that would turn
it into what was typed.
"""

from collections.abc import Sequence
from math import ceil, exp, log

from tshol.search.corpus import Corpus, Words, index_terms
from tshol.search.lattice import Rewrite
from tshol.search.near import mistaken
from tshol.search.review import review

_MOST = 3
_RUNNER_UP = 2.5
"""How far, in nats, a further suggestion may lie behind the first."""
_DOUBT = 1.0
_CHEAPEST = 2.8


def corrections(
    phrase: Words, corpus: Corpus, exact_pages: int, slips: Sequence[Rewrite] | None = None
) -> list[Words]:
    """Phrases that have hits, best first. Pass `slips` if `mistaken` has already been asked."""
    if exact_pages and not review(phrase, corpus):
        needed = log(exact_pages) - _DOUBT
        floor = ceil(exp(needed + _CHEAPEST))
    else:
        needed, floor = -100, exact_pages + 1
    if floor > corpus.size:
        return []
    if slips is None or floor > 1:
        slips = mistaken(phrase, corpus, floor=floor)
    scored: list[tuple[float, Words]] = []
    for words, cost, _ in slips:
        at_most = (
            min(corpus.frequencies(pairs[:-1]) + corpus.last_frequencies(pairs[-1:]))
            if (pairs := index_terms(words))
            else 0
        )
        if log(at_most) - cost > needed and (pages := corpus.count(words)) >= floor:
            odds = log(pages) - cost
            if odds > needed:
                scored.append((odds, words))
                needed = max(needed, odds - _RUNNER_UP)
    scored.sort(reverse=True)
    return [words for odds, words in scored[:_MOST] if odds > needed]
