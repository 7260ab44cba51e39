"""The kinds of query. Each is drawn afresh, and none is measured twice on one server."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpus import Page, read_lines, sample_phrases
from tshol.text.romanization.wylie import to_wylie

_LETTERS = "ཀཁགངཅཆཇཉཏཐདནཔཕབམཙཚཛཞཟའཡརལཤསཧ"
_MOST_QUESTIONS = 600


class Query(NamedTuple):
    ours: str
    theirs: str


class Workload(NamedTuple):
    kind: str
    warm_up: list[Query]
    alone: list[Query]
    """For one client."""
    together: list[Query]
    """For many."""


def _mistyped(phrase: str, rng: random.Random) -> str:
    """One letter is replaced, left out or struck twice."""
    place = rng.choice([n for n, letter in enumerate(phrase) if letter in _LETTERS] or [0])
    other = rng.choice(_LETTERS.replace(phrase[place], ""))
    return phrase[:place] + rng.choice((other, "", phrase[place] * 2)) + phrase[place + 1 :]


def _distinct_phrases(pages: Sequence[Page], rng: random.Random, longest: int) -> Iterator[str]:
    seen = set()
    while True:
        (phrase,) = sample_phrases(pages, rng, 1, longest=longest)
        if phrase not in seen:
            seen.add(phrase)
            yield phrase


def draw(
    kind: str, pages: Sequence[Page], data_dir: Path, rng: random.Random, size: int
) -> Workload:
    if kind == "questions":
        headlines = sorted({line["query"] for line in read_lines(data_dir, "news-headlines")})
        size = min(size, _MOST_QUESTIONS, len(headlines) // 3)
        queries = [Query(text, text) for text in rng.sample(headlines, 3 * size)]
    else:
        longest = 12 if kind == "phrases" else 6
        phrases = list(islice(_distinct_phrases(pages, rng, longest), 3 * size))
        if kind == "typos":
            phrases = [_mistyped(phrase, rng) for phrase in phrases]
        queries = [Query(to_wylie(text) if kind == "Wylie" else text, text) for text in phrases]
    return Workload(kind, queries[:size], queries[size : 2 * size], queries[2 * size :])
