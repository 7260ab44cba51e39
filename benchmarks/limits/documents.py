"""The limits on documents, PDFs and archives that are imported."""

import io
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.limits.files import ADDED, give
from benchmarks.limits.made_documents import FORMATS, PICTURE, pdf
from benchmarks.limits.made_up import MB, filled, tibetan
from benchmarks.limits.trial import Trial
from tests.support import office

_PARAGRAPH = 1000
_ZIPPED = ("book.docx", "book.odt", "book.epub")


def _text(name: str, length: int) -> bytes:
    """Paragraphs of 1,000 characters."""
    stock = [tibetan(40, seed)[:_PARAGRAPH] for seed in range(100)]
    whole, rest = divmod(length, _PARAGRAPH)
    return FORMATS[name]([*(stock[n % len(stock)] for n in range(whole)), "ཀ" * rest])


def _with_picture(size: int) -> bytes:
    head = f"{{\\rtf1 {office.rtf_text(tibetan(20))}{{\\pict "
    return filled(size, "0f" * 64 + "\n", head, "}}")


def _unpacking(name: str, size: int) -> bytes:
    """Spaces at the ends of its parts make up the size."""
    with zipfile.ZipFile(io.BytesIO(_text(name, 500_000))) as small:
        members = {member: small.read(member) for member in small.namelist()}
    parts = [member for member in members if member != "mimetype"]
    room = size - sum(len(members[part]) for part in parts)
    for number, part in enumerate(parts):
        members[part] += b" " * ((room + number) // len(parts))
    return office.zipped(members)


def _works(count: int) -> bytes:
    return "".join(f"{{D{n}}}{tibetan(2, n)}\n" for n in range(1, count + 1)).encode()


def _wiki_page(size: int) -> bytes:
    return office.wiki_dump(
        office.wiki_page("A", filled(size, tibetan(50) + "\n\n", tail="ཀ").decode())
    )


def _glyphs(count: int) -> bytes:
    """Each font has 25 of them."""
    shown = {f"F{at}": "abcdefghijklmnopqrstuvwxy"[: count - at] for at in range(0, count, 25)}
    lines = "".join(f"/{font} 12 Tf 0 -14 Td ({letters}) Tj " for font, letters in shown.items())
    return pdf(1, content=f"BT 20 700 Td {lines}ET", fonts=list(shown))


# What is counted, the file's name, what makes one of a size, the limit, and what is said
# at the limit and past it.
_LIMITS: list[tuple[str, str, Callable[[int], bytes], int, str, str]] = [
    ("pages", "book.pdf", pdf, 5000, ADDED, "more than 5,000 pages"),
    ("bytes", "book.pdf", partial(pdf, 1), 256 * MB, ADDED, "256 MB"),
    ("glyphs", "book.pdf", _glyphs, 200_000, ADDED, "more than 200,000 different glyphs"),
    # The pictures are blank, so OCR gives up after a few.
    ("scans", "book.pdf", partial(pdf, content=PICTURE), 1500, "OCR cannot", "1,500 scanned"),
    ("bytes", "book.rtf", _with_picture, 256 * MB, ADDED, "256 MB"),
    *(("unpacked", n, partial(_unpacking, n), 256 * MB, ADDED, "than 256 MB") for n in _ZIPPED),
    *(
        ("characters", name, partial(_text, name), 32_000_000, ADDED, "than 32,000,000 characters")
        for name in (*_ZIPPED, "book.rtf", "tei.xml")
    ),
    ("works", "volume.txt", _works, 20_000, "20,001 pages added", "(over 20,000).*1 page added"),
    ("page's bytes", "dump.xml", _wiki_page, 32 * MB, ADDED, "more than 32 MB"),
]


def limits(folder: Path) -> Iterator[Trial]:
    for counted, name, make, limit, accepted, refusal in _LIMITS:
        for size, expected in ((limit, accepted), (limit + 1, refusal)):
            file = folder / f"{counted}-{size}-{name}"
            run = partial(give, file, ("import",), partial(make, size))
            yield Trial(f"{name}, {counted}: {size:,}", run, expected)
