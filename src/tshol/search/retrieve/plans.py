"""An interpretation as plans. The sets of pages that they match do not overlap."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from tshol.index.plan import EVERYTHING, Combined, Constant, Plan, choices
from tshol.search.core.index_view import IndexView, Words, any_of, phrase_plan
from tshol.search.core.tuning import TUNING
from tshol.search.interpret.interpretation import Interpretation, Restriction
from tshol.search.interpret.term_selection import Asked
from tshol.search.query.ast import Node, scored_plan, title_plan
from tshol.search.query.filters import filter_plans

NOTHING = Combined()
_MOST_PHRASES_ASKED = 300


class Kind(Enum):
    EXACT_IN_TITLE = auto()
    EXACT_IN_BODY = auto()
    NEAR = auto()
    """The whole query in another wording; and exact hits too, where they do not go first."""
    PARTIAL = auto()
    RELATED = auto()


class Filter(NamedTuple):
    must: tuple[Plan, ...] = ()
    must_not: tuple[Plan, ...] = ()
    near_must_not: tuple[Plan, ...] = ()

    def apply(self, plan: Plan, *must_not: Plan, near: bool = False) -> Plan:
        unwanted = (*must_not, *self.must_not, *(self.near_must_not if near else ()))
        return Combined((plan, *self.must), (), unwanted) if self.must or unwanted else plan


NO_FILTER = Filter()


def _required(nodes: Sequence[Node], index: IndexView) -> tuple[Plan, ...]:
    return tuple(Constant(scored_plan(node, index) or NOTHING) for node in nodes)


def filter_of(restriction: Restriction, index: IndexView) -> Filter:
    if not any(restriction):
        return NO_FILTER
    must, must_not = filter_plans(restriction.filters)
    must += _required(restriction.required, index)
    must_not += filter(None, (scored_plan(node, index) for node in restriction.excluded))
    return Filter(
        tuple(must), tuple(must_not), tuple(map(phrase_plan, restriction.excluded_from_near))
    )


class WholePlans(NamedTuple):
    """For the pages that match the whole query. None matches nothing."""

    exact: Plan | None
    in_title: Plan | None
    widest: Plan | None
    """If there is more than the exact wording."""

    def exact_pages(self, only: Filter) -> Plan | None:
        return self.exact and only.apply(self.exact)

    def all_pages(self, only: Filter) -> Plan | None:
        if self.widest is None:
            return self.exact_pages(only)
        if not (only.near_must_not and self.exact):
            return only.apply(self.widest, near=True)
        # An exact hit stays, whatever is excluded in translation.
        unwanted = Combined((any_of(only.near_must_not),), (), (self.exact,))
        return only.apply(self.widest, unwanted)

    def by_kind(self, only: Filter, *, exact_first: bool) -> list[tuple[Kind, Plan]]:
        """In the order in which they are listed. Exact hits in titles go first."""
        plans = []
        titled = self.exact and self.in_title and Combined((Constant(self.in_title), self.exact))
        if titled:
            plans.append((Kind.EXACT_IN_TITLE, only.apply(titled)))
        if not exact_first:
            if rest := self.all_pages(only):
                plans.append((Kind.NEAR, NO_FILTER.apply(rest, *filter(None, [titled]))))
            return plans
        if self.exact:
            in_body = only.apply(self.exact, *filter(None, [self.in_title]))
            plans.append((Kind.EXACT_IN_BODY, in_body))
        if others := _other_choices(self.widest, self.exact):
            plans.append((Kind.NEAR, only.apply(others, *filter(None, [self.exact]), near=True)))
        return plans


def _other_choices(widest: Plan | None, exact: Plan | None) -> Plan | None:
    """The same as `widest` for pages with no exact hit, and mostly far fewer postings to read."""
    if widest is None:
        return None
    known = choices(exact)
    others = [choice for choice in choices(widest) if choice not in known]
    return any_of(others) if others else None


def exact_plans(meaning: Interpretation, index: IndexView) -> WholePlans:
    if not meaning.levels:
        return WholePlans(None if meaning.related else Constant(EVERYTHING), None, None)
    tree = meaning.levels[0].tree
    exact = scored_plan(tree, index)
    if exact and any(meaning.neighbours):
        # In the scale of the terms' scores, so that the engine's order is that of the reranker.
        bonus = TUNING.whole.adjacency / TUNING.whole.frequency / len(meaning.neighbours)
        side_by_side = (any_of([*map(phrase_plan, forms)]) for forms in meaning.neighbours if forms)
        exact = Combined((exact,), tuple(Constant(plan, bonus) for plan in side_by_side))
    return WholePlans(exact, exact and title_plan(tree, index), None)


def widened_plans(plans: WholePlans, meaning: Interpretation, index: IndexView) -> WholePlans:
    widest = scored_plan(meaning.levels[-1].tree, index) if meaning.levels[1:] else None
    return WholePlans(plans.exact, plans.in_title, widest)


def _weighted(units: Sequence[Asked], index: IndexView) -> tuple[Plan, ...]:
    """The engine multiplies each by its IDF."""
    return tuple(
        phrase_plan(unit, weight / index.rarity(pages)) for unit, weight, pages, _ in units
    )


def partial_plan(meaning: Interpretation, index: IndexView) -> Plan | None:
    """Finds the candidates for a partial match. In `broad` mode, all that it finds match."""
    selected = meaning.terms
    if selected is None or not meaning.in_part:
        return None
    must = _required(meaning.literal, index)
    rarest = _weighted(selected.asked, index)
    if meaning.is_broad:
        needed = [phrase_plan(form) for term in selected.telling for form in term.shown]
        return Combined((Constant(any_of(needed[:_MOST_PHRASES_ASKED])), *must), rarest)
    return Combined((any_of(rarest), *must)) if must else any_of(rarest)


def related_plan(meaning: Interpretation, index: IndexView) -> Plan | None:
    """One pair in common is chance; a related page has two or more."""
    pairs: Sequence[Words] = meaning.related
    must = _required(meaning.literal, index)
    return Combined(must, tuple(map(phrase_plan, pairs)), (), min(2, len(pairs))) if pairs else None
