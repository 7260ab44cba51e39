"""Which pages an export holds. The conditions mean what they mean in a query."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Self

from tshol.errors import TsholError
from tshol.index.tags import site_filter, site_tags
from tshol.search.query.filters import days_covered
from tshol.settings import Settings
from tshol.store.pages import StoredPage
from tshol.text.language import LANGUAGES


@dataclass(frozen=True)
class ExportFilter:
    site_tags: frozenset[str]
    after: str | None
    before: str | None
    languages: frozenset[str]
    urls: frozenset[str] | None
    duplicates: bool

    @classmethod
    def parse(
        cls,
        settings: Settings,
        *,
        sites: Iterable[str] = (),
        after: str | None = None,
        before: str | None = None,
        languages: Iterable[str] = (),
        query: str | None = None,
        duplicates: bool = True,
    ) -> Self:
        """From values as an operator types them. Only a query needs the index."""
        return cls(
            frozenset(map(_site_tag, sites)),
            None if after is None else _first_day(after),
            None if before is None else _first_day(before),
            frozenset(map(_language, languages)),
            None if query is None else _urls_matching(settings, query),
            duplicates,
        )

    def filter(self, pages: Iterable[StoredPage]) -> Iterator[StoredPage]:
        seen: set[int | str] = set()
        for page in filter(self._matches, pages):
            if self.duplicates:
                yield page
                continue
            marks = {page.sha256, page.copy_group or page.sha256}
            if seen.isdisjoint(marks):
                yield page
            seen |= marks

    def _matches(self, page: StoredPage) -> bool:
        return (
            (self.urls is None or page.url in self.urls)
            and (not self.languages or page.language in self.languages)
            and (not self.after or (page.date is not None and page.date >= self.after))
            and (not self.before or (page.date is not None and page.date < self.before))
            and not (self.site_tags and self.site_tags.isdisjoint(site_tags(page.url)[1]))
        )


def _site_tag(typed: str) -> str:
    try:
        return site_filter(typed.strip())
    except ValueError as error:
        raise TsholError(f"Cannot filter by the site {typed!r}: {error}.") from None


def _first_day(typed: str) -> str:
    try:
        return date.fromordinal(days_covered(typed.strip()).first).isoformat()
    except ValueError as error:
        raise TsholError(f"Cannot filter by date: {error}.") from None


def _language(typed: str) -> str:
    if typed.lower() not in LANGUAGES:
        raise TsholError(f"The language must be one of {', '.join(LANGUAGES)}, not {typed!r}.")
    return typed.lower()


def _urls_matching(settings: Settings, query: str) -> frozenset[str]:
    from tshol.search.searcher import Searcher

    return frozenset(page.url for page in Searcher.from_settings(settings).matching_pages(query))
