"""The text of each of a document's glyphs, from the cheapest source that can be believed."""

from collections.abc import Mapping

from tshol.extract.pdf.fonts import claims
from tshol.extract.pdf.fonts.chunks import by_symbol, cut_into_chunks, tibetan_chunks, tsheg_like
from tshol.extract.pdf.fonts.other_scripts import false_tshegs, in_other_scripts
from tshol.extract.pdf.fonts.solver import Table
from tshol.extract.pdf.soundness import rubbish_reason
from tshol.extract.pdf.text_layer import TextLayer
from tshol.text.characters import TSHEGS

_WIDEST_TSHEG = 0.4


def glyph_table(body: bytes, layer: TextLayer, added: Mapping[int, str]) -> Table:
    """The PDF's own map, else the embedded fonts' tables, else what can be learnt.

    Learning may rewrite the lines' symbols, so that the table reads them in logical order.
    """
    glyphs = layer.glyphs
    table = claims.claimed_texts(glyphs, added)
    known = claims.fill_from_font_programs(table, glyphs)
    blanks = {symbol for symbol in glyphs if table[ord(symbol)].isspace()}
    tshegs = tsheg_like(layer)
    tshegs -= false_tshegs(layer, table, tshegs)
    # Some legacy fonts draw the tsheg in the place of the space.
    if not rubbish_reason(layer.sample().translate(table)):
        tshegs -= blanks
    tshegs.update(
        symbol
        for symbol, glyph in glyphs.items()
        if table[ord(symbol)] in tuple(TSHEGS) and glyph.advance < _WIDEST_TSHEG
    )
    if not tshegs:
        return table
    others = in_other_scripts(layer, table, tshegs)
    chunks = cut_into_chunks(layer.lines(), tshegs, blanks - tshegs | others)
    chunks_of = by_symbol(tibetan_chunks(chunks))
    if not claims.doubtful(table, chunks_of, tshegs, glyphs):
        return table
    known |= claims.prefer_font_programs(table, chunks_of, glyphs)
    if claims.doubtful(table, chunks_of, tshegs, glyphs) - known:
        from tshol.extract.pdf.fonts.learning import learn

        learn(body, layer, table, tshegs, known, others)
    return table
