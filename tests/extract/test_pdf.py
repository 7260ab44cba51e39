import pytest

from tests.support.documents import CHINESE, HEADLINE, PARAGRAPHS, URL, make_pdf
from tshol.extract.document import Unreadable, extract_document


def read(lines, title=""):
    return extract_document(make_pdf(lines, title), URL, "application/octet-stream")


def test_a_tibetan_pdf():
    found = read(PARAGRAPHS, HEADLINE)
    assert (found.title, found.text) == (HEADLINE, "\n".join(PARAGRAPHS))
    assert (found.language, found.date, found.unreadable) == ("bo", "2017-06-22", None)


def test_a_file_name_is_no_title():
    assert read([HEADLINE, *PARAGRAPHS], "Microsoft Word - 1.doc").title == HEADLINE


@pytest.mark.parametrize(
    ("lines", "joint"),
    [
        (
            ["The library (est. 1970) holds 30,000 books, and", "isn't closed: see a.example/b."],
            " ",
        ),
        ([CHINESE[:8], CHINESE[8:]], ""),
    ],
)
def test_other_languages_are_readable_and_their_lines_joined(lines, joint):
    found = read(lines)
    assert (found.text, found.language, found.unreadable) == (joint.join(lines), "other", None)


@pytest.mark.parametrize(
    "line",
    [
        "ོབད་ིཀྱ་ྐསད་ིཡག་ོླསབ་ོྦྱསང་ེབྱད།",
        "བ\ue012ད་\ue345་\ue101ད་ཡིག་\ue222བ།",
        "/R.-GA-{.-;A$-aR2-.R%-LJ.-0-<J.,",
        "zôh-Ç+h-»ÛG-Ç…ôz-Å£ôP-qô-¼ïhü",
    ],
    ids=["disordered", "unmapped", "ascii font", "latin font"],
)
def test_rubbish_is_reported(line):
    assert "not valid Tibetan" in read([line] * 5).unreadable


def test_a_scan_is_reported():
    assert "no text" in read([]).unreadable


def test_a_torn_pdf_is_refused():
    with pytest.raises(Unreadable, match="damaged"):
        extract_document(make_pdf(PARAGRAPHS)[:200], URL)


def test_a_line_that_wraps_after_a_number_ends_no_clause():
    assert read(["ཁོང་ལོ་༢༥", "ཡིན་པ་རེད།"]).text == "ཁོང་ལོ་༢༥ ཡིན་པ་རེད།"
