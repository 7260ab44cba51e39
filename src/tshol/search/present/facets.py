"""Counts by site, year and language. Each is the total of the search that its filter narrows to."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tshol.index.stored_fields import Record
from tshol.index.tags import host_alone
from tshol.search.core.results import Facets
from tshol.urls.same_site import domains_of

VALUES_COUNTED = 2000
_VALUES_SHOWN = 50


def build_facets(counted: Mapping[str, Mapping[str, int]], others: Sequence[Record]) -> Facets:
    """The engine's counts, and the matching pages that those leave out."""
    sites, years, languages = (Counter(counted.get(name)) for name in ("site", "year", "language"))
    for metadata in (record.metadata for record in others):
        sites[metadata.site] += 1
        years[(metadata.date or "")[:4]] += 1
        languages[metadata.language] += 1
    del sites[""], years[""]
    # `site:` takes in subdomains and ports, so a site that has any here is named apart from them.
    parents = {
        name for site in sites for name in domains_of(site.partition(":")[0]) if name != site
    }
    return Facets(
        {host_alone(site) if site in parents else site: n for site, n in _commonest(sites)},
        dict(sorted(years.items(), reverse=True)),
        dict(_commonest(languages)),
    )


def _commonest(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:_VALUES_SHOWN]
