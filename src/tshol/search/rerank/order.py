"""One order over all the matching pages, with near-duplicates folded."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import mul
from typing import NamedTuple

from tshol.index.engine import Scored
from tshol.index.session import Session
from tshol.search.core.index_view import IndexView
from tshol.search.core.tuning import TUNING, Features
from tshol.search.interpret.interpretation import Interpretation
from tshol.search.rerank.phrase_features import PhraseFeatures
from tshol.search.retrieve.candidates import Depth, Run
from tshol.search.retrieve.plans import Kind

_NONE = Features()
_DIGITS = 9
"""Scores are compared at this precision, so that the order of a sum breaks no tie."""


class Candidate(NamedTuple):
    page: Scored
    kind: Kind
    features: Features | None = None
    """None for a page that keeps the engine's order."""
    score: float = 0.0

    @property
    def id(self) -> int:
        return self.page.id


def _scored(page: Scored, kind: Kind, features: Features) -> Candidate:
    return Candidate(page, kind, features, round(sum(map(mul, TUNING.weights, features)), _DIGITS))


def _best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda each: (each.score, each.page.recency), reverse=True)


def by_relevance(
    session: Session,
    index: IndexView,
    meaning: Interpretation,
    runs: Sequence[Run],
    word_features: Mapping[int, Features],
) -> Iterator[Candidate]:
    """Exact hits in titles, then in bodies; then the near and partial ones by one score.

    Lazy, so that a run which no result page reaches costs nothing. `word_features` go by recency.
    """
    together: list[Candidate] = []
    for run in runs:
        window = run.window if meaning.levels else ()
        if run.kind is Kind.PARTIAL:
            together += (_scored(page, run.kind, word_features[page.recency]) for page in window)
        elif window:
            of = PhraseFeatures(meaning, index, exact=run.kind is not Kind.NEAR).of
            for page, record in zip(window, session.records(window), strict=True):
                own, words = of(record), word_features.get(page.recency, _NONE)
                if run.kind is Kind.NEAR:
                    own = Features(*own[:4], *words[4:])
                together.append(_scored(page, run.kind, own))
        # Behind many pages that match the whole query, partial matches wait their turn.
        if run.kind is not Kind.NEAR or run.total > len(window):
            yield from _best_first(together)
            together = []
            yield from (Candidate(page, run.kind) for page in run.pages[len(window) :])
    yield from _best_first(together)


def by_recency(runs: Sequence[Run]) -> list[Candidate]:
    pages = (Candidate(page, run.kind) for run in runs for page in run.pages)
    return sorted(pages, key=lambda each: each.page.recency, reverse=True)


def folded(ranked: Iterable[Candidate], depth: Depth) -> list[Candidate]:
    """The first hits. Each group of near-duplicates is shown by its first page."""
    hits: list[Candidate] = []
    groups = set()
    for candidate in ranked:
        if group := depth.collapse and candidate.page.group:
            if group in groups:
                continue
            groups.add(group)
        hits.append(candidate)
        if len(hits) >= depth.hits:
            break
    return hits
