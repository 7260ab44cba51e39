"""Why a page matches, read from its record alone. So a hit, its snapshot and an export agree."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Literal, NamedTuple

from tshol.index.stored_fields import Record
from tshol.index.terms import to_stream
from tshol.search.core.highlighter import Needle
from tshol.search.core.results import Why
from tshol.search.interpret.interpretation import Interpretation
from tshol.search.query.ast import Leaf, Node, PatternLeaf, matched
from tshol.text.tokens import spell


class Explanation(NamedTuple):
    match: Literal["exact", "near"]
    needles: Sequence[Needle]
    """What to highlight."""
    in_title: bool = False
    why: Why | None = None
    wording: str | None = None
    """What the page has in place of the query's."""


def needles_of(node: Node, found: Sequence[Leaf] | None = None) -> list[Needle]:
    """Of all its phrases, or of those `found`."""
    return [
        needle
        for leaf, number in _numbered(node, count(1), 0)
        if found is None or leaf in found
        for needle in _needles(leaf, number)
    ]


def _needles(leaf: Leaf, number: int) -> list[Needle]:
    if isinstance(leaf, PatternLeaf):
        return [Needle(to_stream(leaf.words), number, pattern=leaf.pattern)]
    return [Needle(needle, number) for needle in leaf.needles]


def _numbered(node: Node, numbers: Iterator[int], own: int) -> Iterator[tuple[Leaf, int]]:
    """Phrases that stand in for one another have the same number."""
    if isinstance(node, Leaf):
        yield node, own
    else:
        for part in node.parts:
            yield from _numbered(part, numbers, next(numbers) if node.every else own)


class Explainer:
    def __init__(self, meaning: Interpretation) -> None:
        self._meaning = meaning
        self._always = [
            needle._replace(term=-number)
            for number, node in enumerate(meaning.restriction.required, 1)
            for needle in needles_of(node)
        ]
        self._literal = [needle for node in meaning.literal for needle in needles_of(node)]
        self._partial: list[Needle] = []
        self._telling: list[str] = []
        self._asked: list[Needle] = []
        if meaning.in_part and (selected := meaning.terms):
            telling = selected.telling
            shown = (term for term in selected.terms if term in telling or term.units[0][0][1:])
            self._partial = [
                Needle(to_stream(form), number, term.rarity)
                for number, term in enumerate(sorted(shown, reverse=True))
                for form in term.shown
            ]
            self._asked = [Needle(to_stream(asked.unit), asked.term) for asked in selected.asked]
            self._telling = [to_stream(form) for term in telling for form in term.shown]

    def whole(self, record: Record) -> Explanation | None:
        """By the closest level that the page matches, and only the phrases that made it match.

        A page found by the Tibetan name of "Larung Gar" may also say གར by chance.
        """
        title, body = record.metadata.title_stream, record.stream
        for step, tree, rewrites in self._meaning.levels:
            if found := matched(tree, title, body):
                needles, in_title = (
                    needles_of(tree, found) + self._always,
                    bool(matched(tree, title)),
                )
                new = [leaf for leaf in rewrites if leaf in found]
                # A page with the whole phrase in another wording is told by that.
                if rewrite := min(new, key=lambda leaf: leaf.why is Why.WORDS, default=None):
                    wording = None if rewrite.why is Why.WORDS else spell(rewrite.words)
                    return Explanation("near", needles, in_title, rewrite.why, wording)
                return Explanation("near" if step else "exact", needles, in_title)
        return None

    def explain(self, record: Record, *, may_be_whole: bool = True) -> Explanation | None:
        """None if the page has nothing of the query."""
        meaning = self._meaning
        if not (meaning.levels or meaning.related):
            return Explanation("exact", [])
        if may_be_whole and (found := self.whole(record)):
            return found
        title, body = record.metadata.title_stream, record.stream
        related = [Needle(to_stream(pair), number) for number, pair in enumerate(meaning.related)]
        held = sum(needle.stream in title or needle.stream in body for needle in related)
        has_word = any(word in title or word in body for word in self._telling)
        if held >= min(2, len(related)) > 0 and not has_word:
            return Explanation("near", self._literal + related + self._always, why=Why.RELATED)
        if has_word or any(n.stream in title or n.stream in body for n in self._partial):
            return Explanation(
                "near", self._literal + self._partial + self._always, why=Why.PARTIAL
            )
        # It was found by a piece of a longer wording.
        if pieces := [n for n in self._asked if n.stream in title or n.stream in body]:
            return Explanation("near", self._literal + pieces + self._always, why=Why.PARTIAL)
        return None
