"""A part with `*` or `NEAR/n` as a pattern."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from tshol.errors import QueryError
from tshol.index.session import Session
from tshol.index.terms import ANY_TERM, glob_of, to_term
from tshol.search.core.index_view import IndexView, Words
from tshol.search.core.patterns import Pattern, Slot, Slots
from tshol.search.query.ast import Leaf, Node, PatternLeaf, join
from tshol.search.query.operators import NEAR_NEEDS_TERMS, STAR
from tshol.search.query.parser import Part
from tshol.search.query.script_resolution import read
from tshol.search.rewrite.transliteration import wylie_readings
from tshol.text.grammar.fusion import fused_forms
from tshol.text.romanization.wylie import straighten
from tshol.text.tokens import BREAK, TSHEG, is_ideograph, is_syllable, spell, tokenize

_MOST_STARS_IN_A_WORD = 2
_LONGEST_GLOB = 30
_READINGS = 3
_WYLIE_GLOB = re.compile(r"[A-Za-z'+.~*-]+")


class _Reading(NamedTuple):
    words: Words
    """A star alone is any word, and within one it is any letters."""
    is_wylie: bool = False
    """If so, a word with a star is still in Wylie."""


def _trimmed(words: list[str]) -> Words:
    """No clause's end comes first, last or after another."""
    runs = (tuple(run) for is_end, run in groupby(words, lambda w: w == BREAK) if not is_end)
    return tuple(word for run in runs for word in (BREAK, *run))[1:]


def _place(piece: tuple[int, int, str], text: str) -> float:
    """The gap that ends a clause may hold stars too, on either side of its mark."""
    start, end, word = piece
    gap = text[start:end] if word == BREAK else ""
    return start + len(gap) - len(gap.lstrip(f"{STAR}{TSHEG} ")) - 0.5 * (word == BREAK)


def _as_written(text: str) -> Words:
    """A star that touches a syllable or a word is part of it. A Chinese character has no parts."""
    pieces = [(start, end, word) for word, start, end in tokenize(text.replace(STAR, TSHEG))]
    pieces += [(at, at + 1, STAR) for at, sign in enumerate(text) if sign == STAR]
    glued: list[str] = []
    last_end, last = -1, ""
    for start, end, word in sorted(pieces, key=lambda piece: _place(piece, text)):
        touches = start == last_end and STAR in (word, last) and BREAK not in (word, last)
        if touches and not (is_ideograph(word) or is_ideograph(last)):
            glued[-1] += word
        else:
            glued.append(word)
        last_end, last = end, word
    return _trimmed([w for word in glued for w in ([word] if word.strip(STAR) else word)])


def _as_wylie(text: str, index: IndexView) -> list[Words]:
    readings: list[list[str]] = [[]]
    for is_wild, run in groupby(straighten(text).split(), lambda word: STAR in word):
        typed = list(run)
        if is_wild:
            if not all(map(_WYLIE_GLOB.fullmatch, typed)):
                return []
            options = [[w for word in typed for w in ([word] if word.strip(STAR) else word)]]
        else:
            found = wylie_readings(" ".join(typed), index.syllables)
            options = [[w for clause in each for w in (BREAK, *clause)][1:] for each in found]
        readings = [reading + option for reading in readings for option in options][:_READINGS]
    return [*map(_trimmed, readings)]


def _tshegs_restored(word: str, index: IndexView) -> Words:
    """The star of རྣམ་པར*བ is a syllable of its own, since no syllable starts and ends so."""
    first, *others = pieces = word.split(STAR)
    if not others or not index.syllables.issuperset(pieces):
        return (word,)
    if any(map(re.compile(".*".join(pieces)).fullmatch, index.syllables)):
        return (word,)
    return (first, *(each for other in others for each in (STAR, other)))


def _readings(part: Part, index: IndexView) -> list[_Reading]:
    text = part.text if part.wild else part.text.replace(STAR, " ")
    found = [_Reading(words, True) for words in _as_wylie(text, index)] if part.latin else []
    written = (each for word in _as_written(text) for each in _tshegs_restored(word, index))
    found.append(_Reading(tuple(written)))
    return [each for each in found if any(word.strip(STAR + BREAK) for word in each.words)]


def _wylie_glob(word: str, index: IndexView) -> Slot:
    """By the letters of Wylie: `sa*` is not སོ, as ས* is."""
    word = word.lower() if word.isupper() or (word.istitle() and word[0] not in "TDNS") else word
    matches = re.compile(".*".join(map(re.escape, re.split(r"\*+", word)))).fullmatch
    found = (syllable for syllable, wylie in index.syllables_in_wylie.items() if matches(wylie))
    return Slot(tuple(sorted(map(to_term, found))))


def _slot(word: str, reading: _Reading, index: IndexView, *, may_fuse: bool) -> Slot:
    if word == STAR:
        return Slot(glob=ANY_TERM)
    if STAR in word:
        pieces = re.split(r"\*+", word)
        if len(pieces) > _MOST_STARS_IN_A_WORD + 1 or sum(map(len, pieces)) > _LONGEST_GLOB:
            raise QueryError(
                f"A syllable or word with * may have {_MOST_STARS_IN_A_WORD} of them, "
                f"and {_LONGEST_GLOB} letters."
            )
        return _wylie_glob(word, index) if reading.is_wylie else Slot(glob=glob_of(pieces))
    forms = (word, *(fused_forms(word) if may_fuse else ()))
    held = (f for f in forms if f == BREAK or index.frequencies([(f,)])[0])
    return Slot(tuple(map(to_term, held)))


def _slots(reading: _Reading, index: IndexView, *, literal: bool) -> Slots:
    last = len(reading.words) - 1
    return tuple(
        _slot(word, reading, index, may_fuse=at == last and not literal)
        for at, word in enumerate(reading.words)
    )


def _runs(words: Words) -> Iterator[Words]:
    """The stretches between its wildcards."""
    for is_wild, run in groupby(words, lambda word: STAR in word):
        if not is_wild and (trimmed := _trimmed(list(run))):
            yield trimmed


def _written(words: Words) -> str:
    if any(is_syllable(word.lstrip(STAR)) for word in words):
        return TSHEG.join(words).replace(f"{TSHEG}{BREAK}{TSHEG}", "། ")
    return "".join(words).replace(BREAK, "，") if any(map(is_ideograph, words)) else spell(words)


def _pattern(part: Part, index: IndexView, session: Session) -> Leaf:
    parts = [part, *(operand for _, operand in part.near)]
    operands: list[list[Slots]] = []
    shown: list[Words] = []
    runs: list[Words] = []
    for operand in parts:
        readings = _readings(operand, index)
        if not readings:
            raise QueryError(NEAR_NEEDS_TERMS)
        slots = {reading: _slots(reading, index, literal=operand.quoted) for reading in readings}
        possible = [reading for reading in slots if all(map(any, slots[reading]))]
        operands.append([slots[reading] for reading in possible])
        shown.append((possible or readings)[0].words)
        runs += (run for reading in possible for run in _runs(reading.words))
    gaps = [gap for gap, _ in part.near]
    links = (f" NEAR/{gap} {_written(words)}" for gap, words in zip(gaps, shown[1:], strict=True))
    return PatternLeaf(
        tuple(word for words in shown for word in words if STAR not in word) or (STAR,),
        [form for run in dict.fromkeys(runs) for form in index.exact_forms(run)],
        literal=True,
        title_only=any(operand.title_only for operand in parts),
        typed=_written(shown[0]) + "".join(links),
        pattern=Pattern(operands, gaps),
        session=session,
    )


def _terms_of(run: Part, index: IndexView) -> list[Part]:
    """Latin words that are not Wylie are separate terms, bar those that a lone star joins."""
    if not run.latin or run.quoted or run.near:
        return [run]
    wylie = (_slots(_Reading(w, True), index, literal=False) for w in _as_wylie(run.text, index))
    if any(all(map(any, slots)) for slots in wylie):
        return [run]
    terms = re.findall(r"(?:\*+ +)*\S+(?:(?: +\*+(?!\S))+(?: +\S+)?)*", " ".join(run.text.split()))
    grouped = groupby(terms, lambda term: STAR in term)
    texts = [text for is_wild, same in grouped for text in (same if is_wild else [" ".join(same)])]
    return [
        Part(text, run.start, False, run.title_only, True, run.span, STAR in text) for text in texts
    ]


def read_pattern(part: Part, index: IndexView, session: Session) -> Node:
    nodes = (
        _pattern(term, index, session) if term.wild or term.near else read(term, index)
        for term in _terms_of(part, index)
    )
    return join([*filter(None, nodes)], every=True)
