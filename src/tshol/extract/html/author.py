"""The author that a page states."""

import re

from tshol.extract.html.head import Head
from tshol.extract.html.layout import Layout

_FIELDS = ("citation_author", "dc.creator", "dcterms.creator", "author", "article:author")
_LONGEST_NAME = 80
_LONGEST_BYLINE = 200
_LINES_AROUND = 3
_BYLINE = re.compile(
    r"(?:^|\s)(?:作者 ?[:：]|(?:རྩོམ་པ་པོ|མཛད་པ་པོ|རྩོམ་མཁན)[།:：]+) ?([^\s:：|\d]++)(?![:：])"
)
_NOBODY = re.compile(
    r"https?:|www\.|@|^\W*$|^(?:admin\w*|super user|webmaster|editor|unknown|anonymous)$"
    "|佚名|未知|不详|管理员|本站|网络|^(?:ཡོང་|འབྱུང་)?ཁུངས|^དུས་ཚོད|^སྤེལ་",
    re.IGNORECASE,
)


def find_author(head: Head, layout: Layout, main: list[int], title: str) -> str:
    """Empty unless it is labelled as such. Many sites put their own name there."""
    start = main[0] if main else 0
    near = layout.lines[max(start - _LINES_AROUND, 0) : start + _LINES_AROUND]
    bylines = (_BYLINE.search(line.text) for line in near if len(line.text) < _LONGEST_BYLINE)
    stated = [match[1] for match in bylines if match]
    stated += filter(None, map(head.fields.get, _FIELDS))
    for written in stated:
        name = " ".join(written.split()).removeprefix("By ")
        site = f"{head.title.replace(title, '')} {head.fields.get('og:site_name', '')}"
        if len(name) <= _LONGEST_NAME and name not in site and not _NOBODY.search(name):
            return name
    return ""
