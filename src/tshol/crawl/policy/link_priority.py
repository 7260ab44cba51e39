"""How likely a link is to lead to Tibetan text. This orders the frontier and refuses nothing."""

import re

from tshol.extract.extracted import Extracted, Link
from tshol.urls.page_kinds import is_archive_url, is_print_url

START = 250
LISTING = 150
AFTER_ARTICLES = 100
"""Taken off for a page that may only repeat articles, so that it can be compared with them."""
_TIBETAN_SCRIPT = re.compile("[\u0f40-\u0fbc\uf300-\uf8ff]{2}")
# The whole anchor, since "Tibetan" is in half the headlines of an English site about Tibet.
_NAME_OF_THE_LANGUAGE = re.compile(
    r"\W*(?:(?:in )?(?:tibetan|dzongkha)(?: (?:version|edition|language|site|text))?"
    r"|藏[文语語]\w{0,3})\W*",
    re.IGNORECASE,
)
_TIBETAN_URL = re.compile(
    r"%E0%B[C-E]|[/=._-](?:bo|bod|tb|ti|tib|tibetan|zw|zangwen|dz)(?:[/&._-]|$)", re.IGNORECASE
)
_FOREIGN_URL = re.compile(r"[/=](?:en|zh|cn|english|chinese|zh-[a-z]+)(?:[/&]|$)", re.IGNORECASE)
_TIBETAN_TAGS = ("bo", "dz", "bod", "tib", "dzo")


def is_tibetan_tag(tag: str) -> bool:
    return tag.replace("_", "-").partition("-")[0] in _TIBETAN_TAGS


def is_marked(link: Link) -> bool:
    """Whether the link says, by its words or its hreflang, that its page is Tibetan."""
    named = len(link.text) < 30 and _NAME_OF_THE_LANGUAGE.fullmatch(link.text)
    return bool(named or _TIBETAN_SCRIPT.search(link.text)) or is_tibetan_tag(link.lang)


def page_bonus(page: Extracted, tibetan: bool, depth: int) -> int:
    """What a page adds to its links within its site. A Tibetan section is seldom far down."""
    claimed = 10 * any(map(is_tibetan_tag, page.language_markers))
    return claimed + (40 if tibetan else 30 - 10 * min(depth, 6))


def score(link: Link, marked: bool, detour: int, stale: int) -> int:
    points = -20 * detour - 2 * min(stale, 10) - 2 * ("?" in link.url)
    if is_print_url(link.url) or is_archive_url(link.url):
        points -= AFTER_ARTICLES
    if marked:
        points += 40
    elif link.lang:
        points -= 30
    if _TIBETAN_URL.search(link.url):
        return points + 30
    return points - 30 if _FOREIGN_URL.search(link.url) else points
