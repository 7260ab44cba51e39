"""A page that its scripts would fill, and the article that it may carry as data."""

import html
import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tshol.extract.html.class_hints import Hint
from tshol.extract.html.layout import Box, Layout, Line
from tshol.extract.html.main_text import weight
from tshol.extract.html.scripts import Literal, literals
from tshol.text.language import tibetan_share

_LONGEST_MENU_ITEM = 30
_SHORTEST_ARTICLE = 100
_NEAR = 12
_WAITING = re.compile(
    r"^\W*loading\b.{0,20}$|^\W*please wait|(?:enable|requires?|needs?|turn on) javascript"
    r"|javascript (?:is )?(?:enabled|required|disabled)|\{\{[^{}]*+\}\}"
    "|加[载載]中|正在加[载載]|载入中|請稍[候等後]|请稍[候等后]|[启啟开]用 ?javascript"
    "|^.{0,25}(?:སྒུག་རོགས|(?:ལེན|འཇུག|སྣོན)་བཞིན).{0,15}$"
)
_MOUNT = "#app,#root,#__next,#__nuxt,#___gatsby,#q-app,app-root,router-view,[ng-view],[ui-view]"
_ACCESSORY = re.compile(r"search|modal|overlay|menu|nav|foot|comment|share|top|^ad|^fb-")
_MEDIA = "img,video,audio,iframe,frame,embed,object,input"
_BODY_KEY = re.compile(
    r"(?:article|post|news|rich|full|main)?_?(?:body|content|text|html|detail)s?(?:_?html|_?bo)?"
    r"|rendered|paragraphs|markdown|content_noencode"
)
_TITLE_KEY = re.compile(r"headline|(?:article|post|news)?_?title")
_DATE_KEY = re.compile(r"(?:date_?)?(?:publish|pub|creat|post)(?:ed|e)?_?(?:at|date|time)?|date")
_CODE = re.compile(r"<(script|style)\b.*?(?:</\1\s*>|\Z)", re.IGNORECASE | re.DOTALL)
_BLOCK_TAG = re.compile(
    r"</?(?:p|div|section|br|h[1-6]|li|t[dhr]|blockquote)\b[^<>]*+>", re.IGNORECASE
)
_TAG = re.compile(r"</?[a-zA-Z!][^<>]*+>")


class Article(NamedTuple):
    layout: Layout
    title: str
    date: str
    """As it is written."""
    is_declared: bool
    """The page calls it its article, in schema.org's terms."""


def is_shell(tree: LexborHTMLParser, layout: Layout, main: list[int]) -> bool:
    """For a page with little text: whether it waits for its scripts, or is simply short."""
    own = [layout.lines[number] for number in main if layout.lines[number].box.tag != "noscript"]
    waiting = [line for line in own if _WAITING.search(line.text.lower())]
    rest = [line for line in own if line not in waiting and line.box.tag != "h1"]
    if sum(weight(line.text) for line in rest) > _LONGEST_MENU_ITEM:
        return False
    if all("json" in script.attrs.sget("type") for script in tree.tags("script")):
        return False
    if waiting or any(not node.text().strip() for node in _places(tree, _MOUNT)[:_NEAR]):
        return True
    if rest or any(weight(link.text().strip()) > _LONGEST_MENU_ITEM for link in tree.tags("a")):
        return False
    if not layout.lines and not tree.css_first(_MEDIA):
        return True
    # A menu, and an empty place for the text.
    return not any(box.tag in ("main", "article") for box in layout.boxes) and any(
        next(place.iter(), None) is None and not place.text().strip()
        for place in _places(tree, "main,article,div[id],section[id],div[class*=content]")
        if not _ACCESSORY.search(place.id or "")
    )


def _places(tree: LexborHTMLParser, selector: str) -> list[LexborNode]:
    """No text is awaited in a menu."""
    if not (found := tree.css(selector)):
        return []
    in_menus = {node.mem_id for node in tree.css(f"nav :is({selector})")}
    return [node for node in found if node.mem_id not in in_menus]


def embedded_article(scripts: list[str]) -> Article | None:
    """From JSON-LD, or from the state that a framework leaves for its scripts."""
    found = [literal for code in scripts for literal in literals(code)]
    bodies = {n: _paragraphs(each.text) for n, each in enumerate(found) if _may_be_body(each)}
    if not bodies:
        return None
    best = max(bodies, key=lambda n: (found[n].key == "articlebody", sum(map(weight, bodies[n]))))
    key, paragraphs = found[best].key, bodies[best]
    if len(paragraphs) == 1 and key in ("text", "paragraphs"):
        # An editor that stores each paragraph apart.
        parts = [number for number in bodies if found[number].key == key]
        best, paragraphs = parts[0], [text for number in parts for text in bodies[number]]
    if sum(map(weight, paragraphs)) < (1 if key == "articlebody" else _SHORTEST_ARTICLE):
        return None
    box = Box("body", None, 0, len(paragraphs), hint=Hint.CONTENT)
    layout = Layout([Line(text, 0, box, False) for text in paragraphs], [box])
    # An article's title and date mostly come before its text.
    near = [*reversed(found[max(best - _NEAR, 0) : best]), *found[best + 1 : best + _NEAR]]
    title, date = (
        next((text for name, text in near if pattern.fullmatch(name)), "")
        for pattern in (_TITLE_KEY, _DATE_KEY)
    )
    return Article(layout, " ".join(_paragraphs(title)), date, key == "articlebody")


def _may_be_body(literal: Literal) -> bool:
    if literal.key:
        return _BODY_KEY.fullmatch(literal.key) is not None
    return len(literal.text) >= _SHORTEST_ARTICLE and tibetan_share(literal.text) > 0.5


def _paragraphs(markup: str) -> list[str]:
    """Without the parser, since the cost of parsing was judged before this was unescaped."""
    if "<" not in markup and "&lt;/" in markup:
        markup = html.unescape(markup)
    if _BLOCK_TAG.search(markup):
        markup = _BLOCK_TAG.sub("\n", _CODE.sub("", markup).replace("\n", " "))
    lines = html.unescape(_TAG.sub("", markup)).replace("\0", "").split("\n")
    return [" ".join(words) for line in lines if (words := line.split())]
