"""The articles of a MediaWiki dump, read as a stream. Of each, the latest revision counts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import BinaryIO
from urllib.parse import quote
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from tshol.extract.documents.composer import Composer
from tshol.extract.documents.containers import local_name
from tshol.extract.extracted import Extracted, Unreadable
from tshol.extract.legacy_encodings import Tables

_LONGEST_REVISION = 32 << 20
_ROOM_FOR_MARKUP = 1 << 20
_REDIRECT = re.compile(r"\s*#redirect", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Wiki:
    name: str = ""
    main_page: str = ""
    namespaces: tuple[tuple[str, str], ...] = ()
    """Number and name."""

    def names(self, number: str) -> set[str]:
        return {name.lower() for key, name in self.namespaces if key == number}


@dataclass(frozen=True, slots=True)
class WikiPage:
    wiki: Wiki
    title: str
    wikitext: str
    edited_at: str
    is_article: bool
    """Not a redirect, a talk page, a template or the like."""

    @property
    def path(self) -> str:
        return quote(self.title.replace(" ", "_"), safe=";@$!*(),/~:")

    @property
    def url(self) -> str:
        """Empty if the dump does not say where the wiki is."""
        start = re.match(r"https?://.*(?:title=|/)", self.wiki.main_page)
        return start[0] + self.path if start else ""

    def extract(self, tables: Tables | None) -> Extracted:
        """Call this in the sandbox."""
        from tshol.extract.archives.wikitext import WikitextReader

        if len(self.wikitext.encode()) > _LONGEST_REVISION:
            raise Unreadable(f"it has more than {_LONGEST_REVISION >> 20} MB")
        out = Composer()
        out.date = self.edited_at
        out.describe("publisher", self.wiki.name)
        files, categories = self.wiki.names("6"), self.wiki.names("14")
        reader = WikitextReader(out, {"file", "image", *files}, {"category", *categories})
        try:
            reader.read(self.wikitext)
        except (RecursionError, ValueError):
            raise Unreadable("its wikitext cannot be parsed") from None
        return replace(out.finish("wikitext", tables), title=self.title)


def read_dump(stream: BinaryIO) -> Iterator[WikiPage]:
    """Raises Unreadable where the dump is damaged, after giving the pages before that."""
    wiki, latest = Wiki(), Element("")
    for element in _elements(stream):
        tag = local_name(element.tag)
        if tag == "siteinfo":
            spaces = [(s.get("key", ""), s.text or "") for s in element.iterfind("*/{*}namespace")]
            wiki = Wiki(_text(element, "sitename"), _text(element, "base"), tuple(spaces))
        elif tag == "revision":
            if _text(element, "timestamp") >= _text(latest, "timestamp"):
                latest[:] = element[:]
        elif tag == "page":
            title, text = _text(element, "title"), _text(latest, "text")
            # Wikisource keeps the text of its scans in a namespace of its own.
            is_content = _text(latest, "model") == "proofread-page" or _is_main(element, wiki)
            is_redirect = element.find("{*}redirect") is not None or _REDIRECT.match(text)
            edited_at = _text(latest, "timestamp")
            yield WikiPage(wiki, title, text, edited_at, is_content and not is_redirect)
            latest.clear()
        else:
            continue
        element.clear()


def _text(element: Element, child: str) -> str:
    return element.findtext(f"{{*}}{child}", "").strip()


def _is_main(page: Element, wiki: Wiki) -> bool:
    """Old dumps show the namespace only in the title."""
    prefixes = tuple(f"{name}:" for _, name in wiki.namespaces if name)
    number = _text(page, "ns")
    return number == "0" if number else not _text(page, "title").startswith(prefixes)


def _elements(stream: BinaryIO) -> Iterator[Element]:
    """Each as it ends. What is held between two pages or revisions is bounded."""
    parser: XMLPullParser[Element] = XMLPullParser(("end",))
    held, is_first = 0, True
    try:
        while chunk := stream.read1(2**16):  # type: ignore[attr-defined]
            if is_first and b"<!DOCTYPE" in chunk.replace(b"\0", b"").partition(b"<mediawiki")[0]:
                raise Unreadable("it has a DOCTYPE, which no MediaWiki dump has")
            held, is_first = held + len(chunk), False
            if held > _LONGEST_REVISION + _ROOM_FOR_MARKUP:
                raise Unreadable(f"it has a page of more than {_LONGEST_REVISION >> 20} MB")
            parser.feed(chunk)
            for event in parser.read_events():
                if isinstance(element := event[-1], Element):
                    held = 0 if local_name(element.tag) in ("revision", "page") else held
                    yield element
        parser.close()
    except (ParseError, ValueError, LookupError) as error:
        raise Unreadable(f"the dump is cut short or damaged ({error})") from None
