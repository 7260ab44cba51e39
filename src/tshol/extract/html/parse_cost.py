"""Whether a page is sure to be parsed quickly. Parsing HTML is quadratic at worst."""

import re

# Even if half of it were copied for each tag of the other half, that would be few enough bytes.
_TINY_PAGE_BYTES = 3000
_SMALL_PAGE_BYTES = 128 << 10
_SMALL_PAGE_TAGS = 4000
# A larger page is no costlier if it has no room for more attributes, as where it is mostly text.
_LARGEST_PAGE_BYTES = 512 << 10
_MOST_ATTRIBUTES = 30_000
_BEFORE_ATTRIBUTE = b" \t\n\r\f/\"'"
_MOST_COPIED_BYTES = 1_000_000
_NEGLIGIBLE_BYTES = _MOST_COPIED_BYTES // 4
# The start tag of a formatting element, unless its end tag comes next. A match stops at a <, so
# that what looks like a tag in a comment or a script cannot hide a real one.
_LEFT_OPEN = re.compile(
    rb"""<(?=[abiuABIUsS][\s/>]|[bcefnstBCEFNST][imotIMOT])
    ((?i:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u))(?=[\s/>])
    [^<>=]*+(?:=\s*+(?:"[^"<]*+"?|'[^'<]*+'?|[^\s<>]*+)[^<>=]*+)*+
    (?!>[^<]*+</(?i:\1)>)(>?)""",
    re.VERBOSE,
)


def is_cheap_to_parse(markup: bytes) -> bool:
    """A browser's parser copies each open formatting element into every later paragraph."""
    if len(markup) <= _TINY_PAGE_BYTES:
        return True
    if len(markup) > _LARGEST_PAGE_BYTES or (tags := markup.count(b"<")) > _SMALL_PAGE_TAGS:
        return False
    if len(markup) > _SMALL_PAGE_BYTES and (
        len(markup) - len(markup.translate(None, _BEFORE_ATTRIBUTE)) > _MOST_ATTRIBUTES
    ):
        return False
    copied = longest_link = counted = 0
    for match in _LEFT_OPEN.finditer(markup):
        if not match[2]:
            return False  # The tag's length is unknown.
        size = len(match[0])
        if match[1] in b"aA":  # A link closes the one before it.
            if size <= longest_link:
                continue
            size, longest_link = size - longest_link, size
        # Only the tags from here on can cause a copy.
        if copied + size * tags > _NEGLIGIBLE_BYTES:
            tags -= markup.count(b"<", counted, match.start())
            counted = match.start()
        copied += size * tags
    return copied <= _MOST_COPIED_BYTES
