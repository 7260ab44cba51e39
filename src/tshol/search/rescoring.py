"""Finer scores for the leading partial matches, from where the query's words stand.

Each page is rewritten with one character for each word: a letter of its own for each of the
query's words and its variants, a dot for any other. Every measure is then a short string
search. The weights were fitted on the tuning half of the headlines (benchmarks/relevance.py).
"""

from collections.abc import Sequence
from itertools import pairwise, repeat
from math import log, sqrt
from typing import NamedTuple

from tshol.index.records import Record
from tshol.index.terms import to_stream, to_term
from tshol.search.alternatives import variant_options
from tshol.search.bag import Bag
from tshol.search.corpus import Corpus
from tshol.text.particles import PARTICLES, without_fused
from tshol.text.tokens import BREAK


class Measures(NamedTuple):
    engine: float
    clause: float
    """The query's words and pairs in the one clause that holds most."""
    passage: float
    """Its words in the densest passage."""
    lead: float
    """Its words, each worth more the earlier it first stands."""
    telling: float
    """How often the words occur that the other leading pages lack."""
    pairs: float
    length: float
    title: float


WEIGHTS = Measures(
    engine=1.25, clause=2.2, passage=1.8, lead=3.3, telling=1.5, pairs=2.0, length=-4.4, title=1.5
)

_OTHER = "."
_FIRST_LETTER = 0x80
_MOST_LETTERS = 0x7F  # They stay one byte each.
_PASSAGE = 40
_CANDIDATES = 3
_LEAD = 100
_USUAL_LENGTH = 1000
_LONGEST_READ = 24_000


class Rescorer:
    def __init__(self, bag: Bag, corpus: Corpus) -> None:
        self._rarest = to_stream((bag.pairs or bag.words)[0].words)
        self._letters = {BREAK: BREAK}
        typed = [*dict.fromkeys(word for phrase in bag.phrases for word in phrase)]
        letter_of = {}
        for number, word in enumerate(typed[:_MOST_LETTERS]):
            stem = to_term(without_fused(word))
            letter_of[word] = self._letters.setdefault(stem, chr(_FIRST_LETTER + number))
            self._letters[to_term(word)] = letter_of[word]
        for word, letter in letter_of.items():
            for (variant, *rest), _, _ in variant_options(word, corpus):
                if not rest:
                    self._letters.setdefault(to_term(variant), letter)
        rarities = {word: rarity for rarity, (word,), _ in bag.words}
        self._weights = {
            letter: sqrt(min(rarities.get(word, 9.0), rarities.get(without_fused(word), 9.0)))
            for word, letter in letter_of.items()
            if word not in PARTICLES
        }
        self._pairs = {
            letter_of[first] + letter_of[second]
            for phrase in bag.phrases
            for first, second in pairwise(phrase)
            if first in letter_of and second in letter_of
        }

    def _spelt(self, stream: str) -> str:
        if len(stream) > _LONGEST_READ:
            half = _LONGEST_READ // 2
            start = max(half, stream.find(self._rarest) - half // 2)
            stream = f"{stream[:half]} {BREAK} {stream[start : start + half]}"
        return "".join(map(self._letters.get, stream.split(), repeat(_OTHER)))

    def _held(self, stretch: str) -> float:
        weights = self._weights
        words = sum([weights[letter] for letter in weights.keys() & set(stretch)])
        return words + 0.5 * sum([pair in stretch for pair in self._pairs])

    def measure(self, records: Sequence[Record], scores: Sequence[float]) -> list[Measures]:
        titles = [self._spelt(record.heading.title_stream) for record in records]
        pages = [f"{t}{BREAK}{self._spelt(r.stream)}" for t, r in zip(titles, records, strict=True)]
        telling = {
            letter: log((len(pages) + 1) / (sum([letter in page for page in pages]) + 0.5))
            for letter in self._weights
        }
        found = []
        for title, page, score in zip(titles, pages, scores, strict=True):
            damping = 8 * (0.25 + 0.75 * len(page) / _USUAL_LENGTH)
            lead = frequent = 0.0
            for letter, weight in telling.items():
                if count := page.count(letter):
                    lead += _LEAD / (_LEAD + page.find(letter))
                    frequent += weight * 9 * count / (count + damping)
            found.append(
                Measures(
                    score,
                    self._best_clause(page),
                    self._best_passage(page),
                    lead,
                    frequent,
                    sum([pair in page for pair in self._pairs]),
                    log(len(page) + _LEAD),
                    self._held(title) if title else 0.0,
                )
            )
        return found

    def _best_clause(self, page: str) -> float:
        clauses = page.split(BREAK)
        matched = list(map(len, page.replace(_OTHER, "").split(BREAK)))
        fullest = sorted(range(len(clauses)), key=matched.__getitem__, reverse=True)
        return max([self._held(clauses[at]) for at in fullest[: _CANDIDATES + 1]])

    def _best_passage(self, page: str) -> float:
        page = page.replace(BREAK, _OTHER) + _OTHER * _PASSAGE
        starts = range(0, len(page) - _PASSAGE, _PASSAGE // 2)
        densest = sorted(starts, key=lambda start: page.count(_OTHER, start, start + _PASSAGE))
        wanted = self._weights.keys()
        return max([len(wanted & set(page[at : at + _PASSAGE])) for at in densest[:_CANDIDATES]])

    def __call__(self, records: Sequence[Record], scores: Sequence[float]) -> list[float]:
        finer = [sum(map(float.__mul__, WEIGHTS, page)) for page in self.measure(records, scores)]
        # Lifted to stay above the pages that keep the engine's score.
        lift = min(scores, default=0.0) - min(finer, default=0.0)
        return [score + lift for score in finer]
