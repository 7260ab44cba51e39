"""Finding the pages that hold a part of another's text, as a blog's home page does."""

from collections import Counter
from collections.abc import Mapping

from tshol.crawl.policy.page_similarity import Excerpts
from tshol.store import versions
from tshol.store.database import Store
from tshol.store.extraction import parts

_SHORTEST_EXCERPT = 80
"""Characters; or half of a text that is shorter than twice this."""
_MOST_SOURCES = 2000
"""Their texts are held in memory."""
_MOST_PAGES_WITH_A_CLAUSE = 50
"""On more it is the site's stock wording."""


def pages_with_excerpts(
    store: Store, sources: Mapping[int, str], candidates: Mapping[int, str]
) -> list[int]:
    """Both are URLs by id. Every version of each counts, but for exact copies."""
    others = {page_id: url for page_id, url in candidates.items() if page_id not in sources}
    if not others or len(sources) > _MOST_SOURCES:
        return []
    excerpts, enough = Excerpts(), _SHORTEST_EXCERPT
    exact = set()
    for source in sources.items():
        for version in versions.every(store, *source):
            excerpts.add(version.text)
            exact.add(version.sha256)
            enough = min(enough, len(version.text) // 2 or enough)
    found: dict[int, set[str]] = {}
    works: dict[str, set[str]] = {}
    for file, _, fragment in (url.partition("#") for url in sources.values() if "#" in url):
        works.setdefault(file, set()).add(fragment)
    for page_id, url in others.items():
        for version in versions.every(store, page_id, url):
            if url in works and parts.has_work(version.text, works[url]):
                continue  # It is erased with the work.
            if version.sha256 not in exact and (clauses := excerpts.found_in(version.text)):
                found.setdefault(page_id, set()).update(clauses)
    holders = Counter(clause for clauses in found.values() for clause in clauses)
    return [
        page_id
        for page_id, clauses in found.items()
        if sum(len(c) for c in clauses if holders[c] <= _MOST_PAGES_WITH_A_CLAUSE) >= enough
    ]
