"""The links that a browser follows or loads as pages, and those that scripts spell out."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from urllib.parse import unquote

from ada_url import join_url
from selectolax.lexbor import LexborHTMLParser, LexborNode

from tshol.extract.extracted import Link
from tshol.extract.html import scripts
from tshol.extract.html.elements import EMBEDDING, Elements
from tshol.files.file_types import DOCUMENT_TYPES, FileType, media_type, served_type, type_by_name
from tshol.urls.normalize import normalize_url

_LONGEST_ANCHOR_TEXT = 200
_LINK_TAG = re.compile("<(?:[aA]|i?frame|I?FRAME)")
_NODES_READ = 10
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml")
_RESOURCES = frozenset({"stylesheet", "preload", "icon", "preconnect", "dns-prefetch"})
_PAGE_RELATIONS = frozenset({"alternate", "next", "prev", "previous"})


_new_link = partial(tuple.__new__, Link)
"""Twice as quick as `Link(...)`, which a crawl would call for every link of every page."""


MENU_MARK = "data-tshol-menu"
"""On a link that stands for those of a menu."""
Anchor = tuple[str | None, str, str, bool]
"""The address as it is written, and then as in `Link`."""


def read_anchor(node: LexborNode, attributes: Mapping[str, str | None]) -> Anchor:
    get = attributes.get
    text = " ".join(node.text().split() or (get("title") or "").split())
    return (
        get("xlink:href") if (href := get("href")) is None else href,
        text[:_LONGEST_ANCHOR_TEXT],
        (get("hreflang") or get("lang") or "").lower(),
        "nofollow" in rel.lower() if (rel := get("rel")) else False,
    )


class PageLinks:
    """Iterating gives each URL once. The page's body is read only when that is first done."""

    def __init__(
        self, elements: Elements, url: str, charset: str, menus: Sequence[list[Anchor]] = ()
    ) -> None:
        self._menus = menus
        self.feeds: list[str] = []
        self.canonical: str | None = None
        self._base = _base(elements, url)
        self._charset = charset
        self._links: dict[str, Link] = {}
        self._unread: Elements | None = elements
        for link in elements.by_tag["link"]:
            self._add_relation(link)

    def __iter__(self) -> Iterator[Link]:
        if self._unread is not None:
            elements, self._unread = self._unread, None
            clickable = self._add_anchors(elements)
            self._add_written(elements)
            for markup in self._add_embedded(clickable + elements.others):
                # Inline documents inside this one are not entered, which bounds the work.
                inner = Elements(LexborHTMLParser(markup))
                frame = PageLinks(inner, self._base, "utf-8")
                frame._links = self._links
                frame._add_embedded(frame._add_anchors(inner) + inner.others)
        return iter(self._links.values())

    def resolve(self, href: str) -> str | None:
        return normalize_url(href, self._base, self._charset)

    def add(self, href: str | None, text: str = "", lang: str = "", nofollow: bool = False) -> None:
        url = None if href is None else normalize_url(href, self._base, self._charset)
        if url is None:
            return
        if known := self._links.get(url):
            text, lang = known.text or text, known.lang or lang
            nofollow = known.nofollow and nofollow
        self._links[url] = _new_link((url, text, lang, nofollow))

    def add_scripted(self, code: str, text: str = "", nofollow: bool = False) -> None:
        for href in scripts.addresses(code):
            self.add(href, text[:_LONGEST_ANCHOR_TEXT], "", nofollow)

    def replace_texts(self, texts: Iterable[str]) -> None:
        pairs = zip(self, texts, strict=True)
        self._links = {link.url: link._replace(text=text) for link, text in pairs}

    def _add_relation(self, link: LexborNode) -> None:
        relation = link.attrs.sget("rel")
        if relation in _RESOURCES:
            return
        relations = relation.lower().split()
        if "canonical" in relations:
            self.canonical = self.canonical or self.resolve(link.attrs.sget("href"))
        elif not _PAGE_RELATIONS.isdisjoint(relations) and "stylesheet" not in relations:
            get = link.attributes.get
            declared = media_type(get("type") or "")
            if served_type(declared) in DOCUMENT_TYPES:
                self.add(get("href"), lang=(get("hreflang") or "").lower())
            elif declared in _FEED_TYPES and (href := get("href")):
                self.feeds += filter(None, [self.resolve(href)])

    def _add_anchors(self, elements: Elements) -> list[LexborNode]:
        """Returns those that have a click handler."""
        clickable = []
        # Pages repeat their menus, for wide and for narrow screens.
        settled: set[str | None] = set()
        menus = iter(self._menus)
        for node in elements.by_tag["a"]:
            attributes = node.attributes
            if attributes.get("onclick"):
                clickable.append(node)
            anchors = (
                next(menus, ()) if MENU_MARK in attributes else [read_anchor(node, attributes)]
            )
            for href, text, lang, nofollow in anchors:
                if href in settled and not lang:
                    continue
                if href and href[0] in "jJ" and href[:11].lower() == "javascript:":
                    self.add_scripted(unquote(href[11:]), text, nofollow)
                elif text and not nofollow:
                    settled.add(href)
                self.add(href, text, lang, nofollow)
        return clickable

    def _add_written(self, elements: Elements) -> None:
        for code in scripts.inline_scripts(elements):
            if "document.write" in code and _LINK_TAG.search(code):
                for href, text in scripts.written_links(code):
                    self.add(href, " ".join(text.split())[:_LONGEST_ANCHOR_TEXT])

    def _add_embedded(self, elements: list[LexborNode]) -> list[str]:
        """Image maps, frames, objects and click handlers. Returns the documents held inline."""
        inline = []
        for element in elements:
            get = element.attributes.get
            if (code := get("onclick")) and scripts.addresses(code):
                # A handler may be on a box that holds much, so only its first text is read.
                texts = (node.text_content or "" for node in element.traverse(include_text=True))
                words = next(filter(None, map(str.split, islice(texts, _NODES_READ))), [])
                self.add_scripted(code, " ".join(words), "nofollow" in (get("rel") or "").lower())
            if element.tag not in EMBEDDING:
                continue
            if element.tag == "area":
                text = " ".join((get("alt") or "").split())[:_LONGEST_ANCHOR_TEXT]
                self.add(get("href"), text, "", "nofollow" in (get("rel") or "").lower())
            elif element.tag == "iframe" and (markup := get("srcdoc")):
                inline.append(markup)
            elif source := get("data" if element.tag == "object" else "src"):
                is_media = type_by_name(source.partition("?")[0]) is FileType.MEDIA
                if served_type(get("type") or "") in DOCUMENT_TYPES and not is_media:
                    self.add(source)
        return inline


def _base(elements: Elements, url: str) -> str:
    for base in elements.by_tag["base"]:
        if "href" in base.attrs:
            try:
                joined = join_url(url, base.attrs.sget("href"))
            except ValueError:
                break
            return url if joined.startswith(("data:", "javascript:")) else joined
    return url
