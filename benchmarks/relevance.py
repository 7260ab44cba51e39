"""Ranking, spelling suggestions and Wylie on the news: python -m benchmarks.relevance DATA_DIR"""

import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

from benchmarks import headlines, suggestions, wylie
from benchmarks.headlines import Headline, headline_ndcg
from tests.support.collections import build_collection
from tshol.search.searcher import Searcher


def _report(name: str, searcher: Searcher, queries: list[Headline]) -> None:
    """benchmarks.fit_ranking fits the weights on the tuning halves alone."""
    started = time.process_time()
    scores = [headline_ndcg(searcher, query) for query in queries]
    milliseconds = (time.process_time() - started) * 1000 / len(queries)
    halves = (f"{half} {fmean(scores[part]):.3f}" for half, part in headlines.HALVES.items())
    print(f"nDCG@10, {name}: {', '.join(halves)}; {milliseconds:.1f} ms a query")


def main(data_dir: str) -> None:
    news = headlines.untitled_news(data_dir)
    with tempfile.TemporaryDirectory() as directory:
        pages = [*news, *headlines.untitled_translations(data_dir)]
        searcher = build_collection(Path(directory, "translated"), pages)
        searcher.search("Obama visits 西藏")  # The first such query builds the tables.
        for name, queries in headlines.translated(data_dir).items():
            _report(name, searcher, queries)
        searcher = build_collection(Path(directory, "news"), news)
        _report("Tibetan", searcher, headlines.tibetan(data_dir))
        seed = random.randrange(10**6)
        print(f"seed {seed}")
        for measure in (suggestions, wylie):
            for name, share in measure.run(searcher, news, random.Random(seed)).items():
                print(f"{name}: {share:.1%}")


if __name__ == "__main__":
    main(sys.argv[1])
