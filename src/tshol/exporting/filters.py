"""Which pages an export holds. The conditions mean what they mean in a query."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from typing import Self

from tshol.errors import TsholError
from tshol.index.tags import site_filter, site_tags
from tshol.search.query.filters import days_covered
from tshol.settings import Settings
from tshol.store.page_types import StoredPage
from tshol.text.language import LANGUAGES
from tshol.urls.page_keys import page_key


@dataclass(frozen=True)
class ExportFilter:
    site_tags: frozenset[str]
    after: str | None
    before: str | None
    languages: frozenset[str]
    keys: frozenset[str] | None
    duplicates: bool
    all_versions: bool
    """Hidden pages too, and each page's earlier versions. The conditions go by its last one."""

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
        all_versions: bool = False,
    ) -> Self:
        """From values as an operator types them. Only a query needs the index."""
        return cls(
            frozenset(map(_site_tag, sites)),
            None if after is None else _first_day(after),
            None if before is None else _first_day(before),
            frozenset(map(_language, languages)),
            None if query is None else _keys_matching(settings, query),
            duplicates,
            all_versions,
        )

    @property
    def admits_every_page(self) -> bool:
        narrowed = self.site_tags or self.after or self.before or self.languages
        return not narrowed and self.keys is None

    def predicate(self) -> Callable[[StoredPage], bool]:
        """For one export: it remembers the pages that it has seen, to tell their duplicates."""
        seen: set[int | str] = set()

        def admits(page: StoredPage) -> bool:
            if not self._matches(page):
                return False
            marks = set() if self.duplicates else {page.sha256, page.copy_group or page.sha256}
            is_first = seen.isdisjoint(marks)
            seen.update(marks)
            return is_first

        return admits

    def _matches(self, page: StoredPage) -> bool:
        return (
            (self.all_versions or not page.hidden)
            and (self.keys is None or page_key(page.url) in self.keys)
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


def _keys_matching(settings: Settings, query: str) -> frozenset[str]:
    from tshol.search.searcher import Searcher

    return frozenset(page.key for page in Searcher.from_settings(settings).matching_pages(query))
