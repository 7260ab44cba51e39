"""PDFs set in the bundled Tibetan font, with the faults that real ones have."""

import io
import random
import re
from functools import cache
from importlib.resources import files

import pikepdf
import pypdfium2
import uharfbuzz
from fontTools.ttLib import TTFont

from tshol.lexicon.entries import entries
from tshol.text.structure import split_onset

SIZE, LEADING, TOP = 14, 30, 760


@cache
def _font(*dropped):
    """The font's bytes, without some of its tables."""
    font = TTFont(io.BytesIO((files("tshol.web") / "static/noto-serif-tibetan.woff2").read_bytes()))
    font.flavor = None
    font.getGlyphOrder()
    for table in dropped:
        del font[table]
    font.save(saved := io.BytesIO())
    return saved.getvalue()


@cache
def _shaper():
    return uharfbuzz.Font(uharfbuzz.Face(_font()))


def _shaped(line):
    """Each glyph's number, its place in ems, and the text of its cluster if it is the first."""
    buffer = uharfbuzz.Buffer()
    buffer.add_codepoints(list(map(ord, line)))
    buffer.guess_segment_properties()
    uharfbuzz.shape(_shaper(), buffer)
    starts = sorted({info.cluster for info in buffer.glyph_infos})
    texts = {a: line[a:b] for a, b in zip(starts, [*starts[1:], len(line)], strict=True)}
    em, pen = _shaper().face.upem, 0
    for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        yield (
            info.codepoint,
            (pen + place.x_offset) / em,
            place.y_offset / em,
            texts.pop(info.cluster, ""),
        )
        pen += place.x_advance


def typeset(pages, *, claims="none", font_tables=False, marks_first=False, heads=(), turned=False):
    """`pages` are lists of lines. `claims` is "none", "scrambled", "first letters" or "sound".

    `heads` are a line for the top of each page, and one for its foot with {} for its number.
    """
    pdf, firsts = pikepdf.new(), {}
    font = pdf.make_indirect(pikepdf.Dictionary(Type=pikepdf.Name.Font))
    for number, lines in enumerate(pages, 1):
        placed = [(line, SIZE, TOP - at * LEADING) for at, line in enumerate(lines)]
        placed += [(head.format(number), 9, y) for head, y in zip(heads, (810, 30), strict=False)]
        content = ["0 1 -1 0 842 0 cm"] if turned else []
        for line, size, y in placed:
            glyphs = list(_shaped(line))
            for at in range(1, len(glyphs)) if marks_first else ():
                if not glyphs[at][3] and glyphs[at - 1][3].endswith("\u0f72"):
                    glyphs[at - 1 : at + 1] = glyphs[at], glyphs[at - 1]
            content.append(f"/P BMC BT /F {size} Tf")
            for glyph, x, rise, text in glyphs:
                firsts.setdefault(glyph, text[:1])
                if text and claims == "sound":
                    written = text.encode("utf-16-be").hex()
                    content.append(f"EMC /Span <</ActualText <FEFF{written}>>> BDC")
                content.append(f"1 0 0 1 {40 + x * size:f} {y + rise * size:f} Tm <{glyph:04X}> Tj")
            content.append("ET EMC")
        page = pdf.add_blank_page(page_size=(842, 595) if turned else (595, 842))
        page.Resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(F=font))
        page.Contents = pdf.make_stream("\n".join(content).encode())
    _describe(pdf, font, firsts, _font() if font_tables else _font("cmap", "GSUB", "post"))
    if claims in ("scrambled", "first letters"):
        texts = [text or "\u0f72" for text in firsts.values()]
        if claims == "scrambled":
            random.Random(1).shuffle(texts)
        pairs = "".join(f"<{g:04X}> <{ord(t):04X}>\n" for g, t in zip(firsts, texts, strict=True))
        font.ToUnicode = pdf.make_stream(
            "begincmap 1 begincodespacerange <0000> <FFFF> endcodespacerange\n"
            f"{len(firsts)} beginbfchar\n{pairs}endbfchar endcmap".encode()
        )
    pdf.save(saved := io.BytesIO())
    return saved.getvalue()


def _describe(pdf, font, glyphs, program):
    name, scale = pikepdf.Name, 1000 / _shaper().face.upem
    widths = [part for g in glyphs for part in (g, [_shaper().get_glyph_h_advance(g) * scale])]
    descriptor = pikepdf.Dictionary(
        FontName=name.Tibetan, Flags=4, FontFile2=pdf.make_stream(program)
    )
    inner = pikepdf.Dictionary(
        Subtype=name.CIDFontType2,
        BaseFont=name.Tibetan,
        CIDToGIDMap=name.Identity,
        FontDescriptor=descriptor,
        W=widths,
    )
    font.Subtype, font.BaseFont, font.Encoding = name.Type0, name.Tibetan, name("/Identity-H")
    font.DescendantFonts = [inner]


def scanned(body):
    """The same pages as pictures."""
    with pypdfium2.PdfDocument(body) as document:
        first, *rest = (page.render(scale=3, grayscale=True).to_pil().copy() for page in document)
    first.save(saved := io.BytesIO(), "PDF", save_all=True, append_images=rest)
    return saved.getvalue()


def wrapped(text, syllables=20):
    pieces = re.findall("[^་]*་|[^་]+$", text)
    return ["".join(pieces[at : at + syllables]) for at in range(0, len(pieces), syllables)]


def lexicon_prose(seed, words):
    """Native words of the lexicon in a random order, between particles."""
    chance = random.Random(seed)
    native = [form for entry in entries() for form in entry.forms if all(map(split_onset, form))]
    particles = ("གི་", "ལ་", "དང་", "ནས་", "ནི། ", "ཀྱི་", "དུ་", "རེད། ")
    chosen = chance.choices(native, k=words)
    return "".join("་".join(form) + "་" + chance.choice(particles) for form in chosen)
