"""TEI P4 and P5: the edited text, with its notes and variant readings after it."""

import re
from xml.etree.ElementTree import Element

from tshol.extract.documents.composer import XML_SPACE, Composer, Kind
from tshol.extract.documents.containers import parse_xml, text_of
from tshol.extract.fonts.conversion import GAP
from tshol.text.editions.places import page_label
from tshol.text.editions.work_names import work_cited

_SKIPPED = {"teiHeader", "fw", "del", "facsimile", "index", "binaryObject", "figDesc", "standOff"}
_PARAGRAPHS = {"p", "ab", "lg", "trailer", "opener", "closer", "byline", "epigraph", "sp", "text"}
_ITEMS = {"item", "cell", "label", "titlePart", "docAuthor", "entry", "note"}
_ALTERNATIVES = {
    "app": ("lem", "rdg"),
    "choice": ("corr", "reg", "expan", "seg", "unclear", "orig", "sic", "abbr"),
}
"""The first that is present stands in the text."""
_FIELDS = {
    "publicationStmt/publisher": "publisher",
    "publicationStmt/distributor": "publisher",
    "sourceDesc//biblScope": "source",
}
_OUTSIDE_ENTITY = re.compile(rb"<!ENTITY\s+([\w.-]+)\s+(?:SYSTEM|PUBLIC)\b")
_DIVISION = re.compile(r"div\d?")


def read_tei(body: bytes, out: Composer) -> None:
    root = parse_xml(body, unknown_entity=GAP)
    if outside := _OUTSIDE_ENTITY.search(body, 0, 2**16):
        out.omissions.append(f"other files, such as the entity {outside[1].decode()}")
    header = root.find("teiHeader/fileDesc")
    header = Element("") if header is None else header
    _read_titles(header, out)
    _read_people(header, out)
    _read_publication(header, out)
    # BDRC's e-texts have a paragraph for each page.
    is_paged = any(idno.get("type", "").startswith("TBRC") for idno in header.iter("idno"))
    _Reader(out, is_paged).read(root)
    if any(element.tag == "include" for element in root.iter()):
        out.omissions.append("the other files that it includes")


def _read_titles(header: Element, out: Composer) -> None:
    """The others stand at the head of the text, as on a title page."""
    titles = [t for t in header.iterfind("titleStmt/title") if t.get("type") != "shortcode"]
    for title in sorted(titles, key=lambda title: "main" not in title.get("type", "main").lower()):
        if not out.title:
            out.title = text_of(title)
            continue
        is_sanskrit = re.match(r"san?\b", title.get("lang", ""), re.IGNORECASE)
        out.describe("sanskrit_title" if is_sanskrit else "other_titles", text_of(title))
        out.write(text_of(title))
        out.end_paragraph(Kind.ITEM)


def _read_people(header: Element, out: Composer) -> None:
    for person in header.iterfind("titleStmt/*"):
        role = (person.get("role") or text_of(person.find("resp"))).lower()
        names = [text_of(name) for name in person if name.tag.lower().endswith("name")]
        # 84000's translatorMain is a sentence of credit, which repeats the names.
        if "transl" in role and role != "translatormain":
            field = "translator"
        elif person.tag in ("author", "editor") and role in ("", "author", "editor"):
            field = person.tag
        else:
            continue
        for name in names if person.tag == "respStmt" else [text_of(person)]:
            out.describe(field, name)


def _read_publication(header: Element, out: Composer) -> None:
    for path, field in _FIELDS.items():
        for element in header.iterfind(path):
            out.describe(field, text_of(element.find("name")) or text_of(element))
    for terms in header.iterfind("publicationStmt/availability"):
        for licence in terms.findall("licence") or [terms]:
            out.describe("license", text_of(licence) or licence.get("target"))
    for date in header.findall("publicationStmt/date")[:1]:
        out.date = date.get("when") or text_of(date)
    for element in header.iter():
        if element.tag in ("bibl", "ref", "idno"):
            text = text_of(element)
            references = (element.get("key", ""), f"{element.get('type', '')} {text}", text)
            out.describe("work", next(filter(None, map(work_cited, references)), ""))


class _Reader:
    def __init__(self, out: Composer, is_paged: bool) -> None:
        self._out, self._is_paged = out, is_paged
        self._folio = ""
        self._edition: str | None = None
        self._in_body = False

    def read(self, element: Element, within: Kind | None = None) -> None:
        """`within` is the kind of the paragraph that it is in."""
        out, tag = self._out, element.tag
        if tag in _SKIPPED:
            return
        self._locate(element)
        if tag in _ALTERNATIVES:
            self._alternatives(element, within)
        elif tag == "note" and (self._in_body or within is Kind.TEXT):
            with out.aside(is_note=True):
                self._children(element, Kind.ITEM)
        elif element.get("break") == "no":
            out.join()
        elif tag in ("lb", "space", "caesura", "gap"):
            out.write({"lb": "\n", "gap": GAP}.get(tag, " "))
        elif tag == "l" or (tag == "term" and within is Kind.ITEM and element.get("type")):
            self._children(element, within or Kind.TEXT)
            out.write("\n")
        elif kind := _kind(tag, within):
            out.end_paragraph(within or Kind.TEXT)
            self._children(element, None if tag == "text" or _DIVISION.match(tag) else kind)
            out.end_paragraph(kind)
        else:
            if tag in ("front", "body", "back"):
                self._in_body = tag == "body"
                out.section("Back matter" if tag == "back" else "")
            self._children(element, within)

    def _children(self, element: Element, within: Kind | None) -> None:
        self._out.write(XML_SPACE.sub(" ", element.text or ""))
        for child in element:
            self.read(child, within)
            # Between a deletion and its replacement, white space only lays out the XML.
            if element.tag != "subst":
                self._out.write(XML_SPACE.sub(" ", child.tail or ""))

    def _alternatives(self, element: Element, within: Kind | None) -> None:
        order = _ALTERNATIVES[element.tag]
        children = [c for child in element for c in (child if child.tag == "rdgGrp" else [child])]
        readings = [child for child in children if child.tag in order]
        chosen = min(readings, key=lambda reading: order.index(reading.tag), default=None)
        for child in children:
            if child is chosen:
                self._children(child, within)
            elif text_of(child):
                with self._out.aside(is_note=True):
                    self._children(child, Kind.ITEM)
                    if witness := child.get("wit", "").replace("#", ""):
                        self._out.write(f" ({witness})")

    def _locate(self, element: Element) -> None:
        tag, get = element.tag, element.get
        unit = get("unit", "").lower() if tag == "milestone" else ""
        number = get("n", "").strip()
        if unit == "text" and get("toh"):
            self._out.write(f"{{D{get('toh')}}}")
        elif tag == "ref" and get("type") == "folio":
            self._page(get("cRef", ""), get("key"))
        elif tag == "p" and self._is_paged:
            self._page(get("data-orig-n") or number, None)
        elif tag == "pb" or unit in ("page", "folio", "side"):
            self._page(number, get("ed") or get("edRef"))
        elif (tag == "lb" or unit == "line") and get("ed", self._edition) == self._edition:
            if re.fullmatch(r"\d+\.?[ab]\.?\d+", number):
                self._out.page(page_label(number))
            elif self._folio and number.isdecimal():
                self._out.page(f"{self._folio}.{number}")

    def _page(self, number: str, edition: str | None) -> None:
        """Of several editions' pages, those of the first are cited."""
        self._edition = self._edition or edition
        if number and edition in (None, self._edition):
            label = page_label(number)
            self._folio = label if re.fullmatch(r"f\. \w+", label) else ""
            self._out.page(label)


def _kind(tag: str, within: Kind | None) -> Kind | None:
    """None for an element that does not make a paragraph."""
    if tag == "head":
        return Kind.HEADING
    if tag in _ITEMS or (tag == "bibl" and within is None):
        return Kind.ITEM
    return Kind.TEXT if tag in _PARAGRAPHS or _DIVISION.fullmatch(tag) else None
