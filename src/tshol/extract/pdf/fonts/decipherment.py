"""The glyphs of a typeface that OCR cannot read, solved as a substitution cipher.

Each chunk is taken to be some syllable of the lexicon, and expectation maximisation finds which
glyph is drawn for each stack and vowel. It needs a few pages of text.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, product

import numpy as np

from tshol.extract.pdf.fonts.chunks import Chunk
from tshol.extract.pdf.fonts.syllable_model import listed_syllables
from tshol.text.structure import stacks

_MOST_CHUNKS = 700
_ROUNDS = 40
_LEAST_SCORE = -10.5
_VOWEL = re.compile("(.+)([\u0f72\u0f74\u0f7a\u0f7c])")

Pattern = tuple[bool, ...]
"""For each glyph of a syllable, whether it is a mark."""


def decipher(chunks: list[Chunk], marks: set[str], known: Mapping[str, str]) -> dict[str, str]:
    """A likely text for the common symbols of `chunks`, which all end in a tsheg."""
    written: dict[Pattern, list[Chunk]] = defaultdict(list)
    for chunk in chunks[:_MOST_CHUNKS]:
        written[tuple(symbol in marks for symbol in chunk.symbols[:-1])].append(chunk)
    spellings: dict[Pattern, list[tuple[tuple[str, ...], float]]] = defaultdict(list)
    for syllable, score in listed_syllables().items():
        for units in _ways_to_draw(syllable) if score > _LEAST_SCORE else ():
            spellings[tuple(unit >= "\u0f71" for unit in units)].append((units, score))
    symbols: dict[str, int] = {}
    texts: dict[str, int] = {}
    groups = []
    for pattern in sorted(written.keys() & spellings.keys()):
        seen, possible = written[pattern], spellings[pattern]
        drawn = [[symbols.setdefault(s, len(symbols)) for s in c.symbols[:-1]] for c in seen]
        meant = [[texts.setdefault(unit, len(texts)) for unit in units] for units, _ in possible]
        weights = np.array([chunk.count for chunk in seen], np.float32) ** 0.7
        priors = np.exp(np.array([score for _, score in possible], np.float32))
        groups.append((np.array(drawn).T, np.array(meant).T, weights, priors))
    if not groups:
        return {}
    allowed = np.ones((len(symbols), len(texts)), np.float32)
    for symbol in symbols.keys() & known.keys():
        if known[symbol] in texts:
            allowed[symbols[symbol]] = np.arange(len(texts)) == texts[known[symbol]]
    counts = allowed
    for _ in range(_ROUNDS):
        smoothed = (counts + 1e-3) * allowed + 1e-6
        chance = smoothed / (smoothed.sum(0) + 0.05)  # Of each symbol, given the text.
        counts = np.zeros_like(allowed)
        for by_place, units_by_place, weights, priors in groups:
            shares = np.tile(priors, (len(weights), 1))
            for at, units in zip(by_place, units_by_place, strict=True):
                shares *= chance[at][:, units]
            shares *= (weights / (shares.sum(1) + 1e-30))[:, None]
            rows, columns = np.nonzero(shares > 1e-3)
            for at, units in zip(by_place, units_by_place, strict=True):
                np.add.at(counts, (at[rows], units[columns]), shares[rows, columns])
    names = list(texts)
    return {symbol: names[counts[row].argmax()] for symbol, row in symbols.items()}


def _ways_to_draw(syllable: str) -> Iterator[tuple[str, ...]]:
    """A font may draw a vowel as part of its stack, or as a mark."""
    ways = [
        [(stack,), parts.groups()] if (parts := _VOWEL.fullmatch(stack)) else [(stack,)]
        for stack in stacks(syllable)
    ]
    return (tuple(chain.from_iterable(way)) for way in product(*ways))
