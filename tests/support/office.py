"""Small documents in each format, written as their specifications have them."""

import io
import zipfile
from html import escape

from tshol.extract.document import extract_document

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="urn:mc"'
ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "style", "draw", "table", "svg", "meta", "dc")
)


def read(body, name="My_file.bin", content_type="application/octet-stream", **options):
    return extract_document(body, f"https://a.example/{name}", content_type, **options)


def located(document):
    """Each place's label, with the syllable or word that it stands before."""
    return [
        (label, document.text[offset:].split()[0].split("་")[0])
        for offset, label in document.places
    ]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return file.getvalue()


def run(text, font="", properties=""):
    fonts = f'<w:rFonts w:ascii="{font}"/>' if font else ""
    return f"<w:r><w:rPr>{fonts}{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, style=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{"".join(runs)}</w:p>'


def docx(body, core="", **parts):
    members = {
        f"word/{name}.xml": f"<w:{name} {WORD}>{xml}</w:{name}>" for name, xml in parts.items()
    }
    members["word/document.xml"] = f"<w:document {WORD}><w:body>{body}</w:body></w:document>"
    return zipped(members | {"docProps/core.xml": f"<coreProperties>{core}</coreProperties>"})


def odt(body, styles="", meta=""):
    content = f"{styles}<office:body><office:text>{body}</office:text></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:document-content {ODF}>{content}</office:document-content>",
            "meta.xml": f"<office:m {ODF}><office:meta>{meta}</office:meta></office:m>",
        }
    )


def rtf_text(text):
    units = text.encode("utf-16-be")
    numbers = (int.from_bytes(units[at : at + 2], signed=True) for at in range(0, len(units), 2))
    return "".join(f"\\u{number}?" for number in numbers)


def epub(chapters, metadata="", contents=None, **others):
    items = "".join(f'<item id="{name}" href="{name}"/>' for name in chapters)
    members = {f"OPS/{name}": markup for name, markup in chapters.items()}
    if contents:
        items += '<item id="nav" href="nav.xhtml" properties="nav"/>'
        links = "".join(f'<li><a href="{href}">{name}</a></li>' for href, name in contents.items())
        members["OPS/nav.xhtml"] = f"<nav><ol>{links}</ol></nav>"
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    members["OPS/book.opf"] = (
        f"<package><metadata>{metadata}</metadata>"
        f"<manifest>{items}</manifest><spine>{spine}</spine></package>"
    )
    members["META-INF/container.xml"] = '<c><rootfile full-path="OPS/book.opf"/></c>'
    return zipped({"mimetype": "application/epub+zip"} | members | others)


def tei(body, header="", doctype=""):
    return (
        f'<?xml version="1.0"?>{doctype}<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>'
        f"<fileDesc>{header}</fileDesc></teiHeader><text><body>{body}</body></text></TEI>"
    ).encode()


def wiki_page(title, *texts, namespace=0):
    revisions = "".join(
        f"<revision><timestamp>{2020 + number}-01-02T03:04:05Z</timestamp>"
        f"<text>{escape(text)}</text></revision>"
        for number, text in enumerate(texts)
    )
    return f"<page><title>{title}</title><ns>{namespace}</ns>{revisions}</page>"


def wiki_dump(*pages):
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo>'
        "<sitename>Wiki</sitename><base>https://wiki.example/wiki/Main_Page</base>"
        '<namespaces><namespace key="14">དབྱེ་བ</namespace></namespaces></siteinfo>'
        f"{''.join(pages)}</mediawiki>"
    ).encode()
