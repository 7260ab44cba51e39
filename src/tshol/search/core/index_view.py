"""A generation as search uses it: frequencies, tables and plans by word rather than by term."""

import struct
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TypeVar

from tshol.index.engine import IndexReader
from tshol.index.plan import Combined, Phrase, Plan, Term
from tshol.index.session import Session
from tshol.index.statistics import CHANGES, TABLE, Frequencies, key_parts, rarity, term_code
from tshol.index.table import Table
from tshol.index.terms import PAIR_JOINT, to_term
from tshol.index.word_lists import known_words
from tshol.index.word_lists.known_words import KnownWords
from tshol.text.abbreviations import shorthand_forms
from tshol.text.grammar.fusion import fuse, fused_forms
from tshol.text.romanization.wylie import to_wylie
from tshol.text.structure import FUSED_LETTERS

Words = tuple[str, ...]


_term = lru_cache(maxsize=1 << 14)(to_term)
_REMEMBERED = 30_000
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class _Remembered(dict[_Key, _Value]):
    """A bounded cache whose hits cost only a dictionary's look-up."""

    def __init__(self, compute: Callable[[_Key], _Value], most: int = _REMEMBERED) -> None:
        self._compute, self._most = compute, most

    def __missing__(self, key: _Key) -> _Value:
        if len(self) > self._most:
            self.clear()
        value = self[key] = self._compute(key)
        return value


_key_parts = _Remembered[str, tuple[int, int]](lambda word: key_parts(to_term(word)))


@lru_cache(maxsize=1 << 13)
def code_of(word: str) -> int:
    return term_code(to_term(word))


def codes_of(phrase: Words) -> bytes:
    """As they stand in a record."""
    return struct.pack(f"<{len(phrase)}H", *map(code_of, phrase))


def _key(unit: Words) -> int:
    last = _key_parts[unit[-1]][1]
    return _key_parts[unit[0]][0] ^ last if len(unit) > 1 else last


def _fused(unit: Words, pages: dict[Words, int]) -> list[Words]:
    """The unit, and its forms with each particle that some page fuses to its last word."""
    return [unit, *[(*unit[:-1], last) for last in fused_forms(unit[-1]) if pages[last,]]]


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


@lru_cache(maxsize=1 << 12)
def inflections(phrase: Words) -> list[Words]:
    # One syllable with -r or -s is too often another word.
    fused = (fuse(phrase[-1], letter) for letter in FUSED_LETTERS if phrase[1:])
    forms = [(*phrase[:-1], last) for last in fused if last]
    short = tuple(shorthand_forms(w)[0] if w.endswith("གས") else w for w in phrase)
    return forms if short == phrase else [*forms, short]


def any_of(plans: Sequence[Plan]) -> Plan:
    return plans[0] if len(plans) == 1 else Combined(should=tuple(plans))


class IndexView:
    def __init__(self, reader: IndexReader) -> None:
        self.reader = reader
        self.size = reader.generation.pages
        self.usual_length = max(1.0, reader.generation.terms / max(1, self.size))
        self._tables: dict[str, Table] = {}
        self.verified: dict[Hashable, Plan] = {}
        """A few patterns' pages, so that paging and narrowing read no records again."""
        # Not methods: a cache that held the view would keep its generation's files open.
        pages_with = Frequencies(reader.asset(TABLE), reader.asset(CHANGES)).pages_with
        self._pages = pages = _Remembered[Words, int](lambda unit: pages_with(_key(unit)))
        self._endings = _Remembered[Words, list[tuple[Words, int]]](
            lambda unit: [(form, n) for form in _fused(unit, pages) if (n := pages[form])],
            _REMEMBERED // 3,
        )

    def frequencies(self, phrases: Iterable[Words]) -> list[int]:
        """Pages that hold each phrase of one or two words."""
        return list(map(self._pages.__getitem__, phrases))

    def last_frequencies(self, phrases: Iterable[Words]) -> list[int]:
        """Like `frequencies`, for the end of a query: the last word may carry a particle."""
        endings = self._endings
        return [sum([n for _, n in forms]) if (forms := endings[p]) else 0 for p in phrases]

    def pages_at_most(self, phrase: Words) -> int:
        """That have an exact hit, by its rarest pair."""
        return min(self.frequencies(pairwise(phrase[:-1])) + self.last_frequencies([phrase[-2:]]))

    def exact_forms(self, phrase: Words, *, literal: bool = False) -> list[Words]:
        """The spellings of a phrase that count as exact and whose pairs all occur."""
        if not all(map(self._pages.__getitem__, pairwise(phrase[:-1]))):
            return []
        if literal:
            return [phrase] if self._pages[phrase[-2:]] else []
        return [phrase[:-2] + ending for ending, _ in self._endings[phrase[-2:]]]

    def inflected_forms(self, phrase: Words) -> list[Words]:
        """The `exact_forms`, those with a fused -r or -s, and those with གས written short."""
        phrases = inflections(phrase)
        return [
            *self.exact_forms(phrase),
            *(form for other in phrases for form in self.exact_forms(other, literal=True)),
        ]

    def rarity(self, pages: float) -> float:
        return rarity(pages, self.size)

    def table(self, name: str) -> Table:
        if name not in self._tables:
            self._tables[name] = Table(self.reader.asset(name))
        return self._tables[name]

    def syllables_by_key(self, key: str) -> list[str]:
        """The indexed syllables that have this key."""
        return sorted(self.table("syllable-keys").get(key))

    @cached_property
    def known(self) -> KnownWords:
        return KnownWords(self.reader.asset(known_words.ASSET))

    @cached_property
    def syllables(self) -> frozenset[str]:
        return frozenset(str(self.reader.asset("syllables"), "utf-8").split())

    @cached_property
    def syllables_in_wylie(self) -> dict[str, str]:
        return {syllable: to_wylie(syllable) for syllable in self.syllables}

    @cached_property
    def added_stacks(self) -> frozenset[str]:
        """The stacks of the operator's encoding tables."""
        return frozenset(str(self.reader.asset("stacks"), "utf-8").split())


class PhraseCount:
    """Pages that have an exact hit. Unlike a frequency, it may cost a call to the engine."""

    def __init__(self, index: IndexView, session: Session) -> None:
        self._index, self._session = index, session
        self._known: dict[Words, int] = {}

    @property
    def is_cheap(self) -> bool:
        return not self._index.reader.is_remote

    @property
    def is_final(self) -> bool:
        """Otherwise a count that is not known yet is given as 0."""
        return not self._session.is_rehearsing

    def __call__(self, phrase: Words) -> int:
        if len(phrase) <= 2:  # A page with two forms of it counts twice, which does no harm.
            return self._index.last_frequencies([phrase])[0]
        if (pages := self._known.get(phrase)) is None:
            forms = self._index.exact_forms(phrase)
            pages = self._session.count(any_of([*map(phrase_plan, forms)])) if forms else 0
            if self.is_final:
                self._known[phrase] = pages
        return pages

    def but_for(self, phrase: Words, start: int, end: int) -> int:
        """Pages that hold the words before this stretch, and those after it."""
        sides = [phrase_plan(phrase[:start])] if start else []
        if end < len(phrase):
            sides.append(any_of([*map(phrase_plan, self._index.exact_forms(phrase[end:]))]))
        return self._session.count(Combined(must=tuple(sides)))
