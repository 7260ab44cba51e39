"""How a page matches the whole query: in what wording, how often, and where."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tshol.index.stored_fields import Record
from tshol.search.core.index_view import IndexView, codes_of
from tshol.search.core.tuning import TUNING, Features
from tshol.search.interpret.interpretation import Interpretation
from tshol.search.query.ast import Leaf, Node, PatternLeaf, shares_of

K1, B = 1.2, 0.75
_EXACT_LENGTHS = 40


def length_damping(terms: int, index: IndexView) -> float:
    """BM25's. Lengths are rounded as the engines do, so that their ties are ties here too."""
    if terms > _EXACT_LENGTHS:
        dropped = (terms - 24).bit_length() - 4
        terms = (terms - 24 >> dropped << dropped) + 24
    return K1 * (1 - B + B * terms / index.usual_length)


class _Page(NamedTuple):
    """Phrases are sought among its codes, so that the rest of its record stays packed."""

    codes: bytes
    title_end: int
    damping: float
    record: Record
    """For a pattern, which the codes cannot show."""


_Match = Callable[[_Page], tuple[float, float]]
"""Gives the closeness of the wording and its frequency, as `ast.scored_plan` weighs them."""


def _occurrences(codes: bytes, sought: bytes, end: int) -> int:
    """One word's two bytes often stand astride two other words by chance."""
    count, at = 0, codes.find(sought, 0, end)
    while at >= 0:
        count += not at & 1
        at = codes.find(sought, at + 1, end)
    return count


def _any_phrase(phrases: Sequence[Leaf]) -> _Match:
    sought = [
        (codes_of(form), len(form) > 1, leaf.closeness, leaf.title_only)
        for leaf in phrases
        for form in leaf.forms
    ]

    def match(page: _Page) -> tuple[float, float]:
        codes, title_end, damping, _ = page
        wording = frequency = 0.0
        for form, is_phrase, closeness, title_only in sought:
            if form in codes:
                end = title_end if title_only else len(codes)
                if (
                    count := codes.count(form, 0, end)
                    if is_phrase
                    else _occurrences(codes, form, end)
                ):
                    frequency += (
                        closeness**TUNING.closeness_power * (K1 + 1) * count / (count + damping)
                    )
                    wording = max(wording, closeness)
        return wording, frequency

    return match


def _any_place(leaf: PatternLeaf) -> _Match:
    def match(page: _Page) -> tuple[float, float]:
        streams = [page.record.metadata.title_stream]
        if not leaf.title_only and len(page.codes) > page.title_end:
            streams.append(page.record.stream)
        count = sum(len(leaf.pattern.places(s)) for s in streams) / len(leaf.pattern.operands)
        return float(count > 0), (K1 + 1) * count / (count + page.damping)

    return match


def _choices(node: Node) -> list[Node]:
    if isinstance(node, Leaf) or node.every:
        return [node]
    return [choice for part in node.parts for choice in _choices(part)]


def _matcher(node: Node, index: IndexView) -> _Match:
    if isinstance(node, PatternLeaf):
        return _any_place(node)
    if not isinstance(node, Leaf) and node.every:
        parts = [_matcher(part, index) for part in node.parts]
        shared = list(zip(parts, shares_of(node, index), strict=True))

        def every(page: _Page) -> tuple[float, float]:
            wording = frequency = 0.0
            for match, share in shared:
                closeness, often = match(page)
                if not closeness:
                    return 0.0, 0.0
                wording, frequency = wording + share * closeness, frequency + share * often
            return wording, frequency

        return every
    choices = _choices(node)
    matches = [_any_phrase([choice for choice in choices if type(choice) is Leaf])]
    matches += (_matcher(choice, index) for choice in choices if type(choice) is not Leaf)

    def either(page: _Page) -> tuple[float, float]:
        wordings, frequencies = zip(*[match(page) for match in matches], strict=True)
        return max(wordings), sum(frequencies)

    return either if matches[1:] else matches[0]


class PhraseFeatures:
    def __init__(self, meaning: Interpretation, index: IndexView, *, exact: bool) -> None:
        self._index, self._is_exact = index, exact
        self._match = _matcher(meaning.levels[0 if exact else -1].tree, index)
        self._neighbours = [list(map(codes_of, forms)) for forms in meaning.neighbours]

    def of(self, record: Record) -> Features:
        codes, title_end = bytes(record.codes), 2 * record.title_terms
        damping = length_damping(len(codes) // 2, self._index)
        wording, frequency = self._match(_Page(codes, title_end, damping, record))
        in_title = adjacency = 0.0
        # Exact hits in titles are a run of their own.
        if title_end and not self._is_exact:
            in_title = self._match(_Page(codes[:title_end], title_end, damping, record))[0]
        for forms in self._neighbours:
            if any(form in codes for form in forms):
                adjacency += 1 / len(self._neighbours)
        return Features(wording, frequency, in_title, adjacency)
