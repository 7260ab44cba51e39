"""`site:`, `lang:`, `author:`, `after:`, `before:` and `year:` as plans."""

import re
from calendar import monthrange
from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from tshol.errors import QueryError
from tshol.index.plan import Constant, Days, Plan, Term
from tshol.index.tags import site_filter, site_includes, tag
from tshol.search.core.index_view import any_of
from tshol.search.query.parser import Filter
from tshol.text.language import LANGUAGES

_YEAR_OR_MONTH = re.compile(r"(\d{4})(?:[-/.](\d{1,2}))?")
_YEARS = re.compile(r"(\d{4})(?:[-–—－~～]|\.\.)(\d{4})")


def days_covered(value: str) -> Days:
    """The days that a year, a month or a date covers."""
    if match := _YEAR_OR_MONTH.fullmatch(value):
        year = int(match[1])
        first, last = (int(match[2]),) * 2 if match[2] else (1, 12)
        start = date(year, first, 1)
        return Days(start.toordinal(), date(year, last, monthrange(year, last)[1]).toordinal())
    from tshol.text.dates import parse_date

    day = parse_date(value).toordinal()
    return Days(day, day)


def _plan(name: str, value: str) -> Plan:
    if not value:
        raise ValueError("a value must follow the colon")
    if name == "site":
        return Term("tags", site_filter(value))
    if name == "author":
        from tshol.index.field_tags import author_filter

        return author_filter(value)
    if name == "lang":
        if value.lower() not in LANGUAGES:
            raise ValueError(f"the languages are {', '.join(LANGUAGES)}")
        return Term("tags", tag("language", value.lower()))
    if name == "year" and (years := _YEARS.fullmatch(value)):
        first, last = sorted(map(days_covered, years.groups()))
        return Days(first.first, last.last)
    period = days_covered(value)
    if name == "after":
        return Days(period.first, date.max.toordinal())
    return Days(1, period.first - 1) if name == "before" else period


def includes(name: str, wider: str, narrower: str) -> bool:
    """Whether a filter passes every page that another of its kind does."""
    plans = _plan(name, wider), _plan(name, narrower)
    if isinstance(plans[0], Days) and isinstance(plans[1], Days):
        return plans[0].first <= plans[1].first and plans[1].last <= plans[0].last
    if name == "site" and plans[0] != plans[1]:
        return site_includes(wider, narrower)
    return plans[0] == plans[1]


def filter_plans(filters: Sequence[Filter]) -> tuple[list[Plan], list[Plan]]:
    """What a page must match, and must not. Two of a kind mean either, bar date limits."""
    wanted: dict[object, list[Plan]] = defaultdict(list)
    unwanted = []
    for number, given in enumerate(filters):
        try:
            plan = given.plan or _plan(given.name, given.value)
        except ValueError as error:
            cause = str(error).rstrip(".")
            raise QueryError(f"{given.name}:{given.value} cannot be used: {cause}.") from None
        if given.negated:
            unwanted.append(plan)
        else:
            wanted[number if given.name in ("after", "before") else given.name].append(plan)
    return [Constant(any_of(plans)) for plans in wanted.values()], unwanted
