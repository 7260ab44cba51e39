"""From a passage to its alignments with pages, scraps and all."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from tshol.index.engine import IndexReader, Scored
from tshol.index.plan import Ids, Plan
from tshol.index.session import Session
from tshol.index.stored_fields import Record
from tshol.search.parallels.alignment import Link, Row, align, extend
from tshol.search.parallels.bands import Bands
from tshol.search.parallels.passage import Passage
from tshol.search.parallels.seeds import seed_plan
from tshol.search.parallels.source import Source
from tshol.search.retrieve.plans import Filter

EDGE = 3
"""So many syllables may differ where a passage runs over from one page to the next."""
_PLANS_AT_ONCE = 16
_ALIGNED_AT_ONCE = 128
# A place is aligned if it has this much of a window's pairs, each weighed by its rarity.
_LEAST_RARITY, _LEAST_SHARE, _LEAST_OF_THE_BEST = 2.5, 0.15, 0.35
_STRONG = 0.35
"""With this share, a copy is followed into windows for which other pages crowded it out."""
_FOLLOWED = 8
_LONGEST_REST = 32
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
        self._windows = passage.windows()
        self._best: dict[range, float] = {}

    def matches(self, candidates: int) -> list[Match]:
        """With so many pages for each window."""
        plans = (seed_plan(self._passage, window) for window in self._windows)
        wanted: dict[int, tuple[Scored, list[int]]] = {}
        for number, pages in enumerate(self._tops(plans, candidates)):
            for page in pages:
                wanted.setdefault(page.id, (page, []))[1].append(number)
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

    def records(self, pages: Sequence[Scored]) -> Iterator[tuple[Scored, Record]]:
        return Session(self._reader, self._check).with_records(pages)

    def _job(self, page: Scored, source: Source, ours: range, theirs: range) -> _Job:
        about = source.record.metadata
        return _Job(
            Match(page, about.url, about.site, len(source), []),
            Row(ours.start, self._passage.terms[ours.start : ours.stop]),
            Row(theirs.start, source.terms(theirs.start, theirs.stop)),
        )

    def _jobs(self, wanted: dict[int, tuple[Scored, list[int]]]) -> Iterator[_Job]:
        """A page at a time, so that a long work is read once and none is kept."""
        for page, record in self.records([page for page, _ in wanted.values()]):
            source = None
            for window, shift in self._places(record, wanted[page.id][1]):
                source = source or Source(record)
                yield self._job(page, source, window, source.around(window, shift))

    def _places(self, record: Record, numbers: list[int]) -> Iterator[tuple[range, int]]:
        """For the windows that found the page, and for those into which a copy runs on."""
        passage, windows = self._passage, self._windows
        reach = {n + step for n in numbers for step in range(-_FOLLOWED, _FOLLOWED + 1)}
        bands = Bands(record, passage, (windows[n] for n in reach if 0 <= n < len(windows)))
        found: dict[int, list[tuple[float, int]]] = {}
        waiting: list[tuple[int, int | None]] = [(number, None) for number in reversed(numbers)]
        while waiting:
            number, expected = waiting.pop()
            if number in found or number not in reach or not 0 <= number < len(windows):
                continue
            self._check()
            window = windows[number]
            best = bands.best(window, 1 if passage.is_whole_text else 2, expected)
            found[number] = best = [
                place for place in best if self._is_worth(window, *place, bands)
            ]
            if best and best[0][0] > _STRONG * self._rarity(window):
                waiting += ((number + step, best[0][1]) for step in (-1, 1))
        return ((windows[n], shift) for n in sorted(found) for _, shift in found[n])

    def _rarity(self, window: range) -> float:
        return float(self._passage.rarity[window.start : window.stop - 1].sum())

    def _is_worth(self, window: range, weight: float, shift: int, bands: Bands) -> bool:
        if self._passage.is_whole_text:
            return weight >= _LEAST_RARITY
        best = self._best[window] = max(weight, self._best.get(window, 0))
        at_edge = window.start + shift < 0 or window.stop + shift > bands.terms
        is_scrap = weight < _LEAST_OF_THE_BEST * best and not at_edge
        return not is_scrap and weight >= min(_LEAST_RARITY, _LEAST_SHARE * self._rarity(window))

    def _jobs_over_edges(self, found: Sequence[Match]) -> Iterator[_Job]:
        """A few syllables over a page's edge seed nothing, so try the page stored next to it."""
        rests: dict[int, list[tuple[range, bool]]] = defaultdict(list)
        total = len(self._passage)
        for match in found:
            span = match.span
            if len(match.links) < min(_LEAST_AT_AN_EDGE, total // 2):
                continue
            if match.closes_page and span.stop < total:
                rest = range(span.stop, min(total, span.stop + _LONGEST_REST))
                rests[match.page.id + 1].append((rest, True))
            if match.opens_page and span.start:
                rest = range(max(0, span.start - _LONGEST_REST), span.start)
                rests[match.page.id - 1].append((rest, False))
        if not rests:
            return
        pages = next(self._tops([Ids(tuple(rests))], len(rests)))
        for page, record in self.records(pages):
            source = Source(record)
            for rest, opens in rests[page.id] if len(source) else ():
                width = min(len(source), len(rest) + len(rest) // 2 + 1)
                theirs = range(width) if opens else range(len(source) - width, len(source))
                yield self._job(page, source, rest, theirs)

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
