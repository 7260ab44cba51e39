"""What a page declares about itself in its title, meta, link, script and style elements."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser

from tshol.extract.html.elements import Elements
from tshol.extract.html.scripts import Literal, literals

_ROBOT_NAMES = ("robots", "tshol")
# A setting keeps its value, so that "max-image-preview: none" is not read as "none".
_DIRECTIVE = re.compile(r"max-[a-z-]+\s*:\s*\w+|[a-z]+")
_LONGEST_DIRECTIVES = 500
_LANGUAGE_FIELDS = ("content-language", "language", "dc.language", "og:locale")
_LANGUAGE_TAG = re.compile(r"[a-z]{2,8}(?:-[a-z0-9]{1,8}){0,3}")
# The HTML Standard's "shared declarative refresh steps".
_REFRESH = re.compile(
    r"\s*+(?=[\d.])(\d*+)[\d.]*+(?:$|(?=[\s;,])\s*+[;,]?\s*+(?:url\s*+=\s*+)?(.*))",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
_AUTHOR = re.compile(r'"author"\s*:[\s\[]*\{[^{}]{0,300}?"name"\s*:\s*("(?:[^"\\]|\\.){1,500}")')
_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_FONT_FAMILY = re.compile(r"font(?:-family|(?<=--font)[\w-]{1,40})? ?:([^;}{]+)")
_LONGEST_FAMILY = 300
_TIBETAN_FONT = re.compile(
    "tibet|himalaya|jomolhari|kailasa|kokonor|monlam|qomolangma|uchen|ddc|sambhota|dedris|tcrc"
    "|youtso|yagpo|bzd|banzhida|tongyuan|sugthung|drutsa|betsu|dzongkha|wangdi|joyig|xtashi"
    "|藏|班智达|同元|珠穆朗玛|[ཀ-ཬ]",
    re.IGNORECASE,
)
_MOST_FONTS = 12


@dataclass(slots=True)
class Head:
    title: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    """The first value of each meta element, by its name in lower case."""
    robots: set[str] = field(default_factory=set)
    refresh: tuple[int, str] | None = None
    languages: tuple[str, ...] = ()
    styles: list[str] = field(default_factory=list)


def read_head(tree: LexborHTMLParser, elements: Elements) -> Head:
    head = Head()
    for title in elements.by_tag["title"]:
        if title.parent and title.parent.tag in ("head", "body", "div", "td", "center", "form"):
            head.title = " ".join(title.text().split())
            break
    for meta in elements.by_tag["meta"]:
        get = meta.attributes.get
        name = get("name") or get("property") or get("http-equiv") or get("itemprop")
        if name and (content := get("content")):
            name = name.strip().lower()
            head.fields.setdefault(name, content)
            if name in _ROBOT_NAMES or name == "x-robots-tag":
                directives = _DIRECTIVE.findall(content[:_LONGEST_DIRECTIVES].lower())
                head.robots.update("".join(directive.split()) for directive in directives)
            if head.refresh is None and (get("http-equiv") or "").lower() == "refresh":
                head.refresh = parse_refresh(content)
    if "article:published_time" not in head.fields or "author" not in head.fields:
        for script in elements.by_tag["script"]:
            if script.attrs.get("type") == "application/ld+json":
                _read_linked_data(script.text(), head.fields)
    head.styles = [style.text() for style in elements.by_tag["style"]]
    claims = [head.fields.get(name) for name in _LANGUAGE_FIELDS]
    for element in filter(None, (tree.body, tree.root)):
        get = element.attributes.get
        claims[:0] = [get("lang"), get("xml:lang")]
        head.styles.append(get("style") or "")
    tags = _LANGUAGE_TAG.findall(",".join(filter(None, claims))[:200].lower().replace("_", "-"))
    head.languages = tuple(dict.fromkeys(tags))
    return head


def _read_linked_data(data: str, fields: dict[str, str]) -> None:
    if published := _PUBLISHED.search(data):
        fields.setdefault("datepublished", published[1].replace("\\/", "/"))
    if author := _AUTHOR.search(data):
        fields.setdefault("author", next(literals(author[1]), Literal("", "")).text)


def parse_refresh(content: str) -> tuple[int, str] | None:
    """The delay in seconds and the URL, as written, of a meta refresh or a Refresh header."""
    match = _REFRESH.match(content)
    if not match:
        return None
    url = match[2] or ""
    if url[:1] in ("'", '"'):
        url = url[1:].partition(url[0])[0]
    return int(match[1][:9] or 0), url


def tibetan_fonts(styles: Iterable[str]) -> tuple[str, ...]:
    """The fonts for Tibetan that pieces of CSS name."""
    if not (css := ";".join(styles).replace("FONT-FAMILY", "font-family")):
        return ()
    families = {family[:_LONGEST_FAMILY] for family in _FONT_FAMILY.findall(css)}
    names = {name for family in families for name in _tibetan_names(family)}
    return tuple(sorted(names)[:_MOST_FONTS])


@lru_cache(maxsize=1 << 10)
def _tibetan_names(family: str) -> list[str]:
    # The shorthand property puts sizes before the first name, and a variable is no font.
    names = re.sub(r"^.*\d(?:px|pt|r?em|%)\S* |!important|var\([\w -]*|\)", "", family).split(",")
    return [name.strip(" \t\r\n'\"")[:60] for name in names if _TIBETAN_FONT.search(name)]
