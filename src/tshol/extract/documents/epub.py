"""EPUB 2 and 3: the whole of each file of the spine, with the contents' entries as places."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from tshol.extract.documents.composer import XML_SPACE, Composer, Kind
from tshol.extract.documents.containers import Package, text_of
from tshol.extract.extracted import Unreadable
from tshol.extract.fonts.html_fonts import ElementFonts
from tshol.extract.html.elements import is_note_mark
from tshol.text.editions.places import page_label
from tshol.text.editions.work_names import work_cited

_FIELDS = {"rights": "license", "publisher": "publisher", "subject": "subject", "source": "source"}
_ROLES = {"aut": "author", "trl": "translator", "edt": "editor"}
_SKIPPED = {"script", "style", "template", "rt", "rp", "title", "desc", "del"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_ITEMS = {"td", "th", "li", "dt", "dd", "caption", "figcaption"}
_BLOCKS = {*_HEADINGS, *_ITEMS, *"p div section article aside blockquote pre hr nav body".split()}
_EMPTY_ELEMENT = re.compile(r"<(?!br\b)([a-zA-Z][\w:]*+)((?:\s[^<>]*)?)/>")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def read_epub(body: bytes, out: Composer) -> None:
    package = Package(body)
    root = package.xml("META-INF/container.xml").find(".//rootfile")
    path = "content.opf" if root is None else root.get("full-path", "")
    book = package.xml(path)
    for metadata in book.findall("metadata"):
        _read_metadata(metadata, out)
    items = {item.get("id"): item for item in book.iterfind("manifest/item")}
    files = {name: _resolve(path, item.get("href", "")) for name, item in items.items()}
    encryption = package.optional_xml("META-INF/encryption.xml")
    locked = {_resolve("", found.get("URI", "")) for found in encryption.iter("CipherReference")}
    spine = dict.fromkeys(item.get("idref") for item in book.iterfind("spine/itemref"))
    if any(files.get(name) in locked for name in spine):
        raise Unreadable("it is locked with DRM")
    chapters: dict[str, str] = {}
    for name, item in items.items():
        if not chapters and files[name] in package:
            chapters = dict(reversed(list(_contents(package, item, files[name]))))
    for name in spine:
        if (file := files.get(name, "")) not in package:
            out.omissions.append(f"the chapter {file or name}, which is missing from the file")
        elif not _is_contents(items[name]) and _is_markup(items[name]):
            _Chapter(package, file, chapters, out).read()


def _resolve(base: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(href)))


def _is_contents(item: Element) -> bool:
    return "nav" in item.get("properties", "").split()


def _is_markup(item: Element) -> bool:
    return "ml" in item.get("media-type", "html")


def _read_metadata(metadata: Element, out: Composer) -> None:
    roles = {
        meta.get("refines", "").lstrip("#"): text_of(meta)
        for meta in metadata.iterfind("meta[@property='role']")
    }
    for element in metadata.iter():
        tag, text = element.tag.lower(), text_of(element)
        if tag == "title" and out.title:
            out.describe("other_titles", text)
        elif tag == "title":
            out.title = text
        elif tag == "date" and element.get("event") != "modification":
            out.date = out.date or text
        elif tag in ("creator", "contributor"):
            role = element.get("role") or roles.get(element.get("id", "?"))
            if name := _ROLES.get(role or ("aut" if tag == "creator" else "")):
                out.describe(name, text)
        elif tag == "identifier":
            out.describe("work", work_cited(text) if text.lower().startswith("toh") else "")
        elif tag in _FIELDS:
            out.describe(_FIELDS[tag], text)


def _parse(package: Package, file: str) -> LexborHTMLParser:
    """As HTML, since many books are not well-formed XML."""
    data = package.read(file)
    try:
        markup = data.decode("utf-8-sig")
    except UnicodeError:
        markup = html_to_unicode("", data)[1]
    return LexborHTMLParser(_EMPTY_ELEMENT.sub(r"<\1\2></\1>", markup))


def _contents(package: Package, item: Element, file: str) -> Iterator[tuple[str, str]]:
    """The targets and names of the chapters, if this item lists them."""
    if _is_contents(item):
        for nav in _parse(package, file).tags("nav")[:1]:
            for link in nav.css("a[href]"):
                yield _resolve(file, link.attributes["href"] or ""), link.text()
    elif "dtbncx" in item.get("media-type", ""):
        for point in _parse(package, file).css("navpoint"):
            label, content = point.css_first("navlabel"), point.css_first("content")
            if label and content:
                yield _resolve(file, content.attributes.get("src") or ""), label.text()


class _Chapter:
    def __init__(self, package: Package, file: str, names: dict[str, str], out: Composer) -> None:
        self._file, self._out = file, out
        # A single entry names the book. Its headings then say more.
        self._names = names if len(names) > 1 else {}
        self._tree = _parse(package, file)
        links = self._tree.css("link[rel~=stylesheet]")
        sheets = dict.fromkeys(_resolve(file, link.attributes.get("href") or "") for link in links)
        css = [package.read(s).decode(errors="replace") for s in sheets if s in package]
        self._fonts = ElementFonts(self._tree, css)

    def read(self) -> None:
        if self._file in self._names:
            self._out.chapter(self._names[self._file])
        if self._tree.body:
            self._read(self._tree.body, "", Kind.TEXT, False)

    def _read(self, node: LexborNode, font: str, kind: Kind, is_verbatim: bool) -> None:
        out, tag, get = self._out, node.tag, node.attributes.get
        if name := self._names.get(f"{self._file}#{get('id') or get('name')}"):
            out.chapter(name)
        roles = f"{get('epub:type')} {get('role')}".replace("doc-", "").split()
        if "pagebreak" in roles and (page := get("title") or get("aria-label") or node.text()):
            out.page(page_label(page))
            if len(node.text()) < 20:
                return
        is_mark = "noteref" in roles or "backlink" in roles or (tag == "a" and is_note_mark(node))
        if tag in _SKIPPED or is_mark or _HIDDEN.search(get("style") or ""):
            return
        if tag == "br":
            out.write("\n", font)
        elif "footnote" in roles:
            with out.aside(is_note=True):
                self._children(node, font, kind, is_verbatim)
        elif tag in _BLOCKS:
            out.end_paragraph(kind)
            kind = Kind.HEADING if tag in _HEADINGS else Kind.ITEM if tag in _ITEMS else kind
            self._children(node, font, kind, is_verbatim or tag == "pre")
            out.end_paragraph(kind)
        else:
            self._children(node, font, kind, is_verbatim)

    def _children(self, node: LexborNode, font: str, kind: Kind, is_verbatim: bool) -> None:
        font = self._fonts.own(node) or font
        for child in node.iter(include_text=True):
            if child.is_element_node:
                self._read(child, font, kind, is_verbatim)
            elif child.is_text_node and (text := child.text_content):
                self._out.write(text if is_verbatim else XML_SPACE.sub(" ", text), font)
