"""The text of a PDF, and whether it can be believed.

A PDF holds glyphs. Many Tibetan ones do not say which letters their stacks stand for, or
use fonts that draw stacks in the place of Latin letters, and so extract as rubbish.
"""

import re
from collections import Counter
from functools import partial
from typing import NamedTuple

from tshol.extract.extracted import Extracted, Unreadable
from tshol.extract.legacy_encodings import Tables
from tshol.extract.plain_text import extract_text
from tshol.extract.sandbox import run_limited
from tshol.files.file_types import has_pdf_signature
from tshol.text.dates import find_date
from tshol.text.spelling import fault
from tshol.text.tokens import is_syllable, words

MOST_PAGES = 5000
_SAMPLE = 20_000
_MOST_FAULTY_SYLLABLES = 0.15
_MOST_LOST_GLYPHS = 0.02
_MOST_GARBLED_WORDS = 0.4
_LOST_GLYPH = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uefff\uf100-\uf8ff\ufffd]")
_LATIN_RUN = re.compile("[!-~¡-ɏ‘-…]+")
_PLAIN_WORD = re.compile(r"\W{0,3}(?:(?:[^\W\d_]+(?:\W{1,3}|$)){1,4}+|[\d\W]+|\S*[/@.]\w\w\w+\S*)")
_FILE_NAME = re.compile(r"^Microsoft Word - |\.(?:docx?|pdf|indd|odt|rtf|html?)$|^untitled", re.I)
_WRAPPED_CHINESE = re.compile("(?<=[\u4e00-\u9fff])\n(?=[\u4e00-\u9fff])")
_WRAPPED_AT_SPACE = re.compile("(?<=[A-Za-z,])\n(?=[a-z])|(?<=[0-9༠-༩])\n(?=[ཀ-ཬa-z])")


class PdfText(NamedTuple):
    title: str
    text: str
    date: str | None


def read_pdf(body: bytes) -> PdfText:
    """Call this in a child process."""
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(body) as document:
            if len(document) > MOST_PAGES:
                raise Unreadable(f"the PDF has more than {MOST_PAGES} pages")
            title = " ".join(document.get_metadata_value("Title").split())
            created = document.get_metadata_value("CreationDate")
            pages = []
            for page in document:
                pages.append(page.get_textpage().get_text_range())
                page.close()
    except pypdfium2.PdfiumError as error:
        cause = "needs a password" if "password" in str(error) else "is damaged or cut short"
        raise Unreadable(f"the PDF {cause}") from None
    except UnicodeError:
        raise Unreadable("the PDF is damaged or cut short") from None
    date = find_date(re.sub(r"^(?:D:)?(\d{4})(\d\d)(\d\d).*", r"\1-\2-\3", created))
    return PdfText(
        "" if _FILE_NAME.search(title) else title,
        _unwrap("\n".join(pages)),
        date.isoformat() if date else None,
    )


def _unwrap(text: str) -> str:
    """Join the lines that were broken only to fit the page. After a tsheg none needs it."""
    # PDFium marks a hyphen that ends a line with U+FFFE or U+0002.
    text = re.sub("(?<=[a-z])\x02|\ufffe", "", text)
    text = "\n".join(line.strip() for line in text.splitlines()).strip()
    return _WRAPPED_AT_SPACE.sub(" ", _WRAPPED_CHINESE.sub("", text))


def rubbish_reason(text: str) -> str | None:
    """Why the text of a PDF must not be indexed, if there is a reason."""
    if not text:
        return "the PDF has no text: it may be a scan, which needs OCR"
    step = max(len(text) // 10, _SAMPLE // 10)
    sample = "\n".join(text[start : start + _SAMPLE // 10] for start in range(0, len(text), step))
    if len(_LOST_GLYPH.findall(sample)) > len(sample) * _MOST_LOST_GLYPHS:
        return "the PDF's text is not valid Tibetan: its fonts do not say which letters they draw"
    syllables = Counter(filter(is_syllable, words(sample)))
    faulty = sum(count for syllable, count in syllables.items() if fault(syllable))
    if faulty > max(syllables.total() * _MOST_FAULTY_SYLLABLES, 1):
        share = faulty / syllables.total()
        return f"the PDF's text is not valid Tibetan: {share:.0%} of its syllables are impossible"
    garbled = sum(len(run) for run in _LATIN_RUN.findall(sample) if not _is_plain_word(run))
    if garbled > len(sample) * _MOST_GARBLED_WORDS:
        return "the PDF's text is not valid Tibetan: it seems to be set in a legacy font"
    return None


def _is_plain_word(run: str) -> bool:
    if len(run) > 80 or not _PLAIN_WORD.fullmatch(run):
        return False
    accented = len(run) - len(run.encode("ascii", "ignore"))
    return accented <= len(run) // 2 + 1 and len(re.findall("[a-z][A-Z]", run)) < 2


def extract_pdf(body: bytes, tables: Tables | None, *, scans: bool) -> Extracted:
    if not has_pdf_signature(body):
        raise Unreadable("the file is not a PDF")
    if len(body) > (256 << 20):
        raise Unreadable(f"the PDF is larger than {(256 << 20) >> 20} MB")
    pdf = run_limited(partial(read_pdf, body), 60)
    extracted = extract_text(pdf.text, pdf.title, "pdf", tables)
    extracted.date = pdf.date
    extracted.unreadable = extracted.unreadable or rubbish_reason(extracted.text)
    return extracted
