"""Engine-neutral queries.

Fields: `words` and `title_words` (terms with frequencies), `pairs` and `title_pairs` (with
positions too), and `tags` (bare terms, for filters). Scores are BM25 with k1 1.2 and b 0.75.
"""

from typing import NamedTuple, TypeAlias


class Term(NamedTuple):
    field: str
    term: str
    boost: float = 1.0


class Phrase(NamedTuple):
    """Two or more overlapping pairs at consecutive positions."""

    field: str
    terms: tuple[str, ...]
    boost: float = 1.0


class Terms(NamedTuple):
    """Any of these. Its score is the engine's own, so it belongs inside a `Constant`."""

    field: str
    terms: tuple[str, ...]


class Regex(NamedTuple):
    """Like `Terms`, for all that match as a whole. See `terms.escaped` for the dialect."""

    field: str
    pattern: str


class Within(NamedTuple):
    """One of `firsts`, and one of `seconds` after it, with at most `gap` positions between.

    Like `Terms`, it belongs inside a `Constant`.
    """

    field: str
    firsts: tuple[str, ...]
    seconds: tuple[str, ...]
    gap: int


class Days(NamedTuple):
    """Pages whose day lies between these ordinals, both included."""

    first: int
    last: int


class Groups(NamedTuple):
    """Pages in any of these groups of near-duplicates."""

    groups: tuple[int, ...]


class Ids(NamedTuple):
    """These very pages."""

    ids: tuple[int, ...]
    field: str = "id"
    """Tells it from `Groups` where plans are compared."""


class Constant(NamedTuple):
    """Matches as `plan` does, with a fixed score. A filter has score 0."""

    plan: "Plan"
    score: float = 0.0


class Combined(NamedTuple):
    """Scores add up. With no `must`, at least one `should` has to match."""

    must: tuple["Plan", ...] = ()
    should: tuple["Plan", ...] = ()
    must_not: tuple["Plan", ...] = ()
    minimum_should: int = 0


Plan: TypeAlias = Term | Phrase | Terms | Regex | Within | Days | Groups | Ids | Constant | Combined

EVERYTHING = Days(0, 1 << 22)


def choices(plan: Plan | None) -> list[Plan]:
    """The plans of which it is the union."""
    if isinstance(plan, Combined) and not (plan.must or plan.must_not or plan.minimum_should):
        return [choice for part in plan.should for choice in choices(part)]
    return [plan] if plan else []
