"""Cutting a site's known menus out of a page before it is parsed, which changes no result.

Only the links of a `<nav>` are read, and it may be half of the page. It is remembered link by
link, since pages differ in one or two of them. Anything out of the ordinary stays in the page.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from tshol.extract.html.elements import Elements
from tshol.extract.html.links import MENU_MARK, Anchor, read_anchor

_PLACEHOLDER = f"<span><a {MENU_MARK}></a></span>".encode()
_LARGEST_PAGE = 512 << 10
_FEWEST_LINKS = 8
_LONGEST_PIECE = 8 << 10
_MOST_PIECES = 20_000
_LONGEST_SKELETON = 20_000
_START = re.compile(rb"""<nav(?:\s(?:[^<>"']|"[^<>"]*+"|'[^<>']*+')*+)?>""")
_TAG = re.compile(
    rb"""<(/?[a-z][a-z0-9]*+)
    (?:\s++[\w:@.-]++(?:=(?:"[^<>"]*+"|'[^<>']*+'|[^\s<>"']++))?)*+\s*+(/?)>""",
    re.VERBOSE,
)
_READ_ELSEWHERE = (b"onclick", b"font-family", b"font:", b"font :", b"face=", b"face =")
_VOID = frozenset({"img", "br", "hr", "input"})
_SHAPES = frozenset({"path", "g", "circle", "rect", "line", "polyline", "polygon", "use"})
_CONTAINERS = frozenset(
    "a b button details div em i label li ol p small span strong summary svg ul".split()
)


class _Piece(NamedTuple):
    """From one link's start to the next one's."""

    tags: str
    """Their names, such as `a path/ /a`. `?` if it is out of the ordinary."""
    anchor: Anchor | None = None


_ODD = _Piece("?")
_known: dict[int, _Piece | None] = {}
"""By hash. None for one that has been seen once, and not read."""


def cut_menus(markup: bytes) -> tuple[bytes, list[list[Anchor]]]:
    """The page with an empty, marked link in the place of each such menu, and their links."""
    kept, menus = [], []
    done = at = 0
    while len(markup) <= _LARGEST_PAGE and (at := markup.find(b"<nav", at)) >= 0:
        if (start := _START.match(markup, at)) is None:
            at += 1
            continue
        if (end := markup.find(b"</nav>", start.end())) < 0:
            break
        at = end
        if anchors := _links_of(markup[start.end() : end].split(b"<a ")):
            kept += [markup[done : start.end()], _PLACEHOLDER]
            menus.append(anchors)
            done = end
    return b"".join([*kept, markup[done:]]) if menus else markup, menus


def were_in_menus(elements: Elements, count: int) -> bool:
    """What looked like a menu may have been in a script, a comment or a drawing."""
    spans = [link.parent for link in elements.by_tag["a"] if MENU_MARK in link.attrs]
    return len(spans) == count and all(s and s.parent and s.parent.tag == "nav" for s in spans)


def _links_of(written: list[bytes]) -> list[Anchor]:
    if len(written) <= _FEWEST_LINKS:
        return []
    if len(_known) > _MOST_PIECES:
        _known.clear()
    keys = list(map(hash, written))
    keys[0] += 1  # What comes before the first link is no link.
    # Reading a menu costs more than parsing it, so that waits until it comes again.
    if (middle := keys[len(keys) // 2]) not in _known:
        _known[middle] = None
        return []
    pieces: list[_Piece] = []
    for key, piece in zip(keys, written, strict=True):
        if (known := _known.get(key)) is None:
            known = _known[key] = _read(b"<a " + piece if pieces else piece)
        if known is _ODD:
            return []
        pieces.append(known)
    skeleton = " ".join([piece.tags for piece in pieces])
    if len(skeleton) > _LONGEST_SKELETON or not _is_self_contained(skeleton):
        return []
    return [piece.anchor for piece in pieces[1:] if piece.anchor]


def _read(piece: bytes) -> _Piece:
    if len(piece) > _LONGEST_PIECE or any(map(piece.lower().__contains__, _READ_ELSEWHERE)):
        return _ODD
    tags = [(name + slash).decode() for name, slash in _TAG.findall(piece)]
    is_link = piece.startswith(b"<a ")
    if not len(tags) == piece.count(b"<") == piece.count(b">") or tags.count("a") != is_link:
        return _ODD
    link = None
    if is_link:
        tree = LexborHTMLParser(piece, options=LexborDocumentOptions.WO_EVENTS)
        link = next(iter(tree.tags("a")), None)
    return _Piece(" ".join(tags), read_anchor(link, link.attributes) if link else None)


@lru_cache(maxsize=256)
def _is_self_contained(skeleton: str) -> bool:
    """Whether the parser closes each element at its own end tag, and so none outside the menu."""
    opened = [""]
    for tag in skeleton.split():
        name, parent = tag.strip("/"), opened[-1]
        if tag[0] == "/":
            if opened.pop() != name:
                return False
        elif parent == "svg" or parent in _SHAPES:
            if name not in _SHAPES:
                return False
            opened += [] if tag[-1] == "/" else [name]
        elif name not in _VOID:
            closes_another = (
                (name == "li" and parent not in ("ul", "ol"))
                or (name in ("a", "button") and name in opened)
                or (name in ("details", "div", "ol", "p", "summary", "ul") and "p" in opened)
            )
            if tag not in _CONTAINERS or closes_another:
                return False
            opened.append(name)
        elif name == "hr" and "p" in opened:
            return False
    return opened == [""]
