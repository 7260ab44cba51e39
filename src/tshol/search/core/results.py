"""What a search returns. The JSON API writes these objects out field for field."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, get_args

from tshol.index.offsets import Span
from tshol.text.editions.places import Place, label_at

Mode = Literal["auto", "exact", "broad"]
Sort = Literal["relevance", "date"]
MODES: tuple[Mode, ...] = get_args(Mode)
SORTS: tuple[Sort, ...] = get_args(Sort)


class Why(StrEnum):
    """Why a near hit matched."""

    FUSED = "fused"
    """The same word with another fused particle, or none."""
    VOCABULARY = "vocabulary"
    """A variant, synonym or translation."""
    TRANSLITERATION = "transliteration"
    """Loose Wylie or library diacritics."""
    PHONETIC = "phonetic"
    PARTICLE = "particle"
    """A particle differs, is added or is left out; pa for ba."""
    VERB = "verb"
    SPELLING = "spelling"
    """A Sanskrit or old spelling, or a tsheg more or less."""
    ABBREVIATION = "abbreviation"
    NUMBER = "number"
    SOUND = "sound"
    TYPO = "typo"
    WORDS = "words"
    """All of the query's words, but not side by side."""
    PARTIAL = "partial"
    """Some of the query's words."""
    RELATED = "related"
    """Terms that go with the query in this collection, or a page like the one asked for."""


@dataclass(slots=True)
class Repost:
    url: str
    title: str
    date: str | None
    snapshot: str | None


@dataclass(slots=True)
class Hit:
    url: str
    title: str
    date: str | None
    match: Literal["exact", "near"]
    in_title: bool
    score: float
    snippet: str
    highlights: list[Span]
    snapshot: str | None
    """`/snapshot/KEY`, or None where the page forbids archiving."""
    key: str
    """Names the page in every generation."""
    site: str
    language: str
    title_highlights: list[Span]
    why: Why | None = None
    matched: str | None = None
    """The wording that a near hit holds in place of the query's."""
    reposts: list[Repost] = field(default_factory=list)
    """Some of the matching near-duplicates that are folded into this hit."""
    repost_count: int = 0
    locator: str | None = None
    """Where in a long document the match is: `f. 57a.3`, `p. 139`, or a chapter's name."""
    offset: int | None = None
    """Given with a locator: the same place in code points, at which a snapshot can be opened."""
    fields: dict[str, str] = field(default_factory=dict)
    """Those that readers see, such as `author`."""


@dataclass(slots=True)
class Misspelling:
    syllable: str
    fault: str
    """A value of `tshol.text.spelling.Fault`."""
    message: str


@dataclass(slots=True)
class WordReading:
    word: str
    """As it was typed."""
    searched_as: list[str]


@dataclass(slots=True)
class Facets:
    """Pages for each value, largest first; years newest first."""

    site: dict[str, int]
    year: dict[str, int]
    language: dict[str, int]


@dataclass(slots=True)
class Results:
    total: int
    exact_total: int
    searched_as: list[str]
    misspelled: list[str]
    suggestions: list[str]
    hits: list[Hit]
    has_more: bool = False
    """Whether a further page of hits exists; folding makes that unknowable from `total`."""
    spelling: list[Misspelling] = field(default_factory=list)
    words: list[WordReading] = field(default_factory=list)
    """Filled where the query was translated or divided into words."""
    ignored: list[str] = field(default_factory=list)
    """The words of the query that played no part."""
    within: str | None = None
    """A work's name or number, as the query had it, if only that work was searched."""
    facets: Facets | None = None
    related: list[str] = field(default_factory=list)
    """Terms to narrow by. Filled, like `facets`, only with `narrow=True`."""


@dataclass(slots=True)
class MatchedPage:
    """A whole page, with every place where a query matches it."""

    key: str
    url: str
    title: str
    text: str
    date: str | None
    language: str
    fetched_at: str
    sha256: str
    noarchive: bool
    highlights: list[Span]
    title_highlights: list[Span]
    match: Literal["exact", "near"] | None = "exact"
    """None if the page has nothing of the query."""
    highlights_cut: bool = False
    """Whether the page has more matches than `highlights` holds."""
    is_current: bool = True
    """Otherwise it is an earlier version, which was asked for by its hash."""
    fields: dict[str, str] = field(default_factory=dict)
    places: list[Place] = field(default_factory=list)
    nosnippet: bool = False
    """If so, `text`, `highlights` and `places` are empty."""

    def locator(self, offset: int) -> str | None:
        return label_at(self.places, offset)


@dataclass(slots=True)
class FeedEntry:
    hit: Hit
    first_key: str
    first_stored_at: str
    """Neither changes when the page is edited or moves."""
