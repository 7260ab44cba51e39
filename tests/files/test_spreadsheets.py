import csv
import io
import random

import pytest

from tshol.errors import TsholError
from tshol.files import spreadsheets
from tshol.files.spreadsheets import decode_saved, read_sheet, write_sheet

COLUMNS = {"url": ["site", "web address", "网址"], "name": ["title", "名称"]}
A, B = "https://a.example/", "b.example"
EXPECTED = [(A, "བོད་ཀྱི"), (B, "拉萨 x")]
CLEAN = f"url,name\n{A},བོད་ཀྱི\n{B},拉萨 x\n"


def pairs(data, **options):
    data = data.encode() if isinstance(data, str) else data
    return [(row["url"], row["name"]) for row in read_sheet(data, COLUMNS, **options)]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "，"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",\n") + ",,\n,,\n",
        CLEAN.replace("\n", "\n  \n"),
        CLEAN.replace(" x", "\xa0x\0"),
        CLEAN.replace("url,name", " Web_Address ,TITLE:"),
        CLEAN.replace("url,name", "网址,名称"),
        CLEAN.replace("url,name", "# url,name"),
        CLEAN.removeprefix("url,name\n"),
        "# my site\n" + CLEAN.removeprefix("url,name\n").replace(",", ";"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Sites of 2020,\n,\n" + CLEAN,
        "Site,\n" + CLEAN,
        "# Exported: today, by me\nOwner,Library\n" + CLEAN,
        f"```csv\n{CLEAN}```\n",
        f'#,name,remarks,url\n1,"བོད་ཀྱི","a, b",{A}\n2,拉萨 x,,{B}',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert pairs(text) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_encodings_that_hold_tibetan(encoding):
    assert pairs(CLEAN.encode(encoding)) == EXPECTED


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("url,name\na.cn,拉萨\n", "gbk"),
        ("[crawl]\n# 延迟\ndelay=1\n", "gbk"),
        ("url,name\na.de,Café Müller\n", "cp1252"),
        ("a+b-c\n", "ascii"),
        ("é\n", "utf-8"),
        ("F3A1\t0F42 0FB7 0FA3 0F80\tགྷྣྀ\n", "utf-8"),
        ("ཉི་ཧོང་།\t日本\n", "gb18030"),
        ("8140\t0F40 0F80\tཀྀ\n8141\t\uf300\uf301\t༄༅།།\n", "utf-8"),
    ],
)
def test_short_files_are_decoded_rightly(text, encoding):
    assert decode_saved(text.encode(encoding), "file") == text


def test_a_plain_list_keeps_commas_inside_its_values():
    listed = ["a.example", "b.example/x,y", "c.example"]
    assert [url for url, _ in pairs("\n".join(listed))] == listed


def test_data_that_reads_like_a_heading_stays_data():
    assert pairs("a.example,one\nb.example,title\n") == [("a.example", "one"), (B, "title")]


def test_a_heading_inside_a_list_hides_nothing_above_it():
    assert [url for url, _ in pairs("a.example\nSite\nb.example")] == ["a.example", "Site", B]


def test_a_numbered_row_or_an_error_cell_is_no_comment():
    assert pairs("name,url\n#1,a\n#N/A,b\n#REF!,c\n#old,d") == [
        ("a", "#1"),
        ("b", "#N/A"),
        ("c", "#REF!"),
    ]


def test_accents_are_composed_and_tibetan_is_left_alone():
    assert pairs("a,La\u0304sa\u0300 \u0f43") == [("a", "L\u0101s\xe0 \u0f43")]


def test_rows_know_their_line_and_their_other_cells(tmp_path):
    path = tmp_path / "sites.csv"
    path.write_text('Title\n\nurl,remarks\na,"two\nlines"\n\nb,\n')
    first, second = read_sheet(path, COLUMNS)
    assert (first.line, first.others, second.line) == (4, ["two\nlines"], 7)
    assert str(second.error("no good.")) == f"{path}, line 7: no good."


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'url,name\na,"open\nb,c\n', "line 2: a double quote"),
        (b"url,name\na,b,c\n", "line 2: there are more cells than headings"),
        (b"name,remarks\nx,y\n", "line 1: the header has no column for: url"),
        (b"url,site\nx,y\n", "two headings"),
        (b"url,name\na,??????\n", "line 2: letters were turned into question marks"),
        (b"PK\x03\x04....", "workbook"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(data, message):
    with pytest.raises(TsholError, match=message):
        pairs(data)


def test_a_header_can_be_demanded():
    with pytest.raises(TsholError, match="line 1: a header row must come first"):
        pairs("a,b\n", needs_header=True)


def test_an_empty_file_has_no_rows():
    assert pairs(b"") == pairs("url,name\n") == []


def test_an_oversized_file_is_refused(monkeypatch):
    monkeypatch.setattr(spreadsheets, "MAX_SHEET_BYTES", 10)
    with pytest.raises(TsholError, match="larger than"):
        pairs(CLEAN)


def test_written_cells_are_never_formulas_and_read_back():
    chance = random.Random(1)
    pieces = [*"=+-@#'\",;\n", "ཀ་", "'gro", "萨", "x y"]

    def cell():
        return "".join(chance.choices(pieces, k=chance.randint(1, 4))).strip() or "x"

    for _ in range(100):
        rows = [(cell(), cell()) for _ in range(5)]
        stream = io.BytesIO()
        assert write_sheet(stream, ["url", "name"], rows) == 5
        written = csv.reader(io.StringIO(stream.getvalue().decode("utf-8-sig"), newline=""))
        assert not any(cell[0] in "=+-@" for row in written for cell in row)
        assert pairs(stream.getvalue()) == rows


@pytest.mark.parametrize("end", [b"", b"\r\n"])
def test_the_limit_on_lines(monkeypatch, end):
    monkeypatch.setattr(spreadsheets, "MAX_SHEET_LINES", 3)
    assert len(read_sheet(b"a\r\nb\r\nc" + end, COLUMNS).rows) == 3
    with pytest.raises(TsholError, match="more than 3 lines"):
        read_sheet(b"a\r\nb\r\nc\r\nd" + end, COLUMNS)


def test_the_limit_on_separators(monkeypatch):
    monkeypatch.setattr(spreadsheets, "MAX_SHEET_SEPARATORS", 3)
    assert len(read_sheet(b"a;b;c;d", COLUMNS).rows) == 1
    with pytest.raises(TsholError, match="more than 3 separators"):
        read_sheet(b"a;b;c;d;e", COLUMNS)


def test_the_limit_on_columns():
    assert len(read_sheet(b"url,name\na" + b"," * 16_383, COLUMNS).rows) == 1
    with pytest.raises(TsholError, match="line 2: more than 16,384 columns"):
        read_sheet(b"url,name\na" + b"," * 16_384, COLUMNS)
