"""What a PDF says that its glyphs stand for, and where that cannot be believed."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from tshol.extract.pdf.fonts import syllable_model
from tshol.extract.pdf.fonts.chunks import Chunk
from tshol.extract.pdf.fonts.solver import Table
from tshol.extract.pdf.soundness import LOST, lost_as_one
from tshol.extract.pdf.text_layer import Face, Glyph
from tshol.text.characters import TSHEGS
from tshol.text.legacy import convert_query
from tshol.text.normalize import normalize_syllable
from tshol.text.spelling import fault

_TIBETAN = re.compile("[\u0f00-\u0fff]+")
_SET_BESIDE_TIBETAN = re.compile("[\u2000-\u206f\u3000-\u303f\uff00-\uffef\\s]*")
_BARE_LETTER = re.compile("[ཀ-ཬ]")
_LEAST_PLAUSIBLE = 0.5


def is_tibetan(text: str) -> bool:
    return bool(_TIBETAN.fullmatch(text))


def claimed_texts(glyphs: Mapping[str, Glyph], added: Mapping[int, str]) -> Table:
    """`added` holds the operator's own private-use codes."""
    return {
        ord(symbol): _as_unicode(glyph.claim.translate(added)) or ("" if glyph.parts else LOST)
        for symbol, glyph in glyphs.items()
    }


def _as_unicode(claim: str) -> str:
    """Many fonts give their stacks the private-use codes of GB/T 20542."""
    return lost_as_one(convert_query(claim))


def by_face(symbols: Iterable[str], glyphs: Mapping[str, Glyph]) -> dict[Face, list[str]]:
    faces: dict[Face, list[str]] = {}
    for symbol in symbols:
        faces.setdefault(glyphs[symbol].face, []).append(symbol)
    return faces


def fill_from_font_programs(table: Table, glyphs: Mapping[str, Glyph]) -> set[str]:
    """For the glyphs that the PDF says nothing about. Gives the symbols that are now known."""
    known: set[str] = set()
    for symbols in by_face((s for s in glyphs if table[ord(s)] == LOST), glyphs).values():
        known |= _take(_font_texts(symbols, glyphs), table)
    return known


def prefer_font_programs(
    table: Table, chunks_of: Mapping[str, list[Chunk]], glyphs: Mapping[str, Glyph]
) -> set[str]:
    """Take a font's own word where that reads no worse. Gives the symbols that are now known."""
    known: set[str] = set()
    for symbols in by_face(glyphs, glyphs).values():
        seen = {chunk.symbols for symbol in symbols for chunk in chunks_of.get(symbol, ())}
        if seen and any(map(is_tibetan, (texts := _font_texts(symbols, glyphs)).values())):
            _take(texts, changed := dict(table))
            if _sound_count(seen, changed) >= _sound_count(seen, table):
                known |= _take(texts, table)
    return known


def _font_texts(symbols: list[str], glyphs: Mapping[str, Glyph]) -> dict[str, str]:
    from tshol.extract.pdf.fonts.font_program import texts_by_code

    single = {glyphs[symbol].code: symbol for symbol in symbols if not glyphs[symbol].parts}
    texts = texts_by_code(glyphs[symbols[0]].face.font, list(single))
    return {single[code]: text for code, text in texts.items()}


def _take(texts: dict[str, str], table: Table) -> set[str]:
    table.update((ord(symbol), _as_unicode(text)) for symbol, text in texts.items())
    # A private-use code may be the font maker's own, and a legacy font calls a stack a letter.
    is_unicode_font = any(map(is_tibetan, texts.values()))
    return {s for s, text in texts.items() if is_unicode_font and LOST not in lost_as_one(text)}


def _sound_count(chunks: set[str], table: Table) -> int:
    return sum(_is_sound(chunk.translate(table)) for chunk in chunks)


def _is_sound(text: str) -> bool:
    found = syllable_model.syllables(text)
    return bool(found) and LOST not in text and not any(fault(normalize_syllable(s)) for s in found)


def is_plausible(symbols: list[str], table: Table, chunks_of: Mapping[str, list[Chunk]]) -> bool:
    """Whether a face's claims make mostly possible syllables, where they make Tibetan at all."""
    seen = {c.symbols: c.count for s in symbols for c in chunks_of.get(s, ())}
    sound = Counter[bool]()
    for chunk, count in seen.items():
        if is_tibetan(text := chunk.translate(table)) and syllable_model.syllables(text):
            sound[_is_sound(text)] += count
    knows_tsheg = any(table[ord(symbol)] in tuple(TSHEGS) for symbol in symbols)
    is_enough = knows_tsheg or sound[True] > sum(seen.values()) / 10
    return is_enough and sound[True] >= _LEAST_PLAUSIBLE * sound.total()


def doubtful(
    table: Table,
    chunks_of: Mapping[str, list[Chunk]],
    tshegs: set[str],
    glyphs: Mapping[str, Glyph],
) -> set[str]:
    """The symbols whose texts call for a look at them. A sound text layer has none."""
    found: set[str] = set()
    for symbol, chunks in chunks_of.items():
        text = table[ord(symbol)]
        if symbol in tshegs and text[:1] not in TSHEGS + "།":
            found.update("".join(chunk.symbols for chunk in chunks))
        elif LOST in text or _spoils_its_syllables(text, chunks, table):
            found.add(symbol)
    for symbols in by_face(chunks_of, glyphs).values():
        found.update(_twins(symbols, table))
    return found & chunks_of.keys()


def _spoils_its_syllables(text: str, chunks: list[Chunk], table: Table) -> bool:
    if _SET_BESIDE_TIBETAN.fullmatch(text):
        return False
    if not is_tibetan(text):
        return True
    read = [chunk.symbols.translate(table) for chunk in chunks[:20]]
    whole = [text for text in read if is_tibetan(text) and syllable_model.syllables(text)]
    return len(whole) > 1 and sum(map(_is_sound, whole)) < len(whole) / 2


def _twins(symbols: list[str], table: Table) -> set[str]:
    """Word gives many stacks the text of their first letter alone, which may well be a syllable."""
    letters: dict[str, list[str]] = {}
    for symbol in symbols:
        if _BARE_LETTER.fullmatch(text := table[ord(symbol)]):
            letters.setdefault(text, []).append(symbol)
    return {symbol for same in letters.values() if len(same) > 1 for symbol in same}
