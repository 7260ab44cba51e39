"""A page's visible text as lines, and the boxes that hold them: one walk over the tree."""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tshol.extract.html.class_hints import Hint, hint_of
from tshol.extract.html.elements import is_note_mark

# The kinds of node. Those from _BLOCK on make a box.
_INLINE, _TEXT, _ANCHOR, _TIME, _BUTTON, _BREAK, _SKIPPED = range(7)
_BLOCK, _PREFORMATTED, _NAVIGATION = range(7, 10)
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "summary"})
_TAGS = {
    _BLOCK: """
        address article aside blockquote caption center dd details dialog dir div dl dt fieldset
        figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main marquee
        menu noscript ol p section summary table td th tr ul
    """,
    _SKIPPED: """
        applet audio canvas datalist embed iframe img input link meta noembed noframes
        object rp rt script select source style svg template textarea title video wbr
    """,
    _PREFORMATTED: "pre listing plaintext xmp",
    _NAVIGATION: "nav",
    _ANCHOR: "a",
    _TIME: "time",
    _BUTTON: "button",
    _BREAK: "br",
}
_TAG_HINTS = {
    **dict.fromkeys(("aside", "dialog", "marquee", "nav", "noscript"), Hint.CHROME),
    **dict.fromkeys(("header", "footer", "figcaption"), Hint.BYLINE),
}
_NAMELESS = ("", Hint.NONE)
_OTHER_NAMES = frozenset({"id", "itemprop", "role"})
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_MENU = re.compile("nav|menu|drop|search|share|comment", re.IGNORECASE)
_FOLDING = re.compile(r"accordion|collaps|faq|spoiler|toggle", re.IGNORECASE)
_PANEL = re.compile(
    rf"{_FOLDING.pattern}|tab[-_s]{{0,2}}(?:pane|con|body|item)|answer|read-?more|full-?text"
    r"|\blang|tibetan|(?<![a-z])(?:bo|tib)(?![a-z])",
    re.IGNORECASE,
)
_LEAST_UNVEILED = 100
# An inline element that is longer than this is no label, but was left unclosed.
_LONGEST_LABEL = 300
_LONGEST_ICON = 1
# A header with more text than this is the opening of the text.
_LONGEST_HEADER = 600


@dataclass(slots=True, eq=False)
class Box:
    """A block element. It holds the lines from `start` up to `end`."""

    tag: str
    parent: "Box | None"
    start: int
    end: int = 0
    names: str = ""
    hint: Hint = Hint.NONE
    score: float = 0
    """How much it looks like the main text, once `main_text` has judged that."""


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


@cache
def _kinds() -> dict[int, int]:
    """By the parser's number for a tag, which is quicker to read than its name."""
    tree = LexborHTMLParser("text")
    kinds = {
        tree.create_node(tag).tag_id: kind for kind, tags in _TAGS.items() for tag in tags.split()
    }
    *_, text = tree.tags("body")[0].traverse(include_text=True)
    return kinds | {text.tag_id: _TEXT}


@lru_cache(maxsize=1 << 8)
def _opens_panel(classes: str | None, controls: str | None) -> bool:
    return not _MENU.search(f"{classes} {controls}") and bool(
        controls or _FOLDING.search(classes or "")
    )


class _Writer:
    """Gathers text into lines and boxes as the walk enters and leaves elements."""

    __slots__ = ("box", "continues", "everything", "layout", "linked", "pieces", "preformatted")

    def __init__(self, everything: bool) -> None:
        self.everything = everything
        self.layout = Layout()
        self.box = Box("body", None, 0)
        self.pieces: list[str] = []
        self.linked = 0
        self.preformatted = 0
        self.continues = False

    def end_line(self) -> None:
        written = "".join(self.pieces)
        self.pieces.clear()
        for part in written.split("\n") if self.preformatted else (written,):
            if text := " ".join(part.split()):
                linked = 1 if self.linked >= len(text) else self.linked / len(text)
                self.layout.lines.append(Line(text, linked, self.box, self.continues))
            self.continues = bool(text)
        self.linked = 0

    def describe(self, node: LexborNode) -> tuple[str, Hint]:
        """An element's names and their hint. Its style is noted on the way."""
        attributes = node.attributes
        if not attributes:
            return _NAMELESS
        get = attributes.get
        names = get("class") or ""
        if len(attributes) == 1 and names:
            return names, hint_of(names)
        if not _OTHER_NAMES.isdisjoint(attributes):
            names = " ".join(filter(None, (names, get("id"), get("itemprop"), get("role"))))
        if face := get("face"):
            self.layout.styles.add(f"font-family:{face}")
        if style := get("style"):
            self.layout.styles.add(style)
        if "hidden" in attributes or (style and _HIDING_STYLE.search(style)):
            return names, Hint.HIDDEN
        return names, hint_of(names)

    def close_box(self, node: LexborNode) -> None:
        """For a box that holds text. Most hold none, and their attributes are never read."""
        box, layout = self.box, self.layout
        box.names, hint = self.describe(node)
        box.end = len(layout.lines)
        if not hint and box.tag not in _TAG_HINTS:
            layout.boxes.append(box)
            return
        if hint is Hint.HIDDEN and self.is_shown_later(node):
            hint = hint_of(box.names)
        box.hint = hint or _TAG_HINTS.get(box.tag, hint)
        if box.tag == "header" and not hint:
            opening = layout.lines[box.start : box.start + _LONGEST_HEADER + 1]
            if sum(len(line.text) for line in opening if not line.linked) > _LONGEST_HEADER:
                box.hint = hint
        if hint is Hint.HIDDEN and not self.everything:
            del layout.lines[box.start :]
            while layout.boxes and layout.boxes[-1].start >= box.start:
                layout.boxes.pop()
            while layout.labels and layout.labels[-1][0] > box.start:
                layout.labels.pop()
        else:
            layout.boxes.append(box)

    def is_shown_later(self, node: LexborNode) -> bool:
        """Whether a hidden box is a closed panel, or waits only for the page to load."""
        box, lines, get = self.box, self.layout.lines, node.attributes.get
        hint = hint_of(box.names)
        if hint >= Hint.BYLINE or box.tag in _TAG_HINTS:
            return False
        if _PANEL.search(box.names) or get("hidden") == "until-found" or get("lang"):
            return True
        prose = sum(len(line.text) for line in lines[box.start : box.start + 50] if not line.linked)
        if "visibility" in (get("style") or "") or hint is Hint.CONTENT:
            # A copy of the text for machines is marked up with itemprop.
            return prose >= _LEAST_UNVEILED and not get("itemprop")
        if not (box.start and box.parent and prose):
            return False
        before = lines[box.start - 1].box
        is_headed = before.tag == "dt" or (before.tag in HEADINGS and before.tag != "h1")
        parent = node.parent
        return box.start > box.parent.start and (
            is_headed or bool(parent and _FOLDING.search(parent.attrs.sget("class")))
        )

    def is_heading(self, control: LexborNode) -> bool:
        """Whether a button or a link only opens the section that it names."""
        if self.box.tag in HEADINGS or self.box.tag == "dt":
            stays = control.attrs.sget("href", "#").startswith(("#", "javascript:"))
            return stays and not self.pieces and len(control.text().strip()) > _LONGEST_ICON
        if control.tag != "button":
            return False
        get = control.attributes.get
        return not get("aria-haspopup") and _opens_panel(get("class"), get("aria-controls"))

    def close_inline(self, node: LexborNode, first_piece: int) -> None:
        """Take an element's text back if it is hidden, or a label that opens a line."""
        _, hint = self.describe(node)
        if not hint or hint is Hint.CONTENT:
            return
        text = "".join(self.pieces[first_piece:])
        if hint is Hint.HIDDEN:
            if self.everything:
                return
        elif len(text) > (_LONGEST_ICON if first_piece else _LONGEST_LABEL):
            return
        elif hint is Hint.BYLINE:
            self.add_label(text)
        del self.pieces[first_piece:]
        if not first_piece:
            self.linked = 0

    def add_label(self, text: str) -> None:
        self.layout.labels.append((len(self.layout.lines), self.box, " ".join(text.split())))


def lay_out(body: LexborNode, *, everything: bool = False) -> Layout:
    """Navigation and hidden elements are passed over, unless `everything` is asked for."""
    writer = _Writer(everything)
    lines, pieces = writer.layout.lines, writer.pieces
    kind_of = _kinds().get
    links_open = 0
    # Each open element, its kind, and the numbers of lines and pieces when it was entered.
    ancestors: list[tuple[LexborNode, int, int, int]] = []
    node = body.first_child
    while node is not None or ancestors:
        if node is None:
            node, kind, first_line, first_piece = ancestors.pop()
            if kind >= _BLOCK:
                if pieces:
                    writer.end_line()
                if len(lines) > first_line:
                    writer.close_box(node)
                writer.continues = False
                writer.preformatted -= kind == _PREFORMATTED
                writer.box = writer.box.parent or writer.box
            elif kind == _ANCHOR:
                links_open -= 1
            elif len(lines) > first_line:
                writer.describe(node)
            elif len(pieces) > first_piece and not links_open and kind != _BUTTON:
                writer.close_inline(node, first_piece)
        elif (kind := kind_of(node.tag_id, _INLINE)) == _TEXT:
            text = node.text_content or ""
            if pieces or not text.isspace():
                pieces.append(text)
                if links_open:
                    writer.linked += len(text.strip())
        elif kind == _BREAK:
            writer.end_line()
        elif kind != _SKIPPED:
            child = None if kind == _NAVIGATION and not everything else node.first_child
            if kind >= _BLOCK:
                if pieces:
                    writer.end_line()
                writer.continues = False
                if child is not None:
                    writer.box = Box(node.tag or "", writer.box, len(lines))
                    writer.preformatted += kind == _PREFORMATTED
            elif kind == _TIME:
                if "modif" not in (node.attrs.get("itemprop") or node.attrs.sget("class")):
                    writer.add_label(node.attrs.sget("datetime"))
            elif kind == _ANCHOR and child is not None:
                if "href" not in node.attrs:
                    kind = _INLINE
                elif writer.box.tag in HEADINGS and writer.is_heading(node):
                    kind = _BUTTON
                elif pieces and is_note_mark(node):  # It would cut the phrase that it stands in.
                    child = None
                else:
                    links_open += 1
            elif kind == _BUTTON and not writer.is_heading(node):
                child = None
            if child is not None:
                ancestors.append((node, kind, len(lines), len(pieces)))
                node = child
                continue
        node = node.next

    writer.end_line()
    writer.box.end = len(lines)
    writer.layout.boxes.append(writer.box)
    return writer.layout
