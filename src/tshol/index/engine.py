"""The protocol that both engines implement. Engines see finished terms and no Tibetan."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Protocol, Self

from tshol.errors import OutdatedIndexError
from tshol.index.plan import Plan
from tshol.index.terms import ANALYSER_VERSION

Progress = Callable[[int, int | None], None]
"""Takes how much is done, and the total if it is known."""


TEXT_FIELDS = {
    "words": "freqs",
    "pairs": "positions",
    "title_words": "freqs",
    "title_pairs": "positions",
    "tags": "docs",
}
"""What the postings of each field hold, in Lucene's words."""
FACETS = ("site", "year", "language")

Order = Literal["score", "recency", "arrival"]
Assets = dict[str, bytes | None]
"""Blobs by name. None stands for the one that the base has."""
_ID_BITS = 40


def recency_of(day: int, page_id: int) -> int:
    """Unique, below 2**63, and greater for the page that goes first among equals."""
    return ((day + 1) << _ID_BITS) - page_id


@dataclass(frozen=True, slots=True)
class Generation:
    number: int
    published_at: str
    pages: int
    change: int
    """The store's change number that it reflects."""
    analyser: int
    store: str
    """Names the store that it was built from: change numbers mean nothing in another."""
    replaced: int
    """Pages changed since the last full build, whose old versions may still take up room."""
    built: int = 0
    """The store's change number at the last full build. What was erased by then is not in it."""
    left_out: tuple[int, ...] = ()
    """Searchable pages that it lacks, as they are damaged in the store."""

    terms: int = 0
    """In all its pages together."""

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        return replace(cls(**fields), left_out=tuple(fields.get("left_out", ())))

    def require_current_format(self) -> None:
        if self.analyser != ANALYSER_VERSION:
            raise OutdatedIndexError


class Document(NamedTuple):
    """A page as an engine receives it. Text fields hold terms with spaces between.

    `words` and `pairs` cover the title as well as the body.
    """

    id: int
    recency: int
    arrival: int
    """Greater for a page that was first stored later."""
    group: int
    day: int
    """The date's ordinal; 0 if there is none."""
    words: str
    pairs: str
    title_words: str
    title_pairs: str
    tags: str
    site: str
    year: str
    language: str
    record: bytes
    """Opaque; `Records` gives it back."""


class VersionChain(NamedTuple):
    """Earlier versions of one page. They match no plan, and count in no statistic."""

    id: str
    terms: str
    """One for each version that readers may ask for, with spaces between."""
    record: bytes


class Scored(NamedTuple):
    score: float
    """In order of arrival, that number instead."""
    recency: int
    group: int
    ref: Any
    """Whatever the same reader needs to fetch the record."""

    @property
    def id(self) -> int:
        return -self.recency % (1 << _ID_BITS)


class Top(NamedTuple):
    """Asks for the first pages: by score and then recency, or by another order alone."""

    plan: Plan
    limit: int
    order: Order = "score"
    counted: bool = True
    with_records: bool = False


class Found(NamedTuple):
    """Answers a `Top`."""

    total: int
    """If it was not `counted`, only that of the pages given."""
    pages: list[Scored]
    records: Sequence[bytes] = ()


class Count(NamedTuple):
    """Answered by the number of matching pages."""

    plan: Plan


class FacetCounts(NamedTuple):
    """Answered by the matching pages for the commonest values of each of FACETS, bar ""."""

    plan: Plan
    size: int


class Records(NamedTuple):
    """Answered by their records, in this order."""

    pages: Sequence[Scored]


Request = Top | Count | FacetCounts | Records


class IndexReader(Protocol):
    """One whole generation, less the withheld pages. Safe to share between threads."""

    generation: Generation

    is_remote: bool
    """Whether each call is a round trip, so that it pays to ask ahead."""

    def run(self, requests: Sequence[Request]) -> list[Any]:
        """The answer to each, in one round trip."""

    def version_chain(self, terms: Sequence[str]) -> bytes | None:
        """The record of a chain that has any of these terms, if there is one."""

    def asset(self, name: str) -> bytes | memoryview:
        """A blob that was published with the generation; empty if there is none."""


class Draft(Protocol):
    """The next generation while it is written. Readers see none of it until `commit`."""

    def delete(self, ids: Iterable[int]) -> None:
        """Called before any `add`; a changed page is deleted, then added."""

    def add(self, documents: Iterable[Document]) -> None: ...

    def add_version_chains(self, chains: Iterable[VersionChain]) -> None:
        """Each replaces the one with its id."""

    def commit(self, generation: Generation, assets: Assets) -> None:
        """Make it live in one step."""

    def abandon(self) -> None:
        """Leave the live generation in place. Safe to call after any failure."""


class Engine(Protocol):
    """Writers hold the publish lock; readers need none."""

    def describe(self) -> dict[str, str]:
        """What `status` shows. Never credentials."""

    def reader(self) -> IndexReader:
        """The live generation. Cheap, and the same object until something changes.

        Raises NoIndexError, OutdatedIndexError or DamagedIndexError.
        """

    def verify(self, number: int | None = None, *, thorough: bool = False) -> None:
        """Raise DamagedIndexError if a generation, by default the live one, is seen to be damaged.

        Quick, unless `thorough`. Each quick call reads a further part of the live one.
        """

    def generations(self) -> list[Generation]:
        """Oldest first. One that cannot be read is left out."""

    def last_number(self) -> int:
        """The highest of any generation, readable or not; 0 if there is none."""

    def live(self) -> Generation | None: ...

    def draft(self, number: int, base: Generation | None) -> Draft:
        """Start generation `number` as a copy of `base`, or empty. Clears dead drafts."""

    def activate(self, number: int) -> None: ...

    def keep_only(self, numbers: Collection[int]) -> None:
        """Delete every other generation, and any dead draft."""

    def withhold(self, erased: Mapping[int, int]) -> None:
        """Hide each page id from all generations older than the change given for it.

        Replaces the last list, and holds for every reader once it returns.
        """
