"""English and Chinese as words, each with its Tibetan: by the vocabulary, lexicon or sound."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import log
from typing import NamedTuple

from tshol.search.core.index_view import IndexView, PhraseCount, Words
from tshol.search.core.results import Why
from tshol.search.core.tuning import TUNING
from tshol.search.interpret.query_words import QueryWord, numerals, occurring, tibetan_words
from tshol.search.rewrite import dictionary
from tshol.search.rewrite.lattice import Rewrite
from tshol.search.rewrite.sanskrit import sanskrit_readings
from tshol.search.rewrite.synonyms import cost_among, is_operators, terms_at
from tshol.search.rewrite.transliteration import readings_by_sound, wylie_readings
from tshol.search.rewrite.word_division import Division
from tshol.text.grammar.foreign_words import FUNCTION_WORDS, inflections
from tshol.text.romanization.english import is_english
from tshol.text.tokens import BREAK, Token, is_ideograph, is_syllable, tokenize, words

_DOTTED = re.compile(r"\b[A-Za-z](?:\.[A-Za-z]\b)+")
"""As in U.S."""
_MOST_WORDS = 80
_LONGEST_ENGLISH = 5
_LONGEST_BY_EAR = 4
_SHORT_CHINESE = 3
_SHORTEST_TITLE = 9
# What each piece adds to a division's cost.
_KNOWN, _KNOWN_CHARACTER, _FUNCTION, _UNKNOWN = 1.0, 1.4, 0.9, 2.0


class _Piece(NamedTuple):
    start: int
    end: int
    cost: float
    names: list[Words]
    """From the vocabulary."""
    listed: dictionary.Translations | None = None

    @property
    def is_known(self) -> bool:
        return bool(self.names or self.listed)


def _holds(longer: Words, shorter: Words) -> bool:
    return any(longer[at : at + len(shorter)] == shorter for at in range(len(longer)))


class Translation:
    """Of one stretch of a query."""

    def __init__(self, text: str, index: IndexView, count: PhraseCount) -> None:
        text = _DOTTED.sub(lambda match: match[0].replace(".", ""), text)
        self._text, self._index, self._count = text, index, count
        self._tokens: list[Token] = [token for token in tokenize(text) if token.word != BREAK]
        self._words = tuple(token.word for token in self._tokens)

    def words(self) -> list[QueryWord]:
        end = min(len(self._words), _MOST_WORDS)
        rest = [QueryWord(self._typed(end, len(self._words)), [])] if self._words[end:] else []
        return [*self._read(self._divide(0, end, dictionary.LONGEST_PHRASE)), *rest]

    def _typed(self, start: int, end: int) -> str:
        return self._text[self._tokens[start].start : self._tokens[end - 1].end]

    def _is_function_word(self, start: int, end: int) -> bool:
        span, typed = self._words[start:end], self._typed(start, end)
        is_acronym = len(typed) > 1 and typed.isupper() and not self._text[3:].isupper()
        is_one_word = len(span) == 1 or is_ideograph(span[0])
        return is_one_word and "".join(span) in FUNCTION_WORDS and not is_acronym

    def _pieces_at(self, start: int, stop: int) -> Iterator[_Piece]:
        index = self._index
        named = {term.end: term.names for term in terms_at(self._words[:stop], start, index)}
        yield _Piece(start, start + 1, _UNKNOWN, [])
        for end in sorted({*range(start + 1, stop + 1), *named}):
            span, listed = self._words[start:end], None
            if is_syllable(span[-1]):
                return
            if self._is_function_word(start, end):
                yield _Piece(start, end, _FUNCTION, [])
                continue
            if any(map(is_ideograph, span)):
                listed = dictionary.from_chinese(span)
            elif len(span) <= _LONGEST_ENGLISH and not span[0].isdigit():
                listed = dictionary.from_english(span)
            if listed and is_operators(span, index):
                listed = None
            if listed or end in named:
                is_character = len(span) == 1 and is_ideograph(span[0])
                cost = _KNOWN_CHARACTER if is_character else _KNOWN
                yield _Piece(start, end, cost, named.get(end, []), listed)

    def _divide(self, start: int, end: int, longest: int) -> list[_Piece]:
        best: dict[int, tuple[float, list[_Piece]]] = {start: (0.0, [])}
        for at in range(start, end):
            cost, before = best[at]
            for piece in self._pieces_at(at, min(end, at + longest)):
                if piece.end not in best or cost + piece.cost < best[piece.end][0]:
                    best[piece.end] = cost + piece.cost, [*before, piece]
        return best[end][1]

    def _may_be_in_a_name(self, piece: _Piece) -> bool:
        """Or in Wylie. One Chinese character says little about what it is."""
        first = self._words[piece.start]
        if piece.end - piece.start > 1 or first.isdigit() or is_english(first):
            return False
        return piece.cost == _UNKNOWN or is_ideograph(first) or self._is_in_wylie(piece.start)

    def _is_in_wylie(self, at: int) -> bool:
        """Whether the word and one beside it are, as in "rnga ba protest"."""
        starts = (start for start in (at - 1, at) if 0 <= start < len(self._words) - 1)
        pairs = (self._typed(start, start + 2) for start in starts)
        return any(p.islower() and wylie_readings(p, self._index.syllables) for p in pairs)

    def _read(self, pieces: list[_Piece]) -> Iterator[QueryWord]:
        def kind(piece: _Piece) -> tuple[bool, bool, bool]:
            first = self._words[piece.start]
            return self._may_be_in_a_name(piece), is_ideograph(first), is_syllable(first)

        for (is_doubtful, is_chinese, is_tibetan), grouped in groupby(pieces, kind):
            run = list(grouped)
            if is_tibetan:
                phrase = self._words[run[0].start : run[-1].end]
                yield from tibetan_words(
                    Division(phrase, self._index), self._index, with_variants=False
                )
            elif not is_doubtful:
                yield from (word for piece in run for word in self._listed(piece))
            elif is_chinese:
                yield from self._characters(run)
            else:
                yield from self._latin(run[0].start, run[-1].end)

    def _by_ambiguity(self, wordings: list[Rewrite]) -> list[Rewrite]:
        """A wording that is far commoner than the likeliest ones mostly means something else."""
        if not wordings[1:]:
            return wordings
        pages = [self._index.pages_at_most(wording.words) + 1 for wording in wordings]
        usual = TUNING.usual_spread * max(pages[:2])
        costs = (TUNING.ambiguity_cost * max(0, log(count / usual)) for count in pages)
        weighed = (w._replace(cost=w.cost + more) for w, more in zip(wordings, costs, strict=True))
        return sorted(weighed, key=lambda wording: wording.cost)

    def _word(
        self,
        start: int,
        end: int,
        wordings: list[Rewrite],
        *,
        is_name: bool,
        in_english: Sequence[Words] = (),
    ) -> QueryWord:
        span = self._words[start:end]
        found = self._by_ambiguity(occurring(wordings, self._index))
        kept: list[Rewrite] = []
        for wording in found[: TUNING.translations]:
            is_far = wording.cost > found[0].cost + TUNING.farthest_translation
            if not (is_far or any(_holds(wording.words, other.words) for other in kept)):
                kept.append(wording)
        cost = (kept[0].cost if kept else 0) + TUNING.literal_cost
        inflected = ((*span[:-1], form) for form in inflections(span[-1]))
        others = [Rewrite(phrase, cost, Why.WORDS) for phrase in (span, *inflected)]
        others += (Rewrite(name, cost, Why.VOCABULARY) for name in in_english)
        others += numerals(span if span[0].isdigit() or not kept else kept[0].words, cost)
        wordings = [*kept, *(w for w in occurring(others, self._index) if w not in kept)]
        return QueryWord(self._typed(start, end), wordings, is_name)

    def _listed(self, piece: _Piece) -> list[QueryWord]:
        start, end, cost, names, listed = piece
        if cost == _FUNCTION:
            return [QueryWord(self._typed(start, end), [], is_light=True)]
        span = self._words[start:end]
        others = [name for name in names if name != span]
        wordings = [
            Rewrite(
                name, cost_among(name, others) + 0.5 * (not is_syllable(name[0])), Why.VOCABULARY
            )
            for name in others
        ]
        if listed:
            # One syllable has many meanings, of which the lexicon gives the main ones.
            weights = {
                form: weight * (1 if form[1:] else TUNING.one_syllable)
                for form, weight in listed.weights.items()
            }
            best = max(weights.values())
            wordings += (
                Rewrite(form, 0.5 + TUNING.translation_scale * log(best / weight), Why.VOCABULARY)
                for form, weight in weights.items()
            )
        if sum(map(len, span)) >= _SHORTEST_TITLE and not is_english(span[0]):
            # A Sanskrit title stands in Tibetan letters at the head of its text.
            readings = sanskrit_readings(self._typed(start, end), self._index, self._count)
            wordings += (reading._replace(cost=reading.cost - 0.6) for reading in readings[:2])
        # Tibetan pages often leave a foreign name in Latin letters.
        latin = [words(listed.name)] if listed and listed.name else []
        word = self._word(start, end, wordings, is_name=bool(latin), in_english=latin)
        is_found = any(is_syllable(wording.words[0]) for wording in word.wordings)
        if word.is_name and not (is_found or any(is_syllable(name[0]) for name in others)):
            # The collection may spell it otherwise, unless the vocabulary settles its spelling.
            readings = readings_by_sound(word.typed, self._index, self._count)
            word = self._word(start, end, readings, is_name=True, in_english=latin)
        if len(span) < (3 if is_ideograph(span[0]) else 2):
            return [word]
        pieces = self._divide(start, end, len(span) - 1)
        if word.is_name and not all(part.is_known for part in pieces):
            return [word]
        known = (part for part in pieces if part.is_known and part.cost != _KNOWN_CHARACTER)
        parts = tuple(found for part in known for found in self._listed(part))
        if word.wordings or word.is_name or not parts:
            return [word._replace(parts=parts)]
        return [found for part in pieces for found in self._listed(part)]

    def _by_sound(self, start: int, end: int) -> QueryWord | None:
        readings = readings_by_sound(self._typed(start, end), self._index, self._count)
        return self._word(start, end, readings, is_name=True) if readings else None

    def _characters(self, run: list[_Piece]) -> Iterator[QueryWord]:
        """Characters that make no known word: a name by its sound, or words of one character."""
        stretches = ((a, b) for a in range(3) for b in range(len(run), len(run) - 3, -1))
        for first, last in sorted(stretches, key=lambda each: each[0] - each[1]):
            inner = run[first : max(last, 0)]
            if len(inner) > 1 and (name := self._by_sound(inner[0].start, inner[-1].end)):
                yield from self._single_characters(run[:first])
                yield name
                yield from self._single_characters(run[last:])
                return
        yield from self._single_characters(run)

    def _single_characters(self, run: list[_Piece]) -> Iterator[QueryWord]:
        # 马 is a horse, but not in 马列.
        is_one_word = len(self._words) <= _SHORT_CHINESE and any(p.cost == _UNKNOWN for p in run)
        for is_unknown, grouped in groupby(run, lambda p: is_one_word or p.cost == _UNKNOWN):
            pieces = list(grouped)
            if not is_unknown:
                found = (word for piece in pieces for word in self._listed(piece))
                yield from (word._replace(is_sure=len(run) == 1) for word in found)
            elif len(pieces) > 1 or len(self._words) == 1:
                yield self._word(pieces[0].start, pieces[-1].end, [], is_name=False)
            else:
                yield QueryWord(self._typed(pieces[0].start, pieces[0].end), [])

    def _latin(self, start: int, end: int) -> Iterator[QueryWord]:
        """Words that no list has: each longest run that is Wylie or can be read by ear."""
        while start < end:
            for stop in range(min(end, start + _LONGEST_BY_EAR), start, -1):
                if word := self._as_wylie(start, stop) or self._by_sound(start, stop):
                    break
            yield word or self._word(start, stop, [], is_name=self._typed(start, stop).istitle())
            start = stop

    def _as_wylie(self, start: int, end: int) -> QueryWord | None:
        readings = wylie_readings(self._typed(start, end), self._index.syllables)
        wordings = [Rewrite(reading[0], 0, Why.WORDS) for reading in readings[:1]]
        is_meant = end - start > 1 or self._typed(start, end).islower()
        if is_meant and occurring(wordings, self._index):
            return self._word(start, end, wordings, is_name=False)
        return None
