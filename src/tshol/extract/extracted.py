"""What extraction gives back."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tshol.errors import TsholError
from tshol.text.editions.places import Place
from tshol.text.language import Language

_LONGEST_STUB = 500


class Unreadable(TsholError):
    """Nothing can be parsed from a body. The message is the reason."""


class NeedsOcr(Unreadable):
    """A scan, which the caller had no time for."""


class Link(NamedTuple):
    url: str
    """Absolute and normalised."""
    text: str = ""
    lang: str = ""
    """The link's hreflang or lang, in lower case."""
    nofollow: bool = False


class Part(NamedTuple):
    """One of several pages in a file: a work of a volume, or a page of an archive."""

    fragment: str
    """Percent-encoded. It is empty for the text before a volume's first work."""
    document: "Extracted"


@dataclass(slots=True, kw_only=True)
class Extracted:
    title: str = ""
    text: str = ""
    """The main text. A blank line separates paragraphs; a single newline is a line break."""
    date: str | None = None
    """The day of publication, as YYYY-MM-DD."""
    language: Language = "other"
    fields: dict[str, str] = field(default_factory=dict)
    """What else the document says of itself, such as `author` and `license`."""
    places: tuple[Place, ...] = ()
    """In order. Markers that stand in the text itself, such as [12b.3], are not listed."""
    parts: tuple[Part, ...] = ()
    """If there are any, they are stored in the place of the whole text."""
    omissions: tuple[str, ...] = ()
    """What could not be read and is missing from the text, in words for the operator."""
    doubts: str = ""
    """The lines that may be the site's template, as encoded `template.Doubts`."""
    title_is_file_name: bool = False
    """The document names no title, so the text of a link to it is a better one."""
    needs_scripts: bool = False
    """The page is an empty shell that its scripts would fill."""
    links: tuple[Link, ...] = ()
    """Each URL once, in the page's order."""
    refresh: str | None = None
    """Where a meta refresh leads, unless that is the page itself."""
    canonical: str | None = None
    feeds: tuple[str, ...] = ()
    noindex: bool = False
    nofollow: bool = False
    noarchive: bool = False
    nosnippet: bool = False
    encoding: str = ""
    """The charset, with any legacy Tibetan encoding after it: "gbk+tongyuan"."""
    fonts: tuple[str, ...] = ()
    """The Tibetan fonts that the page names."""
    language_markers: tuple[str, ...] = ()
    """The language tags that the page claims for itself, in lower case."""
    unreadable: str | None = None
    """Why the text must not be indexed. The links are still good."""

    @property
    def is_stub(self) -> bool:
        """Whether it has so little text that a refresh to another page makes it a redirect."""
        return len(self.text) < _LONGEST_STUB
