"""An HTML page to its title, main text, date and links."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, SelectolaxError

from tshol.extract.extracted import Extracted, Unreadable
from tshol.extract.html.head import Head, read_head, tibetan_fonts
from tshol.extract.html.layout import Layout, lay_out
from tshol.extract.html.links import PageLinks
from tshol.extract.html.main_text import join_lines, main_lines, weight
from tshol.extract.html.published_date import find_published
from tshol.extract.html.title import find_title
from tshol.extract.legacy_encodings import Tables, convert_legacy, unreadable_reason
from tshol.text.language import Language, detect_language
from tshol.urls.normalize import normalize_url

_LONGEST_REDIRECT_DELAY = 10
_LONGEST_REDIRECT_NOTICE = 300
_SHORTEST_ARTICLE = 25
_SHORTEST_HIDDEN_ARTICLE = 150
_FEWEST_LINES = 3


def extract_html(
    markup: bytes, url: str, encoding: str, tables: Tables | None, links: bool
) -> Extracted:
    """`markup` is UTF-8, whatever `encoding` the page came in."""
    try:
        tree = LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
    except SelectolaxError:
        raise Unreadable("the page's markup is too large to parse") from None
    head = read_head(tree)
    found = PageLinks(tree, url, encoding)
    layout = _lay_out_page(tree)
    legacy = _convert_page(head, layout, found, tables)
    main = main_lines(layout) if layout.lines else []
    title, title_line = find_title(head, layout, main, found)
    date = find_published(head, layout, main, title_line, url)
    text = join_lines(layout, [number for number in main if number != title_line] or main)
    refresh = _follow_refresh(head, found, url, text)
    return Extracted(
        title=title,
        text=text,
        date=date.isoformat() if date else None,
        language=_language(title, text, found),
        links=tuple(found) if links else (),
        refresh=refresh,
        canonical=found.canonical,
        feeds=tuple(dict.fromkeys(found.feeds)),
        noindex=not head.robots.isdisjoint(("noindex", "none")),
        nofollow=not head.robots.isdisjoint(("nofollow", "none")),
        noarchive=not head.robots.isdisjoint(("noarchive", "nocache")),
        encoding=f"{encoding}+{legacy}" if legacy else encoding,
        fonts=tibetan_fonts([*head.styles, *layout.styles]),
        language_markers=head.languages,
        unreadable=unreadable_reason(text or title),
    )


def _lay_out_page(tree: LexborHTMLParser) -> Layout:
    if tree.body is None:
        return Layout()
    shown = lay_out(tree.body)
    if len(shown.lines) > _FEWEST_LINES or _prose(shown) >= _SHORTEST_ARTICLE:
        return shown
    # Perhaps a script was to show the page, or a menu was never closed.
    whole = lay_out(tree.body, everything=True)
    return whole if _prose(whole) > _SHORTEST_HIDDEN_ARTICLE else shown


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


def _language(title: str, text: str, found: PageLinks) -> Language:
    """The main text decides. A page with next to none is in the language of its links."""
    language = detect_language(text)
    if language != "other" or weight(text[:_SHORTEST_ARTICLE]) >= _SHORTEST_ARTICLE:
        return language
    return detect_language(" ".join([title, text, *(link.text for link in found)]))
