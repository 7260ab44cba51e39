"""One page of results: the hits with their reposts, advice on the query, and ways to narrow."""

from collections.abc import Sequence
from itertools import accumulate, repeat

from tshol.index.engine import Scored
from tshol.index.session import Session
from tshol.search.core.index_view import IndexView
from tshol.search.core.results import Hit, Mode, Results
from tshol.search.core.tuning import TUNING
from tshol.search.executor import Execution, Ranking, Retrieved
from tshol.search.present.explanation import Explainer, needles_of
from tshol.search.present.facets import VALUES_COUNTED, build_facets
from tshol.search.present.hits import build_hit, build_repost, score_of
from tshol.search.present.named_works import NamedWork
from tshol.search.present.query_words import ignored_words, word_readings
from tshol.search.query.parser import ParsedQuery
from tshol.search.rerank.order import Candidate, folded
from tshol.search.retrieve.candidates import REPOSTS_LISTED, Depth, group_members, passing
from tshol.search.retrieve.plans import Filter, Kind
from tshol.search.retrieve.relevance_feedback import PAGES_READ, narrowing_terms
from tshol.search.suggest.query_feedback import Adviser, Feedback
from tshol.text.tokens import is_syllable, spell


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
    work = NamedWork(query, index, session)

    def feedback(found: Retrieved) -> Feedback:
        return adviser.feedback(found.meaning, found.exact_total, exact_mode=mode == "exact")

    def rehearse_the_rest() -> None:
        retrieved = execution.retrieve(reading, depth)
        feedback(retrieved)
        work.tagged()
        groups = {page.group for page in execution.want_records(retrieved, depth)} - {0}
        for group in sorted(groups) if depth.collapse else ():
            _matching_members(session, retrieved, group)
        if narrow and retrieved.matching:
            session.facets(retrieved.matching, VALUES_COUNTED)

    execution.rehearse(work.mode_for_words(mode), depth, feedback)
    reading = execution.read(work.mode_for_words(mode), depth)
    session.ask_ahead(rehearse_the_rest)
    retrieved = execution.retrieve(reading, depth)
    ranking = execution.rank(retrieved, depth)
    ranking, explainer, has_work = with_work(work, mode, session, retrieved, ranking, depth)

    candidates = ranking.hits[shown]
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
        suggestions=[f"{query.within} {s}" if query.within else s for s in suggestions],
        hits=hits,
        has_more=len(ranking.hits) > shown.stop,
        spelling=spelling,
        words=word_readings(retrieved.meaning),
        ignored=ignored_words(retrieved.meaning, retrieved.exact_total, index),
        within=query.within,
    )
    if has_work:  # Its name was understood as a whole, whatever became of its words.
        results.suggestions, results.words = [], []
        results.ignored = work.open_at_place(hits, records)
        results.searched_as = [*map(spell, work.titles[:1])] or [*filter(is_syllable, searched_as)]
    if narrow:
        counted = session.facets(retrieved.matching, VALUES_COUNTED) if retrieved.matching else {}
        results.facets = build_facets(counted, session.records(ranking.partial))
        results.related = _related_terms(session, index, retrieved)
    return results


def with_work(
    work: NamedWork,
    mode: Mode,
    session: Session,
    retrieved: Retrieved,
    ranking: Ranking,
    depth: Depth,
) -> tuple[Ranking, Explainer, bool]:
    """With the named work's pages first, and counted once; and whether it has any."""
    named = [] if mode == "exact" else work.pages()
    kept = passing(session, named, retrieved.only) if named else set()
    pages = [page for page in named if page.recency in kept]
    if pages:
        counted = {page.recency for page in ranking.partial}
        if retrieved.matching:
            counted |= passing(session, pages, Filter(must=(retrieved.matching,)))
        added = [page for page in pages if page.recency not in counted]
        hits = [Candidate(page, Kind.EXACT_IN_TITLE) for page in pages]
        hits += (hit for hit in ranking.hits if hit.page.recency not in kept)
        if depth.order != "score":
            hits.sort(key=lambda hit: -hit.page.recency)
        total = ranking.total + len(added)
        ranking = Ranking(folded(hits, depth), total, [*ranking.partial, *added])
    return ranking, work.explainer(retrieved.meaning, pages), bool(pages)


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
    records = [record for record in records if not record.metadata.nosnippet]
    meaning = retrieved.meaning
    nodes = (meaning.levels[-1].tree, *meaning.restriction.required)
    return narrowing_terms(records, [n for node in nodes for n in needles_of(node)], total, index)
