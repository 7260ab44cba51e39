"""The matching pages in runs of one kind: how many there are, and the engine's first ones."""

from collections.abc import Sequence
from typing import NamedTuple

from tshol.index.engine import Order, Scored
from tshol.index.plan import Combined, Constant, Groups, Ids, Plan
from tshol.index.session import Session
from tshol.search.core.tuning import TUNING
from tshol.search.retrieve.plans import NO_FILTER, Filter, Kind

REPOSTS_LISTED = 50
_LIKELY_REPOSTS = 5
_MOST_FOLDED = 50_000
_WINDOWS = {
    Kind.EXACT_IN_TITLE: TUNING.exact_window,
    Kind.EXACT_IN_BODY: TUNING.exact_window,
    Kind.NEAR: TUNING.near_window,
    Kind.PARTIAL: TUNING.partial_matches,
    Kind.RELATED: 0,
}


class Depth(NamedTuple):
    """How much of the order a caller needs."""

    hits: int
    order: Order = "score"
    collapse: bool = True


class Run(NamedTuple):
    kind: Kind
    total: int
    pages: Sequence[Scored]
    """Enough of them for the depth asked for, in the engine's order."""

    @property
    def window(self) -> Sequence[Scored]:
        """Those to rerank. It is the same at any depth, so no hit moves between result pages."""
        return self.pages[: _WINDOWS[self.kind]]


def distinct(pages: Sequence[Scored], collapse: bool) -> set[int]:
    """One number for each hit that the pages make."""
    return {-page.group if collapse and page.group else page.recency for page in pages}


def retrieve(session: Session, plans: Sequence[tuple[Kind, Plan]], depth: Depth) -> list[Run]:
    """A run that lies beyond the depth is only counted."""
    runs: list[Run] = []
    hits: set[int] = set()
    for kind, plan in plans:
        is_beyond = len(hits) >= depth.hits and depth.order == "score"
        # Partial matches are ranked together with near ones.
        joins_last = kind is Kind.PARTIAL and runs and runs[-1].kind is Kind.NEAR and runs[-1].pages
        if is_beyond and not joins_last:
            runs.append(Run(kind, session.count(plan), ()))
            continue
        limit = max(_WINDOWS[kind], depth.hits + _LIKELY_REPOSTS)
        while True:
            total, pages, _ = session.top(plan, limit, depth.order)
            with_these = distinct(pages, depth.collapse)
            if depth.order == "score":
                with_these |= hits
            if len(with_these) >= depth.hits or limit >= min(total, _MOST_FOLDED):
                break
            limit *= 4
        hits = with_these
        runs.append(Run(kind, total, pages))
    return runs


def partial_candidates(session: Session, plan: Plan) -> list[Scored]:
    """From the whole collection, whatever the filters."""
    return session.top(plan, TUNING.partial_candidates, counted=False).pages


def passing(session: Session, pages: Sequence[Scored], only: Filter) -> set[int]:
    """The recencies of those that pass the filters."""
    if pages and only != NO_FILTER:
        plan = only.apply(Ids(tuple(page.id for page in pages)), near=True)
        pages = session.top(plan, len(pages), "recency").pages
    return {page.recency for page in pages}


def group_members(session: Session, group: int, matching: Plan) -> tuple[int, list[Scored]]:
    """How many pages of a group of near-duplicates match, and the newest few."""
    plan = Combined(must=(Constant(Groups((group,))), Constant(matching)))
    return session.top(plan, REPOSTS_LISTED + 1, "recency", with_records=True)[:2]
