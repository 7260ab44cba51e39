"""A query as a series of tiers, each looser than the last and made only when asked for."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from tshol.errors import QueryError
from tshol.index.plan import EVERYTHING, Combined, Constant, Plan
from tshol.search.core.highlighter import Needle
from tshol.search.core.index_view import IndexView, any_of, phrase_plan
from tshol.search.query.ast import Branch, Leaf, Node, join, leaves, scored_plan, title_plan
from tshol.search.query.filters import filter_plans
from tshol.search.query.parser import ParsedQuery, Part
from tshol.search.query.script_resolution import chosen_leaves, read
from tshol.search.retrieve.expansion import Expander
from tshol.search.retrieve.partial_match import partial_tier
from tshol.search.retrieve.relevance_feedback import broadening_tier
from tshol.search.retrieve.reranker import Reranker
from tshol.search.retrieve.term_selection import select_terms
from tshol.search.retrieve.tier import IN_TITLE_SCORE, Step, Tier
from tshol.search.rewrite.synonyms import equivalents
from tshol.text.tokens import BREAK, is_syllable, words

MOST_TERMS = 256
_SHORT_QUERY = 7
_ADJACENCY_SCORE = 4.0
_ADJACENCY_TERMS = 16


def needles_of(node: Node) -> list[Needle]:
    terms = node.parts if isinstance(node, Branch) and node.every else [node]
    return [
        Needle(needle, number)
        for number, term in enumerate(terms)
        for leaf in leaves(term)
        for needle in leaf.needles
    ]


class Planner:
    def __init__(self, query: ParsedQuery, index: IndexView) -> None:
        self.index = index
        self._must, self._must_not = filter_plans(query.filters)
        self._excluded = self._read(query.excluded)
        for node in self._excluded:
            if (plan := scored_plan(node, index)) is not None:
                self._must_not.append(plan)
        terms = [join(nodes, every=False) for nodes in map(self._read, query.required) if nodes]
        if not terms and not query.filters and not self._excluded:
            raise QueryError("The query has no letters or digits to search for.")
        self.tree: Node = join(terms, every=True)
        self.chosen = chosen_leaves(self.tree)
        if len(self.chosen) + len(query.excluded) + len(query.filters) > MOST_TERMS:
            raise QueryError(f"The query has more than {MOST_TERMS} terms. Use fewer, or quotes.")
        self._terms = terms
        self._found = False
        self._near_must_not: list[Plan] = []
        self._matched: list[Plan] = []
        """Together these match the pages of the tiers so far."""
        self._tiers: list[Tier] = []
        self.expander = Expander(index)

    @property
    def foreign(self) -> bool:
        """Whether any of the query is in another script than Tibetan."""
        return any(not is_syllable(word) for leaf in leaves(self.tree) for word in leaf.words)

    def _read(self, parts: list[Part]) -> list[Node]:
        return [node for part in parts if (node := read(part, self.index))]

    def _restrict(self, plan: Plan, bonuses: tuple[Plan, ...] = ()) -> Plan:
        """A plan under the query's filters, without the pages that earlier steps match."""
        must_not = (*self._must_not, *self._near_must_not, *self._matched)
        return Combined((plan, *self._must), bonuses, must_not)

    def matching(self) -> Plan:
        """The pages of all the tiers so far, with none of the work of ranking them."""
        if self._near_must_not:
            return any_of([tier.plan for tier in self._tiers])
        return Combined((any_of(self._matched), *self._must), (), tuple(self._must_not))

    def _translated_exclusions(self, tree: Node) -> list[Plan]:
        """Pages found through the vocabulary are excluded through it too, as in 达赖 -噶玛巴."""
        if not self._excluded:
            return []
        wanted = {leaf.words for leaf in leaves(tree)}
        phrases = (
            words(node.latin) if isinstance(node, Branch) else node.words for node in self._excluded
        )
        return [
            phrase_plan(form)
            for phrase in phrases
            if phrase and not is_syllable(phrase[0])
            for name, _, _ in equivalents(phrase, self.index)
            if name not in wanted
            for form in self.index.exact_forms(name)
        ][:MOST_TERMS]

    def _adjacency_bonuses(self) -> list[Plan]:
        neighbours = list(pairwise(self.chosen[:_ADJACENCY_TERMS]))
        bonuses: list[Plan] = []
        for first, second in neighbours:
            joined = [
                phrase_plan(form)
                for between in ((), (BREAK,))
                for form in self.index.exact_forms((*first.words, *between, *second.words))
            ]
            if joined:
                bonuses.append(Constant(any_of(joined), _ADJACENCY_SCORE / len(neighbours)))
        return bonuses

    def _tier(self, step: Step, tree: Node, new: list[Leaf]) -> Tier | None:
        plan, in_title = scored_plan(tree, self.index), title_plan(tree)
        if plan is None or in_title is None:
            return None
        bonuses: list[Plan] = [Constant(in_title, IN_TITLE_SCORE)]
        if step is Step.EXACT:
            bonuses += self._adjacency_bonuses()
        restricted = self._restrict(plan, tuple(bonuses))
        self._matched = [plan]  # An expanded tree matches all that the trees before it did.
        self._tiers.append(Tier(step, restricted, needles_of(tree), tree, new))
        return self._tiers[-1]

    def tiers(self, wanted: Callable[[Step], bool]) -> Iterator[Tier]:
        """`wanted` is asked before each step, so a step not taken costs nothing."""
        if not self._terms:
            yield Tier(Step.EXACT, self._restrict(Constant(EVERYTHING)), [])
            self._matched = [EVERYTHING]
            return
        tree = self.tree
        if tier := self._tier(Step.EXACT, tree, []):
            yield tier
        self._found = bool(tier and tier.total)
        for step in (Step.CLOSEST, Step.VARIANT, Step.TYPO):
            if not wanted(step):
                return
            tree, new = self.expander.expand(tree, step, found=self._found)
            if step is Step.CLOSEST:
                self._near_must_not = self._translated_exclusions(tree)
            if new and (tier := self._tier(step, tree, new)):
                yield tier
        if wanted(Step.PHRASES):
            yield from self._loose_tiers(tree, wanted)

    def _loose_tiers(self, tree: Node, wanted: Callable[[Step], bool]) -> Iterator[Tier]:
        # A partial match must still have every quoted term and every title: term.
        strict = [t for t in self._terms if all(f.literal or f.title_only for f in leaves(t))]
        if len(strict) == len(self._terms):
            return
        required_node = join(strict, every=True)
        if strict:
            if (plan := scored_plan(required_node, self.index)) is None:
                return
            self._must.append(Constant(plan))
        selected = select_terms(
            self.chosen, [leaf for leaf in leaves(tree) if leaf.why], self.index
        )
        for step in (Step.PHRASES, Step.WORDS):
            if wanted(step) and (made := partial_tier(step, selected)):
                tier, matching = made
                # Below exact hits, or those of a corrected short query, reranking gains nothing.
                corrected = len(selected.words) <= _SHORT_QUERY and any(
                    t.total for t in self._tiers
                )
                if not (self._found or corrected):
                    tier.reranker = Reranker(selected, self.index)
                yield self._restricted_tier(tier, matching, required_node)
        # Related terms are taken only from pages that match the whole query.
        closest = next((tier for tier in self._tiers if tier.total and tier.tree), None)
        if closest and wanted(Step.RELATED) and (related := broadening_tier(closest, self.index)):
            yield self._restricted_tier(related, related.plan, required_node)

    def _restricted_tier(self, tier: Tier, matching: Plan, required_node: Node) -> Tier:
        tier.plan = self._restrict(tier.plan)
        tier.needles = [*needles_of(required_node), *tier.needles]
        self._matched.append(matching)
        self._tiers.append(tier)
        return tier
