"""The day on which a page was published.

A page shows many dates: today's, those of other articles and of comments, those of the
events that it tells of. So only declared dates and short lines beside the text count.
"""

import datetime
import re
from collections.abc import Iterable, Iterator

from tshol.extract.html.class_hints import Hint
from tshol.extract.html.head import Head
from tshol.extract.html.layout import Box, Layout
from tshol.text.dates import find_dates

_FIELDS = """
    article:published_time datepublished pubdate publishdate publish_date publish-date
    publication_date og:published_time og:release_date firstpublishedtime citation_publication_date
    citation_date dcterms.issued dc.date.issued dcterms.created dcterms.date dc.date
    parsely-pub-date sailthru.date date
"""
_FIRST_YEAR = 1991
_LONGEST_BYLINE = 200
_LINES_AROUND = 8
_MOST_LINES = 400
_SHORTEST_HEADLINE = 25
_BEFORE_DATELINE = 20
_SITE_HEADER = re.compile("head|top", re.IGNORECASE)
_PUBLISHED = re.compile(
    "发布|發布|發佈|发表|發表|时间|時間|日期|来源|來源|publish|posted|date|སྤེལ|དུས་ཚོད|ཁུངས",
    re.IGNORECASE,
)
_NOT_PUBLISHED = re.compile(
    "(?:today|updated|modified|今天|今日|དེ་རིང)[^\\d]{0,12}$",
    re.IGNORECASE,
)
# What may stand beside a date with no label, in words or syllables; a sentence has more.
_MOST_OTHER_WORDS = 12
_CREATION_TIME = re.compile(rb"""var (?:ct|create_time) ?= ?["'](\d{10})["']""")
_IN_URL = re.compile(r"[/_t-]((?:19|20)\d\d)(?:([-/])(\d\d)[-/]?(\d\d)|(\d\d)/?(\d\d))(?=[/_.-]|$)")


def find_published(
    head: Head, layout: Layout, main: list[int], title_line: int | None, url: str
) -> datetime.date | None:
    for written in filter(None, map(head.fields.get, _FIELDS.split())):
        if date := next(_believable(written[:_LONGEST_BYLINE]), None):
            return date
    start, end = (main[0], main[-1]) if main else (0, 0)
    top = start if title_line is None else min(title_line, start)
    above = range(top - 1, max(top - (_LINES_AROUND if title_line is None else 3), -1), -1)
    beside_text = [
        *range(top, start + 3),
        *(number for number in above if not _is_in_site_header(layout.lines[number].box, top)),
        *range(max(end - 2, start), end + _LINES_AROUND),
    ]
    labels: dict[int, list[tuple[Box, str]]] = {}
    for number, box, label in layout.labels:
        labels.setdefault(number, []).append((box, label))
    for number in beside_text:
        if date := next(_dates_at(layout, labels, number), None):
            return date
    if match := _IN_URL.search(url.partition("?")[0]):
        written = f"{match[1]}-{match[3] or match[5]}-{match[4] or match[6]}"
        if date := next(_believable(written), None):
            return date
    # Further off, a date is the page's own only if it is the only one.
    numbers = range(top, min(len(layout.lines), top + _MOST_LINES))
    date = _only(date for number in numbers for date in _dates_at(layout, labels, number))
    opening = next((layout.lines[number].text for number in main if number != title_line), "")
    return date or _dateline(opening)


def scripted_date(markup: bytes, layout: Layout) -> datetime.date | None:
    """WeChat's pages leave the date to a script, which shows it in China's time."""
    is_wechat = any("js_content" in box.names for box in layout.boxes)
    if is_wechat and (match := _CREATION_TIME.search(markup)):
        zone = datetime.timezone(datetime.timedelta(hours=8))
        date = datetime.datetime.fromtimestamp(int(match[1]), zone).date()
        return date if _is_believable(date) else None
    return None


def _is_in_site_header(box: Box, top: int) -> bool:
    """Old sites show today's date there."""
    around: Box | None = box
    while around and around.end <= top:
        if around.hint is Hint.CHROME or _SITE_HEADER.search(f"{around.tag} {around.names}"):
            return True
        around = around.parent
    return False


def _dateline(opening: str) -> datetime.date | None:
    """News opens with the day that it reports on."""
    for date, start, _ in find_dates(opening[:_LONGEST_BYLINE]):
        opens = start <= _BEFORE_DATELINE and not _NOT_PUBLISHED.search(opening, 0, start)
        if opens and _is_believable(date):
            return date
    return None


def _only(dates: Iterable[datetime.date]) -> datetime.date | None:
    first = None
    for date in dates:
        if first not in (None, date):
            return None
        first = date
    return first


def _is_believable(date: datetime.date) -> bool:
    return date.year >= _FIRST_YEAR and (date - datetime.date.today()).days <= 1


def _believable(text: str) -> Iterator[datetime.date]:
    return (date for date, _, _ in find_dates(text) if _is_believable(date))


def _dates_at(
    layout: Layout, labels: dict[int, list[tuple[Box, str]]], number: int
) -> Iterator[datetime.date]:
    texts = list(labels.get(number, ()))
    if 0 <= number < len(layout.lines):
        line = layout.lines[number]
        if len(line.text) <= _LONGEST_BYLINE:
            texts.append((line.box, line.text))
    for box, text in texts:
        for date, start, end in find_dates(text):
            if (
                _is_believable(date)
                and not _NOT_PUBLISHED.search(text, 0, start)
                and not _is_sentence(text[:start] + text[end:])
                and not _is_about_another_page(layout, box, number)
            ):
                yield date


def _is_sentence(rest: str) -> bool:
    words = rest.count("་") + len(re.findall("[A-Za-z]{2,}|[\u4e00-\u9fff]{1,2}", rest))
    return words > _MOST_OTHER_WORDS * (3 if _PUBLISHED.search(rest) else 1)


def _is_about_another_page(layout: Layout, box: Box, number: int) -> bool:
    """Whether a date stands in a comment, a sidebar or an entry of a list of links."""
    lines = layout.lines
    if number < len(lines) and (line := lines[number]).box is box and box.hint is Hint.NONE:
        is_beside_link = line.linked < 1 and line.linked * len(line.text) > _SHORTEST_HEADLINE
        if is_beside_link and not _PUBLISHED.search(line.text):
            return True
    around: Box | None = box
    for _ in range(8):
        if around is None or around.end - around.start > len(lines) * 0.7:
            break
        if around.hint is Hint.OTHER_TEXTS or around.tag == "aside" or "side" in around.names:
            return True
        if around.tag in ("li", "tr") and around.end - around.start <= 3:
            entry = lines[around.start : around.end]
            if any(line.linked > 0.4 and not any(find_dates(line.text)) for line in entry):
                return True
            if any(0.4 < line.linked < 1 for line in entry) and around.hint is Hint.NONE:
                return True
        around = around.parent
    return False
