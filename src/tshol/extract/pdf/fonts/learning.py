"""Learning the texts of doubtful glyphs from their shapes, and from the syllables they make."""

import random
from collections import Counter
from collections.abc import Iterable

from tshol.extract.pdf.fonts import claims, syllable_model
from tshol.extract.pdf.fonts.alignment import Votes, align
from tshol.extract.pdf.fonts.chunks import by_symbol, cut_into_chunks, families, tibetan_chunks
from tshol.extract.pdf.fonts.decipherment import decipher
from tshol.extract.pdf.fonts.line_repairs import merge_same_shapes, put_marks_after_their_stacks
from tshol.extract.pdf.fonts.sample_lines import choose, read_chunks
from tshol.extract.pdf.fonts.shapes import Shapes
from tshol.extract.pdf.fonts.solver import Evidence, Table, first_guess, solve
from tshol.extract.pdf.soundness import LOST, rubbish_reason
from tshol.extract.pdf.text_layer import TextLayer

_READINGS = (3, 3, 4)
"""For each symbol in the first round, and for each that is still unsure in the later ones."""
_MOST_READINGS = 4000
_NARROWEST_SPACE = 0.1
_LEAST_AGREED = 0.45
_LEAST_LEGIBLE, _LEAST_DECIPHERED = 0.7, 0.965
"""Shares of a typeface's commonest syllables that are in the lexicon."""
_FEWEST_TO_DECIPHER = 200
# In natural logarithms of odds.
_SURE = 7.0
_TIBETAN_CLAIM, _SUSPECT_CLAIM, _OTHER_CLAIM = 9.0, 4.0, 4.0


def learn(
    body: bytes, layer: TextLayer, table: Table, tshegs: set[str], known: set[str], others: set[str]
) -> None:
    """Correct the table, but for the `known` symbols and those of `others`, the other scripts.

    What cannot be learnt becomes LOST.
    """
    glyphs = layer.glyphs
    near = (set(line.symbols) for line in layer.lines() if not tshegs.isdisjoint(line.symbols))
    faces = {glyphs[symbol].face for symbol in set().union(*near) & glyphs.keys()}
    drawn = {symbol for symbol, glyph in glyphs.items() if glyph.face in faces} - others
    shapes = Shapes(body, layer)
    shapes.draw(drawn)
    blanks = {symbol for symbol in drawn if not shapes[symbol].ink.size}
    # A font that is not embedded draws nothing for a letter that it rightly claims.
    blanks -= {s for s in blanks if claims.is_tibetan(table[ord(s)]) and not shapes.is_embedded(s)}
    for symbol in blanks:
        table[ord(symbol)] = " " if glyphs[symbol].advance > _NARROWEST_SPACE else ""
    inked = {s for s in drawn if shapes[s].ink.size and not glyphs[s].is_missing}
    merge_same_shapes(layer, inked - known, shapes, table)
    missing = {symbol for symbol in drawn if glyphs[symbol].is_missing}
    spaces = glyphs.keys() - drawn | missing | {symbol for symbol in blanks if table[ord(symbol)]}
    marks = {symbol for symbol in inked if shapes[symbol].is_mark(glyphs[symbol].advance)}
    tshegs = tshegs - blanks
    put_marks_after_their_stacks(layer, marks, tshegs | spaces)
    _Learner(layer, table, shapes, tshegs, spaces, marks, inked - known).run()


class _Learner:
    def __init__(
        self,
        layer: TextLayer,
        table: Table,
        shapes: Shapes,
        tshegs: set[str],
        spaces: set[str],
        marks: set[str],
        changeable: set[str],
    ) -> None:
        self._glyphs, self._table, self._claimed = layer.glyphs, table, dict(table)
        self._shapes, self._tshegs, self._marks = shapes, tshegs, marks
        self._chunks = tibetan_chunks(cut_into_chunks(layer.lines(), tshegs, spaces))
        self._chunks_of = by_symbol(self._chunks)
        self._changeable = changeable
        self._faces = claims.by_face(self._chunks_of, self._glyphs)
        self._believed = {
            symbol
            for symbols in self._faces.values()
            if claims.is_plausible(symbols, table, self._chunks_of)
            for symbol in symbols
        }
        self._family_of = families(self._chunks_of, tshegs, self._glyphs)
        doubtful = claims.doubtful(table, self._chunks_of, tshegs, self._glyphs) & changeable
        self._free = doubtful | self._whole_faces(doubtful - self._believed)

    def run(self) -> None:
        odds = {symbol: self._claim(symbol) for symbol in self._chunks_of}
        hints = {s: text for s in self._believed if claims.is_tibetan(text := self._table[ord(s)])}
        ink = {symbol: float(self._shapes[symbol].ink.sum()) for symbol in self._chunks_of}
        readings: list[tuple[str, str]] = []
        read: Counter[str] = Counter()
        suspect: set[str] = set()
        unsure, illegible = set(self._free), None
        for each in _READINGS:
            chosen = choose(unsure, self._chunks_of, each, read)[: _MOST_READINGS - len(readings)]
            # New neighbours give OCR a new chance, and a line is all in one typeface.
            random.Random(len(readings)).shuffle(chosen)
            chosen.sort(key=lambda chunk: self._family_of[chunk.symbols[0]])
            readings += read_chunks(chosen, self._shapes, self._glyphs, self._tshegs)
            sound = {symbol: hints[symbol] for symbol in hints.keys() - self._free}
            votes = align(readings, self._marks, sound | dict.fromkeys(self._tshegs, "་"))
            is_first = illegible is None
            illegible = self._illegible(readings, votes, hints) if illegible is None else illegible
            evidence = Evidence(votes, illegible, odds, self._marks, ink, self._family_of)
            for symbol in unsure:
                self._table[ord(symbol)] = first_guess(symbol, evidence)
            if is_first:
                self._decipher(illegible, hints)
            margins = solve(self._table, unsure, self._chunks_of, evidence)
            # Word's wrong texts can be syllables, so one in a font casts doubt on the others.
            wrong = (
                s for s in (unsure - illegible) & hints.keys() if self._table[ord(s)] != hints[s]
            )
            more = self._whole_faces(wrong) - suspect
            suspect |= more
            self._free |= more
            short = (s for s in more & hints.keys() if len(hints[s]) == 1 or s in self._marks)
            odds |= {symbol: {hints[symbol]: _SUSPECT_CLAIM} for symbol in short}

            if not (unsure := ({s for s in unsure if margins[s] < _SURE} | more) - illegible):
                break
        self._give_up_on_the_rest(illegible or set())

    def _whole_faces(self, symbols: Iterable[str]) -> set[str]:
        faces = {self._glyphs[symbol].face for symbol in symbols}
        return {symbol for face in faces for symbol in self._faces[face]} & self._changeable

    def _claim(self, symbol: str) -> dict[str, float]:
        text = self._claimed[ord(symbol)]
        if LOST in text or symbol not in self._believed:
            return {text: _OTHER_CLAIM / 2} if text.isascii() and text.isdigit() else {}
        return {text: _TIBETAN_CLAIM if claims.is_tibetan(text) else _OTHER_CLAIM}

    def _families(self) -> dict[str, list[str]]:
        families: dict[str, list[str]] = {}
        for symbol, family in self._family_of.items():
            families.setdefault(family, []).append(symbol)
        return families

    def _texts(self, family: str, table: Table) -> list[str]:
        """Of its commonest chunks."""
        chunks = [c for c in self._chunks if self._family_of[c.symbols[0]] == family]
        commonest = chunks[: max(_FEWEST_TO_DECIPHER, len(chunks) // 3)]
        return [chunk.symbols.translate(table) for chunk in commonest]

    def _illegible(
        self, readings: list[tuple[str, str]], votes: Votes, hints: dict[str, str]
    ) -> set[str]:
        """OCR fails a typeface if it contradicts itself or sound claims, or finds few syllables."""
        read = {ord(s): next(iter(counts)) for s, counts in votes.items() if counts}
        table = self._table | read | {ord(s): hints[s] for s in hints.keys() - self._free}
        found: set[str] = set()
        for family, symbols in self._families().items():
            own = [(chunk, text) for chunk, text in readings if self._family_of[chunk[0]] == family]
            agreed = sum(chunk.translate(table) == text for chunk, text in own)
            listed = syllable_model.listed_share(self._texts(family, table))

            if agreed < _LEAST_AGREED * len(own) or listed < _LEAST_LEGIBLE:
                found.update(symbols)
        return found

    def _decipher(self, illegible: set[str], hints: dict[str, str]) -> None:
        for family in illegible & self._tshegs:
            self._table[ord(family)] = "་" if family in self._free else self._table[ord(family)]
            chunks = [chunk for chunk in self._chunks_of[family] if len(chunk.symbols) > 1]
            if len(chunks) >= _FEWEST_TO_DECIPHER:
                for symbol, text in decipher(chunks, self._marks, hints).items():
                    if symbol in self._free and symbol not in hints:
                        self._table[ord(symbol)] = text

    def _give_up_on_the_rest(self, illegible: set[str]) -> None:
        """Spelling can make syllables of anything, given few enough of them."""
        for family, symbols in self._families().items():
            texts = self._texts(family, self._table)
            is_solved = len(texts) >= _FEWEST_TO_DECIPHER
            is_solved &= syllable_model.listed_share(texts) >= _LEAST_DECIPHERED
            if symbols[0] in illegible and not is_solved:
                lines = {c.line.symbols for symbol in symbols for c in self._chunks_of[symbol][:3]}
                is_rubbish = rubbish_reason("\n".join(sorted(lines)).translate(self._claimed))
                for symbol in self._free.intersection(symbols):
                    is_lost = is_rubbish and symbol not in self._believed
                    self._table[ord(symbol)] = LOST if is_lost else self._claimed[ord(symbol)]
        # A font that was wrong about what has been learnt is wrong about the rest of its glyphs.
        learnt = {
            s for s in self._free - self._believed if self._table[ord(s)] != self._claimed[ord(s)]
        }
        wrong = {
            face
            for face, symbols in self._faces.items()
            if 2 * len(learnt.intersection(symbols)) > len(symbols)
        }
        for symbol in self._changeable - self._free:
            if self._glyphs[symbol].face in wrong and not self._claimed[ord(symbol)].isdigit():
                self._table[ord(symbol)] = LOST
