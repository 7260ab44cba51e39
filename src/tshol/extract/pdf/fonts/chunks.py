"""Lines of symbols cut at their tshegs, before it is known what any symbol stands for."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from statistics import median

from tshol.extract.pdf.text_layer import GAP, LEAST_ADVANCE, WIDE_GAP, Glyph, Line, TextLayer

_LEAST_TSHEG_SHARE = 0.14
_WIDEST_TSHEG = 0.72
"""Against the usual glyph beside it."""
_SHORTEST_LINE = 8
_LINES_FOR_EACH_GLYPH = 20
_LONGEST_CHUNK = 16


@dataclass(slots=True)
class Chunk:
    """The symbols of about one syllable, with its tsheg, and where they first stand."""

    symbols: str
    line: Line
    start: int
    before: str
    after: str = ""
    """The chunks on either side of it there."""
    count: int = 0
    touches_tsheg: bool = False


def tsheg_like(layer: TextLayer) -> set[str]:
    """The narrow symbols that are the commonest of their lines, and seldom come twice running."""
    seen: Counter[str] = Counter()
    leading: dict[str, list[str]] = {}
    for line in layer.lines():
        symbols = line.symbols.replace(GAP, "").replace(WIDE_GAP, "")
        present = set(symbols)
        if (
            len(symbols) < _SHORTEST_LINE
            or min(map(seen.__getitem__, present)) > _LINES_FOR_EACH_GLYPH
        ):
            continue
        seen.update(present)
        symbols = re.sub(r"(.)\1+", r"\1", symbols)
        for symbol, count in Counter(symbols).most_common(2):
            if count >= max(_LEAST_TSHEG_SHARE * len(symbols), 2):
                leading.setdefault(symbol, []).append(symbols)
    found = set()
    for symbol, lines in leading.items():
        advances = (layer.glyphs[s].advance for s in "".join(islice(lines, 20)) if s != symbol)
        usual = median([advance for advance in advances if advance > LEAST_ADVANCE] or [0])
        is_narrow = LEAST_ADVANCE < layer.glyphs[symbol].advance < _WIDEST_TSHEG * usual
        if is_narrow and len(lines) > seen[symbol] / 2:
            found.add(symbol)
    return found


def cut_into_chunks(lines: Iterable[Line], tshegs: set[str], blanks: set[str]) -> list[Chunk]:
    """Each distinct chunk once, the commonest first."""
    ends, spaces = "".join(tshegs), "".join(blanks) + GAP + WIDE_GAP
    pattern = re.compile(f"[^{ends}{spaces}]+[{ends}]?" if ends else f"[^{spaces}]+")
    chunks: dict[str, Chunk] = {}
    counts: Counter[str] = Counter()
    for line in lines:
        counts.update(cut := pattern.findall(line.symbols))
        if not all(map(chunks.__contains__, cut)):
            beside = ["", *cut, ""]
            for at, match in enumerate(pattern.finditer(line.symbols)):
                if (symbols := match[0]) not in chunks:
                    chunk = Chunk(symbols, line, match.start(), beside[at], beside[at + 2])
                    chunk.touches_tsheg = symbols[-1] in tshegs or chunk.before[-1:] in tshegs
                    chunks[symbols] = chunk
    for symbols, count in counts.items():
        chunks[symbols].count = count
    kept = (chunk for chunk in chunks.values() if len(chunk.symbols) <= _LONGEST_CHUNK)
    return sorted(kept, key=lambda chunk: -chunk.count)


def by_symbol(chunks: Iterable[Chunk]) -> dict[str, list[Chunk]]:
    found: dict[str, list[Chunk]] = {}
    for chunk in chunks:
        for symbol in dict.fromkeys(chunk.symbols):
            found.setdefault(symbol, []).append(chunk)
    return found


def tibetan_chunks(chunks: list[Chunk]) -> list[Chunk]:
    """Those beside a tsheg, and others that are mostly made of the same symbols."""
    balance: Counter[str] = Counter()
    for chunk in chunks:
        for symbol in chunk.symbols:
            balance[symbol] += 4 if chunk.touches_tsheg else -1
    return [
        chunk
        for chunk in chunks
        if sum(1 if balance[symbol] > 0 else -1 for symbol in chunk.symbols) >= 0
    ]


def families(
    chunks_of: Mapping[str, list[Chunk]], tshegs: set[str], glyphs: Mapping[str, Glyph]
) -> dict[str, str]:
    """Each symbol's typeface, named by its main tsheg. One legacy typeface is a dozen fonts."""
    used = sorted(tshegs & chunks_of.keys(), key=lambda tsheg: (len(chunks_of[tsheg]), tsheg))
    main = {glyphs[tsheg].face: tsheg for tsheg in used}
    found = {}
    for symbol, chunks in chunks_of.items():
        ends = (end for chunk in chunks[:50] for end in (chunk.symbols[-1], chunk.before[-1:]))
        faces = Counter(glyphs[end].face for end in ends if end in tshegs)
        usual = max(faces, key=faces.__getitem__, default=glyphs[symbol].face)
        found[symbol] = main.get(usual, used[-1] if used else "")
    return found
