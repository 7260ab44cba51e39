"""Sitemaps, sitemap indexes, RSS and Atom: lists of URLs with the times of their last change."""

import datetime
import email.utils
import html
import io
import re
import zlib
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple
from xml.parsers import expat

from w3lib.encoding import html_to_unicode

from tshol.extract.extracted import Unreadable
from tshol.extract.sandbox import run_limited
from tshol.text.dates import find_date
from tshol.urls.normalize import normalize_url

# The sitemap protocol's own limits.
MOST_BYTES = 50 << 20
MOST_ENTRIES = 50_000
_MOST_ELEMENTS = 20 * MOST_ENTRIES
_DEEPEST = 100
_LONGEST_FIELD = 8192
_LONGEST_PROLOG = 1 << 16
_REPAIR_SECONDS = 30
# Comments, a late declaration and PHP's warnings may all stand before the root.
_ROOT = re.compile(
    r"<!--.*?(?:-->|\Z)|<(?:\w++:)?(urlset|sitemapindex|rss|feed|rdf|html|body|!entity)[\s>/]",
    re.DOTALL | re.IGNORECASE,
)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SITEMAP_FIELD = re.compile(r"<(loc|lastmod)>\s*+(?:<!\[CDATA\[)?+([^<]*+)(?=<)", re.IGNORECASE)
_ENTRIES = ("url", "sitemap", "item", "entry")
_TIMES = ("lastmod", "updated", "modified", "pubdate", "published", "date")
# Hand-made listings leave & bare, or use HTML's entities.
_STRAY_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});)",
    re.DOTALL,
)


class ListedUrl(NamedTuple):
    url: str
    modified: float | None = None
    """Seconds since the epoch. A time with no zone is taken as UTC."""


@dataclass(slots=True)
class Listing:
    entries: list[ListedUrl] = field(default_factory=list)
    """Pages."""
    sitemaps: list[ListedUrl] = field(default_factory=list)
    """Further listings, from a sitemap index."""


class NotAListing(Unreadable):
    """It may be a page."""


class _TooDeep(Unreadable):
    """In a feed, that comes of tags which are never closed."""


class _Full(Exception):
    """The listing has as many entries or elements as are read."""


class _XmlHandler:
    def __init__(self, url: str) -> None:
        self.listing = Listing()
        self._open: list[tuple[str, str]] = [("", url)]
        """Each open element's name and base URL."""
        self._elements = 0
        self._entry_depth = 0
        self._fields: dict[str, str] = {}
        self._text = ""

    def start(self, qualified: str, attributes: dict[str, str]) -> None:
        name = qualified.rpartition(":")[2].lower()
        depth, base = len(self._open), self._open[-1][1]
        if depth > _DEEPEST:
            raise _TooDeep(f"its elements are nested more than {_DEEPEST} deep")
        self._elements += 1
        if self._elements > _MOST_ELEMENTS:
            raise _Full
        if "xml:base" in attributes:
            base = normalize_url(attributes["xml:base"][:_LONGEST_FIELD], base) or base
        self._open.append((name, base))
        self._text = ""
        if not self._entry_depth:
            # In RSS, <url> is the address of the channel's logo.
            if name in _ENTRIES and (name != "url" or depth == 2):
                self._entry_depth, self._fields = depth, {}
        elif depth == self._entry_depth + 1:
            if name == "link" and attributes.get("rel", "alternate") == "alternate":
                if qualified != "xhtml:link" and (href := attributes.get("href")):
                    self._fields.setdefault("link", normalize_url(href, base) or "")
            elif name == "guid" and attributes.get("isPermaLink") == "false":
                self._fields["guid"] = ""

    def text(self, data: str) -> None:
        if len(self._text) < _LONGEST_FIELD:
            self._text += data

    def end(self, _: str) -> None:
        name, base = self._open.pop()
        depth = len(self._open)
        if depth == self._entry_depth:
            self._entry_depth = 0
            self._add(self.listing.sitemaps if name == "sitemap" else self.listing.entries, base)
        elif self._entry_depth and depth == self._entry_depth + 1 and self._text.strip():
            self._fields.setdefault(name, self._text.strip())

    def _add(self, entries: list[ListedUrl], base: str) -> None:
        get = self._fields.get
        written = get("loc") or get("link")
        if url := normalize_url(written, base) if written else normalize_url(get("guid", "")):
            times = (_timestamp(self._fields[name]) for name in _TIMES if name in self._fields)
            entries.append(ListedUrl(url, next(filter(None, times), None)))
            if len(entries) == MOST_ENTRIES:
                raise _Full


def read_listing(body: bytes, url: str) -> Listing:
    """Raises Unreadable with the reason. A listing that breaks off gives its whole entries."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MOST_BYTES + 1)
        except zlib.error:
            raise Unreadable("its gzip data is damaged") from None
    if len(body) > MOST_BYTES:
        raise Unreadable(f"the listing is larger than {MOST_BYTES >> 20} MB")
    text = html_to_unicode(None, body, url=url)[1].lstrip()
    if text.startswith(("http://", "https://")):
        urls = map(normalize_url, text.split("\n", MOST_ENTRIES)[:MOST_ENTRIES])
        return Listing([ListedUrl(url) for url in urls if url])

    root, start = _find_root(text)
    text = _NOT_XML.sub("", text[start:])
    text = _STRAY_AMPERSAND.sub(lambda match: match[1] or "&amp;", text, count=_MOST_ELEMENTS)
    handler = _XmlHandler(url)
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = handler.start
    parser.EndElementHandler = handler.end
    parser.CharacterDataHandler = handler.text
    parsed = handler.listing
    try:
        parser.Parse(text, True)
    except _Full:
        pass
    except (expat.ExpatError, _TooDeep) as error:
        if isinstance(error, _TooDeep) and root.startswith(("urlset", "sitemap")):
            raise
        return _read_malformed(root, text, url, parsed)
    return parsed


def _find_root(text: str) -> tuple[str, int]:
    for found in _ROOT.finditer(text, 0, _LONGEST_PROLOG):
        name = (found[1] or "").lower()
        if name == "!entity":
            raise Unreadable("the listing declares XML entities, which are refused")
        if name in ("html", "body"):
            break
        if name:
            return name, found.start()
    raise NotAListing("it is not a sitemap or a feed")


def _read_malformed(root: str, text: str, url: str, parsed: Listing) -> Listing:
    """`parsed` holds what stands before the fault."""
    if root == "urlset":
        return Listing(entries=_sitemap_entries(text, url))
    if root == "sitemapindex":
        return Listing(sitemaps=_sitemap_entries(text, url))
    # feedparser is slow, and worse than linear on hostile markup.
    entries = run_limited(partial(_feed_entries, text, url), _REPAIR_SECONDS)
    return Listing(list({entry.url: entry for entry in (*entries, *parsed.entries)}.values()))


def _sitemap_entries(text: str, base: str) -> list[ListedUrl]:
    entries: list[ListedUrl] = []
    url = None
    for found in islice(_SITEMAP_FIELD.finditer(text), 2 * MOST_ENTRIES):
        value = found[2][:_LONGEST_FIELD].strip()
        value = value.partition("]]>")[0] if "]]>" in value else html.unescape(value)
        if found[1].lower() == "loc":
            url = normalize_url(value, base)
            entries += [ListedUrl(url)] if url else []
        elif url:
            entries[-1] = ListedUrl(url, _timestamp(value))
    return entries[:MOST_ENTRIES]


def _feed_entries(text: str, base: str) -> list[ListedUrl]:
    import feedparser

    # If unclosed, one of these would take in all the later entries.
    text = re.sub("<(?=!--|script|style)", "&lt;", text, flags=re.IGNORECASE)
    # As a stream, since it would take a string for an address or a file's name, and open that.
    feed = feedparser.parse(
        io.BytesIO(text.encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    entries = []
    for item in feed.entries[:MOST_ENTRIES]:
        if (link := item.get("link")) and (url := normalize_url(link, base)):
            written = dict(item).get("updated") or item.get("published") or ""
            entries.append(ListedUrl(url, _timestamp(written)))
    return entries


def _timestamp(written: str) -> float | None:
    for parse in (datetime.datetime.fromisoformat, email.utils.parsedate_to_datetime):
        try:
            time = parse(written)
            return time.replace(tzinfo=time.tzinfo or datetime.UTC).timestamp()
        except (ValueError, OverflowError):
            continue
    date = find_date(written[:100])
    return _timestamp(date.isoformat()) if date else None
