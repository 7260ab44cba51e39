import pytest

from tests.support.documents import ARTICLE, CHINESE, TEXT, extract
from tshol.errors import TsholError
from tshol.extract.legacy_encodings import load_tables

WORDS = "ང་དང་ཁ་བ་ནག་ལ་དགའ་བ་ལགས། བོད་ནས་ཡར་ལངས།"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "encodings").mkdir()
    return tmp_path / "encodings"


def vendor_codes(first):
    """A made-up table with the real vendors' tsheg and shad."""
    letters = ["བོ", *sorted(set(WORDS) - set("་། ོ"))]
    return {letter: first + n for n, letter in enumerate(letters)} | {"་": 0xA6E6, "།": 0xA6E5}


BANZHIDA, TONGYUAN = vendor_codes(0xB0D3), vendor_codes(0xC053)


def encoded(codes):
    text = WORDS
    for letter, code in codes.items():
        text = text.replace(letter, code.to_bytes(2).decode("gb18030"))
    return text


def vendor_page(codes, **options):
    page = f"<meta charset=gb2312><title>{encoded(codes)}</title><p>{encoded(codes)}<p>{CHINESE}"
    return extract(f"{page}<p>{encoded(codes) * 2}", encoding="gb18030", **options)


def table(codes, row="{code:04X}\t{points}\t{text}\n", header="code\tcodepoints\ttext\n"):
    return header + "".join(
        row.format(code=code, text=text, points=" ".join(f"{ord(c):04X}" for c in text))
        for text, code in codes.items()
    )


@pytest.mark.parametrize(("codes", "name"), [(BANZHIDA, "Banzhida"), (TONGYUAN, "Tongyuan")])
def test_a_vendor_encoding_is_reported_until_its_table_is_there(folder, codes, name):
    assert name in vendor_page(codes).unreadable
    (folder / "other.tsv").write_text(table(vendor_codes(0xD0A1)))
    assert name in vendor_page(codes, tables=load_tables(folder.parent)).unreadable
    (folder / "mine.tsv").write_text(table(codes))
    found = vendor_page(codes, tables=load_tables(folder.parent))
    assert (found.unreadable, found.title, found.encoding) == (None, WORDS, "gbk+mine")
    assert found.text == f"{CHINESE}\n\n{WORDS * 2}"


@pytest.mark.parametrize(
    "text",
    [
        CHINESE * 5,
        "︽论语︾︽孟子︾︽大学︾︽中庸︾︽诗经︾",
        "甲、乙、丙、丁、" * 9,
        TEXT + "︽︽︽︽",
    ],
)
def test_real_chinese_is_left_alone(folder, text):
    (folder / "mine.tsv").write_text(table(BANZHIDA))
    for tables in (None, load_tables(folder.parent)):
        found = extract(f"<pre>{text}", tables=tables)
        assert (found.text, found.unreadable) == (text, None)


@pytest.mark.parametrize(
    ("row", "header", "encoding"),
    [
        ("{code:04x};{text}\r\n\r\n", "My table\r\n\r\nCODE;Text\r\n", "utf-8-sig"),
        ("{text},0x{code:04X}\n", "text,code\n", "utf-16"),
        ("{code:04X}\t{text}\n", "", "utf-8"),
        ("{code:04X} {text}\n", "", "utf-8"),
        ("{code:04X},{points}\n", "A title\n", "ascii"),
        ("{code:04X},{points},???\n", "code,codepoints,note\n", "ascii"),
    ],
)
def test_a_table_is_read_as_people_save_it(folder, row, header, encoding):
    (folder / "Mine.CSV").write_bytes(table(BANZHIDA, row, header).encode(encoding))
    tables = load_tables(folder.parent)
    assert vendor_page(BANZHIDA, tables=tables).title == WORDS
    assert "བོ" in tables.stacks


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("A6E6,་\nXYZ,ཀ", "line 3: 'XYZ' is neither"),
        ("A6E6,་\nA6E6,ཀ", "line 3: A6E6 already"),
        ("A6E6,་\n8.10E+01,ཀ", "turned a code into the number"),
        ("A6E6,་\nB0A1,", "line 3: it has neither"),
        ("B0A1,ཀ", "no code for the tsheg"),
        ("", "no rows"),
    ],
)
def test_a_bad_table_names_its_fault(folder, rows, cause):
    (folder / "mine.csv").write_text(f"code,text\n{rows}")
    with pytest.raises(TsholError, match=cause):
        load_tables(folder.parent)


def test_unknown_extension_b_codes_are_reported_until_a_table_has_them(folder):
    page = "<p>" + "\U000f1700་ཞེས་བྲིས། " * 5
    assert "GB/T 22238" in extract(page, tables=load_tables(folder / "none")).unreadable
    (folder / "b.txt").write_text("U+F1700\tཧྐ\n")
    found = extract(page, tables=load_tables(folder.parent))
    assert (found.unreadable, found.text[:7]) == (None, "ཧྐ་ཞེས་")


def test_one_unknown_stack_does_not_cost_an_article():
    assert extract(f"{ARTICLE * 2}<p>\U000f1700་ཞེས་བྲིས།").unreadable is None


def test_extension_a_is_converted_in_every_part_of_a_page():
    coded = "\uf4d2ད་\uf30c་\uf330ད་\uf5a4ག"
    found = extract(f"<title>\uf30c</title><a href=x>\uf4d2ད</a><p>{coded}<p>{coded}")
    assert (found.title, found.links[0].text) == ("ཀྱི", "བོད")
    assert found.text == "བོད་ཀྱི་སྐད་ཡིག\n\nབོད་ཀྱི་སྐད་ཡིག"


def test_a_vendor_encoding_under_another_label_is_reported():
    page = f"<meta charset=big5><p>{encoded(BANZHIDA) * 3}"
    assert "set the site's charset" in extract(page, encoding="gb18030").unreadable
