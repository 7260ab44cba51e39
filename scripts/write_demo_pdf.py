"""Write the demo site's PDF: model-written verses in the bundled font, with no Unicode map.

Usage: python -m scripts.write_demo_pdf

The font keeps its own tables, as in Word's exports, so the demo reads it without waiting for OCR.
"""

import io
from pathlib import Path

import pikepdf
from fontTools import subset
from fontTools.ttLib import TTFont

from tests.support.typeset_pdfs import typeset

PDF = Path(__file__).parents[1] / "src/tshol/cli/demo_site/site/bo/verses.pdf"
TITLE = "སློབ་མ་རྣམས་ལ་གདམས་པའི་ཚིགས་བཅད།"
PAGES = [
    [
        TITLE,
        "ཕ་མའི་དྲིན་ནི་རི་ལས་ལྕི། །དགེ་རྒན་དྲིན་ནི་མཚོ་ལས་ཟབ། །",
        "དེ་ཕྱིར་སློབ་གྲྭར་འགྲོ་བའི་ཚེ། །གུས་པས་ཉན་ཞིང་བསམ་པར་གྱིས། །",
        "ཉིན་རེར་ཚིག་རེ་བསླབས་པ་ཡིས། །ལོ་རེར་དཔེ་ཆ་གཅིག་ཤེས་འགྱུར། །",
        "ལེ་ལོའི་དབང་དུ་མ་སོང་བར། །ཞོགས་པ་སྔ་མོར་ལངས་ནས་ཀློགས། །",
    ],
    [
        "གངས་རིའི་རྩེ་ལ་ཉི་མ་ཤར། །མཚོ་ཡི་ངོས་སུ་པདྨ་བཞད། །",
        "ཤེས་རབ་སྒྲོན་མེ་སྦར་བ་ན། །སེམས་ཀྱི་མུན་པ་རང་བཞིན་སངས། །",
        "རང་གིས་ཤེས་པའི་ཡོན་ཏན་རྣམས། །གྲོགས་པོ་ཀུན་ལ་བཤད་པར་གྱིས། །",
        "མར་མེ་གཅིག་གིས་བརྒྱ་སྦར་ཡང་། །དང་པོའི་འོད་ནི་ཉམས་མི་འགྱུར། །",
    ],
]


def _cut_down(program: bytes) -> bytes:
    """To the glyphs that the verses' letters can form, under their old numbers."""
    font = TTFont(io.BytesIO(program), recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(retain_gids=True, hinting=False))
    subsetter.populate(text="".join(map("".join, PAGES)))
    subsetter.subset(font)
    font["head"].modified = font["head"].created
    font.save(saved := io.BytesIO())
    return saved.getvalue()


def demo_pdf() -> bytes:
    with pikepdf.open(io.BytesIO(typeset(PAGES, font_tables=True))) as pdf:
        program = pdf.pages[0].Resources.Font.F.DescendantFonts[0].FontDescriptor.FontFile2
        program.write(_cut_down(program.read_bytes()))
        pdf.docinfo.Title = TITLE
        del pdf.trailer.ID
        pdf.save(saved := io.BytesIO(), deterministic_id=True)
    return saved.getvalue()


if __name__ == "__main__":
    PDF.write_bytes(demo_pdf())
