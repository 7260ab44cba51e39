"""Word's DOCX, as it reads with all tracked changes accepted."""

import posixpath
import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tshol.extract.documents.composer import Composer, Kind
from tshol.extract.documents.containers import Package, grandchildren, text_of

_SKIPPED = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "rt", "instrText", "delText"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_FIELDS = {"creator": "author", "subject": "subject", "keywords": "keywords"}
_OFF = ("0", "false", "off")
_BODY_LEVEL = "9"
_MOST_STYLE_DEPTH = 20


class _Style(NamedTuple):
    font: str = ""
    """That of Latin letters, in whose place legacy fonts draw."""
    hidden: bool = False
    kind: Kind = Kind.TEXT

    def changed_by(self, element: Element) -> "_Style":
        """By the properties of a style, a paragraph or a run."""
        style = self
        if (level := element.find("pPr/outlineLvl")) is not None:
            is_body = level.get("val") == _BODY_LEVEL
            style = style._replace(kind=Kind.TEXT if is_body else Kind.HEADING)
        for setting in (setting for found in element.findall("rPr") for setting in found):
            if setting.tag == "rFonts":
                font = setting.get("asciiTheme") or setting.get("ascii") or setting.get("hAnsi")
                style = style._replace(font=font or style.font)
            elif setting.tag == "vanish":
                style = style._replace(hidden=setting.get("val") not in _OFF)
        return style


def read_docx(body: bytes, out: Composer) -> None:
    package = Package(body)
    main = _related(package, "", "officeDocument", "word/document.xml")
    properties = package.optional_xml("docProps/core.xml")
    out.title, out.date = text_of(properties.find("title")), text_of(properties.find("created"))
    for tag, name in _FIELDS.items():
        out.describe(name, properties.findtext(tag))
    reader = _Reader(package, main, out)
    for block in grandchildren(package.read(main)):
        reader.read(block, reader.default)


def _related(package: Package, part: str, relation: str, usual: str) -> str:
    folder, name = posixpath.split(part)
    for link in package.optional_xml(posixpath.join(folder, "_rels", f"{name}.rels")):
        if link.get("Type", "").endswith(f"/{relation}"):
            return posixpath.normpath(posixpath.join(folder, link.get("Target", "")))
    return usual


class _Reader:
    def __init__(self, package: Package, main: str, out: Composer) -> None:
        def part(name: str) -> Element:
            return package.optional_xml(_related(package, main, name, f"word/{name}.xml"))

        self._out = out
        styles = part("styles")
        self._styles = {style.get("styleId"): style for style in styles.iter("style")}
        self._notes = {
            (f"{note.tag}Reference", note.get("id")): note
            for note in (*part("footnotes"), *part("endnotes"))
        }
        self.default = _Style()
        for element in styles.iterfind("docDefaults/rPrDefault"):
            self.default = self.default.changed_by(element)
        usual = styles.find("style[@type='paragraph'][@default='1']")
        self._usual = None if usual is None else usual.get("styleId")
        self._resolved: dict[tuple[_Style, str | None], _Style] = {}

    def _styled(self, style: _Style, name: str | None) -> _Style:
        key = (style, name)
        if key not in self._resolved:
            chain: list[Element] = []
            while name in self._styles and len(chain) < _MOST_STYLE_DEPTH:
                chain.append(self._styles[name])
                name = _value(chain[-1], "basedOn") or ""
            for element in reversed(chain):
                shown = (_value(element, "name") or "").lower()
                if re.fullmatch(r"title|heading \d", shown):
                    style = style._replace(kind=Kind.TITLE if shown == "title" else Kind.HEADING)
                style = style.changed_by(element)
            self._resolved[key] = style
        return self._resolved[key]

    def read(self, element: Element, style: _Style, in_cell: bool = False) -> None:
        out, tag = self._out, element.tag
        if tag in _SKIPPED or (tag == "tr" and element.find("trPr/del") is not None):
            return
        if tag == "p":
            self._paragraph(element, in_cell)
        elif tag == "r":
            style = self._styled(style, _value(element, "rPr/rStyle")).changed_by(element)
            if not style.hidden:
                self._children(element, style)
        elif tag == "t":
            out.write((element.text or "").replace("\n", " "), style.font)
        elif tag in _CHARACTERS:
            out.write(_CHARACTERS[tag], style.font)
        elif tag == "sym":
            out.write(chr(int(element.get("char", "20"), 16)), element.get("font", ""))
        elif tag == "AlternateContent":
            # Each child is the same content, for another version of Word.
            for child in element[:1]:
                self._children(child, style, in_cell)
        elif tag == "txbxContent":
            with out.aside(is_note=False):
                self._children(element, style)
        elif tag == "textpath":  # WordArt
            with out.aside(is_note=False):
                out.write(element.get("string"))
        elif tag == "altChunk":
            out.omissions.append("a file embedded in it: open it in Word and save it again")
        elif (note := self._notes.pop((tag, element.get("id")), None)) is not None:
            with out.aside(is_note=True):
                self._children(note, style)
        else:
            self._children(element, style, in_cell or tag == "tc")

    def _children(self, element: Element, style: _Style, in_cell: bool = False) -> None:
        for child in element:
            self.read(child, style, in_cell)

    def _paragraph(self, element: Element, in_cell: bool) -> None:
        name = _value(element, "pPr/pStyle") or self._usual
        style = self._styled(self.default, name).changed_by(element)
        if name not in self._styles and re.fullmatch(r"Heading\d", name or ""):
            style = style._replace(kind=Kind.HEADING)
        self._children(element, style)
        if element.find("pPr/rPr/del") is None:
            self._out.end_paragraph(Kind.ITEM if in_cell else style.kind)


def _value(element: Element, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else found.get("val")
