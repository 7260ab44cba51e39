"""A match as the hit that a caller sees."""

import re
from dataclasses import fields
from itertools import accumulate, pairwise

from tshol.index.stored_fields import Record
from tshol.search.core.highlighter import Needle
from tshol.search.core.results import Hit, Why
from tshol.search.interpret.interpretation import Interpretation
from tshol.search.parallels.alignment import Link
from tshol.search.parallels.finder import EDGE, Match
from tshol.search.parallels.passage import Passage
from tshol.search.parallels.results import Parallel, Segment
from tshol.search.parallels.segments import runs
from tshol.search.parallels.source import Source
from tshol.search.present.explanation import Explainer, Explanation
from tshol.search.present.hits import build_hit, locator_of
from tshol.search.rerank.order import Candidate
from tshol.search.retrieve.plans import Kind
from tshol.text.grammar.asides import MARKER

_IN_A_SNIPPET = 60
"""Syllables. No more is shown of a page that forbids archiving."""
_LAST_MARKERS = re.compile(rf"(?:\s*(?:{MARKER}))*\s*$")
_LONGEST_MARKERS = 60


class _Explained(Explainer):
    def __init__(self, explanation: Explanation) -> None:
        super().__init__(Interpretation())
        self._explanation = explanation

    def explain(self, record: Record, *_: object, **__: object) -> Explanation:
        return self._explanation


def _extent(match: Match, links: list[Link], passage: Passage) -> tuple[range, range]:
    """The syllables to show of each side: a few more, where the passage's first or last differ.

    A clause of their own, such as ཞེས་གསུངས་སོ, only frames the quotation.
    """
    first, last = links[0], links[-1]
    lead = 0 if first.ours in passage.clause_starts else first.ours
    tail = 0 if last.ours + 1 in passage.clause_starts else len(passage) - 1 - last.ours
    lead = min(lead, first.theirs) if lead <= EDGE and not match.before else 0
    tail = min(tail, match.length - 1 - last.theirs) if tail <= EDGE and not match.after else 0
    return (
        range(first.ours - lead, last.ours + 1 + tail),
        range(first.theirs - lead, last.theirs + 1 + tail),
    )


def _before_markers(text: str, cut: int) -> int:
    found = _LAST_MARKERS.search(text, max(0, cut - _LONGEST_MARKERS), cut)
    return found.start() if found and found[0].strip() else cut


def _is_exact(passage: Passage, source: Source, match: Match) -> bool:
    """As in a search: the source ends no clause inside one of the passage's."""
    start, end = match.links[0].theirs, match.links[-1].theirs + 1
    return (
        sum(link.is_same for link in match.links) == len(passage) == end - start
        and {n for n, starts in enumerate(source.starts_clause(start, end), 1) if starts}
        <= passage.clause_starts
    )


def build_parallel(passage: Passage, source: Source, match: Match, share: float) -> Parallel:
    record, links = source.record, match.links
    start = links[0].theirs
    opening = source.stream(start, min(links[-1].theirs + 1, start + _IN_A_SNIPPET))
    needles = [Needle(opening, 0)]
    found = Explanation("near", needles, why=Why.PARTIAL)
    if _is_exact(passage, source, match):
        found = Explanation("exact", needles)
    hit = build_hit(Candidate(match.page, Kind.NEAR), record, _Explained(found))
    hit.score = share

    if record.metadata.noarchive:
        links = [link for link in links if link.theirs < start + _IN_A_SNIPPET]
    ours, theirs = _extent(match, links, passage)
    kinds, our_lengths, their_lengths = zip(
        *runs(
            passage.terms[ours.start : ours.stop],
            source.terms(theirs.start, theirs.stop),
            [Link(our - ours.start, their - theirs.start, same) for our, their, same in links],
        ),
        strict=True,
    )
    text = record.text()
    our_cuts = [passage.starts[at] for at in accumulate(our_lengths, initial=ours.start)]
    their_cuts = source.offsets(text, list(accumulate(their_lengths, initial=theirs.start)))
    for at, (kind, following) in enumerate(pairwise((*kinds, "same")), 1):
        # The marker of the next line is no part of a difference.
        if kind != "same" == following:
            their_cuts[at] = max(their_cuts[at - 1], _before_markers(text, their_cuts[at]))
    alignment = [
        Segment(kind, passage.text[slice(*our)], text[slice(*their)])
        for kind, our, their in zip(kinds, pairwise(our_cuts), pairwise(their_cuts), strict=True)
    ]
    if hit.offset != their_cuts[0]:  # The snippet may be of an earlier repeat.
        hit.locator = locator_of(record, their_cuts[0], text)
        hit.offset = their_cuts[0] if hit.locator else None
    if len(links) < len(match.links):
        ours = range(ours.start, match.span.stop)
    return Parallel(
        **{field.name: getattr(hit, field.name) for field in fields(Hit)},
        share=share,
        agreement=round(sum(link.is_same for link in match.links) / len(ours), 6),
        alignment=alignment if not record.metadata.nosnippet else [],
        passage_span=(our_cuts[0], passage.starts[ours.stop]),
        source_span=(their_cuts[0], their_cuts[-1]),
        continued_from=match.before.url if match.before else None,
        continues_on=match.after.url if match.after else None,
    )
