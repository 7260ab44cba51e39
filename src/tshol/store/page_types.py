"""A page as a value: as it is extracted, as it is packed for the store, and as it is read back."""

import hashlib
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple, Self

from tshol.extract.extracted import Extracted
from tshol.extract.volumes import front_of
from tshol.files.zstd_blocks import pack, pack_text, unpack, unpack_text
from tshol.store.near_duplicates import sketch
from tshol.text.editions.details import Details

NOSNIPPET = 2
"""A stored `noarchive` is 0, 1, or this: a page that forbids snippets forbids a copy too."""
PARTS = "parts"
"""The field in which a file's page lists its parts. `extraction.parts` explains them."""
OMISSIONS = "omissions"
"""The field that says what could not be read."""
_MOST_OMISSIONS = 100


class Source(StrEnum):
    """What made a version the page's current one."""

    CRAWL = "crawl"
    IMPORT = "import"
    REVERT = "revert"


class VersionState(StrEnum):
    CURRENT = "current"
    HIDDEN = "hidden"
    """The last version of a page that is out of results."""
    EARLIER = "earlier"


@dataclass(slots=True)
class Page:
    url: str
    title: str
    text: str
    """As extracted, legacy codes converted, not normalised."""
    date: str | None
    """YYYY-MM-DD."""
    language: str
    fetched_at: str
    noarchive: bool = False
    version_state: str = VersionState.CURRENT.value
    """An import of an export with all versions keeps it."""
    moved_to: str | None = None
    """Likewise: the URL of the page that this version's article has become."""
    is_dated: bool = True
    """False if an import did not say when it was fetched."""
    fields: dict[str, Any] = field(default_factory=dict)
    """Any JSON values."""
    places: tuple[tuple[int, str], ...] = ()
    nosnippet: bool = False
    doubts: str = ""
    """As in `Extracted`."""
    parts: "list[Page]" = field(default_factory=list)

    @classmethod
    def from_extracted(cls, url: str, found: Extracted, fetched_at: str) -> Self:
        own = front_of(found, url) if found.parts else found
        content = (own.title, own.text, own.date, own.language)
        page = cls(url, *content, fetched_at, found.noarchive, doubts=own.doubts)
        # As plain tuples, since a pending change keeps the page as JSON.
        page.places = tuple((offset, label) for offset, label in own.places)
        page.fields, page.nosnippet = dict(own.fields), found.nosnippet
        for fragment, part in found.parts:
            if fragment:
                # An archive's pages may be any site's, and must not shape this one's template.
                plain = replace(part, doubts="")
                page.parts.append(cls.from_extracted(f"{url}#{fragment}", plain, fetched_at))
                page.fields.setdefault(PARTS, {})[fragment] = text_hash(part.text)
        if found.omissions:
            more = len(found.omissions) - _MOST_OMISSIONS
            rest = [f"and {more:,} more"] if more > 0 else []
            page.fields[OMISSIONS] = [*found.omissions[:_MOST_OMISSIONS], *rest]
        return page

    @property
    def whole_text(self) -> str:
        return "\n\n".join(page.text for page in (self, *self.parts))


class Original(NamedTuple):
    """The bytes that a page was extracted from."""

    content_type: str
    body: bytes


class PackedPage(NamedTuple):
    """A page as the store keeps it."""

    url: str
    title: str
    date: str | None
    language: str
    fetched_at: str
    sha256: str
    noarchive: int
    sketch: bytes
    text: bytes
    content_type: str | None
    body: bytes | None
    version_state: str
    moved_to: str | None
    is_dated: bool
    doubts: str
    details: str
    """As `Details` encodes them."""
    parts: "tuple[PackedPage, ...]" = ()
    """They are saved with it."""

    @property
    def original(self) -> Original | None:
        return None if self.body is None else Original(self.content_type or "", unpack(self.body))


class StoredPage(NamedTuple):
    """A page's current version."""

    id: int
    url: str
    title: str
    date: str | None
    language: str
    fetched_at: str
    sha256: str
    noarchive: int
    hidden: str | None
    """The outcome for which it is out of results."""
    copy_group: int
    packed_text: bytes
    source: str = Source.IMPORT
    first_stored_at: str = ""
    details: str = ""

    @property
    def text(self) -> str:
        return unpack_text(self.packed_text)


class Version(NamedTuple):
    """Any version of a page, unpacked."""

    title: str
    date: str | None
    language: str
    text: str
    details: str
    fetched_at: str
    sha256: str
    noarchive: int
    source: str
    original: Original | None = None

    @classmethod
    def of(cls, page: StoredPage | PackedPage, source: str, original: Original | None) -> Self:
        text = page.text if isinstance(page, StoredPage) else unpack_text(page.text)
        content = (page.title, page.date, page.language, text, page.details)
        return cls(*content, page.fetched_at, page.sha256, page.noarchive, source, original)

    def packed(self, url: str) -> PackedPage:
        content = (self.title, self.text, self.date, self.language)
        packed = pack_page(Page(url, *content, self.fetched_at), self.original)
        return packed._replace(noarchive=int(self.noarchive), details=self.details)


def reads_the_same(
    one: StoredPage | PackedPage | Version, other: StoredPage | PackedPage | Version
) -> bool:
    return (
        one.sha256 == other.sha256
        and (one.title, one.details) == (other.title, other.details)
        and (one.date, one.language, one.noarchive) == (other.date, other.language, other.noarchive)
    )


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def pack_page(page: Page, original: Original | None = None) -> PackedPage:
    """The costly half of saving. Call it outside the write transaction."""
    return PackedPage(
        page.url,
        page.title,
        page.date,
        page.language,
        page.fetched_at,
        text_hash(page.text),
        NOSNIPPET if page.nosnippet else int(page.noarchive),
        sketch(page.title, page.text),
        pack_text(page.text),
        original.content_type if original else None,
        pack(original.body) if original else None,
        page.version_state,
        page.moved_to,
        page.is_dated,
        page.doubts,
        Details(page.fields, page.places).encode(),
        tuple(map(pack_page, page.parts)),
    )
