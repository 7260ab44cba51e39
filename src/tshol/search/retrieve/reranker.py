"""Reranks the top partial matches by where the query's words stand in each page.

Each page is rewritten with one character for each word: a letter of its own for each of the
query's words and its variants, a dot for any other. Every feature is then a short string
search. The weights were fitted on the tuning half of the headlines (benchmarks/relevance.py).
"""

from collections.abc import Sequence
from itertools import pairwise, repeat
from math import log, sqrt
from operator import mul
from typing import NamedTuple

from tshol.index.stored_fields import Record
from tshol.index.terms import to_stream, to_term
from tshol.search.core.index_view import IndexView
from tshol.search.retrieve.term_selection import SelectedTerms
from tshol.search.rewrite.syllable_candidates import variant_options
from tshol.text.grammar.fusion import without_fused
from tshol.text.grammar.numerals import number_forms
from tshol.text.grammar.particles import PARTICLES
from tshol.text.tokens import BREAK


class Features(NamedTuple):
    engine: float
    clause: float
    """The query's words and pairs in the one clause that holds most."""
    passage: float
    """Its words in the densest passage."""
    lead: float
    """Its words, each worth more the earlier it first stands."""
    tf_idf: float
    """Term frequency, with the IDF taken among the pages being reranked."""
    pairs: float
    pair_lead: float
    length: float
    title: float


WEIGHTS = Features(
    engine=1.2,
    clause=2.0,
    passage=2.1,
    lead=1.7,
    tf_idf=1.7,
    pairs=1.9,
    pair_lead=2.2,
    length=-4.1,
    title=1.5,  # Not fitted: the pages of that benchmark have no titles.
)

_OTHER = "."
_FIRST_LETTER = 0x80
_MOST_LETTERS = 0x7F  # They stay one byte each.
_PASSAGE = 40
_CANDIDATES = 3
_LEAD = 100
_MOST_PAGES = 50
_PAGES_FOR_A_WORD = 6
_USUAL_LENGTH = 1000
_LONGEST_READ = 24_000


def _variants(word: str, index: IndexView) -> list[str]:
    if word.isdigit():
        forms = [words for _, words in number_forms((word,), 0)]
    else:
        forms = [words for words, _, _ in variant_options(word, index)]
    return [words[0] for words in forms if len(words) == 1]


class Reranker:
    def __init__(self, selected: SelectedTerms, index: IndexView) -> None:
        self.pages = min(_MOST_PAGES, _PAGES_FOR_A_WORD * max(2, len(selected.words) - 2))
        """How many to rerank. A short query leaves little to add to the engine's order."""
        self._rarest = to_stream((selected.pairs or selected.words)[0].words)
        self._letters = {BREAK: BREAK}
        typed = [*dict.fromkeys(word for phrase in selected.phrases for word in phrase)]
        letter_of: dict[str, str] = {}
        for number, word in enumerate(typed[:_MOST_LETTERS]):
            # Words of the query that are variants of one another share a letter.
            forms = [word, without_fused(word), *_variants(word, index)]
            known = (self._letters.get(to_term(form)) for form in forms[:2])
            letter = letter_of[word] = next(filter(None, known), chr(_FIRST_LETTER + number))
            for form in forms:
                self._letters.setdefault(to_term(form), letter)
        # Rarest first, so each letter is left with the weight of its commonest word.
        self._weights = dict.fromkeys((letter_of[w] for w in letter_of if w not in PARTICLES), 1.0)
        for rarity, (word,) in selected.words:
            if (term := to_term(word)) in self._letters:
                self._weights[self._letters[term]] = sqrt(rarity)
        self._pairs = {
            letter_of[first] + letter_of[second]
            for phrase in selected.phrases
            for first, second in pairwise(phrase)
            if first in letter_of and second in letter_of
        }

    def _encode(self, stream: str) -> str:
        if len(stream) > _LONGEST_READ:
            half = _LONGEST_READ // 2
            start = max(half, stream.find(self._rarest) - half // 2)
            stream = f"{stream[:half]} {BREAK} {stream[start : start + half]}"
        return "".join(map(self._letters.get, stream.split(), repeat(_OTHER)))

    def _held(self, stretch: str) -> float:
        weights = self._weights
        words = sum([weights[letter] for letter in weights.keys() & set(stretch)])
        return words + 0.5 * sum([pair in stretch for pair in self._pairs])

    def features(self, records: Sequence[Record], scores: Sequence[float]) -> list[Features]:
        titles = [self._encode(record.metadata.title_stream) for record in records]
        pages = [
            f"{t}{BREAK}{self._encode(r.stream)}" for t, r in zip(titles, records, strict=True)
        ]
        idf = {
            letter: log((len(pages) + 1) / (sum([letter in page for page in pages]) + 0.5))
            for letter in self._weights
        }
        found = []
        for title, page, score in zip(titles, pages, scores, strict=True):
            damping = 8 * (0.25 + 0.75 * len(page) / _USUAL_LENGTH)
            lead = frequent = 0.0
            for letter, weight in idf.items():
                if count := page.count(letter):
                    lead += _LEAD / (_LEAD + page.find(letter))
                    frequent += weight * 9 * count / (count + damping)
            places = [at for at in map(page.find, self._pairs) if at >= 0]
            found.append(
                Features(
                    score,
                    self._best_clause(page),
                    self._best_passage(page),
                    lead,
                    frequent,
                    len(places),
                    sum([_LEAD / (_LEAD + at) for at in places]),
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
        finer = [sum(map(mul, WEIGHTS, page)) for page in self.features(records, scores)]
        # Shifted up, so that all stay above the pages that are not reranked.
        lift = min(scores, default=0.0) - min(finer, default=0.0)
        return [score + lift for score in finer]
