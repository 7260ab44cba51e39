"""The pages that benchmarks run on, and phrases drawn from them."""

import lzma
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import orjson

Page = dict[str, Any]

USUAL_FILES = ("news", "literature", "kangyur")
TSHEG = "་"
_SYLLABLE = "[ཀ-ྃྐ-ྼ]+"
_RUN = re.compile(f"{_SYLLABLE}(?:{TSHEG}{_SYLLABLE})*")
_CLAUSE = re.compile("[^།]+[། ]*")


def read_lines(data_dir: Path | str, name: str) -> list[dict[str, Any]]:
    """The objects in NAME.jsonl, or in NAME.jsonl.xz."""
    plain = Path(data_dir, f"{name}.jsonl")
    with plain.open("rb") if plain.exists() else lzma.open(f"{plain}.xz") as lines:
        return [orjson.loads(line) for line in lines]


def write_lines(path: Path, pages: Iterable[Page]) -> None:
    with path.open("wb") as lines:
        lines.writelines(orjson.dumps(page) + b"\n" for page in pages)


def usual_pages(data_dir: Path | str) -> list[Page]:
    """News, literature and the Kangyur, 330 MB: each has `url`, `title`, `text` and `date`."""
    return [page for name in USUAL_FILES for page in read_lines(data_dir, name)]


def sample_phrases(
    pages: Sequence[Page], rng: random.Random, count: int, *, shortest: int = 2, longest: int = 12
) -> list[str]:
    """Runs of syllables, each from within one clause of a page. All lengths are equally likely."""
    phrases: list[str] = []
    while len(phrases) < count:
        length = rng.randint(shortest, longest)
        runs: list[str] = []
        while not runs:
            text = rng.choice(pages)["text"]
            runs = [run for run in _RUN.findall(text) if run.count(TSHEG) >= length - 1]
        syllables = rng.choice(runs).split(TSHEG)
        start = rng.randint(0, len(syllables) - length)
        phrases.append(TSHEG.join(syllables[start : start + length]))
    return phrases


def scaled_pages(pages: Sequence[Page], rng: random.Random, scale: int) -> Iterator[Page]:
    """The pages, then synthetic ones until there is `scale` times as much text.

    A synthetic page has a real page's length, title and date, and real clauses in random order.
    It adds no new syllables, as real text would.
    """
    yield from pages
    if scale == 1:
        return
    clauses = [clause for page in pages for clause in _CLAUSE.findall(page["text"])]
    mean_length = sum(map(len, clauses)) / len(clauses)
    for copy in range(1, scale):
        for number, page in enumerate(pages):
            drawn = rng.choices(clauses, k=max(1, round(len(page["text"]) / mean_length)))
            yield page | {
                "url": f"https://synthetic{copy}.example/{number}",
                "text": "".join(drawn),
            }
