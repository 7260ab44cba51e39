"""Fit the ranking's weights: python -m benchmarks.fit_ranking DATA_DIR [--write]

The queries are the tuning halves of the headlines, and phrases with a slip in them.
`--write` puts the weights into search/core/fitted_weights.py.
"""

import argparse
import inspect
import json
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import log
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from benchmarks import headlines, suggestions
from benchmarks.corpus import Page
from benchmarks.headlines import HALVES, Headline, ndcg
from tests.support.collections import build_collection
from tshol.index.factory import open_engine
from tshol.index.session import Session
from tshol.search.core import fitted_weights
from tshol.search.core.index_view import IndexView
from tshol.search.executor import Execution
from tshol.search.query.parser import parse
from tshol.search.rerank import word_features
from tshol.search.rerank.order import whole_score
from tshol.search.retrieve.candidates import Depth
from tshol.search.searcher import Searcher
from tshol.settings import load_settings
from tshol.text.tokens import TSHEG, clauses

NAMES = ("whole", *word_features.NAMES[:-1])
"""All but `title_terms`."""
_SLIPS = 300
_NEWTON_STEPS = 20
_RIDGE, _TRANSLATED_RIDGE = 1.0, 3.0
"""How hard the weights are drawn to the prior. There are few translated headlines."""
_PRIOR = {"whole": 0.5}


class Example(NamedTuple):
    rows: np.ndarray
    """The features of a query's reranked hits."""
    is_relevant: np.ndarray
    relevant: int
    total: int


class PlainBm25:
    """Over syllables and their pairs, with the usual constants."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._urls = [page["url"] for page in pages]
        counts = [Counter(self._terms(page["text"])) for page in pages]
        usual = fmean(count.total() for count in counts)
        self._postings = defaultdict(list)
        for number, count in enumerate(counts):
            damping = 1.2 * (0.25 + 0.75 * count.total() / usual)
            for term, times in count.items():
                self._postings[term].append((number, 2.2 * times / (times + damping)))

    @staticmethod
    def _terms(text: str) -> list[object]:
        return [term for clause in clauses(text) for term in (*clause, *pairwise(clause))]

    def search(self, query: str) -> list[str]:
        scores: Counter[int] = Counter()
        for postings in map(self._postings.__getitem__, set(self._terms(query))):
            idf = log(1 + (len(self._urls) - len(postings) + 0.5) / (len(postings) + 0.5))
            for number, saturated in postings:
                scores[number] += idf * saturated
        return [self._urls[number] for number, _ in scores.most_common(10)]


def _with_slips(searcher: Searcher, news: Sequence[Page]) -> Iterator[Headline]:
    rng = random.Random(1)
    for _ in range(_SLIPS):
        phrase = suggestions.sample_phrase(news, rng, rng.choice(suggestions.LENGTHS))
        relevant = [page.url for page in searcher.matching_pages(TSHEG.join(phrase))]
        yield Headline(suggestions.damage(phrase, rng)[1], relevant)


def _example(index: IndexView, headline: Headline) -> Example:
    session, depth = Session(index.reader), Depth(100, collapse=False)
    execution = Execution(parse(headline.query, index.syllables), index, session)
    ranking = execution.rank(execution.retrieve(execution.read("auto", depth), depth), depth)
    hits = [hit for hit in ranking.hits if hit.features]
    rows = np.zeros((len(hits), len(NAMES)))
    for row, hit in zip(rows, hits, strict=True):
        is_compared = len(hit.words.features) > 0
        row[0] = whole_score(hit.features) if is_compared else 0
        row[1:] = hit.words.features[:-1] if is_compared else 0
    urls = [record.metadata.url for record in session.records([hit.page for hit in hits])]
    is_relevant = np.array([url in headline.relevant for url in urls], bool)
    return Example(rows, is_relevant, len(headline.relevant), ranking.total)


def _scores(example: Example, weights: np.ndarray) -> np.ndarray:
    """Hits that no word features compare, such as the exact ones, stay in front."""
    return np.where(example.rows.any(1), example.rows @ weights, np.inf)


def fit(examples: Sequence[Example], ridge: float) -> np.ndarray:
    """Maximises the chance that a softmax over each query's hits picks a relevant one."""
    prior = np.array([_PRIOR.get(name, 0.0) for name in NAMES])
    compared = [(rows[rows.any(1)], good[rows.any(1)]) for rows, good, _, _ in examples]
    useful = [(rows, good) for rows, good in compared if good.any() and not good.all()]
    weights = prior.copy()
    for _ in range(_NEWTON_STEPS):
        gradient, curvature = ridge * (weights - prior), ridge * np.eye(len(weights))
        for rows, good in useful:
            scores = rows @ weights
            chances = np.exp(scores - scores.max()) + 1e-300
            chances /= chances.sum()
            centred = rows - chances @ rows
            gradient -= chances[good] @ centred[good] / chances[good].sum()
            curvature += (centred.T * chances) @ centred
        weights -= 0.5 * np.linalg.solve(curvature, gradient)
    return weights.round(3)


def _report(name: str, examples: Sequence[Example], weights: np.ndarray) -> None:
    for half, part in HALVES.items():
        ours = fmean(
            ndcg(
                e.is_relevant[np.argsort(-_scores(e, weights), kind="stable")].tolist(), e.relevant
            )
            for e in examples[part]
        )
        matched = fmean(example.is_relevant.any() for example in examples[part])
        total = fmean(example.total for example in examples[part])
        print(f"{name}, {half}: nDCG@10 {ours:.3f}; {total:.0f} match, {matched:.1%} the article")


def _open(directory: Path, pages: Sequence[Page]) -> tuple[Searcher, IndexView]:
    searcher = build_collection(directory, pages)
    return searcher, IndexView(open_engine(load_settings(directory)).reader())


def _fit_tibetan(data_dir: str, directory: Path) -> np.ndarray:
    news, queries = headlines.untitled_news(data_dir), headlines.tibetan(data_dir)
    searcher, index = _open(directory, news)
    examples = [_example(index, query) for query in queries]
    slips = [_example(index, query) for query in _with_slips(searcher, news)]
    weights, plain = fit([*examples[HALVES["tuning half"]], *slips], _RIDGE), PlainBm25(news)
    _report("Tibetan", examples, weights)
    scores = [ndcg([url in good for url in plain.search(q)], len(good)) for q, good in queries]
    for half, part in HALVES.items():
        print(f"Plain BM25, {half}: nDCG@10 {fmean(scores[part]):.3f}")
    return weights


def _fit_translated(data_dir: str, directory: Path) -> np.ndarray:
    pages = [*headlines.untitled_news(data_dir), *headlines.untitled_translations(data_dir)]
    _, index = _open(directory, pages)
    sets = {
        name: [_example(index, query) for query in queries]
        for name, queries in headlines.translated(data_dir).items()
    }
    tuning = [example for listed in sets.values() for example in listed[HALVES["tuning half"]]]
    weights = fit(tuning, _TRANSLATED_RIDGE)
    for name, examples in sets.items():
        _report(name, examples, weights)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir")
    parser.add_argument("--write", action="store_true")
    asked = parser.parse_args()
    source = '"""Written by `python -m benchmarks.fit_ranking DATA_DIR --write`."""\n\n'
    with tempfile.TemporaryDirectory() as directory:
        for name, fitting in (("TIBETAN", _fit_tibetan), ("TRANSLATED", _fit_translated)):
            weights = fitting(asked.data_dir, Path(directory, name)).tolist()
            listed = json.dumps(dict(zip(NAMES, weights, strict=True)), indent=4)
            source += f"{name} = {listed[:-2]},\n}}\n"
    if asked.write:
        Path(inspect.getfile(fitted_weights)).write_text(source, "utf-8")


if __name__ == "__main__":
    main()
