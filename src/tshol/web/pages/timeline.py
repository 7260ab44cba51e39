"""The plot of a search's pages by year. It is made from the counts that the search has anyway."""

from collections.abc import Mapping
from typing import NamedTuple

from tshol.web.pages.search_params import SearchParams

MOST_BARS = 12
"""A phone shows some seven, and scrolls to the others."""
_YEARS_IN_A_BAR = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
_LEAST_HEIGHT = 4


class Bar(NamedTuple):
    start: int
    """Its place on the axis."""
    years: str
    """The first and last that have pages, as `year:` takes them; empty if none has."""
    pages: int
    height: int
    """In percent of the tallest."""
    params: SearchParams


def timeline(params: SearchParams, by_year: Mapping[str, int]) -> list[Bar]:
    """Evenly spaced, with the empty ones. One year alone makes no plot."""
    counts = {int(year): pages for year, pages in by_year.items()}
    if len(counts) < 2:
        return []
    first, last = min(counts), max(counts)
    step = next(n for n in _YEARS_IN_A_BAR if last // n - first // n < MOST_BARS)
    held = {
        start: sorted(year for year in counts if start <= year < start + step)
        for start in range(first - first % step, last + 1, step)
    }
    pages = {start: sum(counts[year] for year in years) for start, years in held.items()}
    bars = []
    for start, years in held.items():
        value = "-".join(dict.fromkeys(f"{year:04}" for year in (*years[:1], *years[-1:])))
        height = max(_LEAST_HEIGHT, 100 * pages[start] // max(pages.values()))
        narrowed = params.narrowed_by_facet("year", value) if value else params
        bars.append(Bar(start, value, pages[start], height, narrowed))
    return bars
