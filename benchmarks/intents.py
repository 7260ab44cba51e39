"""Everyday queries at the usual size: python -m benchmarks.intents DATA_DIR

The cases in intents.jsonl are model-written, without sight of the lexicon. A page is relevant if it
holds one wording from each group of a case's `needs`.
"""

import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks import corpus
from benchmarks.headlines import HALVES
from tests.support.collections import build_collection
from tshol.search.searcher import Searcher

_LETTER = "[\u0f40-\u0fbc]"


def _is_relevant(page: corpus.Page, needs: list[list[str]]) -> bool:
    text = f"{page['title']} {page['text']}".replace("༌", "་")
    text = re.sub(f"(?<={_LETTER})ཊ(?![\u0f71-\u0fbc])", "གས", text)
    return all(any(re.search(f"(?<!{_LETTER}){re.escape(w)}", text) for w in one) for one in needs)


def is_satisfied(searcher: Searcher, case: dict, pages: dict[str, corpus.Page]) -> bool:
    """The first hit is relevant, and so are four in five of the first five."""
    hits = searcher.search(case["query"], limit=5).hits
    judged = [_is_relevant(pages[hit.url], case["needs"]) for hit in hits]
    return any(judged[:1]) and sum(judged) >= min(5, case["relevant_pages"]) * 4 // 5


def main(data_dir: str) -> None:
    pages = {page["url"]: page for page in corpus.usual_pages(data_dir)}
    cases = corpus.read_lines(Path(__file__).parent, "intents")
    with tempfile.TemporaryDirectory() as directory:
        searcher = build_collection(Path(directory), pages.values())
        for half, part in HALVES.items():
            by_kind = defaultdict(list)
            for case in cases[part]:
                by_kind[case["kind"]].append(is_satisfied(searcher, case, pages))
            share = fmean(result for results in by_kind.values() for result in results)
            kinds = ", ".join(f"{kind} {sum(r)}/{len(r)}" for kind, r in sorted(by_kind.items()))
            print(f"Satisfied, {half}: {share:.0%} ({kinds})")


if __name__ == "__main__":
    main(sys.argv[1])
