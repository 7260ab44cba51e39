"""A search that is held to some sites, whatever its query says."""

from tshol.errors import QueryError
from tshol.search.core.results import Results
from tshol.search.query.editing import without_filters
from tshol.search.query.filters import filter_plans, includes
from tshol.search.query.parser import parse
from tshol.text.tokens import words
from tshol.urls.typed import split_addresses


class SiteQuery:
    """`text` is the query to run. Two `site:` filters mean either, so ours cannot just be added."""

    def __init__(self, typed: str, sites: str) -> None:
        self.text, self._added = typed, ""
        if not sites.strip():
            return
        names = split_addresses(sites)
        ours, query = parse(_as_filters(names) or sites), parse(typed)
        if ours.is_open_ended or not names or [given.value for given in ours.filters] != names:
            raise QueryError("site must name sites, such as example.org, with commas between.")
        theirs = [given for given in query.filters if given.name == "site" and not given.negated]
        filter_plans([*ours.filters, *theirs])  # raises for one that cannot be used
        if theirs:
            narrowest = _in_both([given.value for given in theirs], names)
            self.text = _as_filters(narrowest) + without_filters(query, theirs)
        elif words(query.text):  # Else it is refused, where a filter would list every page.
            self._added = _as_filters(names)
            self.text = self._added + typed

    def as_typed(self, results: Results) -> Results:
        """With suggestions that can go back into the reader's box."""
        results.suggestions = [text.removeprefix(self._added) for text in results.suggestions]
        return results


def _as_filters(names: list[str]) -> str:
    return "".join(f"site:{name} " for name in names)


def _in_both(asked: list[str], allowed: list[str]) -> list[str]:
    found = []
    for name in asked:
        if any(includes("site", wider, name) for wider in allowed):
            found.append(name)
        elif inside := [site for site in allowed if includes("site", name, site)]:
            found += inside
        else:
            raise QueryError(f"site:{name} cannot be used: only {', '.join(allowed)} is searched.")
    return found
