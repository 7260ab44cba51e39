"""Every number that decides which pages match loosely, and how pages are ranked.

`python -m benchmarks.fit_ranking DATA_DIR` fits the weights and reports on the thresholds.
"""

from typing import NamedTuple


class Features(NamedTuple):
    """Of a page, for one query. A score is their sum, each times its weight."""

    wording: float = 0.0
    """How close the wording is by which the whole query matches: 1 if exact, 0 if it does not."""
    frequency: float = 0.0
    """How often that wording stands in the page, saturated as in BM25."""
    in_title: float = 0.0
    """`wording`, if the title alone matches."""
    adjacency: float = 0.0
    """The share of the query's terms that stand side by side."""
    # The rest are taken only where pages that match in part compete.
    bm25: float = 0.0
    """Over the query's words and pairs."""
    clause: float = 0.0
    """Its words in the clause that holds most."""
    passage: float = 0.0
    """Its words in the densest passage."""
    lead: float = 0.0
    """Its words, each worth more the earlier it first stands."""
    tf_idf: float = 0.0
    """Its words' frequency, which saturates later than in BM25."""
    pairs: float = 0.0
    pair_lead: float = 0.0
    length: float = 0.0
    title_words: float = 0.0


class Tuning(NamedTuple):
    weights: Features
    cost_scale: float = 4.0
    """A rewrite's closeness falls by a factor of e for this much cost."""
    particle_importance: float = 0.05
    enough_pages: int = 10
    """`auto` loosens while the collection has fewer matches."""
    exact_window: int = 20
    near_window: int = 30
    """So many of the engine's best are reranked. The rest keep its order."""
    partial_candidates: int = 56
    partial_matches: int = 48
    """The most that `auto` takes. The margin keeps the engine's rounding from deciding which."""
    postings: float = 0.6
    """Partial matching asks for the rarest terms, up to so many postings for each page indexed."""
    least_postings: int = 12_000
    pair_idf_power: float = 0.5
    word_idf_power: float = 0.7
    word_weight: float = 0.7
    """IDF counts for less than in BM25, since a rare pair is often just two adjacent words."""
    least_share: float = 0.3
    """A page with less of the query's words and pairs than this has only scraps."""
    least_share_of_best: float = 0.6
    """And so has one with less than this much of what the best page has."""


TUNING = Tuning(
    weights=Features(
        wording=20.0,
        frequency=4.0,
        # Not fitted: the fitting pages have no titles, and its queries one term.
        in_title=8.0,
        adjacency=16.0,
        title_words=1.5,
        bm25=1.2,
        clause=2.0,
        passage=2.1,
        lead=1.7,
        tf_idf=1.7,
        pairs=1.9,
        pair_lead=2.2,
        length=-4.1,
    )
)
