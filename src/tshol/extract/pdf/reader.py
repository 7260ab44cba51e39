"""A PDF to a document. The libraries that parse it are loaded only in child processes."""

from functools import partial
from itertools import groupby

from tshol.extract.extracted import Extracted, NeedsOcr, Unreadable
from tshol.extract.html.title import LONGEST_TITLE
from tshol.extract.legacy_encodings import Tables
from tshol.extract.pdf.contents import Contents, TextLine
from tshol.extract.pdf.paragraphs import join_pages
from tshol.extract.pdf.running_heads import without_running_heads
from tshol.extract.pdf.soundness import rubbish_reason
from tshol.extract.pdf.title import choose_title
from tshol.extract.sandbox import run_limited
from tshol.files.file_types import has_pdf_signature
from tshol.text.language import detect_language

MOST_SCANNED_PAGES = 1500
_TEXT_SECONDS, _SECONDS_FOR_A_SCANNED_PAGE = 300, 20
_PAGES_IN_A_JOB = 10
_TRIAL_PAGES = 6
_PAGES_WITHOUT_DELAY = 2
_MOST_LISTED_RANGES = 12


def extract_pdf(body: bytes, tables: Tables | None, *, scans: bool) -> Extracted:
    """Raises Unreadable, or without `scans` NeedsOcr if more than a cover has to be read so."""
    if not has_pdf_signature(body):
        raise Unreadable("the file is not a PDF")
    contents = run_limited(partial(_read_text, body, tables or Tables()), _TEXT_SECONDS)
    if len(contents.unread) > MOST_SCANNED_PAGES:
        raise Unreadable(f"the PDF has more than {MOST_SCANNED_PAGES:,} scanned pages")
    if len(contents.unread) > _PAGES_WITHOUT_DELAY and not scans:
        raise NeedsOcr("the PDF has scanned pages, which wait for OCR")
    scanned = _read_scans(body, list(contents.unread))
    pages = [scanned.get(number, lines) for number, lines in enumerate(contents.pages)]
    pages = without_running_heads(pages)
    text, places = join_pages(pages)
    unread = {n: fault for n, fault in contents.unread.items() if n not in scanned}
    document = Extracted(
        title=choose_title(contents.title, pages)[:LONGEST_TITLE],
        text=text,
        date=contents.date,
        language=detect_language(text),
        places=places,
        encoding="pdf",
        unreadable=_unreadable(text, unread),
    )
    if scanned:
        document.fields["read_by"] = "OCR"
    if unread:
        document.omissions = (f"no text could be read on {_page_list(list(unread))}",)
    return document


def _read_text(body: bytes, tables: Tables) -> Contents:
    from tshol.extract.pdf.pages import read_pages

    return read_pages(body, tables)


def _read_pictures(body: bytes, numbers: list[int]) -> list[list[TextLine]]:
    from tshol.extract.pdf.scans import read_scanned_pages

    return read_scanned_pages(body, numbers)


def _read_scans(body: bytes, numbers: list[int]) -> dict[int, list[TextLine]]:
    """Those that come out as Tibetan. If none of a few spread through the file does, no more."""
    trial = numbers if len(numbers) <= _TRIAL_PAGES else numbers[1 :: len(numbers) // _TRIAL_PAGES]
    rest = sorted(set(numbers) - set(trial))
    jobs = [
        trial,
        *(rest[at : at + _PAGES_IN_A_JOB] for at in range(0, len(rest), _PAGES_IN_A_JOB)),
    ]
    read: dict[int, list[TextLine]] = {}
    for job in filter(None, jobs):
        pages = run_limited(
            partial(_read_pictures, body, job), _SECONDS_FOR_A_SCANNED_PAGE * len(job)
        )
        read.update((number, lines) for number, lines in zip(job, pages, strict=True) if lines)
        if not read:
            break
    return read


def _unreadable(text: str, unread: dict[int, str | None]) -> str | None:
    fault = rubbish_reason(text)
    # Stamps and page numbers are not a book's text.
    if not fault and text and len(text) > 60 * len(unread):
        return None
    if fault := fault or next(filter(None, unread.values()), None):
        return f"the PDF's text is not valid Tibetan, and could not be learnt: {fault}"
    if unread:
        return "the PDF is a scan that OCR cannot read: only upright, printed Tibetan is read"
    return "the PDF has no text"


def _page_list(numbers: list[int]) -> str:
    runs = [
        [n + 1 for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])
    ]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    more = " and others" * (len(ranges) > _MOST_LISTED_RANGES)
    return f"page{'s' * (len(numbers) > 1)} {', '.join(ranges[:_MOST_LISTED_RANGES])}{more}"
