"""A tier: the pages that one step of matching adds, all ranked above those of later steps."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from tshol.index.plan import Plan
from tshol.search.core.highlighter import Needle
from tshol.search.core.results import Why
from tshol.search.query.ast import Leaf, Node
from tshol.search.retrieve.reranker import Reranker

IN_TITLE_SCORE = 256.0
"""Above any relevance, so that one engine call ranks title matches first."""


class Step(IntEnum):
    EXACT = 0
    CLOSEST = 1
    VARIANT = 2
    TYPO = 3
    PHRASES = 4
    WORDS = 5
    RELATED = 6


@dataclass(slots=True)
class Tier:
    step: Step
    plan: Plan
    needles: Sequence[Needle]
    tree: Node | None = None
    rewrites: Sequence[Leaf] = ()
    """The phrases that this step put in place of the query's, closest first."""
    why: Why | None = None
    reranker: Reranker | None = None
    total: int = field(default=0, init=False)
