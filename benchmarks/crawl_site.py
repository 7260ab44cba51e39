"""Crawl the real site, then look for each of its articles by six syllables of its own text.

python -m benchmarks.crawl_site DATA_DIR
"""

import random
import re
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote

import tshol
from benchmarks import websites
from benchmarks.corpus import read_lines, sample_phrases

ROUNDS = 5
SIX_SYLLABLES = re.compile("(?:[ཀ-ྃྐ-ྼ]+་){5}[ཀ-ྃྐ-ྼ]")


def main() -> None:
    data_dir, rng = Path(sys.argv[1]), random.Random()
    articles = [a for a in read_lines(data_dir, "site-text") if SIX_SYLLABLES.search(a["text"])]
    with tempfile.TemporaryDirectory() as folder:
        with websites.hosts(1, websites.real_site(data_dir)) as (origin,):
            crawl = ["crawl", origin, "--delay", "0", "--data", folder]
            print(websites.run([sys.executable, "-m", "tshol", *crawl]).output, end="")
        searcher, found = tshol.open(folder), 0
        for article in articles:
            for phrase in sample_phrases([article], rng, ROUNDS, shortest=6, longest=6):
                hits = searcher.search(phrase, mode="exact", limit=100, collapse=False).hits
                if origin + unquote(article["path"]) in {unquote(hit.url) for hit in hits}:
                    found += 1
                else:
                    print(f"missed: {article['path']} {phrase}")
    print(f"{found / ROUNDS / len(articles):.1%} of {len(articles)} articles found (target: 97%)")


if __name__ == "__main__":
    main()
