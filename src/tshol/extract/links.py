"""The links that a browser without scripts follows, or loads as pages."""

import re
from dataclasses import dataclass, field

from ada_url import join_url
from selectolax.lexbor import LexborHTMLParser, LexborNode

from tshol.extract.extracted import Link
from tshol.extract.urls import normalize_url

_LONGEST_ANCHOR_TEXT = 200
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml")
_PAGE_TYPES = ("text/html", "application/xhtml+xml", "application/pdf", "text/plain")
_PAGE_RELATIONS = frozenset({"alternate", "next", "prev", "previous"})
_MEDIA = re.compile(
    r"\.(?:swf|flv|mp[34g]|m4[av]|wm[av]|wav|avi|mov|rm|og[gv]|webm|mid|jpe?g|png|gif|svg)(?:$|\?)",
    re.IGNORECASE,
)
_EMBEDDED = {"frame": "src", "iframe": "src", "embed": "src", "object": "data"}


@dataclass(slots=True)
class PageLinks:
    base: str
    charset: str
    links: dict[str, Link] = field(default_factory=dict)
    feeds: list[str] = field(default_factory=list)
    canonical: str | None = None

    def resolve(self, href: str) -> str | None:
        return normalize_url(href, self.base, self.charset)

    def add(self, href: str | None, text: str = "", lang: str = "", nofollow: bool = False) -> None:
        url = None if href is None else normalize_url(href, self.base, self.charset)
        if url is None:
            return
        known = self.links.get(url)
        if known is None:
            self.links[url] = Link(url, text, lang, nofollow)
        elif lang or known.nofollow or not known.text:
            merged = (known.text or text, known.lang or lang, known.nofollow and nofollow)
            self.links[url] = Link(url, *merged)


def read_links(tree: LexborHTMLParser, url: str, charset: str) -> PageLinks:
    found = PageLinks(_base(tree, url), charset)
    for link in tree.tags("link"):
        _add_relation(found, link)
    for element in _add_elements(found, tree):
        # The frames of such a document are not entered in turn, which bounds the work.
        inner = LexborHTMLParser(element.attrs.sget("srcdoc"))
        _add_elements(PageLinks(_base(inner, found.base), "utf-8", found.links), inner)
    return found


def _base(tree: LexborHTMLParser, url: str) -> str:
    for base in tree.tags("base"):
        if "href" in base.attrs:
            try:
                joined = join_url(url, base.attrs.sget("href"))
            except ValueError:
                break
            return url if joined.startswith(("data:", "javascript:")) else joined
    return url


def _add_relation(found: PageLinks, link: LexborNode) -> None:
    relations = link.attrs.sget("rel").lower().split()
    if "canonical" in relations:
        found.canonical = found.canonical or found.resolve(link.attrs.sget("href"))
    elif not _PAGE_RELATIONS.isdisjoint(relations) and "stylesheet" not in relations:
        get = link.attributes.get
        media_type = (get("type") or "text/html").partition(";")[0].strip().lower()
        if media_type in _PAGE_TYPES:
            found.add(get("href"), lang=(get("hreflang") or "").lower())
        elif media_type in _FEED_TYPES and (feed := found.resolve(get("href") or "#")):
            found.feeds.append(feed)


def _add_anchors(found: PageLinks, tree: LexborHTMLParser) -> None:
    # Pages repeat their menus, for wide and for narrow screens.
    settled: set[str | None] = set()
    for anchor in tree.tags("a"):
        attributes = anchor.attrs
        href = attributes.get("href")
        if href in settled:
            continue
        text = anchor.text().strip()[:_LONGEST_ANCHOR_TEXT] or attributes.get("title") or ""
        lang = attributes.get("hreflang") or attributes.get("lang") or ""
        nofollow = "rel" in attributes and "nofollow" in attributes.sget("rel").lower()
        if href is None:
            href = anchor.attributes.get("xlink:href")
        elif text and not nofollow:
            settled.add(href)
        found.add(href, " ".join(text.split())[:_LONGEST_ANCHOR_TEXT], lang.lower(), nofollow)


def _add_elements(found: PageLinks, tree: LexborHTMLParser) -> list[LexborNode]:
    """Returns the frames whose documents are written inline."""
    _add_anchors(found, tree)
    inline = []
    for element in tree.css("area,frame,iframe,embed,object"):
        get = element.attributes.get
        if element.tag == "area":
            nofollow = "nofollow" in (get("rel") or "").lower()
            found.add(get("href"), (get("alt") or "")[:_LONGEST_ANCHOR_TEXT], "", nofollow)
        elif element.tag == "iframe" and get("srcdoc"):
            inline.append(element)
        elif source := get(_EMBEDDED[element.tag or ""]):
            media_type = (get("type") or "text/html").lower()
            if media_type.startswith(_PAGE_TYPES) and not _MEDIA.search(source):
                found.add(source)
    return inline
