"""Latin input: Wylie against Tibetan script, and names spelt by ear.

Run as `python -m benchmarks.wylie DATA_DIR`, on the news and literature.
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from pyewts import pyewts

from benchmarks.corpus import Page, read_lines
from tests.support.collections import build_collection
from tshol.index.factory import open_engine
from tshol.index.session import Session
from tshol.search.core.index_view import IndexView, PhraseCount
from tshol.search.rewrite.lattice import Rewrite
from tshol.search.rewrite.name_readings import chinese_readings, foreign_readings
from tshol.search.rewrite.transliteration import loose_readings, wylie_readings
from tshol.search.searcher import Searcher
from tshol.settings import load_settings
from tshol.text.tokens import clauses, is_syllable, spell, words

PHRASES = 1000
HALVES = (("tuning half", 0), ("other half", 1), ("the same, warm", 1))
READERS: dict[str, Callable[[str, IndexView, PhraseCount], list[Rewrite]]] = {
    "chinese": lambda text, index, count: chinese_readings(words(text), index, count),
    "foreign": foreign_readings,
}


def _rows(kind: str, half: int) -> list[list[str]]:
    lines = Path(__file__).with_name(f"{kind}_names.tsv").read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")][half::2]


def _phrases(pages: Sequence[Page], rng: random.Random) -> list[str]:
    """Two to twelve words of a clause, with whatever digits, stacks and loans come along."""
    phrases: list[str] = []
    while len(phrases) < PHRASES:
        clause = rng.choice(clauses(rng.choice(pages)["text"]) or [()])
        length = rng.randint(2, 12)
        start = rng.randint(0, max(len(clause) - length, 0))
        phrase = clause[start : start + length]
        in_tibetan = all(is_syllable(word) or word.isdigit() for word in phrase)
        if len(phrase) > 1 and in_tibetan and any(map(is_syllable, phrase)):
            phrases.append(spell(phrase))
    return phrases


def run(searcher: Searcher, pages: Sequence[Page], rng: random.Random) -> dict[str, float]:
    """The share of sampled phrases that have the same exact hits in both scripts."""

    def hits(query: str) -> tuple[int, set[str]]:
        results = searcher.search(query, mode="exact", limit=100, collapse=False, sort="date")
        return results.total, {hit.url for hit in results.hits}

    # The library's own Wylie, as a scholar's tools would write it, rather than ours.
    converter = pyewts()
    digits = str.maketrans("0123456789", "༠༡༢༣༤༥༦༧༨༩")
    same = 0
    for phrase in _phrases(pages, rng):
        same += hits(phrase) == hits(converter.toWylie(phrase.translate(digits)))
    return {"wylie_same_hits": same / PHRASES}


def run_names(index: IndexView, half: int) -> dict[str, float]:
    """How often a name's spelling is read rightly, of the names that the corpus holds."""
    count = PhraseCount(index, Session(index.reader))
    spellings = first = among = 0
    started = time.process_time()
    for wylie, *typed_as in _rows("phonetic", half):
        name = wylie_readings(wylie, index.syllables)[0][0]
        for typed in typed_as if count(name) else []:
            strict = [reading[0] for reading in wylie_readings(typed, index.syllables)]
            found = [phrase for phrase in strict if count(phrase)]
            found += [reading.words for reading in loose_readings(typed, index, count)]
            spellings += 1
            first += found[:1] == [name]
            among += name in found
    return {
        "spellings": spellings,
        "first": first / spellings,
        "among": among / spellings,
        "cpu_ms": (time.process_time() - started) * 1000 / spellings,
    }


def run_other_names(kind: str, index: IndexView, half: int) -> dict[str, float]:
    """The same for one of READERS, and how often a word that is no name gets a reading."""
    count = PhraseCount(index, Session(index.reader))
    rows = _rows(kind, half)
    names, others = [], []
    started = time.process_time()
    for typed, *written in rows:
        right = set(map(words, written))
        found = [reading.words in right for reading in READERS[kind](typed, index, count)]
        if not right:
            others.append(bool(found))
        elif any(map(count, right)):
            names.append(found)
    return {
        "names": len(names),
        "first": sum(any(found[:1]) for found in names) / len(names),
        "among": sum(map(any, names)) / len(names),
        "others_read": sum(others) / len(others),
        "cpu_ms": (time.process_time() - started) * 1000 / len(rows),
    }


def main(data_dir: str) -> None:
    news = read_lines(data_dir, "news")
    with tempfile.TemporaryDirectory() as directory:
        pages = [*news, *read_lines(data_dir, "literature")]
        documents = [{key: page[key] for key in ("url", "title", "text")} for page in pages]
        searcher = build_collection(Path(directory), documents)
        index = IndexView(open_engine(load_settings(Path(directory))).reader())
        for label, half in HALVES:
            kinds = {"tibetan": run_names(index, half)}
            kinds |= {kind: run_other_names(kind, index, half) for kind in READERS}
            for kind, figures in kinds.items():
                listed = ", ".join(f"{name} {x:.3g}" for name, x in figures.items())
                print(f"{kind.title()} names, {label}: {listed}")
        print(run(searcher, news, random.Random()))


if __name__ == "__main__":
    main(sys.argv[1])
