"""Fit the ranking's weights: python -m benchmarks.fit_ranking DATA_DIR [--write]

The pages are the news without titles. The queries are every other headline, and phrases with a slip
in them. The other headlines are held out. `--write` puts the weights into search/core/tuning.py.
"""

import argparse
import inspect
import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import log
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks import suggestions
from benchmarks.corpus import Page, read_lines
from benchmarks.relevance import ndcg
from tests.support.collections import build_collection
from tshol.index.factory import open_engine
from tshol.index.session import Session
from tshol.search.core import tuning
from tshol.search.core.index_view import IndexView
from tshol.search.core.tuning import TUNING, Features
from tshol.search.executor import Execution
from tshol.search.query.parser import parse
from tshol.search.retrieve.candidates import Depth
from tshol.search.searcher import Searcher
from tshol.settings import load_settings
from tshol.text.tokens import TSHEG, clauses

SET_BY_HAND = ("in_title", "adjacency", "title_words")
"""The pages here have no titles, and nearly all the queries one term."""
_SLIPS = 900
_RIDGE = 0.5
_NEWTON_STEPS = 25
Labelled = tuple[str, Sequence[str]]
"""A query, and the URLs of its relevant pages."""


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


def _with_slips(searcher: Searcher, news: Sequence[Page]) -> Iterator[Labelled]:
    rng = random.Random(1)
    for _ in range(_SLIPS):
        phrase = suggestions.sample_phrase(news, rng, rng.choice(suggestions.LENGTHS))
        relevant = [page.url for page in searcher.matching_pages(TSHEG.join(phrase))]
        yield suggestions.damage(phrase, rng)[1], relevant


def _candidates(index: IndexView, query: Labelled) -> tuple[np.ndarray, np.ndarray, int]:
    """The features of a query's reranked hits, which of them are relevant, and its total."""
    session, depth = Session(index.reader), Depth(100, collapse=False)
    execution = Execution(parse(query[0], index.syllables), index, session)
    ranking = execution.rank(execution.retrieve(execution.read("auto", depth), depth), depth)
    hits = [hit for hit in ranking.hits if hit.features]
    urls = [record.metadata.url for record in session.records([hit.page for hit in hits])]
    rows = np.array([hit.features for hit in hits]).reshape(-1, len(Features._fields))
    return rows, np.array([url in query[1] for url in urls], bool), ranking.total


def fit(examples: Sequence[tuple[np.ndarray, np.ndarray, int]]) -> Features:
    """Maximises the chance that a softmax over each query's hits picks a relevant one."""
    fitted = np.array([name not in SET_BY_HAND for name in Features._fields])
    weights = np.where(fitted, 0.0, TUNING.weights)
    useful = [(rows, good) for rows, good, _ in examples if good.any() and not good.all()]
    for _ in range(_NEWTON_STEPS):
        gradient, curvature = _RIDGE * weights, _RIDGE * np.eye(len(weights))
        for rows, good in useful:
            scores = rows @ weights
            chances = np.exp(scores - scores.max())
            chances /= chances.sum()
            centred = rows - chances @ rows
            gradient -= centred[good].mean(0)
            curvature += (centred.T * chances) @ centred
        weights[fitted] -= 0.5 * np.linalg.solve(curvature[fitted][:, fitted], gradient[fitted])
    return Features(*(float(f"{weight:.3g}") for weight in weights))


def _write(weights: Features) -> None:
    path = Path(inspect.getfile(tuning))
    source = path.read_text("utf-8")
    for name, weight in weights._asdict().items():
        source = re.sub(rf"(?m)^( +{name}=)[-\d.e]+,", rf"\g<1>{weight},", source)
    path.write_text(source, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir")
    parser.add_argument("--write", action="store_true")
    asked = parser.parse_args()
    news = [
        {key: page[key] for key in ("url", "text", "date")}
        for page in read_lines(asked.data_dir, "news")
    ]
    lines = read_lines(asked.data_dir, "news-headlines")
    headlines = [(line["query"], line["relevant"]) for line in lines]
    with tempfile.TemporaryDirectory() as directory:
        searcher = build_collection(Path(directory), news)
        index = IndexView(open_engine(load_settings(directory)).reader())
        examples = [_candidates(index, query) for query in headlines]
        slips = [_candidates(index, query) for query in _with_slips(searcher, news)]
    weights, plain = fit([*examples[0::2], *slips]), PlainBm25(news)
    print(weights)
    for name, first in (("tuning half", 0), ("held-out half", 1)):
        half = list(zip(headlines[first::2], examples[first::2], strict=True))
        ours = [
            ndcg(good[np.argsort(-rows @ weights, kind="stable")].tolist(), len(relevant))
            for (_, relevant), (rows, good, _) in half
        ]
        theirs = [
            ndcg([url in relevant for url in plain.search(query)], len(relevant))
            for (query, relevant), _ in half
        ]
        print(f"nDCG@10, {name}: {fmean(ours):.3f}; plain BM25 {fmean(theirs):.3f}")
        matched = fmean(good.any() for _, (_, good, _) in half)
        total = fmean(total for _, (_, _, total) in half)
        print(f"  {total:.0f} pages match on average, and for {matched:.1%} the article does")
    if asked.write:
        _write(weights)


if __name__ == "__main__":
    main()
