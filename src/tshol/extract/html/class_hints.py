"""What the names in an element's class and id say about it. The lists are model-written."""

import re
from enum import IntEnum
from functools import lru_cache


class Hint(IntEnum):
    NONE = 0
    CONTENT = 1
    """Holds an article's text."""
    BYLINE = 2
    """About the article, such as its author, its date or a caption."""
    CHROME = 3
    """The site's own furniture."""
    OTHER_TEXTS = 4
    """Comments and teasers, which can be longer than the article and carry their own dates."""
    HIDDEN = 5


# Pinyin names are those of Chinese content management systems.
_OTHER_TEXTS = """
    comment comments commentlist respond disqus pinglun liuyan related relatedposts relates yarpp
    recommended recommend recommendations tuijian xiangguan popular trending outbrain taboola
    teaser teasers cookie cookies consent gdpr
"""
_CHROME = """
    nav navi navbar navigation menu menus submenu mainmenu topmenu topnav mainnav subnav daohang
    breadcrumb breadcrumbs crumb crumbs weizhi dqwz sidebar sidebox aside rail widget
    footer foot copyright copyrights banquan colophon masthead topbar toolbar banner
    ad ads adv advert adverts advertisement advertising adsbygoogle adsense guanggao
    sponsor sponsored promo promotion
    share shares sharing sharedaddy sharebar bdsharebuttonbox bshare jiathis addthis fenxiang social
    newsletter subscribe subscription signup login modal popup pager pagination pagenav prevnext
    skip toc tags tagcloud friendlink friendlinks youqing editsection printfooter catlinks navbox
    credit credits bio btn button icon fa fas fab iconfont glyphicon mdi noprint nocontent
"""
_BYLINE = """
    byline author meta postmeta metadata date dateline timestamp posted postinfo laiyuan
    header editor caption
"""
_WORDS = {
    **dict.fromkeys(_BYLINE.split(), Hint.BYLINE),
    **dict.fromkeys(_CHROME.split(), Hint.CHROME),
    **dict.fromkeys(_OTHER_TEXTS.split(), Hint.OTHER_TEXTS),
}
_CONTENT = re.compile(
    r"(?:article|entry|post|story|news|blog|detail|rich_media)s?[-_]{0,2}(?:body|content|text|con)"
    r"|zoom|fontzoom|trs_editor|v_news_content|vsb_content|zhengwen|neirong|mw-parser-output"
    r"|js_content",
)
_HIDDEN = frozenset({"sr-only", "screen-reader-text", "visually-hidden", "visuallyhidden"})
# A state or a topic of the page, such as "has-sidebar" or "tag-social", or a utility class.
_NOT_A_ROLE = re.compile(r"(?:tag|category|has|no|not|with|without|is|format|type)[-_]|.*[:\[]")
# Page builders call every block of a page a widget, and its text an editor.
_BUILDER = re.compile(r"(?:elementor|so|siteorigin)-widget|(?:text|sow|ql|rich)-editor")
_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LONGEST_NAMES = 300


def hint_of(names: str) -> Hint:
    """`names` are an element's classes, id and role, separated by spaces."""
    return _hint_of(names[:_LONGEST_NAMES])


@lru_cache(maxsize=1 << 13)
def _hint_of(names: str) -> Hint:
    hint = Hint.NONE
    for name in names.split():
        lower = name.lower()
        if lower in _HIDDEN:
            return Hint.HIDDEN
        if _CONTENT.fullmatch(lower):
            return Hint.CONTENT
        if not _NOT_A_ROLE.match(lower):
            words = _WORD.findall(_BUILDER.sub("", name))
            hint = max([hint, *(_WORDS.get(word.lower(), hint) for word in words)])
    return hint
