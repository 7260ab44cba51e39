"""Every number that decides which pages match loosely, and how pages are ranked.

`python -m benchmarks.fit_ranking DATA_DIR` fits the weights in `fitted_weights.py`.
"""

from typing import NamedTuple

from tshol.search.core.fitted_weights import TIBETAN, TRANSLATED


class Features(NamedTuple):
    """Of how a page matches the whole query."""

    wording: float = 0.0
    """How close the wording is: 1 if exact, 0 if the whole query does not match."""
    frequency: float = 0.0
    """How often that wording stands in the page, saturated as in BM25."""
    in_title: float = 0.0
    """`wording`, if the title alone matches."""
    adjacency: float = 0.0
    """The share of the query's terms that stand side by side."""


class Tuning(NamedTuple):
    whole: Features = Features(wording=10.0, frequency=2.0, in_title=4.0, adjacency=8.0)
    """Their weights among themselves. Set by hand, as the pages for fitting have no titles."""
    tibetan: dict[str, float] = TIBETAN
    translated: dict[str, float] = TRANSLATED
    """The weights of `word_features.NAMES`, and under `whole`, of the sum of the `Features` for a
    question."""
    title_terms: float = 0.4
    """The weight of the one word feature that cannot be fitted."""

    cost_scale: float = 4.0
    """A rewrite's closeness falls by a factor of e for this much cost."""
    closeness_power: int = 3
    """So that no number of short forms or loose translations makes up for the usual wording."""
    particle_importance: float = 0.05
    most_words_apart: int = 6
    most_words_joined: int = 3
    """Up to so many words are also tried in a row, and in other spellings."""
    keywords_whole: float = 2.0
    """For a query that is no question, the weight of the sum of the `Features`. It is a rule that
    pages with all of its words come first, so this is not fitted."""
    apart_cost: float = 2.0
    doubtful_word_cost: float = 1.5
    translations: int = 9
    """The most for one word."""
    translation_scale: float = 1.2
    """A translation that is e times less likely costs this much more."""
    farthest_translation: float = 2.2
    one_syllable: float = 0.6
    usual_spread: float = 3.0
    ambiguity_cost: float = 0.4
    """For each factor of e by which a translation is commoner than that many times the best."""

    literal_cost: float = 0.4
    """Of a foreign word as it was typed, over its best translation."""
    part_of_phrase: float = 0.6

    enough_pages: int = 10
    """`auto` loosens while the collection has fewer matches."""
    exact_window: int = 14
    near_window: int = 30
    """So many of the engine's best are reranked. The rest keep its order."""
    examined_for_cuts: int = 200
    wording_of_a_cut: float = 0.7
    partial_candidates: int = 56
    partial_matches: int = 48
    """The most that `auto` takes. The margin keeps the engine's rounding from deciding which."""
    postings: float = 0.6
    """Partial matching asks for the rarest terms, up to so many postings for each page indexed."""
    least_postings: int = 30_000
    pair_idf_power: float = 0.5
    word_idf_power: float = 0.7
    word_weight: float = 0.7
    """IDF counts for less than in BM25, since a rare pair is often just two adjacent words."""
    least_share: float = 0.3
    """A page with less of the query's words and pairs than this has only scraps."""
    least_share_of_best: float = 0.5
    """And so has one with less than this much of what the best page has."""
    translated_leniency: float = 0.7
    """Multiplies both, since a page may word things otherwise than the lexicon."""


TUNING = Tuning()
