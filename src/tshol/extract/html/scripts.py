"""What a page's scripts say in so many words. No script is run."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from tshol.extract.html.elements import Elements

# An unclosed string ends with its line, so that no text is scanned twice.
_STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`(?:[^`\\]++|\\.)*+`?"""
_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_STRING_OR_COMMENT = re.compile(f"({_STRING})|{_COMMENT}", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": " ", "r": "", "\n": ""}
_NAVIGATION = re.compile(
    r"(?:\blocation(?:\.href)?\s*+=|\b(?:location\.(?:replace|assign)|(?P<opens>open))\s*+\()\s*+"
    r"""(?P<quote>\\?["'`])(?P<url>(?:[^"'`\\\s<>{]|\\/){1,2000}+)(?P=quote)(?!\s*+\+)"""
)
_ON_LOAD = re.compile(
    r"(?:setTimeout\s*+\(|onload\s*+=|\.ready\s*+\(|\$\(|(?:load|Loaded)['\"]\s*+,)\s*+"
    r"(?:function\s*+\(\s*+\)|\(\s*+\)\s*+=>)"
)
_CONDITION = re.compile(r"\b(?:if|else|case|catch|function)\b|=>|&&|\?")
_WRITE = re.compile(rf"document\.write(?:ln)?\s*+\(((?:{_STRING}|[^\"'`);]++)*+)", re.DOTALL)
_UNKNOWN = "\0"
_WRITTEN_LINK = re.compile(
    r"""<(?:a|area|i?frame)\s[^<>]*?\b(?:href|src)\s*+=\s*+("[^"<>]*+"|'[^'<>]*+'|[^\s"'<>]++)"""
    r"[^<>]*+>?([^<]*+)",
    re.IGNORECASE,
)
_KEY = re.compile(r"""([\w$]++)["']?\s*+[:=]\s*+(?:\[\s*+)?$""")
_NESTED = re.compile(r"\s*+(?:\w{1,4}:)?[\[{]")
_LONGEST_KEY = 40


class Literal(NamedTuple):
    key: str
    """What it is the value of, in lower case. Empty if that is not known."""
    text: str


def inline_scripts(elements: Elements) -> list[str]:
    return [text for script in elements.by_tag["script"] if (text := script.text())]


def addresses(code: str) -> list[str]:
    """Those that a piece of code goes to or opens."""
    if "location" not in code and "open" not in code:
        return []
    return [_unescape(match["url"]) for match in _NAVIGATION.finditer(_without_comments(code))]


def redirect(code: str) -> str | None:
    """The address that a script goes to as soon as it runs, whoever the reader is."""
    code = _without_comments(code)
    match = _NAVIGATION.search(code)
    if not match or match["opens"] or _CONDITION.search(_ON_LOAD.sub("", code[: match.start()])):
        return None
    return _unescape(match["url"])


def written_links(code: str) -> Iterator[tuple[str, str]]:
    """The address and text of each link that `document.write` spells out."""
    markup = []
    for call in _WRITE.finditer(code):
        for number, piece in enumerate(_STRING_OR_COMMENT.split(call[1])):
            if number % 2:
                markup.append(_unescape((piece or "")[1:-1]))
            elif piece.strip("+, \t\r\n"):
                markup.append(_UNKNOWN)
    for href, text in _WRITTEN_LINK.findall("".join(markup)):
        if _UNKNOWN not in href:
            yield html.unescape(href.strip("\"'")), html.unescape(text.replace(_UNKNOWN, ""))


def literals(code: str, depth: int = 2) -> Iterator[Literal]:
    """The strings of JSON or JavaScript, and of the JSON inside those strings."""
    key, end = "", 0
    for match in _STRING_OR_COMMENT.finditer(code):
        if not match[1]:
            continue
        # The items of a list share its key.
        if code[end : match.start()].strip() != ",":
            named = _KEY.search(code, max(match.start() - _LONGEST_KEY, 0), match.start())
            key = named[1].lower() if named else ""
        end = match.end()
        if code.startswith(":", end):
            continue
        text = _unescape(match[1][1:-1])
        if depth and '":' in text and _NESTED.match(text):
            yield from literals(text, depth - 1)
        else:
            yield Literal(key, text)


def _without_comments(code: str) -> str:
    return _STRING_OR_COMMENT.sub(lambda match: match[1] or " ", code)


def _unescape(text: str) -> str:
    if "\\" not in text:
        return text

    def character(match: re.Match[str]) -> str:
        digits = match[1] or match[2]
        return chr(int(digits, 16)) if digits else _ESCAPED.get(match[3], match[3])

    # Joins surrogate pairs, and replaces a half that stands alone.
    units = _ESCAPE.sub(character, text).encode("utf-16-le", "surrogatepass")
    return units.decode("utf-16-le", "replace")
