"""The ZIP files and the XML that documents come in. No entity is ever fetched."""

import io
import re
import zipfile
from collections.abc import Iterator
from html.entities import html5
from xml.etree.ElementTree import Element, XMLParser, iterparse

from tshol.extract.extracted import Unreadable
from tshol.files.file_types import OLE_SIGNATURE

MOST_UNPACKED_BYTES = 256 << 20
_MOST_DEPTH = 500
_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*encoding=[\"']([\w-]+)")
_OWN_ENTITIES = {b"amp", b"lt", b"gt", b"quot", b"apos"}


class Package:
    """Only the members that are read count towards the limit, each once. Pictures do not."""

    def __init__(self, body: bytes) -> None:
        if body.startswith(OLE_SIGNATURE):
            raise Unreadable("it has a password, or is an old .doc file: save it as a plain .docx")
        self._zip = zipfile.ZipFile(io.BytesIO(body))
        self._members = {_key(member.filename): member for member in self._zip.infolist()}
        self._unpacked = 0
        self._counted: set[zipfile.ZipInfo] = set()

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._members

    def read(self, name: str) -> bytes:
        if name not in self:
            raise Unreadable(f"it is damaged: {name[:100]} is missing from it")
        member = self._members[_key(name)]
        if member not in self._counted:
            self._counted.add(member)
            self._unpacked += member.file_size
        if self._unpacked > MOST_UNPACKED_BYTES:
            raise Unreadable(f"it unpacks to more than {MOST_UNPACKED_BYTES >> 20} MB")
        if member.flag_bits & 1:
            raise Unreadable("it needs a password")
        with self._zip.open(member) as stream:
            return stream.read(member.file_size)

    def xml(self, name: str) -> Element:
        return parse_xml(self.read(name))

    def optional_xml(self, name: str) -> Element:
        return self.xml(name) if name in self else Element("")


def _key(name: str) -> str:
    return name.replace("\\", "/").lstrip("/").lower()


def local_name(name: str) -> str:
    """Without its namespace, of which each format has several versions."""
    return name.rpartition("}")[2]


def _localise(element: Element) -> None:
    element.tag = local_name(element.tag)
    if element.keys():
        element.attrib = {local_name(name): value for name, value in element.items()}


def parse_xml(data: bytes, unknown_entity: str = "") -> Element:
    """All names are local. An entity of an outside DTD is read as in HTML, or is unknown."""
    parser = XMLParser()
    for name in set(re.findall(rb"&([A-Za-z_][\w.-]{0,80});", data)) - _OWN_ENTITIES:
        parser.entity[name.decode()] = html5.get(f"{name.decode()};", unknown_entity)
    data = data.lstrip(b" \t\r\n")
    declared = _DECLARED_ENCODING.match(data)
    # The parser itself reads no Chinese encoding.
    is_chinese = declared and declared[1].lower().startswith((b"gb", b"big5"))
    parser.feed(data.decode(declared[1].decode()) if declared and is_chinese else data)
    root: Element = parser.close()
    level = [root]
    for _ in range(_MOST_DEPTH):
        for element in level:
            _localise(element)
        if not (level := [child for element in level for child in element]):
            return root
    raise RecursionError  # Taking the text of each of these elements would be quadratic.


def grandchildren(data: bytes) -> Iterator[Element]:
    """The root's, each dropped after use, since a tree takes ten times the memory of its XML."""
    depth = 0
    for event, element in iterparse(io.BytesIO(data), ("start", "end")):
        depth += 1 if event == "start" else -1
        if event == "end":
            _localise(element)
            if depth == 2:
                yield element
                element.clear()


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())
