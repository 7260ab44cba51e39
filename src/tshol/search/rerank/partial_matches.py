"""Which candidates hold enough of the query to match in part, and their features."""

from collections.abc import Sequence
from typing import NamedTuple

from tshol.index.engine import Scored
from tshol.index.session import Session
from tshol.search.core.index_view import IndexView
from tshol.search.core.tuning import TUNING, Features
from tshol.search.interpret.term_selection import SelectedTerms


class PartialMatches(NamedTuple):
    pages: Sequence[Scored] = ()
    features: dict[int, Features] = {}  # noqa: RUF012 - never changed
    """By recency, for the pages and for the `others`."""


def measure_partial(
    session: Session,
    index: IndexView,
    selected: SelectedTerms,
    candidates: Sequence[Scored],
    others: Sequence[Scored],
    *,
    beside_whole: bool,
) -> PartialMatches:
    """`others` are ranked with the candidates, and have no say in which of those match."""
    if not candidates:
        return PartialMatches()
    # Not at the top: most searches need no NumPy, and the command would wait for it.
    from tshol.search.rerank.word_features import WordFeatures

    every = [*candidates, *others]
    measured = WordFeatures(selected, index).measure(session.records(every))
    rows, shares = measured.features.tolist(), measured.shares.tolist()
    by_bm25 = sorted(
        range(len(candidates)),
        key=lambda at: (round(rows[at][0], 9), every[at].recency),
        reverse=True,
    )[: TUNING.partial_matches]
    best = 1.0 if beside_whole else max(shares[at] for at in by_bm25)
    least = max(TUNING.least_share, TUNING.least_share_of_best * best)
    return PartialMatches(
        [every[at] for at in by_bm25 if shares[at] >= least],
        {page.recency: Features(0, 0, 0, 0, *row) for page, row in zip(every, rows, strict=True)},
    )
