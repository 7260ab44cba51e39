"""Addresses that blogs and news sites give to pages which only repeat their articles."""

import re

from tshol.urls.parts import split

_PRINT = re.compile(
    r"[/?&=_.-](?:do|pop)?print(?:able|er|view|page|friendly|article|news|thread)?(?![a-z])"
    r"|[/?&=]amp(?:/?$|=|&)",
    re.IGNORECASE,
)
_ARCHIVE = re.compile(
    r"/(?:tags?|label|category|categories|author)/[^/?]+(?:/page/\d+)?/?(?:\?|$)"
    r"|/(?:tags?|category|categories|calendar|archives?)(?:\.\w+|/)?(?:\?|$)"
    r"|/(?:19|20)\d\d(?:[/-]\d\d?){1,2}(?:/page/\d+)?(?:/|/index\.\w+)?(?:\?|$)"
    r"|/(?:19|20)\d\d/(?:\?|$)"
    r"|[?&](?:tags?|cat|category|author|month|year|day|date|paged)=|[?&]m=(?:19|20)\d\d",
    re.IGNORECASE,
)
_ARTICLE_ID = re.compile(
    r"[?&](?:\w*id|p|article|post|news|item|title|slug|name)=|/archives?/\d+/?$", re.IGNORECASE
)


def is_print_url(url: str) -> bool:
    """A version for printers or for AMP."""
    return bool(_PRINT.search(split(url)[1]))


def is_archive_url(url: str) -> bool:
    """A list by tag, category, author or date."""
    target = split(url)[1]
    return bool(_ARCHIVE.search(target)) and not _ARTICLE_ID.search(target)
