"""Page text to markup. Every character of the text is escaped on the way."""

import re
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import unquote

from markupsafe import Markup, escape

from tshol.index.offsets import Span
from tshol.web.addresses import is_web_link

_TIBETAN = re.compile("[\u0f00-\u0fff]")
_CHINESE = re.compile("[\u3400-\u9fff]")
_LINE_ENDS = re.compile("[\n\r\u2029]+")
_SPACED_SHAD = re.compile("(?<![ \t])[ \t]++[\u0f0d-\u0f11\u0f14]")
# What XML forbids, and the overrides that could make text read backwards.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
LONGEST_ADDRESS = 90


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def script(text: str) -> str:
    """The `lang` that gives a text its font, size and line height."""
    return "bo" if _TIBETAN.search(text) else "zh" if _CHINESE.search(text) else "en"


def short_address(url: str) -> str:
    """A URL for reading: no scheme, no escapes, not endless, and no folders of the server."""
    url = url.rstrip("/")
    shown = unquote(url.partition("://")[2] if is_web_link(url) else url.rpartition("/")[2])
    return shown if len(shown) <= LONGEST_ADDRESS else shown[:LONGEST_ADDRESS] + "…"


def _set(text: str) -> str:
    """Escaped, with each shad tied to the space before it, where Chromium would break the line."""
    return _SPACED_SHAD.sub(r'<span class="tied">\g<0></span>', str(escape(text)))


def _runs(text: str, highlights: Sequence[Span]) -> Iterator[tuple[str, bool]]:
    """The text in order, cut where highlights begin and end."""
    position = 0
    for start, end in highlights:
        start = max(start, position)
        yield text[position:start], False
        yield text[start:end], True
        position = max(end, start)
    yield text[position:], False


def marked(text: str, highlights: Sequence[Span] = (), spell: Callable[[str], str] = str) -> Markup:
    return Markup(
        "".join(
            f"<mark>{_set(spell(run))}</mark>" if lit else _set(spell(run))
            for run, lit in _runs(text, highlights)
        )
    )


def paragraphs(
    text: str, highlights: Sequence[Span], first: int, after_last: str, spell: Callable[[str], str]
) -> Markup:
    """A page's text, in which each highlight links to the next, so that jumping needs no script.

    Highlights have the ids m`first` and upwards; the last one links to `after_last`.
    """
    pieces = []
    number, last = first, first + len(highlights) - 1
    for run, lit in _runs(text, highlights):
        escaped = _set(spell(run))
        if lit:
            target = escape(after_last) if number == last else f"#m{number + 1}"
            pieces.append(f'<a id="m{number}" href="{target}"><mark>{escaped}</mark></a>')
            number += 1
        else:
            pieces.append(_LINE_ENDS.sub("</p><p>", escaped))
    return Markup(f"<p>{''.join(pieces)}</p>")
