"""Tracing quotations: how often the source is first, how often chance finds one, and how fast.

Usage: python -m benchmarks.parallels DATA_DIR

DATA_DIR holds quotations.jsonl and the usual pages.

Thresholds were chosen on the tuning half. Times are CPU time.
"""

import random
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean, median
from time import process_time
from typing import NamedTuple

from benchmarks.corpus import TSHEG, Page, read_lines, usual_pages
from benchmarks.headlines import HALVES
from tests.support.collections import build_collection
from tshol.search.core.results import Hit
from tshol.search.searcher import Searcher
from tshol.text.grammar.fusion import unfuse
from tshol.text.romanization.wylie import to_wylie
from tshol.text.tokens import BREAK, spell, tokenize, words

SAMPLES = 200
PAGES_OF_A_TEXT = 200
PLANTED = 100


class Quotation(NamedTuple):
    passage: str
    sources: list[str]


def tokens(text: str) -> list[str]:
    return [token.word for token in tokenize(text)]


def damaged(original: Sequence[str], stock: Sequence[str], rng: random.Random, rate: float) -> str:
    """Syllables are changed, dropped, added or lose their particle; clause ends come and go."""
    copy = []
    for word in original:
        if rng.random() >= rate:
            copy.append(word)
        else:
            other, stems = rng.choice(stock), [stem for stem, _ in unfuse(word)]
            copy += rng.choice(([other], [], [word, other], stems or [other], [word, BREAK]))
    return spell(tuple(copy))


def unique_quotations(
    searcher: Searcher, pages: Sequence[Page], rng: random.Random, rate: float, *, straddling: bool
) -> list[Quotation]:
    """40 terms, whose undamaged clauses a search finds on no other page."""
    found: list[Quotation] = []
    while len(found) < SAMPLES:
        at = rng.randrange(len(pages) - 1)
        page, following = pages[at : at + 2]
        own, sources = tokens(page["text"]), [page["url"]]
        if len(own) < 100:
            continue
        start = rng.randrange(len(own) - 40)
        halves = [own[start : start + 40]]
        if straddling:
            if page["url"].rpartition("/")[0] != following["url"].rpartition("/")[0]:
                continue
            cut = rng.randint(8, 32)
            halves = [own[-cut:], tokens(following["text"])[: 40 - cut]]
            sources.append(following["url"])
        totals = (searcher.search(spell(tuple(h)), limit=0, mode="exact").total for h in halves)
        if all(total == 1 for total in totals):
            original = [word for half in halves for word in half]
            found.append(Quotation(damaged(original, own, rng, rate), sources))
    return found


def first_right(find: Callable[[str], Sequence[Hit]], cases: Sequence[Quotation]) -> float:
    return mean(any(hit.url in case.sources for hit in find(case.passage)[:1]) for case in cases)


def seconds(call: Callable[[str], object], text: str) -> float:
    started = process_time()
    call(text)
    return process_time() - started


def shuffled(passage: str, rng: random.Random) -> str:
    return TSHEG.join(rng.sample(words(passage), len(words(passage))))


def whole_texts(
    searcher: Searcher, data_dir: str, quotations: Sequence[Quotation], rng: random.Random
) -> None:
    kangyur = read_lines(data_dir, "kangyur")
    start = rng.randrange(len(kangyur) - PAGES_OF_A_TEXT)
    canon = "\n".join(page["text"] for page in kangyur[start : start + PAGES_OF_A_TEXT])
    # Text that the collection lacks, with quotations set into it.
    articles = read_lines(data_dir, "languages")
    lines = [n for page in articles if page["language"] == "bo" for n in page["text"].splitlines()]
    planted = rng.sample(quotations, PLANTED)
    for case in planted:
        lines.insert(rng.randrange(len(lines)), case.passage)
    for name, text in (("200 pages of the Kangyur", canon), ("world news", "\n".join(lines))):
        started = process_time()
        found = searcher.parallels(text)
        covered = len({at for stretch in found.stretches for at in range(*stretch.span)})
        print(
            f"{name}: {len(text):,} characters in {process_time() - started:.1f} s; "
            f"{len(found.stretches):,} stretches cover {covered / len(text):.1%}"
        )
    urls = {hit.url for hit in found.hits}
    traced = sum(not urls.isdisjoint(case.sources) for case in planted)
    print(f"  the source of {traced} of the {PLANTED} quotations set into it is listed")


def measure(searcher: Searcher, data_dir: str) -> None:
    rng = random.Random(16)

    lines = read_lines(data_dir, "quotations")
    quotations = [Quotation(line["passage"], line["sources"]) for line in lines]
    sets = {name: quotations[half] for name, half in HALVES.items()}
    sets["all, in Wylie"] = [Quotation(to_wylie(passage), urls) for passage, urls in quotations]
    kangyur = read_lines(data_dir, "kangyur")
    for name, pages in (("Kangyur", kangyur), ("literature", read_lines(data_dir, "literature"))):
        sets[f"{name}, 25% damaged"] = unique_quotations(
            searcher, pages, rng, 0.25, straddling=False
        )
    over_edges = unique_quotations(searcher, kangyur, rng, 0.1, straddling=True)
    sets["over two pages, 10% damaged"] = over_edges

    print("A true source is first: parallels, search")
    for name, cases in sets.items():
        ours = first_right(lambda passage: searcher.parallels(passage).hits, cases)
        plain = first_right(lambda passage: searcher.search(passage).hits, cases)
        print(f"  {name} ({len(cases)}): {ours:.1%}, {plain:.1%}")
    both = mean(
        {hit.url for hit in searcher.parallels(passage).hits[:2]} == set(sources)
        for passage, sources in over_edges
    )
    print(f"Both pages are first: {both:.1%}")
    by_chance = mean(bool(searcher.parallels(shuffled(p, rng)).hits) for p, _ in quotations)
    print(f"Shuffled passages with a parallel: {by_chance:.1%}")

    usual = [passage for passage, _ in quotations if 35 <= len(words(passage)) <= 45]
    for name, call in (("parallels", searcher.parallels), ("search", searcher.search)):
        times = [1000 * seconds(call, passage) for passage in usual]
        print(f"35 to 45 syllables, {name}: median {median(times):.1f} ms, mean {mean(times):.1f}")
    whole_texts(searcher, data_dir, quotations, rng)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(build_collection(Path(scratch), usual_pages(sys.argv[1])), sys.argv[1])
