"""A page's title without the name of its site."""

import re
from collections.abc import Iterable

from tshol.extract.extracted import Link
from tshol.extract.html.class_hints import Hint
from tshol.extract.html.head import Head
from tshol.extract.html.layout import HEADINGS, Layout, Line
from tshol.extract.html.main_text import weight

LONGEST_TITLE = 500
# A bare hyphen separates too, except between the letters or digits of an alphabet.
_SEPARATOR = re.compile(
    r" ?(?:[|｜»«]|::|>>|--+|__+|——)+ ?| [-–—·•~/>_‹›]+ "
    r"|(?<=[\u0f00-\u0f1f\u0f2a-\uffff])[-_－–—] ?| ?[-_－–—](?=[\u0f00-\u0f1f\u0f2a-\uffff])"
)
_WORD_FOR_SITE = re.compile(
    r"(?:དྲ་བ|དྲ་ཚིགས|དྲ་རྒྱ|དྲ་གནས|ཚགས་པར|网|網|网站|網站|频道|[Ww]ebsite|\.(?:com|org|net|cn))[་། ]*$"
)
_PLACEHOLDER = re.compile(
    r"untitled(?: document| page)?|new page ?\d*|无标题(?:文档|页)?|新建网页 ?\d*", re.IGNORECASE
)
_HEADINGS = ("h1", "h2", "h3")
_LONGEST_SECTION = 18
_MOST_PARTS = 8
_LINES_ABOVE_TEXT = 12


def _key(text: str) -> str:
    return text.strip("་།༄༅༈ ").lower()


def find_title(
    head: Head, layout: Layout, main: list[int], links: Iterable[Link]
) -> tuple[str, int | None]:
    """The title, and the number of the line that shows it, if one does."""
    shared = " ".join(head.fields.get("og:title", "").split())
    written = (head.title or shared)[:LONGEST_TITLE]
    start = main[0] if main else 0
    near = range(max(start - _LINES_ABOVE_TEXT, 0), min(start + 3, len(layout.lines)))
    # Of two lines that read the same, the one that is a heading is the title.
    by_rank = sorted(near, key=lambda number: (layout.lines[number].box.tag in _HEADINGS, -number))
    shown = {_key(layout.lines[number].text): number for number in by_rank}
    site_names = {_key(head.fields.get(name, "")) for name in ("og:site_name", "application-name")}
    names_site = not written or _PLACEHOLDER.fullmatch(written) or _key(written) in site_names
    if _SEPARATOR.search(written) and not names_site:
        if site_names == {""}:
            site_names |= _home_link_texts(links)
        headings = {key: number for key, number in shown.items() if _is_own(layout.lines[number])}
        title = _without_site(written, site_names, headings, _key(shared))
        if weight(title) <= _LONGEST_SECTION and _key(title) not in (*headings, _key(shared)):
            # The title names only the section, and a heading above the text is the page's own.
            above = [layout.lines[n] for n in near if n < start or layout.lines[n].box.tag == "h1"]
            own = [line.text for line in above if line.box.tag in HEADINGS and _is_own(line)]
            own = [text for text in own if text not in written and title not in text]
            if own and len(own[-1]) > len(title):
                title = own[-1][:LONGEST_TITLE]
    elif names_site or (
        _key(shared) != _key(written)
        and (_WORD_FOR_SITE.search(written) or _key(written) in _home_link_texts(links))
    ):
        # Old sites give every page the same title.
        others = [layout.lines[n].text for n in near if _is_heading(layout.lines[n])]
        others = [text for text in (shared, *others) if _key(text) not in (_key(written), "")]
        title = others[0][:LONGEST_TITLE] if others else written
    else:
        title = written
    if _key(title) not in shown:
        title = _as_headed(title, [layout.lines[number] for number in near])
    return title, shown.get(_key(title))


def _as_headed(title: str, near: list[Line]) -> str:
    """Without a site's name that only a space or a bare hyphen sets off."""
    for line in near:
        is_most = 2 * len(line.text) > len(title) and title.startswith(line.text)
        if is_most and re.match(r" \w|[-_]", title[len(line.text) :]) and _is_heading(line):
            return line.text
    return title


def _home_link_texts(links: Iterable[Link]) -> set[str]:
    return {_key(link.text) for link in links if _is_home(link.url)}


def _is_home(url: str) -> bool:
    return url.count("/") == 3 and (url.endswith("/") or "/index." in url) and "?" not in url


def _is_own(line: Line) -> bool:
    """Whether a line can be the page's headline, and not a logo or a step in a menu."""
    box = line.box
    if box.hint >= Hint.CHROME or "site" in box.names or "logo" in box.names:
        return False
    return box.tag in _HEADINGS or not line.linked


def _is_heading(line: Line) -> bool:
    is_named = "title" in line.box.names.lower() or "biaoti" in line.box.names
    return (is_named or line.box.tag in HEADINGS) and not line.linked and _is_own(line)


def _without_site(written: str, site_names: set[str], headings: dict[str, int], shared: str) -> str:
    cuts = [match.span() for match in _SEPARATOR.finditer(written)][:_MOST_PARTS]
    starts = [0, *(end for _, end in cuts)]
    ends = [*(start for start, _ in cuts), len(written)]
    spans = [written[start:end] for start in starts for end in ends if start < end]

    def is_site(part: str) -> bool:
        return _key(part) in site_names or _WORD_FOR_SITE.search(part) is not None

    own = [span for span in spans if _key(span) and not is_site(span)]
    # A heading may show the site or the section instead. Those are mostly short and last in
    # the title, and further from the text in the page.
    confirmed = [
        span
        for span in own
        if _key(span) in headings and (written.startswith(span) or 3 * len(span) > len(written))
    ]
    if confirmed:
        return max(confirmed, key=lambda span: headings[_key(span)])
    for start, end in cuts:
        if _key(written[end:]) in site_names and start:
            return written[:start]
        if is_site(written[:start]) and not is_site(written[end:]):
            return written[end:]
    if confirmed := [span for span in own if _key(span) == shared and span != written]:
        return confirmed[0]
    # Sites mostly put their own name last, after the sections, and all with one separator.
    last = written[slice(*cuts[-1])]
    if last.strip() == "-" and last != " - " and not is_site(written[cuts[-1][1] :]):
        return written if len(cuts) == 1 and written[-1].isdigit() else written[: cuts[-1][0]]
    first_cut = next(start for start, end in cuts if set(written[start:end]) == set(last))
    return written[: cuts[-1][0] if last == " - " else first_cut] or written
