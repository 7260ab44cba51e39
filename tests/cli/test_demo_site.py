import pikepdf
import pytest

from scripts.write_demo_pdf import PAGES, PDF, demo_pdf
from tshol.extract.document import extract_document
from tshol.text.tokens import words


def test_the_pdf_has_no_unicode_map():
    with pikepdf.open(PDF) as pdf:
        for page in pdf.pages:
            assert "/ToUnicode" not in page.Resources.Font.F
            assert b"ActualText" not in page.Contents.read_bytes()


@pytest.mark.parametrize("body", [PDF.read_bytes, demo_pdf], ids=["bundled", "made afresh"])
def test_the_pdf_reads_as_the_verses_in_its_script(body):
    written = "\n".join(line for page in PAGES for line in page)
    assert words(extract_document(body(), "application/pdf").text) == words(written)
