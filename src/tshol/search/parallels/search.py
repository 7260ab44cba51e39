"""One search for parallels, from the passage to its answer."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from tshol.errors import QueryError
from tshol.search.core.index_view import IndexView
from tshol.search.parallels.finder import Finder, Match
from tshol.search.parallels.hits import build_parallel
from tshol.search.parallels.passage import FEWEST_SYLLABLES, Passage
from tshol.search.parallels.results import Parallel, Parallels, Stretch
from tshol.search.parallels.selection import Selection, same_count, stretches
from tshol.search.parallels.source import Source
from tshol.search.present.hits import build_repost
from tshol.search.retrieve.candidates import REPOSTS_LISTED
from tshol.search.retrieve.plans import Filter

_CANDIDATES_OF_A_PASSAGE, _CANDIDATES_IN_A_TEXT = 30, 10
_HITS_OF_A_PASSAGE, _HITS_OF_A_STRETCH = 10, 3


def _folded(matches: Sequence[Match], collapse: bool) -> dict[Match, list[Match]]:
    """Each hit, with its near-duplicates."""
    groups: dict[int, list[Match]] = defaultdict(list)
    for number, match in enumerate(matches):
        groups[match.page.group if collapse and match.page.group else -number].append(match)
    return {first: reposts for first, *reposts in groups.values()}


def find_parallels(
    text: str,
    index: IndexView,
    only: Filter,
    check: Callable[[], None],
    limit: int | None,
    collapse: bool,
) -> Parallels:
    """`check` raises if the time is up. In a whole text, the `limit` is for each stretch."""
    passage = Passage(text, index)
    if len(passage) < FEWEST_SYLLABLES:
        raise QueryError(
            f"A passage needs at least {FEWEST_SYLLABLES} syllables. Use a search for fewer."
        )
    is_whole = passage.is_whole_text
    limit = limit or (_HITS_OF_A_STRETCH if is_whole else _HITS_OF_A_PASSAGE)
    candidates = _CANDIDATES_IN_A_TEXT if is_whole else _CANDIDATES_OF_A_PASSAGE
    finder = Finder(passage, index.reader, only, check)
    copies = Selection(passage, index.size).copies(finder.matches(max(candidates, 2 * limit)))
    shares: dict[Match, float] = {}
    for copy in copies:
        # The page with the most of a copy goes first.
        parts = sorted(copy, key=lambda part: -len(part.links))
        shares |= dict.fromkeys(parts, round(same_count(copy) / len(passage), 6))

    groups = [_folded(group, collapse) for group in stretches(list(shares))]
    reposts = {match: others for group in groups for match, others in group.items()}
    if is_whole:
        wanted = {match for group in groups for match in list(group)[:limit]}
        shown = [match for match in shares if match in wanted]
    else:
        shown = [match for match in shares if match in reposts][:limit]
    hits = _hits(passage, finder, {match: reposts[match] for match in shown}, shares, check)
    numbers = {match: number for number, match in enumerate(shown)}
    listed = ([numbers[match] for match in group if match in numbers] for group in groups)
    found = [Stretch(hits[own[0]].passage_span, own) for own in listed if own]
    return Parallels(
        text, len(passage), is_whole, len(reposts), len(reposts) > len(hits), hits, found
    )


def _hits(
    passage: Passage,
    finder: Finder,
    shown: dict[Match, list[Match]],
    shares: dict[Match, float],
    check: Callable[[], None],
) -> list[Parallel]:
    """Each page is read once, however many hits it has."""
    by_page: dict[int, list[Match]] = defaultdict(list)
    for match in shown:
        by_page[match.page.id].append(match)
    pages = {m.page.id: m.page for hit, others in shown.items() for m in (hit, *others)}
    hits, as_repost = {}, {}
    for page, record in finder.records(list(pages.values())):
        as_repost[page.id], source = build_repost(record), Source(record)
        for match in by_page[page.id]:
            check()
            hits[match] = build_parallel(passage, source, match, shares[match])
    for match, others in shown.items():
        hits[match].reposts = [as_repost[other.page.id] for other in others[:REPOSTS_LISTED]]
        hits[match].repost_count = len(others)
    return [hits[match] for match in shown]
