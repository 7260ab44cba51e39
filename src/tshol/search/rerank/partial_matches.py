"""Near pages compared by the query's terms, and which candidates hold enough to match in part."""

from collections.abc import Sequence
from typing import NamedTuple

from tshol.index.engine import Scored
from tshol.index.session import Session
from tshol.search.core.index_view import IndexView
from tshol.search.core.tuning import TUNING
from tshol.search.interpret.term_selection import SelectedTerms


class WordScore(NamedTuple):
    score: float = 0.0
    features: Sequence[float] = ()
    """By `word_features.NAMES`."""


def measure_words(
    session: Session,
    index: IndexView,
    selected: SelectedTerms,
    candidates: Sequence[Scored],
    others: Sequence[Scored],
    *,
    beside_exact: bool,
) -> tuple[list[Scored], dict[int, WordScore]]:
    """The candidates that match, and by recency, the scores of these and of the `others`."""
    # Not at the top: most searches need no NumPy, and the command would wait for it.
    from tshol.search.rerank.word_features import WordFeatures, weights_for

    every = [*candidates, *others]
    rows, shares, as_asked = WordFeatures(selected, index).measure(session.records(every))
    scores = (rows @ weights_for(translated=selected.is_translated)).tolist()
    order = zip(as_asked.round(9).tolist(), [page.recency for page in every], shares, strict=True)
    best_first = sorted(zip(order, candidates, strict=False), reverse=True)
    kept = [(page, share) for (_, _, share), page in best_first[: TUNING.partial_matches]]
    best = 1.0 if beside_exact else max((share for _, share in kept), default=0)
    least = max(TUNING.least_share, TUNING.least_share_of_best * best)
    least *= TUNING.translated_leniency if selected.is_translated else 1
    measured = map(WordScore, scores, rows)
    return (
        [page for page, share in kept if share >= least],
        {page.recency: score for page, score in zip(every, measured, strict=True)},
    )
