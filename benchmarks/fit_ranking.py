"""Fit the ranking's weights: python -m benchmarks.fit_ranking DATA_DIR [--write]

The queries are the tuning halves of the headlines.
`--write` puts the weights into search/core/fitted_weights.py.
"""

import argparse
import inspect
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import log
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from benchmarks import headlines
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
from tshol.search.rerank.order import whole_score, whole_weight
from tshol.search.retrieve.candidates import Depth
from tshol.search.retrieve.plans import Kind
from tshol.settings import load_settings
from tshol.text.tokens import clauses

NAMES = ("whole", *word_features.NAMES[:-1])
"""All but `title_terms`."""
_NEWTON_STEPS = 20
_RIDGE, _TRANSLATED_RIDGE = 1.0, 3.0
"""How hard the weights are drawn to 0. There are few translated headlines."""


class Example(NamedTuple):
    rows: np.ndarray
    """The features of a query's reranked hits."""
    fixed: np.ndarray
    """What their scores have besides. Infinite for those that stay in front."""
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


def _example(index: IndexView, headline: Headline) -> Example:
    session, depth = Session(index.reader), Depth(100, collapse=False)
    execution = Execution(parse(headline.query, index.syllables), index, session)
    reading = execution.read("auto", depth)
    ranking = execution.rank(execution.retrieve(reading, depth), depth)
    hits = [hit for hit in ranking.hits if hit.features or hit.kind is not Kind.NEAR]
    rows, fixed = np.zeros((len(hits), len(NAMES))), np.full(len(hits), np.inf)
    for at, hit in enumerate(hits):
        if len(hit.words.features):
            whole, is_question = whole_score(hit.features), reading.meaning.is_question
            rows[at] = (whole * is_question, *hit.words.features[:-1])
            fixed[at] = 0 if is_question else whole * whole_weight(reading.meaning)
    urls = [record.metadata.url for record in session.records([hit.page for hit in hits])]
    is_relevant = np.array([url in headline.relevant for url in urls], bool)
    return Example(rows, fixed, is_relevant, len(headline.relevant), ranking.total)


def _scores(example: Example, weights: np.ndarray) -> np.ndarray:
    return example.rows @ weights + example.fixed


def fit(examples: Sequence[Example], ridge: float) -> np.ndarray:
    """Maximises the chance that a softmax over each query's hits picks a relevant one."""
    compared = [[part[e.fixed < np.inf] for part in e[:3]] for e in examples]
    useful = [
        (rows, fixed, good) for rows, fixed, good in compared if good.any() and not good.all()
    ]
    weights = np.zeros(len(NAMES))
    for _ in range(_NEWTON_STEPS):
        gradient, curvature = ridge * weights, ridge * np.eye(len(weights))
        for rows, fixed, good in useful:
            scores = rows @ weights + fixed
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


def _open(directory: Path, pages: Sequence[Page]) -> IndexView:
    build_collection(directory, pages)
    return IndexView(open_engine(load_settings(directory)).reader())


def _fit_tibetan(data_dir: str, directory: Path) -> np.ndarray:
    news, queries = headlines.untitled_news(data_dir), headlines.tibetan(data_dir)
    index = _open(directory, news)
    examples = [_example(index, query) for query in queries]
    weights, plain = fit(examples[HALVES["tuning half"]], _RIDGE), PlainBm25(news)
    _report("Tibetan", examples, weights)
    scores = [ndcg([url in good for url in plain.search(q)], len(good)) for q, good in queries]
    for half, part in HALVES.items():
        print(f"Plain BM25, {half}: nDCG@10 {fmean(scores[part]):.3f}")
    return weights


def _fit_translated(data_dir: str, directory: Path) -> np.ndarray:
    pages = [*headlines.untitled_news(data_dir), *headlines.untitled_translations(data_dir)]
    index = _open(directory, pages)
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
