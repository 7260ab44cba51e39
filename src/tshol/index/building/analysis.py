"""Many texts at once to their streams of terms and of pairs.

Texts are cut into pieces, most of them one syllable with its tsheg. `text.tokens` reads each
distinct piece once; NumPy does the cutting, and finds the pieces that are known already.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tshol.index.building.byte_table import ByteTable, Numbers, edges, ranks
from tshol.index.statistics import term_hash
from tshol.index.terms import PAIR_JOINT, to_term
from tshol.text.tokens import BREAK, cut_between_words, is_syllable, tokenize

_Row = tuple[bytes, bytes, bytes, int]
"""A piece's terms, their halves, their hashes, and the length of the terms in characters."""

_PIECES_IN_A_BLOCK = 16
_PART_LENGTH = 8192
"""Each part of a text starts a block, so no block is long even where nothing ends a piece."""
_CHARACTERS_AT_ONCE = 1_000_000
_LONGEST_SYLLABLE = 64
_REMEMBERED_CHARACTERS = 2_000_000
_SLOT_BITS = 19
_SCATTER = np.uint64(0x9E3779B97F4A7C15)

# One byte for each common character, so that a piece of up to eight is one 64-bit key.
_ENDS = "་།。，"  # No rule of `tokenize` looks back past these, or past a space before a letter.
_LATIN = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_TIBETAN = (*range(0x0F20, 0x0F2A), *range(0x0F40, 0x0F85), *range(0x0F90, 0x0FBD))
_CODED = [*map(ord, f"{_ENDS}{_LATIN} \n0123456789.,:;!?'\"()-/༄༅༌༎༑༔༼༽《》“”"), *_TIBETAN]
_CODES = np.zeros(0x10000, np.uint8)
_CODES[_CODED] = range(1, len(_CODED) + 1)
_TIBETAN_CODES = _CODES[0x0F00:0x1000].tobytes()
_SPACE = _CODES[ord(" ")]
_LAST_BREAK = f"{BREAK} ".encode()
_KEY_LENGTH = 8
_KEY_MASKS = np.array([*((1 << 8 * n) - 1 for n in range(_KEY_LENGTH + 1)), 0], np.uint64)


class Analysis(NamedTuple):
    stream: str
    """Each term has a space on both sides. No BREAK comes first, or after another."""
    halves: str
    """Each term as `halves_of` gives it."""
    checkpoints: bytes
    """Where each block starts in the stream, then where in the text, as uint32."""
    hashes: bytes
    """Of each term of the stream, as uint32."""


def halves_of(term: str) -> str:
    """The end of one pair and the start of the next, so that joining these makes all pairs."""
    return f"{PAIR_JOINT}{term} {term}"


def _cut(text: str, text_ends: Numbers) -> tuple[Numbers, Numbers, NDArray[np.uint64]]:
    """Each piece's start, end and key. The key is 0 if the piece is long or has a rare letter."""
    units = np.frombuffer((text + "\0" * _KEY_LENGTH).encode("utf-32-le"), "<u4")
    # A table of bytes serves the Tibetan block faster than NumPy's look-up, which does the rest.
    codes = np.frombuffer(bytearray(units.astype(np.uint8)).translate(_TIBETAN_CODES), np.uint8)
    others = np.flatnonzero((units < 0x0F00) | (units > 0x0FFF))
    codes[others] = _CODES.take(units[others], mode="clip")
    own, following = codes[: len(text)], codes[1 : len(text) + 1]
    is_last = own - np.uint8(1) < len(_ENDS)
    is_last |= (own == _SPACE) & (following - np.uint8(len(_ENDS) + 1) < len(_LATIN))
    is_last[text_ends[text_ends > 0] - 1] = True
    ends = np.flatnonzero(is_last) + 1
    starts = np.concatenate(([0], ends))[:-1]
    eights = np.ndarray(len(text), "<u8", codes, strides=(1,))
    keys = eights[starts] & _KEY_MASKS.take(ends - starts, mode="clip")
    keys[np.searchsorted(ends, np.flatnonzero(own == 0), "right")] = 0
    return starts, ends, keys


def _joined(starts: Sequence[int], parts: Iterable[Analysis]) -> Analysis:
    if len(starts) == 1:
        return next(iter(parts))
    # These grow in place. A list of the parts would leave the heap as large again once freed.
    stream, halves, checkpoints, hashes = " ", "", [], bytearray()
    for start, part in zip(starts, parts, strict=True):
        shift = np.array([[len(stream) - 1], [start]], np.uint32)
        checkpoints.append(np.frombuffer(part.checkpoints, np.uint32).reshape(2, -1) + shift)
        stream += part.stream[1:]
        halves += part.halves
        hashes += part.hashes
    return Analysis(stream, halves, np.hstack(checkpoints).tobytes(), bytes(hashes))


class Analyser:
    """Piece number 2n is a piece as it stands, and 2n + 1 the same after a clause's end."""

    def __init__(self) -> None:
        self.syllables: set[str] = set()
        """Those of all the texts so far."""
        self._forget()

    def _forget(self) -> None:
        self._numbers: dict[str, int] = {}
        self._characters = 0
        self._slot_keys = np.zeros(1 << _SLOT_BITS, np.uint64)
        self._slot_numbers = np.zeros(1 << _SLOT_BITS, np.int32)
        self._terms, self._halves, self._hashes = ByteTable(), ByteTable(), ByteTable()
        self._lengths, self._ends_clause = array("q"), bytearray()

    def _numbers_of(self, pieces: Sequence[str]) -> list[int]:
        if new := [piece for piece in dict.fromkeys(pieces) if piece not in self._numbers]:
            self._learn(new)
        return list(map(self._numbers.__getitem__, pieces))

    def _learn(self, pieces: Sequence[str]) -> None:
        self._numbers.update(zip(pieces, count(2 * len(self._numbers), 2)))
        self._characters += sum(map(len, pieces))
        rows: list[_Row] = []
        for piece in pieces:
            words = [token.word for token in tokenize(piece)]
            row = self._row(words)
            rows += (row, self._row(words[1:]) if words[:1] == [BREAK] else row)
        terms, halves, hashes, lengths = zip(*rows, strict=True)
        self._terms.extend(terms)
        self._halves.extend(halves)
        self._hashes.extend(hashes)
        self._lengths.extend(lengths)
        self._ends_clause.extend(written.endswith(_LAST_BREAK) for written in terms)

    def _row(self, words: Sequence[str]) -> _Row:
        written, halves, hashes = "", "", array("I")
        for word in words:
            if is_syllable(word) and len(word) <= _LONGEST_SYLLABLE:
                self.syllables.add(word)
            term = to_term(word)
            written += term + " "
            halves += halves_of(term)
            hashes.append(term_hash(term))
        return written.encode(), halves.encode(), hashes.tobytes(), len(written)

    def _number(self, text: str, text_ends: Numbers) -> tuple[Numbers, Numbers]:
        """The start and the number of each piece that holds anything."""
        starts, ends, keys = _cut(text, text_ends)
        slots = (keys * _SCATTER >> np.uint64(64 - _SLOT_BITS)).astype(np.intp)
        numbers = self._slot_numbers.take(slots).astype(np.intp)
        unknown = np.flatnonzero((self._slot_keys.take(slots) != keys) | (keys == 0))
        spans = zip(starts[unknown].tolist(), ends[unknown].tolist(), strict=True)
        numbers[unknown] = self._numbers_of([text[start:end] for start, end in spans])
        # Two new keys may want one slot, and it must get the number of the one that it keeps.
        self._slot_keys[slots[unknown]] = keys[unknown]
        kept = unknown[self._slot_keys[slots[unknown]] == keys[unknown]]
        self._slot_numbers[slots[kept]] = numbers[kept]
        filled = np.frombuffer(self._lengths, np.int64).take(numbers) > 0
        return starts[filled], numbers[filled]

    def analyse(self, texts: Sequence[str]) -> list[Analysis]:
        cuts = [dict(cut_between_words(text, _PART_LENGTH)) for text in texts]
        parts = self._analyse_parts(part for cut in cuts for part in cut.values())
        return [_joined(list(cut), islice(parts, len(cut))) for cut in cuts]

    def _analyse_parts(self, parts: Iterable[str]) -> Iterator[Analysis]:
        """A bounded length at a time, since the arrays take some 50 bytes a character."""
        batch: list[str] = []
        length = 0
        for part in parts:
            length += len(part)
            if length > _CHARACTERS_AT_ONCE:
                yield from self._analyse_together(batch)
                batch, length = [], len(part)
            if len(part) > _CHARACTERS_AT_ONCE:
                yield self._analyse_as_one_piece(part)
            else:
                batch.append(part)
        yield from self._analyse_together(batch)

    def _analyse_as_one_piece(self, part: str) -> Analysis:
        """For a part that is mostly one vast word or gap."""
        number = 1 + self._numbers_of([part])[0]
        starts, firsts = np.array([0]), np.array([0, self._lengths[number] > 0])
        return self._write(np.array([number]), starts, firsts, starts)[0]

    def _analyse_together(self, texts: Sequence[str]) -> list[Analysis]:
        if self._characters > _REMEMBERED_CHARACTERS:
            self._forget()
        bounds = np.cumsum([0, *map(len, texts)])
        starts, numbers = self._number("".join(texts), bounds)
        firsts = np.searchsorted(starts, bounds)
        ends_clause = np.frombuffer(self._ends_clause, np.bool_).take(numbers)
        after_break = np.concatenate(([True], ends_clause))
        after_break[firsts] = True
        return self._write(numbers + after_break[:-1], starts, firsts, bounds[:-1])

    def _write(
        self, numbers: Numbers, starts: Numbers, firsts: Numbers, origins: Numbers
    ) -> list[Analysis]:
        """Text n starts at `origins[n]`, and has the pieces from `firsts[n]` to `firsts[n + 1]`."""
        counts = -(-np.diff(firsts) // _PIECES_IN_A_BLOCK)
        own_firsts = np.repeat(firsts[:-1], counts)
        blocks = own_firsts + ranks(counts) * _PIECES_IN_A_BLOCK
        written = edges(np.frombuffer(self._lengths, np.int64).take(numbers))
        in_stream = (written[blocks] - written[own_firsts] + 1).astype(np.uint32).tobytes()
        in_text = (starts[blocks] - np.repeat(origins, counts)).astype(np.uint32).tobytes()

        def each(table: ByteTable) -> Iterator[memoryview]:
            joined, places = table.join(numbers)
            return (joined[start:end] for start, end in pairwise(places[firsts].tolist()))

        checkpoints = (
            in_stream[a:b] + in_text[a:b] for a, b in pairwise((4 * edges(counts)).tolist())
        )
        streams = (" " + str(terms, "utf-8") for terms in each(self._terms))
        halves = (str(halves, "utf-8") for halves in each(self._halves))
        return list(map(Analysis, streams, halves, checkpoints, map(bytes, each(self._hashes))))
