"""A reader's search as its address states it, and the searches one click away from it."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from falcon import Request

from tshol.search.core.results import Facets, Mode, Sort
from tshol.search.searcher import DEEPEST_OFFSET
from tshol.web import parameters

HITS_PER_PAGE = 10
LAST_PAGE = DEEPEST_OFFSET // HITS_PER_PAGE + 1
_OPERATORS = {"site": "site", "year": "year", "language": "lang"}
_FILTER = re.compile(r"(?<!\S)-?(?:site|year|lang|after|before)[:：]\s*+\S++", re.IGNORECASE)
_QUOTES = re.compile('["“”„＂「」『』«»〝〞]')


@dataclass(frozen=True)
class SearchParams:
    query: str = ""
    mode: Mode = "auto"
    sort: Sort = "relevance"
    collapse: bool = True
    page: int = 1

    @classmethod
    def from_request(cls, request: Request) -> Self:
        return cls(
            parameters.text(request, "q").strip(),
            parameters.choice(request, "mode", parameters.MODES),
            parameters.choice(request, "sort", parameters.SORTS),
            parameters.flag(request, "collapse", True),
            parameters.number(request, "page", 1, 1, LAST_PAGE),
        )

    @property
    def offset(self) -> int:
        return (self.page - 1) * HITS_PER_PAGE

    @property
    def parameters(self) -> dict[str, object]:
        """For a link; a value that is the default is None."""
        return {
            "q": self.query,
            "mode": None if self.mode == "auto" else self.mode,
            "sort": None if self.sort == "relevance" else self.sort,
            "collapse": None if self.collapse else "false",
            "page": None if self.page == 1 else self.page,
        }

    def changed(self, **changes: object) -> Self:
        """Any change starts again from the first page."""
        return replace(self, **{"page": 1} | changes)  # type: ignore[arg-type]

    @property
    def filters(self) -> list[str]:
        """Filters live in the query, so that they can be typed, edited and put in a feed."""
        return _FILTER.findall(self.query)

    @property
    def words(self) -> str:
        return self.without(*self.filters).query

    def without(self, *filters: str) -> Self:
        kept = _FILTER.sub(lambda match: "" if match[0] in filters else match[0], self.query)
        return self.changed(query=" ".join(kept.split()))

    def adding(self, term: str) -> Self:
        unclosed = len(_QUOTES.findall(self.query)) % 2
        return self.changed(query=f"{term} {self.query}" if unclosed else f"{self.query} {term}")

    def unquoted(self) -> Self:
        return self.changed(query=_QUOTES.sub(" ", self.query).strip())


class FacetLink(NamedTuple):
    value: str
    pages: int
    params: SearchParams


def facet_links(
    params: SearchParams, facets: Facets | None, total: int
) -> dict[str, list[FacetLink]]:
    """For each facet, the values that would leave fewer pages than there are now."""
    found = {
        facet: [
            FacetLink(value, pages, params.adding(f"{operator}:{value}"))
            for value, pages in getattr(facets, facet).items()
            if value and pages < total
        ]
        for facet, operator in _OPERATORS.items()
        if facets
    }
    return {facet: choices for facet, choices in found.items() if choices}
