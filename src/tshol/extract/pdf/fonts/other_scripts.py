"""Telling the Latin and Chinese that are set beside Tibetan from Tibetan that claims to be so."""

import re
from collections import Counter

from tshol.extract.pdf.fonts.claims import is_tibetan
from tshol.extract.pdf.fonts.solver import Table
from tshol.extract.pdf.soundness import LOST
from tshol.extract.pdf.text_layer import Glyph, TextLayer
from tshol.text.characters import TSHEGS

_WORD = re.compile(r"\W?(?:[A-Za-z][a-z]+|\d[\d.:/-]*\d|(?:[\u4e00-\u9fff]\W?){2,})\W{0,2}")
_MOST_IN_SYLLABLES = 0.1


def false_tshegs(layer: TextLayer, table: Table, tshegs: set[str]) -> set[str]:
    """Such as the hyphen of a date, or an i. Those stand in words, and a tsheg in long clauses."""
    latin = {s for s in tshegs if re.fullmatch("[!-~]", table[ord(s)])}
    balance: Counter[str] = Counter()
    for line in layer.lines() if latin else ():
        present = latin.intersection(line.symbols)
        for run in line.symbols.translate(table).split() if present else ():
            vote = 1 if _WORD.fullmatch(run) else -1
            balance.update({s: vote * run.count(table[ord(s)]) for s in present})
    return {symbol for symbol in latin if balance[symbol] > 0}


def in_other_scripts(layer: TextLayer, table: Table, tshegs: set[str]) -> set[str]:
    """The symbols of fonts that have no Tibetan. OCR would make Tibetan of them."""
    fonts: dict[str, set[str]] = {}
    for symbol, glyph in layer.glyphs.items():
        fonts.setdefault(_font_name(glyph), set()).add(symbol)
    name_of = {
        symbol: name
        for name, symbols in fonts.items()
        if tshegs.isdisjoint(symbols) and not any(is_tibetan(table[ord(s)]) for s in symbols)
        for symbol in symbols
        if not table[ord(symbol)].isspace()
    }
    if not name_of:
        return set()
    runs = re.compile(f"([{''.join(name_of)}]+)([{''.join(tshegs)}]?)")
    total, in_words, in_syllables = Counter[str](), Counter[str](), Counter[str]()
    for line in layer.lines():
        for run, tsheg in runs.findall(line.symbols):
            names, text = [name_of[symbol] for symbol in run], run.translate(table)
            total.update(names)
            if LOST in text or (tsheg and text[-1:].isalpha()):
                in_syllables.update(names)
            elif not tsheg and _WORD.fullmatch(text) and len(set(names)) == 1:
                in_words.update(names)
    # A legacy typeface keeps its rarer stacks in fonts of their own, which a Unicode one does not.
    is_unicode = all(table[ord(symbol)] in tuple(TSHEGS) for symbol in tshegs)
    return {
        symbol
        for name, count in total.items()
        if in_words[name] > count / 2
        or (is_unicode and in_syllables[name] < _MOST_IN_SYLLABLES * count)
        for symbol in fonts[name]
    }


def _font_name(glyph: Glyph) -> str:
    """Without the tag of its subset."""
    return glyph.face.font.fontname.rpartition("+")[2]
