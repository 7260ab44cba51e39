"""Page text to markup. Every character of the text is escaped on the way."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from urllib.parse import unquote

from markupsafe import Markup, escape

from tshol.index.offsets import Span
from tshol.text.grammar.asides import MARKER
from tshol.web.addresses import is_web_link

_TIBETAN = re.compile("[\u0f00-\u0fff]")
_CHINESE = re.compile("[\u3400-\u9fff]")
_LINE_ENDS = re.compile("[\n\r\u2029]+")
_SPACED_SHAD = re.compile("[ \t](?<![ \t]{2})[ \t]*+[\u0f0d-\u0f11\u0f14]")
_MARKER = re.compile(MARKER)
# What XML forbids, and the overrides that could make text read backwards.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# Letters of other scripts could pass for Latin ones, and so for another site's name.
_READABLE = re.compile("[-0-9a-z\u0f00-\u0fff\u3400-\u9fff]+")
_PUNYCODE = re.compile(r"\bxn--[-0-9a-z]{1,59}")
_ORIGIN = re.compile("^[^/]*//[^/?#]*")
_ESCAPED_LETTERS = re.compile("(?:%[Ee][0-9](?:%[89ABab][0-9A-Fa-f]){2})+")
_WORD_END = re.compile("[་༌།\\s\u3000-\u9fff，]")
_LONGEST_WORD = 30
LONGEST_ADDRESS = 90
LONGEST_TITLE = 160


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def script(text: str) -> str:
    """The `lang` that gives a text its font, size and line height."""
    return "bo" if _TIBETAN.search(text) else "zh" if _CHINESE.search(text) else "en"


def readable_host(host: str) -> str:
    """With its Tibetan and Chinese labels in their own letters."""

    def decoded(label: re.Match[str]) -> str:
        with suppress(UnicodeError):
            if _READABLE.fullmatch(letters := label[0].encode().decode("idna")):
                return letters
        return label[0]

    return _PUNYCODE.sub(decoded, host)


def readable_url(url: str) -> str:
    """One that leads to the same page, with its Tibetan and Chinese in their own letters."""

    def decoded(escaped: re.Match[str]) -> str:
        return letters if _READABLE.fullmatch(letters := unquote(escaped[0])) else escaped[0]

    url = _ORIGIN.sub(lambda start: readable_host(start[0]), url)
    return _ESCAPED_LETTERS.sub(decoded, url)


def short_address(url: str) -> str:
    """A URL for reading: no scheme, no escapes, not endless, and no folders of the server."""
    url = readable_url(url).rstrip("/")
    shown = unquote(url.partition("://")[2] if is_web_link(url) else url.rpartition("/")[2])
    return shortened(shown, LONGEST_ADDRESS)


def _word_start(text: str, latest: int) -> int:
    """At or shortly before this place, so that a cut there leaves no stack in halves."""
    ends = _WORD_END.finditer(text, max(0, latest - _LONGEST_WORD), latest)
    return max((end.end() for end in ends), default=latest)


def shortened(text: str, longest: int = 80) -> str:
    return text if len(text) <= longest else text[: _word_start(text, longest)].rstrip() + "…"


def _set(text: str) -> str:
    """Escaped, with each shad tied to the space before it, where Chromium would break the line."""
    # A function is quicker than a template here, as most texts have no match.
    tied = _SPACED_SHAD.sub(lambda m: f'<span class="tied">{m[0]}</span>', str(escape(text)))
    return _MARKER.sub(lambda m: f'<span class="marker">{m[0]}</span>', tied)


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
    if not highlights:
        return Markup(_set(spell(text)))
    return Markup(
        "".join(
            f"<mark>{_set(spell(run))}</mark>" if lit else _set(spell(run))
            for run, lit in _runs(text, highlights)
        )
    )


def heading(
    title: str, highlights: Sequence[Span] = (), spell: Callable[[str], str] = str
) -> Markup:
    """`marked`, and if it is long, only its start and its first highlight's surroundings."""
    if len(title) <= LONGEST_TITLE:
        return marked(title, highlights, spell)
    kept = [(0, _word_start(title, LONGEST_TITLE))]
    if highlights and (first := highlights[0][0]) > LONGEST_TITLE - _LONGEST_WORD:
        start, half = _word_start(title, first - _LONGEST_WORD // 2), LONGEST_TITLE // 2
        end = len(title) if start + half >= len(title) else _word_start(title, start + half)
        kept = [(0, _word_start(title, half)), (start, end)]
    return Markup("").join(
        marked(
            title[start:end],
            [(max(a - start, 0), b - start) for a, b in highlights if a < end and b > start],
            spell,
        )
        + ("… " if end < len(title) else "")
        for start, end in kept
    )


def paragraphs(
    text: str, highlights: Sequence[Span], first: int, after_last: str, spell: Callable[[str], str]
) -> Markup:
    """A page's text, in which each highlight links to the next, so that jumping needs no script.

    Highlights have the ids m`first` and upwards; the last one links to `after_last`.
    They may be hundreds, so the Tab key passes them over.
    """
    pieces = []
    number, last = first, first + len(highlights) - 1
    for run, lit in _runs(text, highlights):
        escaped = _set(spell(run))
        if lit:
            target = escape(after_last) if number == last else f"#m{number + 1}"
            link = f'<a id="m{number}" href="{target}" tabindex="-1">'
            pieces.append(f"{link}<mark>{escaped}</mark></a>")
            number += 1
        else:
            pieces.append(_LINE_ENDS.sub("</p><p>", escaped))
    return Markup(f"<p>{''.join(pieces)}</p>")
