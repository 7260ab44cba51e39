"""A file of each format of document, from its paragraphs."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from benchmarks.limits.made_up import filled
from tests.support import office

_IN_A_CHAPTER = 50


def _tagged(tag: str, paragraphs: Sequence[str]) -> str:
    return "".join(f"<{tag}>{text}</{tag}>" for text in paragraphs)


def _chapters(paragraphs: Sequence[str]) -> dict[str, Sequence[str]]:
    starts = range(0, len(paragraphs), _IN_A_CHAPTER)
    return {f"c{at}": paragraphs[at : at + _IN_A_CHAPTER] for at in starts}


def _docx(paragraphs: Sequence[str]) -> bytes:
    return office.docx("".join(office.paragraph(office.run(p, "Jomolhari")) for p in paragraphs))


def _rtf(paragraphs: Sequence[str]) -> bytes:
    written = {text: office.rtf_text(text) + "\\par\n" for text in set(paragraphs)}
    return "".join(["{\\rtf1 ", *map(written.get, paragraphs), "}"]).encode()


def _epub(paragraphs: Sequence[str]) -> bytes:
    return office.epub({name: _tagged("p", each) for name, each in _chapters(paragraphs).items()})


def _volume(paragraphs: Sequence[str]) -> bytes:
    works = enumerate(_chapters(paragraphs).values(), 1)
    return "".join(f"{{D{n}}}" + f"\n[{n}a]".join(each) + "\n" for n, each in works).encode()


def _dump(paragraphs: Sequence[str]) -> bytes:
    texts = {name: "[[a|ཀ]]\n\n".join(each) for name, each in _chapters(paragraphs).items()}
    return office.wiki_dump(*map(office.wiki_page, texts, texts.values()))


def wacz(pages: Sequence[str]) -> bytes:
    records = (
        f"WARC/1.1\r\nWARC-Type: resource\r\nWARC-Target-URI: https://example.org/{number}\r\n"
        f"Content-Type: text/html; charset=utf-8\r\nContent-Length: {len(page.encode())}\r\n\r\n"
        f"{page}\r\n\r\n"
        for number, page in enumerate(pages)
    )
    return office.zipped({"datapackage.json": "{}", "archive/data.warc": "".join(records)})


FORMATS: dict[str, Callable[[Sequence[str]], bytes]] = {
    "book.docx": _docx,
    "book.odt": lambda paragraphs: office.odt(_tagged("text:p", paragraphs)),
    "book.rtf": _rtf,
    "book.epub": _epub,
    "tei.xml": lambda paragraphs: office.tei(_tagged("p", paragraphs)),
    "volume.txt": _volume,
    "dump.xml": _dump,
    "site.wacz": lambda paragraphs: wacz([_tagged("p", c) for c in _chapters(paragraphs).values()]),
}
"""By the file's name."""
WORDS = "BT /F 12 Tf 20 700 Td (A page of plain words about Lhasa.) Tj ET"
PICTURE = "600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID FF> EI"


def pdf(pages: int, size: int = 0, content: str = WORDS, fonts: Sequence[str] = ("F",)) -> bytes:
    """Each page has the `content`. A comment pads the file to `size`."""
    kids = " ".join(f"{number + 5} 0 R" for number in range(pages))
    named = "".join(f"/{name} {number} 0 R" for number, name in enumerate(fonts, pages + 5))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/MediaBox[0 0 600 800]/Count {pages}/Kids[{kids}]>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        f"<</Font<<{named}>>>>",
        *["<</Type/Page/Parent 2 0 R/Contents 3 0 R/Resources 4 0 R>>"] * pages,
        *["<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"] * len(fonts),
    ]
    parts = [f"{n} 0 obj\n{body}\nendobj\n" for n, body in enumerate(objects, 1)]

    def after(start: int) -> bytes:
        *offsets, end = accumulate(map(len, parts), initial=start)
        rows = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
        return (
            f"{''.join(parts)}xref\n0 {len(parts) + 1}\n0000000000 65535 f \n{rows}"
            f"trailer<</Root 1 0 R/Size {len(parts) + 1}>>\nstartxref\n{end:010}\n%%EOF\n"
        ).encode()

    start = max(size - len(after(0)), 16)
    return filled(start, " ", "%PDF-1.4\n%", "\n") + after(start)
