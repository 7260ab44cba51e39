import csv
import io

from tshol.exporting.kwic import CONTEXT_CHARACTERS, write_kwic
from tshol.search.core.results import MatchedPage


def table(text, spans, title="", title_spans=()):
    page = MatchedPage(
        "k",
        "https://a.example/",
        title,
        text,
        "2020-01-02",
        "bo",
        "",
        "",
        False,
        spans,
        title_spans,
    )
    stream = io.BytesIO()
    count = write_kwic([page], stream)
    assert stream.getvalue().startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(stream.getvalue().decode("utf-8-sig"))))
    assert count == len(rows)
    return rows


def test_each_occurrence_is_a_row():
    rows = table("ང་ལྷ་ས་ལ།\nལྷ་ས།", [(2, 6), (10, 14)], "ལྷ་ས", [(0, 4)])
    assert [(r["left"], r["keyword"], r["right"], r["field"], r["offset"]) for r in rows] == [
        ("", "ལྷ་ས", "", "title", "0"),
        ("ང་", "ལྷ་ས", "་ལ། ལྷ་ས།", "text", "2"),
        ("ང་ལྷ་ས་ལ།", "ལྷ་ས", "།", "text", "10"),
    ]


def test_context_is_cut_between_syllables():
    side = "བསྒྲུབས་" * 30
    (row,) = table(f"{side}ཀ་{side}", [(len(side), len(side) + 1)])
    assert row["left"] == "བསྒྲུབས་" * (CONTEXT_CHARACTERS // 8)
    assert row["right"] == "་" + "བསྒྲུབས་" * ((CONTEXT_CHARACTERS - 1) // 8)


def test_no_cell_is_a_formula():
    (row,) = table("=1+1 ཀ @x", [(5, 6)], "-2")
    assert (row["left"], row["right"], row["title"]) == ("'=1+1", "'@x", "'-2")


def test_a_page_that_only_filters_matched_still_has_a_row():
    assert [row["right"] for row in table("ཀ་ཁ", [])] == ["ཀ་ཁ"]
