"""RTF, with the font of each run, which the libraries for it do not give."""

import codecs
import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from tshol.extract.documents.composer import Composer, Kind
from tshol.extract.extracted import Unreadable

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)", re.DOTALL
)
_UNIT = re.compile(rb"\\u(-?\d{1,10})")
_STAND_IN = rb"(?:\\'[0-9a-fA-F]{2}|[^\\{}\r\n])"
_UNIT_RUNS = {
    n: re.compile(rb"(?:\\u-?\d{1,10}+ ?+%s{%d}[\r\n]*+){1,1000}+" % (_STAND_IN, n))
    for n in range(4)
}
"""By the number of stand-ins. Nearly all of a Tibetan file is such runs, so each is one step."""
_MOST_DEPTH = 1000
_CODE_PAGES = {
    **{0: 1252, 2: 1252, 77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253},
    **{162: 1254, 163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250},
}
"""By a font's charset."""
_CODECS = {936: "gb18030", 54936: "gb18030", 10000: "mac_roman", 65001: "utf-8"}
_CHARACTERS = {
    **{"line": "\n", "page": "\n", "column": "\n", "tab": "\t", "emdash": "—", "endash": "–"},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "bullet": "•"},
    **{"emspace": " ", "enspace": " ", "qmspace": " ", "~": "\xa0", "_": "-"},
}
_SKIPPED = set(
    """colortbl pict objdata fldinst header headerl headerr headerf footer footerl footerr footerf
    listtext pntext pntxta pntxtb nonshppict shprslt sp xe tc ftnsep ftnsepc aftnsep aftnsepc
    annotation nonesttables revtbl filetbl""".split()
)
_ENTERED = {"shpinst", "footnote", "ud", "do", "nesttableprops"}
"""Groups that are read even when \\* says that they may be skipped."""
_PROPERTIES = {"title", "author", "subject", "keywords"}
_ENDS = {"par", "sect", "\n", "\r", "cell", "nestcell", "row"}


class _Target(Enum):
    TEXT = auto()
    NOTHING = auto()
    FONTS = auto()
    STYLES = auto()
    INFO = auto()
    ANSI_COPY = auto()
    """Its Unicode copy follows in \\ud."""


@dataclass(slots=True)
class _Group:
    target: _Target = _Target.TEXT
    font: int | None = None
    script: str = ""
    """Word keeps a font for each class of characters, and \\af sets that of this class."""
    double_byte_font: int | None = None
    fallback: int = 1
    """How many characters stand in for each \\u, for readers that lack Unicode."""
    hidden: bool = False
    deleted: bool = False
    style: int = 0
    kind: Kind | None = None
    property: str = ""
    outer: _Target = _Target.TEXT
    aside: str = ""
    """The word that opened an aside in this very group."""


def read_rtf(body: bytes, out: Composer) -> None:
    start = body.find(b"{\\rtf", 0, 1024)
    if start < 0:
        raise Unreadable("the file is not RTF")
    _Reader(out).read(body, start)


class _Reader:
    def __init__(self, out: Composer) -> None:
        self._out = out
        self._groups = [_Group()]
        self._fonts: dict[int | None, str] = {}
        self._pages: dict[int | None, int] = {}
        self._styles: dict[int, str] = {}
        self._properties: dict[str, str] = {}
        self._created: dict[str, int] = {}
        self._page, self._default_font = 1252, 0
        self._bytes, self._units = bytearray(), bytearray()
        self._is_optional = False

    def read(self, body: bytes, at: int) -> None:
        skip = 0
        while token := _TOKEN.search(body, at):
            at = token.end()
            word, number, byte, symbol, brace, text = token.groups()
            if word == b"bin":
                at += max(0, int(number or 0))
            elif brace:
                skip = 0
                self._brace(brace)
                if len(self._groups) == 1:
                    break
            elif text:
                self._add_bytes(text[skip:])
                skip = max(0, skip - len(text))
            elif word == b"u" and number:
                if self._bytes:
                    self._flush()
                skip = self._groups[-1].fallback
                if skip in _UNIT_RUNS and (run := _UNIT_RUNS[skip].match(body, token.start())):
                    at, skip = run.end(), 0
                self._units += b"".join(map(_unit, _UNIT.findall(body, token.start(), at)))
            elif skip and not word:
                skip -= 1
            elif byte or (symbol and symbol in b"\\{}"):
                self._add_bytes(symbol or bytes([int(byte, 16)]))
            else:
                skip = 0
                self._word((word or symbol).decode("latin-1"), int(number) if number else None)
        else:
            self._out.omissions.append("its end: the file is cut short")
            while len(self._groups) > 1:
                self._brace(b"}")
        self._describe()

    def _describe(self) -> None:
        self._out.title = self._properties.pop("title", "")
        for name, value in self._properties.items():
            self._out.describe(name, value)
        self._out.date = "-".join(f"{self._created.get(k, 0):02}" for k in ("yr", "mo", "dy"))

    def _brace(self, brace: bytes) -> None:
        self._flush()
        self._is_optional = False
        if brace == b"{":
            if len(self._groups) > _MOST_DEPTH:
                raise RecursionError
            self._groups.append(replace(self._groups[-1], aside=""))
        elif aside := self._groups.pop().aside:
            self._out.close_aside(is_note=aside == "footnote")

    def _add_bytes(self, data: bytes) -> None:
        if data and self._groups[-1].target is not _Target.NOTHING:
            if self._units:
                self._flush()
            self._bytes += data

    def _flush(self) -> None:
        """Bytes and UTF-16 units wait to be decoded together, as a character may take several."""
        if not (self._bytes or self._units):
            return
        group = self._groups[-1]
        font = self._default_font if group.font is None else group.font
        if group.script == "dbch" and group.double_byte_font is not None:
            font = group.double_byte_font
        is_own = group.target in (_Target.TEXT, _Target.FONTS) and self._page != 65001
        page = self._pages.get(font, self._page) if is_own else self._page
        text = _decode(self._bytes, page) + self._units.decode("utf-16-be", "replace")
        self._bytes.clear()
        self._units.clear()
        self._write(text)

    def _write(self, text: str) -> None:
        group = self._groups[-1]
        font = self._default_font if group.font is None else group.font
        if group.target is _Target.TEXT and not (group.hidden or group.deleted):
            self._out.write(text, self._fonts.get(font, "").partition(";")[0].strip())
        elif group.target is _Target.FONTS:
            self._fonts[font] = (self._fonts.get(font, "") + text)[:200]
        elif group.target is _Target.STYLES:
            self._styles[group.style] = (self._styles.get(group.style, "") + text)[:200]
        elif group.target is _Target.INFO and group.property:
            known = self._properties.get(group.property, "")
            self._properties[group.property] = (known + text)[:2000]

    def _word(self, word: str, number: int | None) -> None:
        group = self._groups[-1]
        is_optional, self._is_optional = self._is_optional, word == "*"
        if word == "uc":
            group.fallback = max(0, number or 0)
            return
        self._flush()
        if group.target is _Target.NOTHING:
            return
        if word in _SKIPPED or (is_optional and word not in _ENTERED):
            group.target = _Target.NOTHING
        elif word in _CHARACTERS:
            self._write(_CHARACTERS[word])
        elif word in _ENDS:
            if group.target is _Target.TEXT and not group.deleted:
                self._out.end_paragraph(Kind.ITEM if "cell" in word else self._kind(group))
        elif word in ("footnote", "shptxt", "dptxbxtext"):
            if group.target is _Target.TEXT and not group.aside:
                group.aside = word
                self._out.open_aside()
        else:
            self._set(group, word, number)

    def _kind(self, group: _Group) -> Kind:
        name = self._styles.get(group.style, "").strip("; ").lower()
        if name == "title":
            return Kind.TITLE
        return group.kind or (Kind.HEADING if re.match(r"heading \d", name) else Kind.TEXT)

    def _set(self, group: _Group, word: str, number: int | None) -> None:
        match word:
            case "f":
                group.font, group.double_byte_font = number, None
            case "loch" | "hich" | "dbch" | "ltrch" | "rtlch":
                group.script = word
            case "af" if group.script == "loch":
                group.font = number
            case "af" if group.script == "dbch":
                group.double_byte_font = number
            case "plain":
                group.font, group.hidden, group.deleted = None, False, False
                group.script, group.double_byte_font = "", None
            case "v":
                group.hidden = number != 0
            case "deleted":
                group.deleted = number != 0
            case "pard":
                group.style, group.kind = 0, None
            case "s":
                group.style = number or 0
            case "outlinelevel" if (number or 0) < 9:
                group.kind = Kind.HEADING
            case "fonttbl":
                group.target = _Target.FONTS
            case "stylesheet":
                group.target = _Target.STYLES
            case "info":
                group.target = _Target.INFO
            case "upr":
                group.outer, group.target = group.target, _Target.ANSI_COPY
            case "ud" if group.target is _Target.ANSI_COPY:
                group.target = group.outer
            case "fcharset" if number in _CODE_PAGES:
                self._pages[group.font] = _CODE_PAGES[number]
            case "cpg" if number:
                self._pages[group.font] = number
            case "ansicpg" if number:
                self._page = number
            case "mac" | "pc" | "pca":
                self._page = {"mac": 10000, "pc": 437, "pca": 850}[word]
            case "deff":
                self._default_font = number or 0
            case "yr" | "mo" | "dy" if group.property == "creatim":
                self._created[word] = number or 0
            case _ if group.target is _Target.INFO and word in (*_PROPERTIES, "creatim"):
                group.property = word
                self._properties.pop(word, None)  # LibreOffice writes the author twice.


@lru_cache(maxsize=1 << 14)
def _unit(number: bytes) -> bytes:
    return (int(number) & 0xFFFF).to_bytes(2)


def _decode(data: bytearray, page: int) -> str:
    if data.isascii():
        return data.decode()
    if page == 1252:
        # Legacy fonts also use the five bytes that this code page leaves out.
        return data.decode("latin-1").translate(_WINDOWS)
    try:
        return codecs.decode(data, _CODECS.get(page, f"cp{page}"), "replace")
    except LookupError:
        raise Unreadable(f"it is in the unknown code page {page}") from None


_WINDOWS = {b: bytes([b]).decode("cp1252", "ignore") or chr(b) for b in range(0x80, 0xA0)}
