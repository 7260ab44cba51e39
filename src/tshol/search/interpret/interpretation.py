"""What a query is taken to mean: first as it is typed, and then ever more loosely."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from tshol.errors import QueryError
from tshol.index.session import Session
from tshol.search.core.index_view import IndexView, Words
from tshol.search.core.results import Why
from tshol.search.interpret.additions import Step
from tshol.search.interpret.expansion import Expander
from tshol.search.interpret.query_words import QueryWord, tibetan_words
from tshol.search.interpret.term_selection import SelectedTerms, select_terms, translated_terms
from tshol.search.query.ast import Branch, Leaf, Node, alternatives, join, leaves, patterns
from tshol.search.query.filters import filter_plans
from tshol.search.query.operators import STAR
from tshol.search.query.parser import Filter, ParsedQuery, Part
from tshol.search.query.script_resolution import chosen_leaves, read
from tshol.text.tokens import BREAK, is_ideograph, is_syllable

MOST_TERMS = 256
_ADJACENT_TERMS = 16
_SHORT_PHRASE = 6
_MOST_KEYWORDS = 4
"""A particle counts as two."""


class Level(NamedTuple):
    """A way to match the whole query. Its tree matches all that those of earlier levels do."""

    step: Step
    tree: Node
    rewrites: Sequence[Leaf] = ()
    """The phrases that are new in it, closest first."""


class Restriction(NamedTuple):
    """What only takes pages away, and has no say in how loosely the words match."""

    filters: Sequence[Filter] = ()
    required: Sequence[Node] = ()
    excluded: Sequence[Node] = ()
    excluded_from_near: Sequence[Words] = ()
    """Near hits are excluded by translations and fused forms too, as in 达赖 -噶玛巴."""


class Interpretation(NamedTuple):
    levels: Sequence[Level] = ()
    """The exact one first. A query of filters alone has none."""
    restriction: Restriction = Restriction()
    chosen: Sequence[Leaf] = ()
    """The phrases as they were typed and read."""
    neighbours: Sequence[Sequence[Words]] = ()
    """For each two terms in a row, the ways in which pages have them side by side."""
    literal: Sequence[Node] = ()
    """Terms that even a partial match must have: those in quotes or after `title:`."""
    can_loosen: bool = False
    words: Sequence[QueryWord] = ()
    """If it is searched for word by word, in translation or apart."""
    is_translated: bool = False
    terms: SelectedTerms | None = None
    """What near pages are compared by, where they may have its words apart or only some."""
    in_part: bool = False
    """Whether pages may match in part."""
    is_broad: bool = False
    """Whether any one telling word will do."""
    related: Sequence[Words] = ()
    """Pairs, of which two make a page related."""
    passed_over: Sequence[str] = ()
    """Signs that might have been operators, and were taken for punctuation."""

    @property
    def foreign(self) -> bool:
        """Whether any of the query is in another script than Tibetan."""
        typed = leaves(self.levels[0].tree) if self.levels else ()
        return any(not is_syllable(word) for leaf in typed for word in leaf.words)

    @property
    def exact_first(self) -> bool:
        """Not where the exact hits are in another language, and may be only a gloss."""
        if len(self.levels) < 2 or self.is_translated:
            return len(self.levels) < 2
        in_tibetan = (leaf for leaf in self.chosen if any(map(is_syllable, leaf.words)))
        return any(leaf.forms for leaf in in_tibetan) or not self.foreign

    @property
    def is_one_term(self) -> bool:
        """If so, a part of it is a scrap beside a page that has it whole."""
        if self.words:
            return self.telling_words == 1
        return len(self.chosen) == 1 and len(self.chosen[0].words) <= _SHORT_PHRASE

    @property
    def titles_first(self) -> bool:
        """A title in the query's own language is no gloss. As Wylie it may be chance."""
        return self.exact_first or not any(is_syllable(leaf.words[0]) for leaf in self.chosen)

    @property
    def telling_words(self) -> int:
        return sum(bool(word.wordings) for word in self.words)

    @property
    def is_question(self) -> bool:
        """Whether it is a sentence and not a few keywords, so that its answer may lack a word."""
        grammar = sum(w.is_light or w.has_particle or not w.is_sure for w in self.words)
        return self.telling_words > 1 and self.telling_words + 2 * grammar > _MOST_KEYWORDS

    @property
    def rewrites(self) -> list[Leaf]:
        return [leaf for level in self.levels for leaf in level.rewrites]


def _is_foreign(term: Node) -> bool:
    return any(not any(map(is_syllable, leaf.words)) for leaf in chosen_leaves(term)[:1])


def _unquoted_if_absent(term: Node) -> Node:
    """A pasted headline may quote words that only a translation can find."""
    *_, leaf = found = list(leaves(term))
    is_foreign = not any(map(is_syllable, leaf.words))
    if not (leaf.literal and is_foreign) or any(other.forms for other in found) or patterns(term):
        return term
    unquoted = replace(leaf, literal=False)
    is_chinese = any(map(is_ideograph, leaf.words))
    return unquoted if is_chinese else Branch([unquoted], every=False, latin=leaf.typed)


def interpret(query: ParsedQuery, index: IndexView, session: Session) -> Interpretation:
    """The query as it is typed. A pattern keeps the session until its plan is wanted."""

    def node_of(part: Part) -> Node | None:
        if not (part.wild or part.near):
            return read(part, index)
        from tshol.search.query.pattern_resolution import read_pattern

        return read_pattern(part, index, session)

    def nodes(parts: list[Part]) -> list[Node]:
        return [node for part in parts if (node := node_of(part))]

    terms = [join(either, every=False) for either in map(nodes, query.required) if either]
    required, excluded = nodes(query.narrowing), nodes(query.excluded)
    if any(_is_foreign(term) and not next(leaves(term)).literal for term in terms):
        terms = list(map(_unquoted_if_absent, terms))
    literal = [t for t in terms if all(leaf.literal or leaf.title_only for leaf in leaves(t))]
    can_loosen = not all(leaf.literal for term in terms for leaf in leaves(term))
    if not terms:
        terms, required = required, []
    if query.filters and not can_loosen:  # Whether to loosen is decided without the filters.
        for leaf in patterns(Branch([*terms, *required, *excluded], every=True)):
            leaf.among = tuple(filter_plans(query.filters)[0])
    restriction = Restriction(query.filters, required, excluded)
    if not (terms or query.filters or excluded):
        if STAR in query.text:
            raise QueryError(
                "The query has no letters or digits to search for. * stands for one syllable of a "
                "phrase, or for the rest of one: རྣམ་པར་*་བ, སེམ*."
            )
        raise QueryError("The query has no letters or digits to search for.")
    chosen = chosen_leaves(tree := join(terms, every=True))
    if len(chosen) + len(required) + len(query.excluded) + len(query.filters) > MOST_TERMS:
        raise QueryError(f"The query has more than {MOST_TERMS} terms. Use fewer, or quotes.")
    neighbours = [
        [
            form
            for between in ((), (BREAK,))
            for form in index.exact_forms((*first.words, *between, *second.words))
        ]
        for first, second in pairwise(chosen[:_ADJACENT_TERMS])
    ]
    levels = [Level(Step.EXACT, tree)] if terms else []
    return Interpretation(
        levels, restriction, chosen, neighbours, literal, can_loosen, passed_over=query.passed_over
    )


def widen(
    meaning: Interpretation, step: Step, expander: Expander, index: IndexView, *, found: bool
) -> Interpretation:
    """With the phrases of one more step. `found`: the collection has exact hits."""
    tree, rewrites = expander.expand(meaning.levels[-1].tree, step, found=found)
    typed = meaning.levels[0].tree
    if step is Step.CLOSE and any(map(expander.foreign_text, _stretches(typed))):
        meaning = meaning._replace(words=_words_of(typed, expander, index), is_translated=True)
    elif not meaning.words and any(leaf.why is Why.WORDS for leaf in rewrites):
        meaning = meaning._replace(words=_words_of(typed, expander, index))
    if step is Step.CLOSE and any(meaning.restriction):
        filters, required, excluded, _ = meaning.restriction
        required = [
            expander.expand(node, step, found=found)[0] if expander.foreign_text(node) else node
            for node in required
        ]
        from_near = _other_wordings(excluded, tree, expander, index)
        meaning = meaning._replace(restriction=Restriction(filters, required, excluded, from_near))
    if rewrites:
        return meaning._replace(levels=(*meaning.levels, Level(step, tree, rewrites)))
    return meaning


def _stretches(node: Node) -> list[Node]:
    """The nodes that each stand for one stretch of what was typed."""
    if isinstance(node, Leaf) or node.latin:
        return [node]
    return [stretch for part in node.parts for stretch in _stretches(part)]


def _words_of(tree: Node, expander: Expander, index: IndexView) -> list[QueryWord]:
    found: list[QueryWord] = []
    for node in _stretches(tree):
        if text := expander.foreign_text(node):
            found += expander.foreign.translation(text)
        else:
            for leaf in chosen_leaves(node):
                found += tibetan_words(expander.division(leaf.words), index, with_variants=False)
    return found


def with_terms(
    meaning: Interpretation, expander: Expander, index: IndexView, *, in_part: bool
) -> Interpretation:
    """With the terms by which near pages are compared, and by which some may match `in_part`."""
    if meaning.is_translated:
        selected = translated_terms(meaning.words, index)
    else:
        choices = (leaf for leaf in alternatives(meaning.levels[-1].tree) if leaf.why)
        selected = select_terms(meaning.chosen, list(choices), index, expander.division)
    return meaning._replace(terms=selected, in_part=in_part) if selected.asked else meaning


def _other_wordings(
    excluded: Sequence[Node], tree: Node, expander: Expander, index: IndexView
) -> list[Words]:
    wanted = {leaf.words for leaf in leaves(tree)}
    translated = (
        expander.foreign.translation(text) for text in map(expander.foreign_text, excluded) if text
    )
    phrases = [
        phrase
        for first, *others in filter(None, translated)
        for phrase, _, why in first.wordings
        if not others and why is Why.VOCABULARY and phrase not in wanted
    ]
    phrases += (leaf.words for leaf in excluded if isinstance(leaf, Leaf) and _is_plain(leaf))
    return [form for phrase in phrases for form in index.inflected_forms(phrase)][:MOST_TERMS]


def _is_plain(leaf: Leaf) -> bool:
    return not (leaf.literal or leaf.title_only)
