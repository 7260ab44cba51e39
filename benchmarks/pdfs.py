"""PDFs with no usable Unicode map, read back: python -m benchmarks.pdfs DATA_DIR

Chromium prints known text in each Tibetan font of this machine. Needs Chromium, and Debian's
fonts-noto-core, fonts-tibetan-machine, fonts-ddc-uchen, fonts-monlam and fonts-sambhota-*.
"""

import argparse
import base64
import html
import io
import os
import random
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import pikepdf
import pypdfium2
from fontTools.ttLib import TTFont
from playwright.sync_api import Browser, sync_playwright
from rapidfuzz.distance import Levenshtein

from benchmarks.extraction import read_records
from tshol.extract.document import extract_document
from tshol.extract.sandbox import stop_children
from tshol.text.tokens import is_syllable, words

CHARACTERS = 40_000
BOOK_PAGES = 300
FAULTS = ("sound", "stripped", "scrambled", "bare")


def tibetan_fonts() -> list[Path]:
    listed = subprocess.check_output(
        ["fc-list", ":charset=f40 f72 f0b", "-f", "%{file}\n"], text=True
    )
    return sorted(Path(name) for name in set(listed.splitlines()) if "Bold" not in name)


def printed(browser: Browser, font: Path, text: str) -> bytes:
    source = base64.b64encode(font.read_bytes()).decode()
    page = browser.new_page()
    page.set_content(
        f"<style>@font-face {{font-family: T; src: url(data:;base64,{source})}}"
        f"body {{font: 16pt/2 T, '{TTFont(font)['name'].getBestFamilyName()}'}}</style>"
        + "".join(f"<p>{html.escape(line)}</p>" for line in text.split("\n") if line.strip())
    )
    page.evaluate("document.fonts.ready")
    body = page.pdf(margin=dict.fromkeys(("top", "bottom", "left", "right"), "2cm"))
    page.close()
    return body


def spoilt(body: bytes, fault: str) -> bytes:
    """All lose their ActualText. `bare` also loses the map and the font's own tables."""
    if fault == "sound":
        return body
    pdf = pikepdf.open(io.BytesIO(body))
    for page in pdf.pages:
        plain = re.sub(rb"/Span<</ActualText.*?>> BDC", b"/Span BMC", page.Contents.read_bytes())
        page.Contents = pdf.make_stream(plain)
    for found in pdf.objects:
        if not isinstance(found, pikepdf.Dictionary):
            continue
        if "/ToUnicode" in found and fault == "scrambled":
            found.ToUnicode.write(_scrambled(found.ToUnicode.read_bytes()))
        elif "/ToUnicode" in found:
            del found["/ToUnicode"]
        if "/FontFile2" in found and fault == "bare":
            font = TTFont(io.BytesIO(found.FontFile2.read_bytes()), recalcBBoxes=False)
            font.getGlyphOrder()
            for table in {"cmap", "GSUB", "post"}.intersection(font.keys()):
                del font[table]
            font.save(saved := io.BytesIO())
            found.FontFile2.write(saved.getvalue())
    pdf.save(saved := io.BytesIO())
    return saved.getvalue()


def _scrambled(cmap: bytes) -> bytes:
    chance = random.Random(1)
    return re.sub(
        rb"<0F[0-9A-F]{2}>$", lambda _: b"<0F%02X>" % chance.randrange(0x40, 0x68), cmap, flags=re.M
    )


def errors(found: str, text: str) -> float:
    """Syllables to change, drop or add, as a share of the text's."""
    read, meant = (list(filter(is_syllable, words(each))) for each in (found, text))
    return Levenshtein.distance(read, meant) / len(meant)


def by_tshol(body: bytes) -> str:
    document = extract_document(body, "file:///book.pdf")
    return "" if document.unreadable else document.text


def by_tesseract(body: bytes) -> str:
    """At 300 dots an inch, and told that each page is one block, which suits it best."""
    os.environ["OMP_THREAD_LIMIT"] = "1"
    from tshol.extract.pdf.ocr import DPI, read_page

    pages = (page.render(scale=DPI / 72, grayscale=True) for page in pypdfium2.PdfDocument(body))
    lines = (line for page in pages for line in read_page(page.to_numpy(), as_one_block=True))
    return "\n".join(line.text for line in lines)


def timed(read: Callable[[bytes], str], body: bytes) -> tuple[str, float]:
    """In CPU seconds, with those of child processes and of starting them."""
    stop_children()
    start = sum(os.times()[:4])
    text = read(body)
    stop_children()
    return text, sum(os.times()[:4]) - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("fonts", "book"))
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    records = read_records(options.data / "literature.jsonl.xz")
    texts, chance = [record["text"] for record in records], random.Random(options.seed)
    print("seed", options.seed)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        if options.only != "book":
            print(f"{'Syllables right':32}", *(f"{fault:>9}" for fault in FAULTS))
            for font in tibetan_fonts():
                text = "\n".join(chance.sample(texts, 40))[:CHARACTERS]
                body = printed(browser, font, text)
                read = (by_tshol(spoilt(body, fault)) for fault in FAULTS)
                cells = (f"{1 - errors(each, text):9.2%}" if each else " reported" for each in read)
                print(f"{font.stem:32}", *cells, flush=True)
        if options.only != "fonts":
            font = next(font for font in tibetan_fonts() if "NotoSerif" in font.name)
            text = "\n".join(chance.sample(texts, len(texts)))[: BOOK_PAGES * 1650]
            body = spoilt(printed(browser, font, text), "bare")
            print(f"A bare book of {len(pypdfium2.PdfDocument(body))} pages")
            for name, read in (("tshol", by_tshol), ("Tesseract", by_tesseract)):
                found, seconds = timed(read, body)
                print(f"  {name:10} {seconds:6.1f} s, {errors(found, text):.2%} errors", flush=True)


if __name__ == "__main__":
    main()
