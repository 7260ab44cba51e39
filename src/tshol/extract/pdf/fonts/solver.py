"""Each symbol's text, weighed between OCR, the PDF's own claim, and the syllables that it makes."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extract

from tshol.extract.pdf.fonts import syllable_model
from tshol.extract.pdf.fonts.alignment import Votes, is_marks, prior
from tshol.extract.pdf.fonts.chunks import Chunk
from tshol.extract.pdf.soundness import LOST
from tshol.text.structure import is_letter

Table = dict[int, str]
"""From a symbol's code point to its text, for `str.translate`."""

_SWEEPS = 4
_MOST_CHUNKS = 40
_FIRST_CHUNKS, _SHORT_LIST = 4, 12
_RAREST_LIGATURE = 0.0001
_RAREST_RIVAL = 0.1
"""Against a glyph's own count. A rarer one with the same text is more likely the wrong one."""
_MOST_MORE_INK = 1.15
# The rest are in natural logarithms of odds.
_OCR_MISS = (0.0, -4.5, -8.0, -11.0)
"""That OCR reads a text so many edits away from the true one."""
_LISTED_PAIR = 4.0
_MOST_FOR_A_SECOND_GLYPH = 6.0
_DROPPED_LETTER = -12.0
"""That a glyph has the text of another with much less ink. OCR often overlooks part of a stack."""
_TAKEN = -5.0
"""For each syllable, that a glyph has another's text against OCR's word. Spelling alone would turn
a rare letter into a common one, the more surely the longer the book."""
_MARK_TEXTS = "ི ུ ེ ོ ྀ ཻ ཽ ཾ ྃ ཱ ཱུ ྱ ྲ ླ ྭ ྷ".split()
_UPPER_VOWELS = ("\u0f72", "\u0f7a", "\u0f7c")
_SIGNS = ("་", "།")
_LEAST_VOTE_SHARE = 0.2


@dataclass(frozen=True)
class Evidence:
    votes: Votes
    illegible: set[str]
    """The symbols of typefaces that OCR cannot read, such as the headless scripts."""
    claims: Mapping[str, Mapping[str, float]]
    """The texts that the PDF gives a symbol, each with the odds in its favour."""
    marks: set[str]
    ink: Mapping[str, float]
    families: Mapping[str, str]
    """Symbols that are set beside the same tsheg are of one typeface."""


def first_guess(symbol: str, evidence: Evidence) -> str:
    return max(
        (*evidence.claims[symbol], *evidence.votes.get(symbol, ())),
        key=lambda text: _support(symbol, text, evidence),
        default=LOST,
    )


def solve(
    table: Table, free: set[str], chunks_of: Mapping[str, list[Chunk]], evidence: Evidence
) -> dict[str, float]:
    """Improve the `free` symbols' texts in turn. Gives the odds of each against the next best."""
    solver = _Solver(table, chunks_of, evidence)
    margins: dict[str, float] = {}
    waiting = set(free)
    for _ in range(_SWEEPS):
        solver.count_vowels()
        for symbol in sorted(waiting, key=lambda symbol: (-solver.counts[symbol], symbol)):
            old = table[ord(symbol)]
            margins[symbol] = solver.improve(symbol)
            if table[ord(symbol)] != old:
                chunks = chunks_of[symbol][:_MOST_CHUNKS]
                waiting |= free.intersection("".join(chunk.symbols for chunk in chunks))
            waiting.discard(symbol)
    return margins


class _Solver:
    def __init__(
        self, table: Table, chunks_of: Mapping[str, list[Chunk]], evidence: Evidence
    ) -> None:
        self._table, self._chunks_of, self._evidence = table, chunks_of, evidence
        self.counts = {s: sum(chunk.count for chunk in chunks) for s, chunks in chunks_of.items()}
        self._drawn_by: dict[tuple[str, str], set[str]] = defaultdict(set)
        for symbol in chunks_of:
            self._drawn_by[evidence.families[symbol], table[ord(symbol)]].add(symbol)
        self._vowels: Counter[tuple[str, str, bool]] = Counter()

    def count_vowels(self) -> None:
        """How often each typeface draws each vowel as a mark, and how often with its stack."""
        self._vowels.clear()
        for symbol, count in self.counts.items():
            if (vowel := self._table[ord(symbol)][-1:]) in _UPPER_VOWELS:
                is_mark = symbol in self._evidence.marks
                self._vowels[self._evidence.families[symbol], vowel, is_mark] += count

    def improve(self, symbol: str) -> float:
        family, chunks = self._evidence.families[symbol], self._chunks_of[symbol][:_MOST_CHUNKS]
        siblings = self._drawn_by[family, self._table[ord(symbol)]]
        siblings.discard(symbol)
        texts = _candidates(symbol, chunks, self._table, self._evidence, bool(siblings))
        if len(texts) > 4 * _SHORT_LIST and len(chunks) > _FIRST_CHUNKS:
            first = chunks[:_FIRST_CHUNKS]
            texts = nlargest(_SHORT_LIST, texts, lambda text: self._score(symbol, text, first))
        scores = {text: self._score(symbol, text, chunks) for text in texts}
        best, *others = sorted(scores, key=lambda text: -scores[text])
        self._table[ord(symbol)] = best
        self._drawn_by[family, best].add(symbol)
        return scores[best] - scores[others[0]] if others else 0 if best == LOST else math.inf

    def _score(self, symbol: str, text: str, chunks: list[Chunk]) -> float:
        """It leaves the text in the table."""
        evidence, family = self._evidence, self._evidence.families[symbol]
        self._table[ord(symbol)] = text
        score, for_each_chunk = _support(symbol, text, evidence), 0.0
        rivals = self._drawn_by[family, text] if is_letter(text[:1]) else set()
        if is_letter(text[:1]) and (apart := self._vowels[family, text[-1], True]):
            together = self._vowels[family, text[-1], False]
            for_each_chunk = math.log(together / (together + apart) + _RAREST_LIGATURE)
        if symbol in evidence.illegible:
            for_each_chunk += _sharing(self.counts[symbol], sum(self.counts[r] for r in rivals))
            return score + _fit(chunks, self._table, syllable_model.likelihood, for_each_chunk)
        count = self.counts[symbol]
        rivals = {rival for rival in rivals if self.counts[rival] > _RAREST_RIVAL * count}
        if any(evidence.ink[rival] * _MOST_MORE_INK < evidence.ink[symbol] for rival in rivals):
            score += _DROPPED_LETTER
        is_read = text == next(iter(evidence.votes.get(symbol, ())), None)
        taken = _TAKEN if rivals and not is_read else 0
        return score + for_each_chunk + _fit(chunks, self._table, syllable_model.oddness, taken)


def _support(symbol: str, text: str, evidence: Evidence) -> float:
    votes = evidence.votes.get(symbol, {})
    misses = sum(
        share * _OCR_MISS[min(Levenshtein.distance(text, read), len(_OCR_MISS) - 1)]
        for read, share in votes.items()
    )
    # OCR tends to repeat its mistakes, so each further reading adds less.
    ocr = (
        misses
        / math.sqrt(max(sum(votes.values()), 1))
        / (20 if symbol in evidence.illegible else 1)
    )
    shape = math.log(min(prior(text, symbol in evidence.marks), 0.005)) / 2
    return ocr + shape + evidence.claims[symbol].get(text, 0)


def _sharing(count: int, others: int) -> float:
    """A typeface seldom has two glyphs for one stack. Without this, all turn into common ones."""
    if not others:
        return 0
    total = count + others
    cost = math.log(total / count) + others / count * math.log(total / others)
    return -min(cost, _MOST_FOR_A_SECOND_GLYPH)


def _fit(chunks: list[Chunk], table: Table, score: Callable[[str], float], extra: float) -> float:
    total = 0.0
    for chunk in chunks:
        text = chunk.symbols.translate(table)
        total += (1 + math.log(chunk.count) / 2) * (score(text) + extra)
        if len(chunks) < _MOST_CHUNKS:
            around = (chunk.before.translate(table), text, chunk.after.translate(table))
            before, own, after = (part.rstrip("་།") for part in around)
            total += _LISTED_PAIR * syllable_model.is_listed_pair(before, own)
            total += _LISTED_PAIR * syllable_model.is_listed_pair(own, after)
    return total


def _candidates(
    symbol: str, chunks: list[Chunk], table: Table, evidence: Evidence, is_shared: bool
) -> list[str]:
    old = table[ord(symbol)]
    votes = evidence.votes.get(symbol, {})
    read = [
        text for text, share in votes.items() if share > _LEAST_VOTE_SHARE * sum(votes.values())
    ]
    found = [old, *evidence.claims[symbol], *(() if symbol in evidence.illegible else read)]
    reads_well = syllable_model.listed_share(c.symbols.translate(table) for c in chunks) > 0.85
    if symbol in evidence.illegible:
        if symbol in evidence.marks:
            found += _MARK_TEXTS
        elif not reads_well or is_shared or len(chunks) < _MOST_CHUNKS:
            found += (*_SIGNS, *syllable_model.listed_stacks())
    elif read[:1] == list(evidence.claims[symbol]) and (reads_well or len(read) == 1):
        return read[:1] or [old]
    elif symbol in evidence.marks:
        found += _MARK_TEXTS
    elif syllable_model.syllables(old) and (
        is_shared or not reads_well or len(chunks) < _MOST_CHUNKS / 4
    ):
        found += _stacks_near(old, 1 if reads_well else 2)
    if symbol not in evidence.marks:
        found = [text for text in found if text.strip(LOST) and (reads_well or not is_marks(text))]
    return list(dict.fromkeys(found)) or [LOST]


@lru_cache(maxsize=1 << 11)
def _stacks_near(text: str, edits: int) -> list[str]:
    stacks = syllable_model.listed_stacks()
    found = extract(text, stacks, scorer=Levenshtein.distance, score_cutoff=edits, limit=None)
    return [stack for stack, _, _ in found]
