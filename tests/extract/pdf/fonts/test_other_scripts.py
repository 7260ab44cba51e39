import io
import logging

import pikepdf
import pytest

from tests.support.documents import PARAGRAPHS, URL, make_pdf
from tests.support.typeset_pdfs import LEADING, SIZE, TOP, typeset, wrapped
from tshol.extract.document import extract_document
from tshol.extract.pdf import reader
from tshol.extract.pdf.fonts import learning
from tshol.extract.pdf.fonts.other_scripts import false_tshegs
from tshol.extract.pdf.text_layer import read_text_layer
from tshol.text.tokens import words

LINES = wrapped(" ".join(PARAGRAPHS), 8)


def read_with_latin(beside, below, claims):
    """`beside` ends where each Tibetan line starts, in a font of its own."""
    pdf, name = pikepdf.open(io.BytesIO(typeset([LINES], claims=claims))), pikepdf.Name
    (page,) = pdf.pages
    page.Resources.Font.L = pdf.make_indirect(
        pikepdf.Dictionary(Type=name.Font, Subtype=name.Type1, BaseFont=name.Courier)
    )
    shown = f"BT /L {SIZE} Tf {{}} {{}} Td ({{}}) Tj ET\n".format
    drawn = page.Contents.read_bytes().decode().split("/P BMC")[1:]
    left = 40 - 0.6 * SIZE * len(beside)
    content = [f"{shown(left, TOP - n * LEADING, beside)}/P BMC{d}" for n, d in enumerate(drawn)]
    page.Contents = pdf.make_stream("\n".join([*content, shown(40, 20, below)]).encode())
    pdf.save(saved := io.BytesIO())
    return extract_document(saved.getvalue(), URL).text


@pytest.mark.parametrize("claims", ["sound", "none"])
def test_latin_that_touches_tibetan_is_not_learnt_as_tibetan(claims):
    text = read_with_latin("Toh", "See Smith 2001.", claims)
    assert words(text) == words(" ".join(f"Toh {line}" for line in LINES) + " See Smith 2001.")


def test_single_signs_beside_a_sound_text_call_for_no_learning(monkeypatch):
    monkeypatch.setattr(reader, "run_limited", lambda job, seconds: job())
    monkeypatch.setattr(logging, "disable", lambda: None)
    monkeypatch.setattr(learning, "learn", lambda *_: pytest.fail("the font was doubted"))
    assert read_with_latin("]", "Smith", "sound").count("]") == len(LINES)


def test_the_hyphen_of_a_date_is_no_tsheg_and_a_legacy_fonts_is():
    for line, is_false in ("2015-03-04", True), ("/R.-GA-{.-;A$-aR2-.R%-LJ.-0-<J.,", False):
        layer = read_text_layer(make_pdf([line]))
        table = {ord(symbol): glyph.claim for symbol, glyph in layer.glyphs.items()}
        hyphen = {chr(code) for code, text in table.items() if text == "-"}
        assert (false_tshegs(layer, table, hyphen) == hyphen) == is_false
