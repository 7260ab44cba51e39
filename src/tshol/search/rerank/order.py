"""One order over all the matching pages, with near-duplicates folded."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from math import exp
from operator import mul
from typing import NamedTuple

from tshol.index.engine import Scored
from tshol.index.session import Session
from tshol.search.core.index_view import IndexView
from tshol.search.core.tuning import TUNING, Features
from tshol.search.interpret.interpretation import Interpretation
from tshol.search.rerank.partial_matches import WordScore
from tshol.search.rerank.phrase_features import PhraseFeatures
from tshol.search.rerank.word_boundaries import WordBoundaries
from tshol.search.retrieve.candidates import Depth, Run
from tshol.search.retrieve.plans import Kind

_NONE, _NO_WORDS = Features(), WordScore()
_ALL_WORDS = Features(wording=exp(-TUNING.apart_cost / TUNING.cost_scale))
_DIGITS = 9
"""Scores are compared at this precision, so that the order of a sum breaks no tie."""


class Candidate(NamedTuple):
    page: Scored
    kind: Kind
    features: Features | None = None
    """None for a page that keeps the engine's order."""
    words: WordScore = _NO_WORDS
    score: float = 0.0

    @property
    def id(self) -> int:
        return self.page.id


def _best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda each: (each.score, each.page.recency), reverse=True)


def whole_score(features: Features) -> float:
    return float(sum(map(mul, TUNING.whole, features)))


def whole_weight(meaning: Interpretation) -> float:
    if meaning.is_question:
        return (TUNING.translated if meaning.is_translated else TUNING.tibetan)["whole"]
    return TUNING.keywords_whole if meaning.words else 1.0


def by_relevance(
    session: Session,
    index: IndexView,
    meaning: Interpretation,
    runs: Sequence[Run],
    word_scores: Mapping[int, WordScore],
) -> Iterator[Candidate]:
    """Exact hits in titles, then in bodies; then the near and partial ones by one score.

    Lazy, so that a run which no result page reaches costs nothing. `word_scores` go by recency.
    It ends where a run's pages have not been retrieved.
    """
    weight = whole_weight(meaning)

    def scored(page: Scored, kind: Kind, own: Features) -> Candidate:
        is_near = kind in (Kind.NEAR, Kind.PARTIAL)
        words = word_scores.get(page.recency, _NO_WORDS) if is_near else _NO_WORDS
        if len(words.features):  # These weigh frequency themselves.
            own = own._replace(frequency=0.0)
        score = round(weight * whole_score(own) + words.score, _DIGITS)
        return Candidate(page, kind, own, words, score)

    together: list[Candidate] = []
    for run in runs:
        is_alone = run.total == 1 and run.kind not in (Kind.NEAR, Kind.PARTIAL)
        window = run.window if meaning.levels and not is_alone else ()
        if run.kind is Kind.PARTIAL:
            together += (scored(page, run.kind, _NONE) for page in window)
        elif run.kind is Kind.NEAR and meaning.is_question and meaning.is_translated:
            # The word features tell these apart, and matching every wording again would be slow.
            together += (scored(page, run.kind, _ALL_WORDS) for page in window)
        elif window:
            of = PhraseFeatures(meaning, index, exact=run.kind is not Kind.NEAR).of
            pairs = zip(window, session.records(window), strict=True)
            together += (scored(page, run.kind, of(record)) for page, record in pairs)
        # Behind many pages that match the whole query, partial matches wait their turn.
        if run.kind is not Kind.NEAR or run.total > len(window):
            yield from _best_first(together)
            together = []
            yield from (Candidate(page, run.kind) for page in run.pages[len(window) :])
            if len(run.pages) < run.total:
                return
    yield from _best_first(together)


def whole_words_first(
    ranked: Iterator[Candidate], session: Session, boundaries: WordBoundaries, *, is_all: bool
) -> Iterator[Candidate]:
    """Of the first pages, those whose match only cuts across words go behind the others.

    An exact one still goes before far wordings. `is_all`: `ranked` lacks no page.
    """
    cuts: list[Candidate] = []
    rest: list[Candidate] = []
    for examined, candidate in enumerate(ranked):
        if examined == boundaries.pages_examined or candidate.kind in (Kind.PARTIAL, Kind.RELATED):
            rest.append(candidate)
            break
        if candidate.features and candidate.features.wording < TUNING.wording_of_a_cut:
            yield from (cut._replace(kind=Kind.NEAR) for cut in cuts if cut.kind is not Kind.NEAR)
            cuts = [cut for cut in cuts if cut.kind is Kind.NEAR]
        if boundaries.only_cuts(*session.records([candidate.page])):
            cuts.append(candidate._replace(features=None))
        else:
            yield candidate
    if rest or is_all:
        yield from chain((cut._replace(kind=Kind.NEAR) for cut in cuts), rest, ranked)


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
