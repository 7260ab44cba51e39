"""What a visit can come to. The earlier stages return these, and `record` acts on them."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from tshol.crawl.net.http_client import Response
from tshol.crawl.net.redirects import Redirect
from tshol.crawl.state.url_state import Validators
from tshol.extract.extracted import Extracted, Unreadable
from tshol.extract.sitemaps_feeds import Listing
from tshol.store.crawl.urls import UrlRecord
from tshol.store.outcomes import Verdict
from tshol.store.page_types import Original, PackedPage, Page


@dataclass(frozen=True, slots=True)
class Refused:
    """No request was made."""

    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Failed:
    """The request told nothing about the page."""

    error: str
    transient: bool = False


@dataclass(frozen=True, slots=True)
class NotModified:
    validators: Validators | None = None
    """New ones, if the answer was whole."""


@dataclass(frozen=True, slots=True)
class AwaitsOcr:
    response: Response | None = None
    """None if it was set aside on an earlier visit."""


@dataclass(frozen=True, slots=True)
class SameWithoutSession(Redirect):
    """The page is that of another URL, which lacks the session. It is followed like a redirect."""


@dataclass(frozen=True, slots=True)
class Listed:
    """A sitemap or a feed was read."""

    listing: Listing
    validators: Validators


class ReadScan(NamedTuple):
    """What the OCR lane made of an earlier answer."""

    response: Response
    content: Extracted | Unreadable


class PageAction(Enum):
    """What is to be done in the store."""

    NONE = auto()
    SAVE = auto()
    SAVE_HIDDEN = auto()
    """Keep the bytes out of sight, to be read when the operator supplies an encoding table."""
    HIDE = auto()
    VERIFY = auto()
    """The stored page seems gone or replaced. Leave it until the host has been checked."""


@dataclass(slots=True)
class Judged:
    """The URL answered, with a document or without one."""

    verdict: Verdict
    action: PageAction
    document: Extracted | None = None
    validators: Validators = field(default_factory=Validators)
    version: tuple[Page, Original] | None = None
    """For VERIFY: the page that would take the place of the stored one."""
    packed: PackedPage | None = None
    """What SAVE and SAVE_HIDDEN store."""
    is_new_text: bool = False
    replaces_text: bool = False
    """Whether it replaces a stored text, whose duplicates must then be fetched again."""
    superseded: list[UrlRecord] = field(default_factory=list)
    """Duplicates that are gone or named this URL as canonical, and now give way to it."""
    has_moved_here: bool = False
    """Whether its text is that of a page which the host no longer has at its old address."""
    may_repeat_articles: bool = False
    """Whether it is to be judged again when the articles that it links to have been read."""
    sightings_needed: int = 1
    """For VERIFY: on how many visits this must be seen."""


Result: TypeAlias = Refused | Failed | NotModified | AwaitsOcr | Listed | Judged


@dataclass(slots=True)
class Hop:
    """A redirect in a chain. It is judged when the chain has ended."""

    record: UrlRecord
    redirect: Redirect
    out_of_scope: bool = False
