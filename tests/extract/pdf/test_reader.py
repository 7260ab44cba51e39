import io
import random

import pikepdf
import pytest
from rapidfuzz.distance import Levenshtein

from tests.support.documents import CHINESE, HEADLINE, PARAGRAPHS, URL, make_pdf
from tests.support.typeset_pdfs import scanned, typeset, wrapped
from tshol.extract.document import Unreadable, extract_document
from tshol.extract.extracted import NeedsOcr
from tshol.text.tokens import clauses, words


def read(lines, title=""):
    return extract_document(make_pdf(lines, title), URL, "application/octet-stream")


def test_a_tibetan_pdf():
    found = read(PARAGRAPHS, HEADLINE)
    assert (found.title, clauses(found.text)) == (HEADLINE, clauses("\n".join(PARAGRAPHS)))
    assert (found.language, found.date, found.unreadable) == ("bo", "2017-06-22", None)


@pytest.mark.parametrize(
    "declared", ["Microsoft Word - 1.doc", "~1~", "C:\\Users\\a\\21-40\\b.pxp", "TI1844-01-001"]
)
def test_a_file_name_is_no_title(declared):
    assert read([HEADLINE, *PARAGRAPHS], declared).title == HEADLINE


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


def test_an_empty_pdf_is_reported():
    assert "no text" in read([]).unreadable


def test_a_torn_pdf_is_refused():
    with pytest.raises(Unreadable, match="damaged"):
        extract_document(make_pdf(PARAGRAPHS)[:200], URL)


def test_a_line_that_wraps_after_a_number_ends_no_clause():
    assert read(["ཁོང་ལོ་༢༥", "ཡིན་པ་རེད།"]).text == "ཁོང་ལོ་༢༥ ཡིན་པ་རེད།"


STORY = " ".join(PARAGRAPHS)


def test_a_book_reads_as_its_text_without_heads_and_page_numbers():
    lines = wrapped(STORY, 7)
    pages = [lines[at : at + 4] for at in range(0, len(lines), 4)]
    found = extract_document(typeset(pages, heads=(HEADLINE, "~{}~")), URL)
    assert clauses(found.text) == clauses(STORY)
    starts = [(label, words(found.text[offset:])[:3]) for offset, label in found.places]
    assert starts == [(f"p. {n}", words(page[0])[:3]) for n, page in enumerate(pages, 1)]
    assert (found.fields, found.omissions, found.unreadable) == ({}, (), None)


@pytest.mark.parametrize("password", ["", "secret"])
def test_encryption(password):
    pdf = pikepdf.open(io.BytesIO(typeset([wrapped(STORY)], claims="sound")))
    pdf.save(saved := io.BytesIO(), encryption=pikepdf.Encryption(owner="o", user=password))
    if password:
        with pytest.raises(Unreadable, match="needs a password"):
            extract_document(saved.getvalue(), URL)
    else:
        assert words(extract_document(saved.getvalue(), URL).text) == words(STORY)


@pytest.mark.slow
def test_a_scan_is_read_and_marked_and_its_blank_page_named():
    body = scanned(typeset([wrapped(STORY), [], wrapped(PARAGRAPHS[1])]))
    with pytest.raises(NeedsOcr):
        extract_document(body, URL, scans=False)
    found = extract_document(body, URL)
    assert (
        Levenshtein.normalized_similarity(words(found.text), words(f"{STORY} {PARAGRAPHS[1]}"))
        > 0.9
    )
    assert (found.fields, found.omissions) == (
        {"read_by": "OCR"},
        ("no text could be read on page 2",),
    )


def test_a_scan_in_another_script_is_reported():
    body = scanned(make_pdf(["The library holds thirty thousand books, and opens daily."] * 9))
    assert "scan that OCR cannot read" in extract_document(body, URL).unreadable


def test_tables_of_figures_are_no_legacy_font():
    lines = [f"Year {n}: 1.{n}4.2 3.{n}.77 0.5.{n}1 9.9.{n} in all of the towns" for n in range(20)]
    found = read(lines)
    assert (words(found.text), found.unreadable) == (words(" ".join(lines)), None)


def test_what_a_browser_draws_again_across_a_page_break_is_left_out():
    first, second = "ལྷ་སར་དཔེ་མཛོད་", "ཁང་གསར་པ་སྒོ་ཕྱེས།"
    pages = [["༄"] * 20 + [first, second[:2]], [second]]
    text = extract_document(typeset(pages, claims="sound"), URL).text
    assert clauses(text) == clauses(first + second)


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_pdf_is_read_or_refused(seed):
    chance, body = random.Random(seed), bytearray(typeset([wrapped(STORY)], claims="scrambled"))
    for _ in range(4):
        body[chance.randrange(1500)] = chance.choice(b"0123456789/<>[] R")
    try:
        found = extract_document(bytes(body), URL, "application/pdf")
    except Unreadable as error:
        assert "PDF" in str(error)
    else:
        assert found.unreadable or words(found.text)[:2] == words(STORY)[:2]
