"""One page of results: the hits with their reposts, advice on the query, and ways to narrow."""

from collections.abc import Sequence
from itertools import accumulate, repeat

from tshol.index.engine import Scored
from tshol.index.session import Session
from tshol.search.core.index_view import IndexView
from tshol.search.core.results import Hit, Mode, Results
from tshol.search.core.tuning import TUNING
from tshol.search.executor import Execution, Retrieved
from tshol.search.present.explanation import Explainer, needles_of
from tshol.search.present.facets import VALUES_COUNTED, build_facets
from tshol.search.present.hits import build_hit, build_repost, score_of
from tshol.search.present.query_words import ignored_words, word_readings
from tshol.search.query.parser import ParsedQuery
from tshol.search.retrieve.candidates import REPOSTS_LISTED, Depth, group_members
from tshol.search.retrieve.plans import Kind
from tshol.search.retrieve.relevance_feedback import PAGES_READ, narrowing_terms
from tshol.search.suggest.query_feedback import Adviser, Feedback


def results_page(
    query: ParsedQuery,
    index: IndexView,
    session: Session,
    mode: Mode,
    depth: Depth,
    shown: slice,
    *,
    narrow: bool,
) -> Results:
    execution = Execution(query, index, session)
    adviser = Adviser(query, index, session, execution.expander)

    def feedback(found: Retrieved) -> Feedback:
        return adviser.feedback(found.meaning, found.exact_total, exact_mode=mode == "exact")

    def rehearse_the_rest() -> None:
        feedback(retrieved)
        groups = {page.group for page in execution.want_records(retrieved, depth)} - {0}
        for group in sorted(groups) if depth.collapse else ():
            _matching_members(session, retrieved, group)
        if narrow and retrieved.matching:
            session.facets(retrieved.matching, VALUES_COUNTED)

    execution.rehearse(mode, depth, feedback)
    reading = execution.read(mode, depth)
    retrieved = execution.retrieve(reading, depth)
    session.ask_ahead(rehearse_the_rest)
    ranking = execution.rank(retrieved, depth)

    explainer, candidates = Explainer(retrieved.meaning), ranking.hits[shown]
    records = session.records([candidate.page for candidate in candidates])
    ceilings = list(accumulate(map(score_of, ranking.hits), min))[shown]
    hits = list(map(build_hit, candidates, records, repeat(explainer), ceilings))
    for hit, candidate in zip(hits, candidates, strict=True):
        if depth.collapse and candidate.page.group:
            _add_reposts(hit, candidate.page, session, retrieved, ranking.partial)
    searched_as, spelling, suggestions = feedback(retrieved)
    results = Results(
        total=ranking.total,
        exact_total=retrieved.exact_total,
        searched_as=searched_as,
        misspelled=[misspelling.syllable for misspelling in spelling],
        suggestions=suggestions,
        hits=hits,
        has_more=len(ranking.hits) > shown.stop,
        spelling=spelling,
        words=word_readings(retrieved.meaning),
        ignored=ignored_words(retrieved.meaning, retrieved.exact_total, index),
    )
    if narrow:
        counted = session.facets(retrieved.matching, VALUES_COUNTED) if retrieved.matching else {}
        results.facets = build_facets(counted, session.records(ranking.partial))
        results.related = _related_terms(session, index, retrieved)
    return results


def _matching_members(
    session: Session, retrieved: Retrieved, group: int
) -> tuple[int, list[Scored]]:
    """Of a group of near-duplicates: how many the runs have, and the newest of them."""
    if retrieved.matching and any(len(run.pages) < run.total for run in retrieved.runs):
        return group_members(session, group, retrieved.matching)
    members = [page for run in retrieved.runs for page in run.pages if page.group == group]
    return len(members), members


def _add_reposts(
    hit: Hit, page: Scored, session: Session, retrieved: Retrieved, partial: Sequence[Scored]
) -> None:
    count, members = _matching_members(session, retrieved, page.group)
    in_part = [other for other in partial if other.group == page.group]
    others = [other for other in (*members, *in_part) if other.recency != page.recency]
    others.sort(key=lambda other: -other.recency)
    hit.repost_count = count + len(in_part) - 1
    hit.reposts = list(map(build_repost, session.records(others[:REPOSTS_LISTED])))


def _related_terms(session: Session, index: IndexView, retrieved: Retrieved) -> list[str]:
    """From the first pages that match the whole query, if there are more than a few."""
    whole = [run for run in retrieved.runs if run.kind not in (Kind.PARTIAL, Kind.RELATED)]
    total = sum(run.total for run in whole)
    if total <= TUNING.enough_pages or not retrieved.meaning.levels:
        return []
    first = [page for run in whole for page in run.window][:PAGES_READ]
    records = session.records(list({page.group or page.recency: page for page in first}.values()))
    meaning = retrieved.meaning
    nodes = (meaning.levels[-1].tree, *meaning.restriction.required)
    return narrowing_terms(records, [n for node in nodes for n in needles_of(node)], total, index)
