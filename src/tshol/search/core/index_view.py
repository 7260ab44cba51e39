"""The index as search uses it: frequencies, counts and plans by word rather than by term."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from math import log

from tshol.index.engine import IndexReader
from tshol.index.plan import Combined, Phrase, Plan, Term
from tshol.index.table import Table
from tshol.index.terms import PAIR_JOINT, to_term
from tshol.text.grammar.fusion import fused_forms

Words = tuple[str, ...]

_REMEMBERED_FREQUENCIES = 30_000
_term = lru_cache(maxsize=1 << 14)(to_term)


def index_terms(phrase: Words) -> list[Words]:
    """The terms under which a phrase is indexed: its adjacent pairs, or its one word."""
    return list(pairwise(phrase)) or [phrase]


def phrase_plan(phrase: Words, boost: float = 1.0, *, title: bool = False) -> Plan:
    """The words, adjacent and in order, exactly as given."""
    prefix = "title_" if title else ""
    if len(phrase) == 1:
        return Term(prefix + "words", _term(phrase[0]), boost)
    pairs = tuple(map(PAIR_JOINT.join, pairwise(map(_term, phrase))))
    if len(pairs) == 1:
        return Term(prefix + "pairs", pairs[0], boost)
    return Phrase(prefix + "pairs", pairs, boost)


def any_of(plans: Sequence[Plan]) -> Plan:
    return plans[0] if len(plans) == 1 else Combined(should=tuple(plans))


class IndexView:
    def __init__(self, reader: IndexReader) -> None:
        self.reader = reader
        self.size = reader.generation.pages
        self._frequencies: dict[Words, int] = {}
        self._tables: dict[str, Table] = {}
        self._fused: dict[str, list[str]] = {}

    def frequencies(self, phrases: Sequence[Words]) -> list[int]:
        """Pages that hold each phrase of one or two words; replaced pages may still count."""
        known = self._frequencies
        if len(known) > _REMEMBERED_FREQUENCIES:
            # A new dict, not a cleared one: other threads may be reading this one.
            known = self._frequencies = {}
        if missing := [phrase for phrase in phrases if phrase not in known]:
            if single := [phrase for phrase in missing if len(phrase) == 1]:
                terms = [_term(word) for (word,) in single]
                known.update(zip(single, self.reader.frequencies("words", terms), strict=True))
            if pairs := [phrase for phrase in missing if len(phrase) == 2]:
                terms = [f"{_term(first)}{PAIR_JOINT}{_term(second)}" for first, second in pairs]
                known.update(zip(pairs, self.reader.frequencies("pairs", terms), strict=True))
        return [known[phrase] for phrase in phrases]

    def last_frequencies(self, phrases: Sequence[Words]) -> list[int]:
        """Like `frequencies`, for the end of a query: the last word may carry a particle."""
        endings = [self._endings(phrase) for phrase in phrases]
        counts = iter(self.frequencies([form for forms in endings for form in forms]))
        return [sum(next(counts) for _ in forms) for forms in endings]

    def _endings(self, phrase: Words) -> list[Words]:
        *before, last = phrase
        if (forms := self._fused.get(last)) is None:
            forms = [form for form in fused_forms(last) if form in self.syllables]
            if forms or last in self.syllables:
                self._fused[last] = forms
        return [phrase, *[(*before, form) for form in forms]]

    def exact_forms(self, phrase: Words, *, literal: bool = False) -> list[Words]:
        """The spellings of a phrase that count as exact and whose pairs all occur."""
        *inner, last = index_terms(phrase)
        endings = [last] if literal else self._endings(last)
        counts = self.frequencies(inner + endings)
        if not all(counts[: len(inner)]):
            return []
        found = zip(endings, counts[len(inner) :], strict=True)
        return [(*phrase[:-1], ending[-1]) for ending, count in found if count]

    def count(self, phrase: Words) -> int:
        """Pages with an exact hit."""
        forms = self.exact_forms(phrase)
        return self.reader.count(any_of([phrase_plan(form) for form in forms])) if forms else 0

    def rarity(self, pages: int) -> float:
        """BM25's inverse document frequency, as both engines compute it."""
        return log(1 + (max(self.size - pages, 0) + 0.5) / (pages + 0.5))

    def table(self, name: str) -> Table:
        if name not in self._tables:
            self._tables[name] = Table(self.reader.asset(name))
        return self._tables[name]

    def syllables_by_key(self, key: str) -> list[str]:
        """The indexed syllables that have this key in the lexicon."""
        return self.table("lexicon").get(key)

    @cached_property
    def syllables(self) -> frozenset[str]:
        return frozenset(self.reader.asset("syllables").decode().split())

    @cached_property
    def added_stacks(self) -> frozenset[str]:
        """The stacks of the operator's encoding tables."""
        return frozenset(self.reader.asset("stacks").decode().split())
