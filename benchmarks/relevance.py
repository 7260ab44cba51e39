"""Ranking, spelling suggestions and Wylie on the news: python -m benchmarks.relevance DATA_DIR"""

import random
import sys
import tempfile
from math import log2
from pathlib import Path
from statistics import fmean

from benchmarks import suggestions, wylie
from benchmarks.corpus import read_lines
from tests.support.collections import build_collection
from tshol.search.searcher import Searcher


def ndcg(is_relevant: list[bool], relevant_pages: int) -> float:
    """At 10, with every relevant page worth the same."""
    gain = sum(1 / log2(rank + 2) for rank, good in enumerate(is_relevant[:10]) if good)
    return gain / sum(1 / log2(rank + 2) for rank in range(min(10, relevant_pages)))


def headline_ndcg(searcher: Searcher, headline: dict) -> float:
    hits = searcher.search(headline["query"], collapse=False).hits
    return ndcg([hit.url in headline["relevant"] for hit in hits], len(headline["relevant"]))


def main(data_dir: str) -> None:
    news, headlines = read_lines(data_dir, "news"), read_lines(data_dir, "news-headlines")
    with tempfile.TemporaryDirectory() as directory:
        untitled = [{key: page[key] for key in ("url", "text", "date")} for page in news]
        searcher = build_collection(Path(directory), untitled)
        # benchmarks.fit_ranking fits the weights on the first half alone.
        for name, half in (("tuning half", headlines[0::2]), ("held-out half", headlines[1::2])):
            mean = fmean(headline_ndcg(searcher, line) for line in half)
            print(f"nDCG@10, {name}: {mean:.3f}")
        seed = random.randrange(10**6)
        print(f"seed {seed}")
        for measure in (suggestions, wylie):
            for name, share in measure.run(searcher, news, random.Random(seed)).items():
                print(f"{name}: {share:.1%}")


if __name__ == "__main__":
    main(sys.argv[1])
