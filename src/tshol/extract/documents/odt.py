"""OpenDocument text, as it reads with all tracked changes accepted."""

from functools import cache
from xml.etree.ElementTree import Element

from tshol.extract.documents.composer import XML_SPACE, Composer, Kind
from tshol.extract.documents.containers import Package, text_of
from tshol.extract.extracted import Unreadable

_SKIPPED = {
    *("tracked-changes", "annotation", "note-citation", "ruby-text", "number", "forms"),
    *("desc", "binary-data", "script", "hidden-text"),
}
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_FIELDS = {"initial-creator": "author", "subject": "subject", "keyword": "keywords"}
_OWN_FIELDS = ("author", "translator", "editor", "publisher", "license", "source")
_MOST_STYLE_DEPTH = 20


def read_odt(body: bytes, out: Composer) -> None:
    package = Package(body)
    if package.optional_xml("META-INF/manifest.xml").find(".//encryption-data") is not None:
        raise Unreadable("it needs a password")
    _read_metadata(package.optional_xml("meta.xml"), out)
    content = package.xml("content.xml")
    text = content.find("body/text")
    if text is None:
        raise Unreadable("it is a spreadsheet, a drawing or slides: save it as PDF")
    _Reader([package.optional_xml("styles.xml"), content], out).read(text, None)


def _read_metadata(meta: Element, out: Composer) -> None:
    out.title, out.date = text_of(meta.find("*/title")), text_of(meta.find("*/creation-date"))
    for element in meta.iterfind("*/*"):
        own = element.get("name", "").lower().replace("licence", "license")
        if name := own if own in _OWN_FIELDS else _FIELDS.get(element.tag):
            out.describe(name, element.text)
    # Where there are both, this is only who saved it last.
    if not text_of(meta.find("*/initial-creator")):
        out.describe("author", meta.findtext("*/creator"))


class _Reader:
    def __init__(self, roots: list[Element], out: Composer) -> None:
        self._out = out
        self._styles = {s.get("name", ""): s for root in roots for s in root.iter("style")}
        self._families = {
            face.get("name", ""): face.get("font-family", "")
            for root in roots
            for face in root.iter("font-face")
        }
        default = roots[0].find("styles/default-style[@family='paragraph']/text-properties")
        self._default = self._font({} if default is None else default.attrib)
        self._settings = cache(self._read_settings)

    def _font(self, settings: dict[str, str]) -> str:
        name = settings.get("font-name", "")
        return (self._families.get(name) or name or settings.get("font-family", "")).strip("'\"")

    def _read_settings(self, name: str) -> dict[str, str]:
        """A style's text properties, with the name of each style that they come from."""
        settings: dict[str, str] = {}
        for _ in range(_MOST_STYLE_DEPTH):
            settings[f"style {name}"] = ""
            if name not in self._styles:
                break
            for properties in self._styles[name].findall("text-properties"):
                settings = properties.attrib | settings
            name = self._styles[name].get("parent-style-name", "")
        return settings

    def read(self, element: Element, font: str | None, in_cell: bool = False) -> None:
        """`font` is None outside a paragraph, where white space means nothing."""
        out, tag = self._out, element.tag
        if tag in _SKIPPED or element.get("display") == "none":
            return
        if tag in _CHARACTERS:
            out.write(_CHARACTERS[tag], font or "")
        elif tag in ("p", "h", "span"):
            settings = self._settings(element.get("style-name", ""))
            if settings.get("display") != "none":
                inherited = font if tag == "span" and font else self._default
                self._children(element, self._font(settings) or inherited)
            if tag != "span":
                kind = Kind.HEADING if tag == "h" else Kind.ITEM if in_cell else Kind.TEXT
                out.end_paragraph(Kind.TITLE if "style Title" in settings else kind)
        elif tag == "note" or (font is not None and _holds_paragraphs(element)):
            with out.aside(is_note=tag == "note"):
                self._children(element, None)
        elif tag == "frame":
            self._children(element, None)
        else:
            self._children(element, font, in_cell or tag == "table-cell")

    def _children(self, element: Element, font: str | None, in_cell: bool = False) -> None:
        self._write(element.text, font)
        for child in element:
            self.read(child, font, in_cell)
            self._write(child.tail, font)

    def _write(self, text: str | None, font: str | None) -> None:
        if text and font is not None:
            self._out.write(XML_SPACE.sub(" ", text), font)


def _holds_paragraphs(element: Element) -> bool:
    """As frames and shapes do."""
    return any(child.tag in ("p", "h", "text-box", "list") for child in element)
