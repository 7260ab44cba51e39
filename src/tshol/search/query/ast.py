"""What a query asks for, as a tree of phrases, and that tree as a plan."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from tshol.index.offsets import Span
from tshol.index.plan import Combined, Plan
from tshol.index.session import Session
from tshol.index.terms import to_stream
from tshol.search.core.index_view import IndexView, Words, any_of, index_terms, phrase_plan
from tshol.search.core.patterns import Pattern
from tshol.search.core.results import Why
from tshol.search.core.tuning import TUNING
from tshol.search.core.verification import pattern_plan
from tshol.text.grammar.particles import PARTICLES

_MOST_SCORED = 32


@dataclass(slots=True, eq=False)
class Leaf:
    """One phrase."""

    words: Words
    forms: list[Words]
    """The spellings that count as this phrase and may be in the index."""
    literal: bool = False
    title_only: bool = False
    source: Span | None = None
    """Where it stands in the query."""
    why: Why | None = None
    closeness: float = 1.0
    typed: str = ""
    needles: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.needles = [to_stream(form) for form in self.forms]

    @property
    def is_typed(self) -> bool:
        return not self.why


@dataclass(slots=True, eq=False, kw_only=True)
class PatternLeaf(Leaf):
    """A phrase with `*`, or a chain of `NEAR/n`. Its `words` and `forms` only help to rank."""

    pattern: Pattern
    session: Session
    among: tuple[Plan, ...] = ()
    """Filters outside which it does not matter what matches."""

    def plan(self, index: IndexView, *, title: bool) -> Plan:
        return pattern_plan(self.pattern, index, self.session, self.among, title=title)


@dataclass(slots=True, eq=False)
class Branch:
    parts: list["Node"]
    every: bool
    """Whether all the parts must match, or any one."""
    latin: str = ""
    """The Latin text that the parts are readings of."""
    shares: list[float] = field(default_factory=list, init=False)
    """Filled by `shares_of`."""

    @property
    def is_typed(self) -> bool:
        """Whether it stands for something in the query, and is not wholly an addition to it."""
        return bool(self.parts) and self.parts[0].is_typed


Node: TypeAlias = Leaf | Branch


def join(parts: list[Node], *, every: bool) -> Node:
    return parts[0] if len(parts) == 1 else Branch(parts, every)


def leaves(node: Node) -> Iterator[Leaf]:
    if isinstance(node, Leaf):
        yield node
    else:
        for part in node.parts:
            yield from leaves(part)


def patterns(node: Node) -> list[PatternLeaf]:
    return [leaf for leaf in leaves(node) if isinstance(leaf, PatternLeaf)]


def alternatives(node: Node) -> Iterator[Leaf]:
    """The phrases that satisfy the node each by itself."""
    if isinstance(node, Leaf):
        yield node
    elif not node.every:
        for part in node.parts:
            yield from alternatives(part)


def matched(node: Node, title: str, body: str = "") -> list[Leaf]:
    """The phrases by which a page's streams satisfy the node; none if they do not."""
    if isinstance(node, PatternLeaf):
        streams = (title,) if node.title_only else (title, body)
        return [node] if any(map(node.pattern.occurs_in, streams)) else []
    if isinstance(node, Leaf):
        for needle in node.needles:
            if needle in title or (not node.title_only and needle in body):
                return [node]
        return []
    found = [matched(part, title, body) for part in node.parts]
    return [] if node.every and not all(found) else [leaf for part in found for leaf in part]


def shares_of(branch: Branch, index: IndexView) -> list[float]:
    """How much each part counts: by its rarity where all must match, and else in full."""
    if not branch.shares:
        weights = [_importance(part, index) if branch.every else 1.0 for part in branch.parts]
        branch.shares = [weight / sum(weights) for weight in weights] if branch.every else weights
    return branch.shares


def _importance(node: Node, index: IndexView) -> float:
    if isinstance(node, Branch):
        return max((_importance(part, index) for part in node.parts), default=1.0)
    if PARTICLES.issuperset(node.words):
        return TUNING.particle_importance
    pages = index.pages_at_most(node.words)
    return TUNING.particle_importance + (index.rarity(pages) if pages else 0)


def scored_plan(node: Node, index: IndexView, weight: float = 1.0) -> Plan | None:
    """None if the index cannot hold it.

    The engine's IDF is cancelled, or a rare spelling would outrank the
    usual one. Each phrase then scores its saturated frequency, 0 to 2.2, times its weight.
    """
    if isinstance(node, Leaf):
        plans = []
        for form in node.forms:
            rarity = sum(map(index.rarity, index.frequencies(index_terms(form))))
            boost = weight * node.closeness**TUNING.closeness_power / rarity
            plans.append(phrase_plan(form, boost, title=node.title_only))
        if isinstance(node, PatternLeaf):
            return Combined((node.plan(index, title=node.title_only),), tuple(plans[:_MOST_SCORED]))
        return any_of(plans) if plans else None
    pairs = zip(node.parts, shares_of(node, index), strict=True)
    return _combine(node, [scored_plan(part, index, weight * share) for part, share in pairs])


def title_plan(node: Node, index: IndexView) -> Plan | None:
    """Matches the pages whose title alone satisfies the tree."""
    if isinstance(node, PatternLeaf):
        return node.plan(index, title=True)
    if isinstance(node, Leaf):
        return (
            any_of([phrase_plan(form, title=True) for form in node.forms]) if node.forms else None
        )
    return _combine(node, [title_plan(part, index) for part in node.parts])


def _combine(branch: Branch, plans: list[Plan | None]) -> Plan | None:
    possible = [plan for plan in plans if plan is not None]
    if not possible or (branch.every and len(possible) < len(plans)):
        return None
    return Combined(must=tuple(possible)) if branch.every else any_of(possible)
