"""A page's visible text as lines, and the boxes that hold them: one walk over the tree."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from tshol.extract.hints import Hint, hint_of

_INLINE, _TEXT, _BLOCK, _ANCHOR, _BREAK, _SKIPPED = range(6)
_BLOCKS = """
    address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main marquee
    menu nav noscript ol p plaintext pre section summary table td th tr ul xmp
"""
_NOT_TEXT = """
    -comment applet audio button canvas datalist embed iframe img input link meta noembed noframes
    object rp rt script select source style svg template textarea title video wbr annotation
"""
_KINDS = {
    **dict.fromkeys(_BLOCKS.split(), _BLOCK),
    **dict.fromkeys(_NOT_TEXT.split(), _SKIPPED),
    "-text": _TEXT,
    "a": _ANCHOR,
    "br": _BREAK,
}
_TAG_HINTS = {
    **dict.fromkeys(("aside", "dialog", "figcaption", "marquee", "nav", "noscript"), Hint.CHROME),
    **dict.fromkeys(("header", "footer"), Hint.BYLINE),
}
_PREFORMATTED = frozenset({"pre", "listing", "plaintext", "xmp"})
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
# An inline element that is longer than this is no label, but was left unclosed.
_LONGEST_LABEL = 300


@dataclass(slots=True, eq=False)
class Box:
    """A block element. It holds the lines from `start` up to `end`."""

    tag: str
    names: str
    hint: Hint
    parent: "Box | None"
    start: int
    end: int = 0


@dataclass(slots=True)
class Line:
    text: str
    linked: float
    """The share of the text that lies in links."""
    box: Box
    continues: bool
    """Whether only a line break, and no paragraph's end, comes before it."""


@dataclass(slots=True)
class Layout:
    lines: list[Line] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    """Those that hold text, each before its parent."""
    labels: list[tuple[int, Box, str]] = field(default_factory=list)
    """Machine-readable times and inline bylines, each with its line's number and its box."""
    styles: set[str] = field(default_factory=set)
    """Inline CSS, which may name fonts."""


def lay_out(body: LexborNode, *, everything: bool = False) -> Layout:
    """Navigation and hidden elements are passed over, unless `everything` is asked for.

    This is the hot loop of extraction, so it is one function, without recursion.
    """
    layout = Layout()
    lines = layout.lines
    box = Box("body", "", Hint.NONE, None, 0)
    pieces: list[str] = []
    linked = links_open = preformatted = 0
    continues = False

    def end_line(*, paragraph: bool) -> None:
        nonlocal linked, continues
        written = "".join(pieces)
        pieces.clear()
        for part in written.split("\n") if preformatted else (written,):
            if text := " ".join(part.split()):
                lines.append(Line(text, min(linked / len(text), 1), box, continues))
            continues = bool(text)
        continues = continues and not paragraph
        linked = 0

    ancestors: list[tuple[LexborNode, int]] = []
    node = body.first_child
    while True:
        if node is None:
            if not ancestors:
                break
            node, kind = ancestors.pop()
            if kind == _BLOCK:
                if pieces:
                    end_line(paragraph=True)
                continues = False
                preformatted -= box.tag in _PREFORMATTED
                box.end = len(lines)
                if box.end > box.start:
                    layout.boxes.append(box)
                box = box.parent or box
            elif kind == _ANCHOR:
                links_open -= 1
            node = node.next
            continue

        tag = node.tag or ""
        kind = _KINDS.get(tag, _INLINE)
        if kind == _TEXT:
            text = node.text_content or ""
            if pieces or not text.isspace():
                pieces.append(text)
                if links_open:
                    linked += len(text.strip())
        elif kind == _BREAK:
            end_line(paragraph=False)
        elif kind != _SKIPPED:
            child = node.first_child
            hint, names = Hint.NONE, ""
            attributes = node.attributes if child is not None or tag == "time" else None
            if attributes:
                get = attributes.get
                names = f"{get('class') or ''} {get('id') or ''} {get('itemprop') or ''}"
                hint = hint_of(f"{names} {get('role')}" if "role" in attributes else names)
                if style := get("style"):
                    layout.styles.add(style)
                if (style and _HIDING_STYLE.search(style)) or "hidden" in attributes:
                    hint = Hint.HIDDEN
                if tag == "font" and (face := get("face")):
                    layout.styles.add(f"font-family:{face}")
                elif tag == "time" and (time := get("datetime")) and "modif" not in names:
                    layout.labels.append((len(lines), box, time))
            if (hint is Hint.HIDDEN or tag == "nav") and not everything:
                child = None
            if kind == _BLOCK:
                if pieces and hint is not Hint.HIDDEN:
                    end_line(paragraph=True)
                if child is not None:
                    continues = False
                    box = Box(tag, names, hint or _TAG_HINTS.get(tag, hint), box, len(lines))
                    preformatted += tag in _PREFORMATTED
            elif child is not None:
                if Hint.BYLINE <= hint < Hint.HIDDEN and not pieces:
                    label = node.text()
                    if len(label) < _LONGEST_LABEL:
                        child = None
                        if hint is Hint.BYLINE:
                            layout.labels.append((len(lines), box, " ".join(label.split())))
                if kind == _ANCHOR and child is not None:
                    if attributes and "href" in attributes:
                        links_open += 1
                    else:
                        kind = _INLINE
            if child is not None:
                ancestors.append((node, kind))
                node = child
                continue
        node = node.next

    end_line(paragraph=True)
    box.end = len(lines)
    layout.boxes.append(box)
    return layout
