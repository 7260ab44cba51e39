"""Runs one query through the stages. A search, a snapshot, a feed and an export all use it.

On a cluster it asks ahead three times, and so makes at most three round trips:
the exact and close matches, then the looser ones, then the records that are still missing.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tshol.index.engine import Scored
from tshol.index.plan import Plan
from tshol.index.session import Session
from tshol.index.stored_fields import Record
from tshol.search.core.index_view import IndexView, PhraseCount, any_of
from tshol.search.core.results import Mode
from tshol.search.core.tuning import TUNING
from tshol.search.interpret.additions import Step
from tshol.search.interpret.expansion import Expander
from tshol.search.interpret.interpretation import Interpretation, interpret, widen, with_terms
from tshol.search.present.explanation import Explainer, needles_of
from tshol.search.query.parser import ParsedQuery
from tshol.search.rerank import order
from tshol.search.rerank.order import Candidate
from tshol.search.rerank.partial_matches import WordScore, measure_words
from tshol.search.rerank.word_boundaries import WordBoundaries
from tshol.search.retrieve import plans
from tshol.search.retrieve.candidates import Depth, Run, partial_candidates, passing, retrieve
from tshol.search.retrieve.plans import NO_FILTER, Filter, Kind, WholePlans
from tshol.search.retrieve.relevance_feedback import PAGES_READ, broadening_pairs

_DEEPEST_READ_AHEAD = 40
_NEAR_STEPS = (Step.CLOSE, Step.VARIANT, Step.TYPO)


class Reading(NamedTuple):
    """An interpretation, and its plans."""

    meaning: Interpretation
    plans: WholePlans
    found: bool = False
    """Whether the collection has exact hits."""


class Retrieved(NamedTuple):
    reading: Reading
    only: Filter
    runs: list[Run]
    matching: Plan | None
    """Matches the pages of all the runs."""
    exact_total: int
    candidates: Sequence[Scored] = ()
    """For a partial match in `auto` mode. Their records decide which of them do match."""

    @property
    def meaning(self) -> Interpretation:
        return self.reading.meaning


class Ranking(NamedTuple):
    hits: list[Candidate]
    total: int
    partial: Sequence[Scored]
    """The matching pages that `Retrieved.matching` lacks."""


class Execution:
    def __init__(self, query: ParsedQuery, index: IndexView, session: Session) -> None:
        self._index, self._session, self._count = index, session, PhraseCount(index, session)
        self.expander = Expander(index, self._count)
        self._meaning = interpret(query, index, session)
        self._planned: tuple[Reading, Filter] | None = None

    def _plans(self) -> tuple[Reading, Filter]:
        """Made when first wanted: a pattern's are costly, and a snapshot needs none."""
        # Not a cached_property: in Python 3.11 its lock would hold up every other search.
        if self._planned is None:
            meaning, index = self._meaning, self._index
            typed = Reading(meaning, plans.exact_plans(meaning, index))
            self._planned = typed, plans.filter_of(meaning.restriction, index)
        return self._planned

    @property
    def _typed(self) -> Reading:
        return self._plans()[0]

    @property
    def _filter(self) -> Filter:
        return self._plans()[1]

    def _loosened(self, is_enough: Callable[[Reading], bool], found: bool) -> tuple[Reading, bool]:
        """The close step, and each further one until the reading is enough; and whether it is."""
        meaning, whole, _ = self._typed
        for step in _NEAR_STEPS:
            wider = widen(meaning, step, self.expander, self._index, found=found)
            if wider.levels is not meaning.levels:
                whole = plans.widened_plans(whole, wider, self._index)
            if is_enough(reading := Reading(meaning := wider, whole, found)):
                return reading, True
        return reading, False

    def _with_terms(self, reading: Reading, *, in_part: bool) -> Reading:
        if not (in_part or reading.meaning.telling_words > 1):
            return reading
        meaning = with_terms(reading.meaning, self.expander, self._index, in_part=in_part)
        return reading._replace(meaning=meaning)

    def _auto(self, total: Callable[[Reading], int], found: bool) -> Reading:
        reading, is_enough = self._loosened(lambda r: total(r) >= TUNING.enough_pages, found)
        if reading.meaning.is_question and not found:
            return self._with_terms(reading, in_part=True)
        is_settled = is_enough or (reading.meaning.is_one_term and total(reading) > 0)
        return self._with_terms(reading, in_part=not is_settled)

    def _total(self, reading: Reading, depth: Depth) -> int:
        """In the whole collection. With no filters, `retrieve` then finds the work done."""
        if self._filter == NO_FILTER:
            return sum(run.total for run in self._whole_runs(reading, NO_FILTER, depth))
        plan = reading.plans.all_pages(NO_FILTER)
        return self._session.top(plan, TUNING.enough_pages, "recency").total if plan else 0

    def _whole_runs(self, reading: Reading, only: Filter, depth: Depth) -> list[Run]:
        return retrieve(self._session, _whole_plans(reading, only, depth), depth)

    def read(self, mode: Mode, depth: Depth, *, loosest: Step | None = None) -> Reading:
        """Which pages match depends on the words and the mode alone, and never on a filter.

        With `loosest`, `auto` stops after that step, and as soon as any page matches.
        """
        if mode == "exact" or not self._typed.meaning.can_loosen:
            return self._typed
        found = self._total(self._typed, depth) > 0
        if mode == "broad":
            return self._broadened(self._loosened(lambda _: False, found)[0])
        if loosest is None:
            return self._auto(lambda reading: self._total(reading, depth), found)
        steps = iter(_NEAR_STEPS)
        reading, _ = self._loosened(
            lambda each: next(steps) is loosest or self._total(each, depth) > 0, found
        )
        return reading

    def _broadened(self, reading: Reading) -> Reading:
        reading = self._with_terms(reading, in_part=True)
        meaning = reading.meaning._replace(is_broad=True)
        # Related terms are taken only from pages that match the whole query.
        for level in meaning.levels:
            closest = meaning._replace(levels=(meaning.levels[0], level))
            plan = plans.widened_plans(reading.plans, closest, self._index).widest
            if plan and (best := self._session.top(plan, PAGES_READ)).total:
                distinct = {page.group or page.recency: page for page in best.pages}
                records = self._session.records(list(distinct.values()))
                pairs = broadening_pairs(records, needles_of(level.tree), best.total, self._index)
                return reading._replace(meaning=meaning._replace(related=pairs))
        return reading._replace(meaning=meaning)

    def explainer_for(self, record: Record) -> Explainer:
        """Reads the query as loosely as it takes for this one page to match."""
        as_typed = Explainer(self._meaning)
        if not self._meaning.can_loosen or as_typed.whole(record):
            return as_typed
        found = self._total(self._typed, Depth(1)) > 0
        reading, is_whole = self._loosened(
            lambda r: bool(Explainer(r.meaning).whole(record)), found
        )
        return Explainer((reading if is_whole else self._broadened(reading)).meaning)

    def retrieve(self, reading: Reading, depth: Depth) -> Retrieved:
        meaning, whole, _ = reading
        session, only = self._session, plans.filter_of(meaning.restriction, self._index)
        listed, matching = _whole_plans(reading, only, depth), [whole.all_pages(only)]
        partial = plans.partial_plan(meaning, self._index)
        if meaning.is_broad:
            before = [whole.all_pages(NO_FILTER)]
            related = plans.related_plan(meaning, self._index)
            for kind, plan in ((Kind.PARTIAL, partial), (Kind.RELATED, related)):
                if plan:
                    listed.append((kind, only.apply(plan, *filter(None, before), near=True)))
                    matching.append(listed[-1][1])
                    before.append(plan)
        runs = retrieve(session, listed, depth)
        if depth.order == "score" and meaning.exact_first:
            exact = (Kind.EXACT_IN_TITLE, Kind.EXACT_IN_BODY)
            exact_total = sum(run.total for run in runs if run.kind in exact)
        else:
            exact_plan = whole.exact_pages(only)
            exact_total = session.count(exact_plan) if exact_plan else 0
        any_plan = any_of(present) if (present := list(filter(None, matching))) else None
        retrieved = Retrieved(reading, only, runs, any_plan, exact_total)
        if partial is None or meaning.is_broad:
            return retrieved
        session.want_records_of(partial)
        return retrieved._replace(candidates=partial_candidates(session, partial))

    def rehearse(self, mode: Mode, depth: Depth, then: Callable[[Retrieved], object]) -> None:
        """Ask ahead for all that `read`, `retrieve` and `then` will need."""
        session = self._session

        def exact() -> None:
            if depth.hits <= _DEEPEST_READ_AHEAD:
                for _, plan in _whole_plans(self._typed, self._filter, depth):
                    session.want_records_of(plan)
            self.retrieve(self._typed, depth)

        def closest() -> None:
            exact()
            close, _ = self._loosened(lambda _: True, self._total(self._typed, depth) > 0)
            # Otherwise looser steps are nearly always wanted, and this one goes with them.
            if close.plans.exact or close.meaning.is_translated:
                total(close)

        def total(reading: Reading) -> int:
            self.retrieve(reading, depth)
            return self._total(reading, depth)

        def every_step() -> None:
            found = self._total(self._typed, depth) > 0
            reading, is_enough = self._loosened(lambda r: total(r) >= TUNING.enough_pages, found)
            # Candidates can wait until they are wanted, unless it takes a search to sift them.
            is_filtered = self._filter != NO_FILTER
            if (reading.meaning.is_question and not found) or (is_filtered and not is_enough):
                reading = self._with_terms(reading, in_part=True)
            then(self.retrieve(reading, depth))

        if mode == "exact" or not self._typed.meaning.can_loosen:
            # Advice comes second: with no hits known, it would try every correction.
            session.ask_ahead(exact)
            session.ask_ahead(lambda: then(self.retrieve(self._typed, depth)))
        elif mode == "auto":
            # The looser levels' plans depend on the counts of phrases, so they come second.
            session.ask_ahead(closest)
            session.ask_ahead(every_step)

    def want_records(self, retrieved: Retrieved, depth: Depth) -> list[Scored]:
        """In a rehearsal: of the pages that `rank` reads, or that may be among its hits."""
        self._only_in_part(retrieved)
        first = TUNING.examined_for_cuts if depth.hits > _DEEPEST_READ_AHEAD else None
        pages = [*retrieved.candidates, *(p for run in retrieved.runs for p in run.pages[:first])]
        self._session.want_records(pages)
        return pages

    def _only_in_part(self, retrieved: Retrieved) -> set[int]:
        """The recencies of the candidates that pass the filters and are in no run."""
        candidates, only, runs = retrieved.candidates, retrieved.only, retrieved.runs
        if not candidates or (only == NO_FILTER and _is_all(runs)):
            in_runs = {page.recency for run in runs for page in run.pages}
            return {page.recency for page in candidates} - in_runs
        whole = retrieved.reading.plans.all_pages(NO_FILTER)
        unwanted = (*only.must_not, *filter(None, [whole]))
        return passing(self._session, candidates, only._replace(must_not=unwanted))

    def rank(self, retrieved: Retrieved, depth: Depth) -> Ranking:
        ranking = self._rank(retrieved, depth)
        if len(ranking.hits) < depth.hits and not _is_all(retrieved.runs):
            # Pages that only cut across words have left their places to others.
            deeper = depth._replace(hits=depth.hits + TUNING.examined_for_cuts)
            self._session.ask_ahead(lambda: self.retrieve(retrieved.reading, deeper))
            further = self.retrieve(retrieved.reading, deeper)
            self._session.ask_ahead(lambda: self.want_records(further, deeper))
            return self._rank(further, depth)
        return ranking

    def _rank(self, retrieved: Retrieved, depth: Depth) -> Ranking:
        session, meaning, runs = self._session, retrieved.meaning, retrieved.runs
        wanted, by_score = self._only_in_part(retrieved), depth.order == "score"
        compared = (Kind.NEAR, Kind.PARTIAL) if by_score else ()
        others = [page for run in runs if run.kind in compared for page in run.window]
        partial, scores = list[Scored](), dict[int, WordScore]()
        if meaning.terms and (wanted or others):
            candidates = retrieved.candidates if wanted else ()
            enough, scores = measure_words(
                session,
                self._index,
                meaning.terms,
                candidates,
                others,
                beside_exact=retrieved.reading.found and not meaning.is_translated,
            )
            if partial := [page for page in enough if page.recency in wanted]:
                runs = [*runs, Run(Kind.PARTIAL, len(partial), partial)]
        ranked: Iterator[Candidate]
        if by_score:
            ranked = order.by_relevance(session, self._index, meaning, runs, scores)
            if (boundaries := WordBoundaries(meaning, self._index)).pages_examined:
                ranked = order.whole_words_first(ranked, session, boundaries, is_all=_is_all(runs))
        else:
            ranked = iter(order.by_recency(runs))
        return Ranking(order.folded(ranked, depth), sum(run.total for run in runs), partial)


def _is_all(runs: Sequence[Run]) -> bool:
    return all(len(run.pages) == run.total for run in runs)


def _whole_plans(reading: Reading, only: Filter, depth: Depth) -> list[tuple[Kind, Plan]]:
    if depth.order == "score" and reading.meaning.titles_first:
        return reading.plans.by_kind(only, exact_first=reading.meaning.exact_first)
    plan = reading.plans.all_pages(only)
    return [(Kind.NEAR, plan)] if plan else []
