"""What a search for parallels returns. The JSON API writes these objects out field for field."""

from dataclasses import dataclass
from typing import Literal

from tshol.index.offsets import Span
from tshol.search.core.results import Hit

LONGEST_TEXT = 2_000_000
CHARACTERS_PER_DEADLINE = 20_000
"""A text is given `search.deadline` once, and again for each so many characters."""

SegmentKind = Literal["same", "variant", "changed", "omitted", "added"]


@dataclass(slots=True)
class Segment:
    """Joined in order, each side gives its stretch of text as it is written."""

    kind: SegmentKind
    """A `variant` is another spelling or particle. The source has `omitted` or `added` words."""
    passage: str
    source: str


@dataclass(slots=True, kw_only=True)
class Parallel(Hit):
    share: float
    """Of the passage's syllables, those that stand in the source unchanged and in order."""
    agreement: float
    """The same, of the syllables in `passage_span` alone."""
    alignment: list[Segment]
    passage_span: Span
    source_span: Span
    """In the page's whole text."""
    continued_from: str | None
    continues_on: str | None
    """The URLs of the pages that hold the rest. `share` counts their syllables too."""


@dataclass(slots=True)
class Stretch:
    span: Span
    hits: list[int]
    """Bands in `Parallels.hits`, best first."""


@dataclass(slots=True)
class Parallels:
    passage: str
    """As it was read: in Tibetan script if it was Wylie, and without its filters."""
    syllables: int
    is_whole_text: bool
    total: int
    """The hits that were found, before the limit. A very common passage has more."""
    has_more: bool
    hits: list[Parallel]
    stretches: list[Stretch]
    """The parts of the passage that are found, in its order."""
