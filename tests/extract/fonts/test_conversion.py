import pytest

from tests.support.import_export import TIBETAN, html, write
from tests.support.office import docx, epub, odt, paragraph, read, run
from tshol.extract.legacy_encodings import load_tables

TYPED = "2R.-;A$-"
GARBLE = "2R.-GA-o=-?-z-?-/A-$/:-2R:A-PR%-HJ=-(J/-0R-8A$-;A/,.J=-.$R/-0-3%-0R-;R.,"
TABLE = "code,text\n32,བ\n52,ོ\n2E,ད\n2D,་\n3B,ཡ\n41,ི\n24,ག\n"


def in_docx(font, text):
    style = f'<w:style w:styleId="S"><w:rPr><w:rFonts w:ascii="{font}"/></w:rPr></w:style>'
    return docx(paragraph(run(text), style="S"), styles=style)


def in_odt(font, text):
    properties = f'<style:text-properties style:font-name="{font}"/>'
    style = f'<style:style style:name="S">{properties}</style:style>'
    return odt(f'<text:p text:style-name="S"><text:span>{text}</text:span></text:p>', style)


MAKERS = [
    in_docx,
    in_odt,
    lambda font, text: rf"{{\rtf1{{\fonttbl\f1 {font};}}\f1 {text}}}".encode(),
    lambda font, text: html(text=f'<FONT FACE="{font}, Arial"><b>{text}</b></FONT>').encode(),
    lambda font, text: html(text=f'<i style="font: 9pt &quot;{font}&quot;">{text}</i>').encode(),
    lambda font, text: html(text=text, head=f"<style>p{{font-family:'{font}'}}</style>").encode(),
    lambda font, text: epub(
        {"a": f'<link rel="stylesheet" href="s.css"/><p class="t">{text}</p>'},
        **{"OPS/s.css": f".t {{ font-family: {font} }} p {{ font-family: serif }}"},
    ),
]


def page(body, **options):
    return read(body, content_type="text/html; charset=utf-8", **options)


@pytest.mark.parametrize("make", MAKERS)
def test_a_legacy_font_is_named_and_converted_by_its_table(tmp_path, make):
    assert "TCRC Bod" in page(make("TCRC Bod", TYPED)).unreadable
    assert "homemade" in page(make("Homemade", GARBLE)).unreadable.lower()
    write(tmp_path / "encodings/fonts/home-made.csv", TABLE)
    found = page(make("Homemade", TYPED), tables=load_tables(tmp_path))
    assert (found.text, found.unreadable) == ("བོད་ཡིག་", None)


@pytest.mark.parametrize("make", [in_docx, MAKERS[3]])
@pytest.mark.parametrize(
    ("font", "text"),
    [
        ("Sambhota", TIBETAN),
        ("TCRC Youtso", "This was left in the old font."),
        ("Tibetan Machine Uni", "1-2"),
        ("Other", "bka'-'gyur dang bstan-'gyur gyi dkar-chag yid-bzhin nor-bu'i phreng-ba"),
        ("Other", "2020-01-02 2021-03-04 2022-05-06 2023-07-08 2024-09-10"),
    ],
)
def test_sound_text_is_left_alone(make, font, text):
    found = page(make(font, text))
    assert (found.text, found.unreadable, found.omissions) == (text, None, ())


def test_a_little_legacy_text_is_left_out_and_reported():
    found = read(docx(paragraph(run(TIBETAN), run("2R", "Dedris-a"), run(".-", "Dedris-b"))))
    assert (found.text, found.unreadable) == (f"{TIBETAN}[…]", None)
    assert "4 characters of Tibetan in the legacy font Dedris-a, Dedris-b" in found.omissions[0]


def test_a_symbol_fonts_codes_and_those_that_a_table_lacks(tmp_path):
    write(tmp_path / "encodings/fonts/a.csv", "font,decimal,text\nSama,50,བ\nSama,128,ོ\n")
    tables = load_tables(tmp_path)
    assert read(in_docx("Sama", "\uf032€"), tables=tables).text == "བོ"
    assert "Sama (its table lacks 41)" in read(in_docx("Sama", "2A"), tables=tables).unreadable
