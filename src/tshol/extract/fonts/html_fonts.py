"""The font of each text in HTML, and the step that converts legacy ones before extraction."""

import html
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from tshol.extract.fonts.conversion import GAP, FontConverter, Run
from tshol.extract.fonts.recognition import is_legacy_name
from tshol.extract.fonts.tables import FontTables, font_key

_DECLARATION = re.compile(r"(?<![\w-])font(-family)?\s*:([^;}<>]{1,200})", re.IGNORECASE)
_SIZE = re.compile(r"^[^,'\"]*\d(?:px|pt|r?em|%)\S*\s")
# It starts with a literal, for which `re` scans quickly.
_MENTION = re.compile(
    rb"""font(?:((?:-family)?\s*:(?:&\w+;|[^;}<>,]){1,100})
    |(?<=<font)(?=[^<>]*?face\s*=\s*["']?([^"'<>,]{1,100})))""",
    re.VERBOSE,
)
_LONGEST_MENTION = 1000
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_NOT_SHOWN = ("script", "style", "head", "template")


def _first_family(families: str) -> str:
    """The others are fallbacks, which the author did not see."""
    first = families.partition(",")[0].strip(" \t\r\n'\"")
    return " ".join(re.split(r"['\"!]", first)[0].split())


def _declared_font(css: str) -> str:
    font = ""
    for family, value in _DECLARATION.findall(css):
        font = _first_family(value if family else _SIZE.sub("", value))
    return "" if font.lower() in ("inherit", "unset") else font


@lru_cache(maxsize=1 << 8)
def _mentioned_font(style: bytes, face: bytes) -> str:
    if face:
        return _first_family(face.decode(errors="replace"))
    return _declared_font("font" + html.unescape(style.decode(errors="replace")))


def named_fonts(markup: bytes) -> list[str]:
    """Found without parsing, in lower case."""
    mentions = dict.fromkeys(_MENTION.findall(markup.lower()))
    names = (_mentioned_font(style[:_LONGEST_MENTION], face) for style, face in mentions)
    return list(filter(None, dict.fromkeys(names)))


def names_legacy_font(markup: bytes, tables: FontTables) -> bool:
    return any(is_legacy_name(font) or font_key(font) in tables for font in named_fonts(markup))


class ElementFonts:
    """Of two rules the more specific holds, and among equals the later."""

    def __init__(self, tree: LexborHTMLParser, sheets: Iterable[str] = ()) -> None:
        css = _COMMENT.sub("", "\n".join([*sheets, *(node.text() for node in tree.tags("style"))]))
        rules: list[tuple[str, str]] = []
        for rule in css.split("}"):
            before, _, declarations = rule.rpartition("{")
            if font := _declared_font(declarations):
                rules += [(s, font) for s in re.split("[{;]", before)[-1].split(",")]
        self._by_rule: dict[int, str] = {}
        for selector, font in sorted(rules, key=lambda r: (r[0].count("#"), r[0].count("."))):
            with suppress(SelectolaxError):
                self._by_rule |= {node.mem_id: font for node in tree.css(selector.strip())}

    def own(self, element: LexborNode) -> str:
        """Empty if it inherits its font."""
        get = element.attributes.get
        return (
            _declared_font(get("style") or "")
            or self._by_rule.get(element.mem_id)
            or _first_family(get("face") or "")
        )


def _texts(tree: LexborHTMLParser) -> Iterator[tuple[LexborNode, Run]]:
    fonts = ElementFonts(tree)
    pending = [(tree.root, "")] if tree.root else []
    while pending:
        node, font = pending.pop()
        if node.is_text_node:
            yield node, Run(font, node.text_content or "")
        elif node.is_element_node and node.tag not in _NOT_SHOWN:
            font = fonts.own(node) or font
            pending += [(child, font) for child in reversed(list(node.iter(include_text=True)))]


def convert_markup(markup: bytes, tables: FontTables) -> tuple[bytes, FontConverter]:
    """The page with its text in legacy fonts converted, or else left out. Both are UTF-8."""
    tree = LexborHTMLParser(markup)
    texts = list(_texts(tree))
    converter = FontConverter((run for _, run in texts), tables)
    after_gap = False
    for node, run in texts:
        text = converter.convert(run)
        if text != run.text:
            node.replace_with("" if after_gap and text.strip() == GAP else text)
        after_gap = text.rstrip().endswith(GAP) if text.strip() else after_gap
    return (tree.html or "").encode(), converter
