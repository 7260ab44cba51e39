"""From a passage to its alignments with pages, scraps and all."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from tshol.index.engine import IndexReader, Scored
from tshol.index.plan import Ids, Plan
from tshol.index.session import Session
from tshol.search.parallels.alignment import Link, Row, align, extend
from tshol.search.parallels.passage import Passage
from tshol.search.parallels.seeds import seed_plan
from tshol.search.parallels.source import Source
from tshol.search.retrieve.plans import Filter

EDGE = 3
"""So many syllables may differ where a passage runs over from one page to the next."""
_PLANS_AT_ONCE = 16
_ALIGNED_AT_ONCE = 128
_LEAST_IN_A_TEXT = 2.5
"""The rarity of the pairs that a place must share with a window of a whole text."""
_LEAST_OF_A_PASSAGE = 0.15
_LEAST_AT_AN_EDGE = 6
_OPEN_CHAINS = 3


@dataclass(eq=False, slots=True)
class Match:
    page: Scored
    url: str
    site: str
    length: int
    """The page's syllables."""
    links: list[Link]
    before: "Match | None" = None
    after: "Match | None" = None
    """The parts of the same copy that are on other pages."""

    @property
    def span(self) -> range:
        return range(self.links[0].ours, self.links[-1].ours + 1)

    @property
    def opens_page(self) -> bool:
        return self.links[0].theirs <= EDGE

    @property
    def closes_page(self) -> bool:
        return self.links[-1].theirs >= self.length - 1 - EDGE


class _Job(NamedTuple):
    match: Match
    """Without links as yet."""
    ours: Row
    theirs: Row


class Finder:
    def __init__(
        self, passage: Passage, reader: IndexReader, only: Filter, check: Callable[[], None]
    ) -> None:
        """`check` raises if the time is up."""
        self._passage, self._reader, self._only, self._check = passage, reader, only, check

    def matches(self, candidates: int) -> list[Match]:
        """With so many pages for each window."""
        windows = self._passage.windows()
        plans = (seed_plan(self._passage, window) for window in windows)
        wanted: dict[int, tuple[Scored, list[range]]] = {}
        for window, pages in zip(windows, self._tops(plans, candidates), strict=True):
            for page in pages:
                wanted.setdefault(page.id, (page, []))[1].append(window)
        found = self._chained(self._jobs(wanted))
        return found + self._chained(self._jobs_over_edges(found))

    def _tops(self, plans: Iterable[Plan | None], limit: int) -> Iterator[list[Scored]]:
        filtered = (plan and self._only.apply(plan) for plan in plans)
        while batch := list(islice(filtered, _PLANS_AT_ONCE)):
            yield from self._ask(batch, limit)

    def _ask(self, plans: Sequence[Plan | None], limit: int) -> list[list[Scored]]:
        session = Session(self._reader, self._check)  # A new one, as it keeps every plan.

        def ask() -> list[list[Scored]]:
            return [session.top(plan, limit, counted=False).pages if plan else [] for plan in plans]

        session.ask_ahead(ask)
        return ask()

    def sources(self, pages: Sequence[Scored]) -> Iterator[tuple[Match, Source]]:
        for page, record in Session(self._reader, self._check).with_records(pages):
            if len(source := Source(record)) > 1:
                yield (
                    Match(page, record.metadata.url, record.metadata.site, len(source), []),
                    source,
                )

    def _job(self, match: Match, source: Source, ours: range, theirs: range) -> _Job:
        return _Job(
            match,
            Row(ours.start, self._passage.terms[ours.start : ours.stop]),
            Row(theirs.start, source.terms(theirs.start, theirs.stop)),
        )

    def _jobs(self, wanted: dict[int, tuple[Scored, list[range]]]) -> Iterator[_Job]:
        """A page at a time, so that a long work is read once and none is kept."""
        passage = self._passage
        most, least = (1, _LEAST_IN_A_TEXT) if passage.is_whole_text else (2, 0.0)
        if len(passage) > 3 * _LEAST_AT_AN_EDGE and not passage.is_whole_text:
            least = min(_LEAST_IN_A_TEXT, _LEAST_OF_A_PASSAGE * float(passage.rarity.sum()))
        windows = passage.windows()
        following = dict(zip(windows, windows[1:], strict=False))
        for match, source in self.sources([page for page, _ in wanted.values()]):
            shift, waiting = None, wanted[match.page.id][1][::-1]
            while waiting:
                self._check()
                window = waiting.pop()
                places = source.places(passage, window, most, shift)
                places = [place for place in places if place[0] >= least]
                for _, at in places:
                    yield self._job(match, source, window, source.around(window, at))
                shift = places[0][1] if places else None
                # A copy is followed on, even where other pages crowd it out of the candidates.
                rarity = passage.rarity[window.start : window.stop].sum()
                if places and places[0][0] > rarity / 2 and window in following:
                    if waiting[-1:] != [following[window]]:
                        waiting.append(following[window])

    def _jobs_over_edges(self, found: Sequence[Match]) -> Iterator[_Job]:
        """A few syllables over a page's edge seed nothing, so try the page stored next to it."""
        rests: dict[int, list[tuple[range, bool]]] = defaultdict(list)
        reach, total = 32, len(self._passage)
        for match in found:
            span = match.span
            if len(match.links) < min(_LEAST_AT_AN_EDGE, total // 2):
                continue
            if match.closes_page and span.stop < total:
                rest = range(span.stop, min(total, span.stop + reach))
                rests[match.page.id + 1].append((rest, True))
            if match.opens_page and span.start:
                rest = range(max(0, span.start - reach), span.start)
                rests[match.page.id - 1].append((rest, False))
        if not rests:
            return
        pages = next(self._tops([Ids(tuple(rests))], len(rests)))
        for match, source in self.sources(pages):
            for rest, opens in rests[match.page.id]:
                width = min(len(source), len(rest) + len(rest) // 2 + 1)
                theirs = range(width) if opens else range(len(source) - width, len(source))
                yield self._job(match, source, rest, theirs)

    def _chained(self, jobs: Iterator[_Job]) -> list[Match]:
        chains: dict[int, list[Match]] = defaultdict(list)
        while batch := list(islice(jobs, _ALIGNED_AT_ONCE)):
            self._check()
            aligned = align([job.ours for job in batch], [job.theirs for job in batch])
            for (match, _, _), links in zip(batch, aligned, strict=True):
                own = chains[match.page.id]
                if links and not any(extend(m.links, links) for m in own[: -_OPEN_CHAINS - 1 : -1]):
                    own.append(replace(match, links=links))
        return [match for own in chains.values() for match in own]
