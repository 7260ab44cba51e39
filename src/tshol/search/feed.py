"""A query's feed: the matching pages that were first stored last, whatever their dates."""

from tshol.index.engine import Scored
from tshol.index.plan import Combined, Constant, Groups, Plan
from tshol.index.session import Session
from tshol.search.core.index_view import IndexView
from tshol.search.core.results import FeedEntry, Mode
from tshol.search.executor import Execution
from tshol.search.interpret.additions import Step
from tshol.search.present.explanation import Explainer
from tshol.search.present.hits import build_hit
from tshol.search.query.parser import ParsedQuery
from tshol.search.rerank.order import Candidate
from tshol.search.retrieve.candidates import Depth
from tshol.search.retrieve.plans import Kind

_PAGES_FOR_AN_ENTRY = 10
_MOST_REPOSTS = 10_000


def feed_entries(
    query: ParsedQuery, index: IndexView, session: Session, mode: Mode, limit: int, collapse: bool
) -> tuple[int, list[FeedEntry]]:
    """How many pages match, and the entries. `auto` takes no typos and no partial matches."""
    execution, depth = Execution(query, index, session), Depth(1, "recency")
    retrieved = execution.retrieve(execution.read(mode, depth, loosest=Step.VARIANT), depth)
    if retrieved.matching is None:
        return 0, []
    total, pages, _ = session.top(retrieved.matching, limit * _PAGES_FOR_AN_ENTRY, "arrival")
    pages = (_originals(session, pages, retrieved.matching) if collapse else pages)[:limit]
    explainer = Explainer(retrieved.meaning)
    return total, [
        FeedEntry(
            build_hit(Candidate(page, Kind.RELATED), record, explainer),
            record.metadata.first_key,
            record.metadata.first_stored_at,
        )
        for page, record in zip(pages, session.records(pages), strict=True)
    ]


def _originals(session: Session, pages: list[Scored], matching: Plan) -> list[Scored]:
    """A repost is no news, and never takes the place of the first of its group."""
    if not (groups := tuple({page.group for page in pages} - {0})):
        return pages
    plan = Combined(must=(Constant(Groups(groups)), Constant(matching)))
    first = {page.group: page.recency for page in session.top(plan, _MOST_REPOSTS, "arrival").pages}
    return [page for page in pages if not page.group or first.get(page.group) == page.recency]
