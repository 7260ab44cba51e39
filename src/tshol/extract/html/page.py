"""An HTML page to its title, main text, date and links."""

import re
from collections.abc import Sequence

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, SelectolaxError

from tshol.extract.extracted import Extracted, Unreadable
from tshol.extract.html import scripts
from tshol.extract.html.author import find_author
from tshol.extract.html.doubtful_lines import doubtful_lines, is_liturgy
from tshol.extract.html.elements import Elements
from tshol.extract.html.head import Head, read_head, tibetan_fonts
from tshol.extract.html.layout import Layout, lay_out
from tshol.extract.html.links import Anchor, PageLinks
from tshol.extract.html.main_text import find_main_text, join_lines, weight
from tshol.extract.html.menus import were_in_menus
from tshol.extract.html.published_date import find_published, scripted_date
from tshol.extract.html.shell import embedded_article, is_shell
from tshol.extract.html.title import find_title
from tshol.extract.legacy_encodings import Tables, convert_legacy, unreadable_reason
from tshol.extract.template import Doubts
from tshol.text.language import Language, detect_language
from tshol.urls.normalize import normalize_url

_LONGEST_REDIRECT_DELAY = 10
_LONGEST_REDIRECT_NOTICE = 300
_SHORTEST_ARTICLE = 25
_SHORTEST_HIDDEN_ARTICLE = 150
_FEWEST_LINES = 3
_LEAST_PARALLEL_TEXT = 300
_XHTML = b"www.w3.org/1999/xhtml"
# HTML ignores the slash, so the rest of the page would be this element's content.
_SELF_CLOSED = re.compile(
    rb"<(script|style|title|textarea|iframe|object|video|audio|canvas|select|button|div|span)"
    rb"(?=[\s/])[^<>]*+(?<=/)>(?![^<]*+</(?:script|style|title|textarea|iframe)>)"
)


class MenusNeeded(Exception):
    """The page must be read with its menus in it."""


def extract_html(
    markup: bytes,
    url: str,
    encoding: str,
    tables: Tables | None,
    links: bool,
    menus: Sequence[list[Anchor]] = (),
) -> Extracted:
    """`markup` is UTF-8, whatever `encoding` the page came in. `menus` were cut out of it."""
    if markup.find(_XHTML, 0, 2048) >= 0:
        markup = _SELF_CLOSED.sub(rb"\g<0></\1>", markup)
    try:
        tree = LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
    except SelectolaxError:
        raise Unreadable("the page's markup is too large to parse") from None
    elements = Elements(tree)
    if menus and not were_in_menus(elements, len(menus)):
        raise MenusNeeded
    head = read_head(tree, elements)
    found = PageLinks(elements, url, encoding, menus)
    layout = _lay_out_page(tree, is_whole=not menus)
    legacy = _convert_page(head, layout, found, tables)
    main, doubtful = _choose_lines(layout)
    needs_scripts = False
    if not head.refresh and _is_short(layout, main + doubtful):
        code = scripts.inline_scripts(elements)
        _follow_scripts(tree, code, head, found)
        needs_scripts = is_shell(tree, layout, main + doubtful)
        if needs_scripts and menus:
            raise MenusNeeded
        if (needs_scripts or _is_short(layout, main, _SHORTEST_HIDDEN_ARTICLE)) and (
            carried := _carried_text(code, head, layout, main + doubtful, needs_scripts)
        ):
            layout, needs_scripts = carried, False
            legacy = _convert_page(head, layout, found, tables) or legacy
            main, doubtful = list(range(len(layout.lines))), []
    title, title_line = find_title(head, layout, main, found)
    date = find_published(head, layout, main, title_line, url) or scripted_date(markup, layout)
    author = find_author(head, layout, main, title) if main else ""
    doubtful = [number for number in doubtful if layout.lines[number].text != title]
    main = [number for number in main if number != title_line] or main
    text = main_text = join_lines(layout, main)
    doubts = ""
    if doubtful:
        text = join_lines(layout, sorted(main + doubtful))
        lines = [layout.lines[n].text for n in doubtful if not is_liturgy(layout.lines, n)]
        doubts = Doubts.of(main_text, lines).encode()
    refresh = _follow_refresh(head, found, url, text)
    return Extracted(
        title=title,
        text=text,
        date=date.isoformat() if date else None,
        language=_language(title, main_text, text, found),
        fields={"author": author} if author else {},
        doubts=doubts,
        needs_scripts=needs_scripts and not refresh,
        links=tuple(found) if links else (),
        refresh=refresh,
        canonical=found.canonical,
        feeds=tuple(dict.fromkeys(found.feeds)),
        noindex=not head.robots.isdisjoint(("noindex", "none")),
        nofollow=not head.robots.isdisjoint(("nofollow", "none")),
        noarchive=not head.robots.isdisjoint(("noarchive", "nocache")),
        nosnippet=not head.robots.isdisjoint(("nosnippet", "max-snippet:0")),
        encoding=f"{encoding}+{legacy}" if legacy else encoding,
        fonts=tibetan_fonts([*head.styles, *layout.styles]),
        language_markers=head.languages,
        unreadable=unreadable_reason(text or title),
    )


def _lay_out_page(tree: LexborHTMLParser, *, is_whole: bool) -> Layout:
    if tree.body is None:
        return Layout()
    shown = lay_out(tree.body)
    if len(shown.lines) > _FEWEST_LINES or _prose(shown) >= _SHORTEST_ARTICLE:
        return shown
    if not is_whole:
        raise MenusNeeded
    # Perhaps a script was to show the page, or a menu was never closed.
    whole = lay_out(tree.body, everything=True)
    return whole if _prose(whole) > _SHORTEST_HIDDEN_ARTICLE else shown


def _choose_lines(layout: Layout) -> tuple[list[int], list[int]]:
    """The numbers of the main text's lines, and of those that are kept in doubt."""
    if not layout.lines:
        return [], []
    main = find_main_text(layout)
    return main.lines, doubtful_lines(layout, main)


def _is_short(layout: Layout, numbers: list[int], most: int = _LONGEST_REDIRECT_NOTICE) -> bool:
    total = 0
    return all((total := total + weight(layout.lines[n].text)) <= most for n in numbers)


def _follow_scripts(tree: LexborHTMLParser, code: list[str], head: Head, found: PageLinks) -> None:
    """A script that always leaves the page stands for a refresh. Any other address is a link."""
    for script in [*code, tree.body.attrs.sget("onload") if tree.body else ""]:
        found.add_scripted(script)
        if "location" in script and not head.refresh and (target := scripts.redirect(script)):
            head.refresh = (0, target)


def _carried_text(
    code: list[str], head: Head, layout: Layout, shown: list[int], is_empty: bool
) -> Layout | None:
    """The article in a page's data, unless the page shows a text of its own."""
    if not is_empty:
        code = [script for script in code if "articleBody" in script or _holds_tibetan(script)]
    article = embedded_article(code)
    if article is None:
        return None
    opening = " ".join(line.text for line in article.layout.lines[:5])
    if not is_empty:
        texts = [layout.lines[number].text for number in shown]
        is_excerpt = any(text[:_SHORTEST_ARTICLE] in opening for text in texts)
        is_longer = _prose(article.layout) > sum(map(weight, texts))
        if not (is_longer and (is_excerpt or article.is_declared or not texts)):
            return None
    if article.title:
        head.title = head.fields["og:title"] = article.title
    head.fields.setdefault("date", article.date)
    return article.layout


def _holds_tibetan(script: str) -> bool:
    """Other than in a description of the page for search engines."""
    if "schema.org" in script:
        return False
    return "་" in script or "\\u0f0b" in script or "\\u0F0B" in script


def _prose(layout: Layout) -> int:
    return sum(weight(line.text) for line in layout.lines if line.linked < 0.5)


def _convert_page(head: Head, layout: Layout, found: PageLinks, tables: Tables | None) -> str:
    """Convert legacy text in place, all at once, as a short line alone is weak evidence."""
    names = [name for name in ("og:title", "og:site_name") if name in head.fields]
    texts = [
        head.title,
        *(" ".join(head.fields[name].split()) for name in names),
        *(label.replace("\n", " ") for _, _, label in layout.labels),
        *(line.text for line in layout.lines),
    ]
    converted, legacy = convert_legacy("\n".join(texts), tables)
    if legacy:
        anchors = [link.text for link in found]
        converted, _ = convert_legacy("\n".join(texts + anchors), tables)
        each = iter(converted.split("\n"))
        head.title = next(each)
        head.fields |= {name: next(each) for name in names}
        layout.labels = [(number, box, next(each)) for number, box, _ in layout.labels]
        for line in layout.lines:
            line.text = next(each)
        found.replace_texts(each)
    return legacy


def _follow_refresh(head: Head, found: PageLinks, url: str, text: str) -> str | None:
    """The target of a refresh that stands for a redirect. Any other becomes a link."""
    delay, href = head.refresh or (0, "")
    target = found.resolve(href) if href.strip() else None
    if target is None or target == normalize_url(url):
        return None
    if delay <= _LONGEST_REDIRECT_DELAY or weight(text) <= _LONGEST_REDIRECT_NOTICE:
        return target
    found.add(href)
    return None


def _language(title: str, main_text: str, text: str, found: PageLinks) -> Language:
    """The main text decides. A page with next to none is in the language of its links."""
    language = detect_language(main_text)
    # The Tibetan of a parallel text may stand in a column of its own.
    beside = len(text) - len(main_text)
    if language == "other" and beside > max(_LEAST_PARALLEL_TEXT, weight(main_text) / 2):
        language = detect_language(text)
    if language != "other" or weight(text[:_SHORTEST_ARTICLE]) >= _SHORTEST_ARTICLE:
        return language
    return detect_language(" ".join([title, text, *(link.text for link in found)]))
