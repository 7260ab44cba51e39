"""The protocol that both engines implement. Engines see finished terms and no Tibetan."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from tshol.index.plan import Plan

KEPT_GENERATIONS = 3
"""The newest and the two before it."""

TEXT_FIELDS = {
    "words": "freqs",
    "pairs": "positions",
    "title_words": "freqs",
    "title_pairs": "positions",
    "tags": "docs",
}
"""What the postings of each field hold, in Lucene's words."""
FACETS = ("site", "year", "language")

Order = Literal["score", "recency"]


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


class Document(NamedTuple):
    """A page as an engine receives it. Text fields hold terms with spaces between.

    `words` and `pairs` cover the title as well as the body.
    """

    id: int
    recency: int
    """Unique, below 2**63, and greater for the page that goes first among equals."""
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
    """Opaque; `IndexReader.records` gives it back."""


class Scored(NamedTuple):
    score: float
    recency: int
    group: int
    ref: Any
    """Whatever the same reader needs to fetch the record."""


class IndexReader(Protocol):
    """One whole generation, less the withheld pages. Safe to share between threads."""

    generation: Generation

    def top(self, plan: Plan, limit: int, order: Order = "score") -> tuple[int, list[Scored]]:
        """How many pages match, and the first `limit`: by score then recency, or by recency."""

    def count(self, plan: Plan) -> int: ...

    def records(self, pages: Sequence[Scored]) -> list[bytes]: ...

    def frequencies(self, field: str, terms: Sequence[str]) -> list[int]:
        """Pages that hold each term. May count replaced pages, but is never too low."""

    def facets(self, plan: Plan, size: int) -> dict[str, dict[str, int]]:
        """Matching pages for the `size` commonest values of each of FACETS, bar ""."""

    def asset(self, name: str) -> bytes:
        """A blob that was published with the generation; empty if there is none."""


class Draft(Protocol):
    """The next generation while it is written. Readers see none of it until `commit`."""

    def delete(self, ids: Iterable[int]) -> None:
        """Called before any `add`; a changed page is deleted, then added."""

    def add(self, documents: Iterable[Document]) -> None: ...

    def commit(self, generation: Generation, assets: Mapping[str, bytes]) -> None:
        """Make it live in one step, then drop all but the KEPT_GENERATIONS newest."""

    def abandon(self) -> None:
        """Leave the live generation in place. Safe to call after any failure."""


class Engine(Protocol):
    """Writers hold the publish lock; readers need none."""

    def describe(self) -> dict[str, str]:
        """What `status` shows. Never credentials."""

    def reader(self) -> IndexReader:
        """The live generation. Cheap, and the same object until something changes.

        Raises NoIndexError if there is none.
        """

    def generations(self) -> list[Generation]:
        """Oldest first."""

    def live(self) -> Generation | None: ...

    def draft(self, number: int, base: Generation | None) -> Draft:
        """Start generation `number` as a copy of `base`, or empty. Clears dead drafts."""

    def activate(self, number: int) -> None: ...

    def withhold(self, erased: Mapping[int, int]) -> None:
        """Hide each page id from all generations older than the change given for it.

        Replaces the last list, and holds for every reader once it returns.
        """
