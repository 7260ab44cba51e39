"""A reader's search as its address states it, and the searches one click away from it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self, get_args

from falcon import Request

from tshol.exporting.kwic import LineOrder
from tshol.index.engine import FACETS
from tshol.search.core.results import MODES, SORTS, Facets, Mode, Sort
from tshol.search.query import editing
from tshol.search.query.parser import Filter, ParsedQuery, parse
from tshol.search.searcher import DEEPEST_OFFSET
from tshol.web import parameters
from tshol.web.typesetting import readable_host

Layout = Literal["results", "concordance", "csv"]
HITS_PER_PAGE = 10
LAST_PAGE = DEEPEST_OFFSET // HITS_PER_PAGE + 1


@dataclass(frozen=True)
class SearchParams:
    query: str = ""
    mode: Mode = "auto"
    sort: Sort = "relevance"
    collapse: bool = True
    page: int = 1
    view: Layout = "results"
    by: LineOrder = "page"
    """The order of a concordance."""

    @classmethod
    def from_request(cls, request: Request) -> Self:
        return cls(
            parameters.text(request, "q").strip(),
            parameters.choice(request, "mode", MODES),
            parameters.choice(request, "sort", SORTS),
            parameters.flag(request, "collapse", True),
            parameters.number(request, "page", 1, 1, LAST_PAGE),
            parameters.choice(request, "view", get_args(Layout)),
            parameters.choice(request, "by", get_args(LineOrder)),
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
            "view": None if self.view == "results" else self.view,
            "by": None if self.by == "page" else self.by,
            "page": None if self.page == 1 else self.page,
        }

    def changed(self, **changes: object) -> Self:
        """Any change starts again from the first page."""
        return replace(self, **{"page": 1} | changes)  # type: ignore[arg-type]

    @cached_property
    def _parsed(self) -> ParsedQuery:
        return parse(self.query)

    @property
    def filters(self) -> list[Filter]:
        """Filters live in the query, so that they can be typed, edited and put in a feed."""
        return self._parsed.filters

    @cached_property
    def words(self) -> str:
        return self.without(*self.filters).query

    def without(self, *filters: Filter) -> Self:
        return self.changed(query=editing.without_filters(self._parsed, filters))

    def narrowed_by_term(self, term: str) -> Self:
        return self.changed(query=editing.narrowed_by_term(self._parsed, term))

    def narrowed_by_facet(self, facet: str, value: str) -> Self:
        return self.changed(query=editing.narrowed_by_facet(self._parsed, facet, value))

    def without_work(self, name: str) -> Self:
        return self.changed(query=editing.without_work(self._parsed, name))

    def unquoted(self) -> Self:
        return self.changed(query=editing.without_quotes(self.query))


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
            FacetLink(shown := readable_host(value), pages, params.narrowed_by_facet(facet, shown))
            for value, pages in getattr(facets, facet).items()
            if value and pages < total
        ]
        for facet in FACETS
        if facets
    }
    return {facet: choices for facet, choices in found.items() if choices}
