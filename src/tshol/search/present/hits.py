"""Ranked pages as the hits and pages that a caller sees."""

import struct
from math import inf

from tshol.files.zstd_blocks import pack_text
from tshol.index.engine import IndexReader
from tshol.index.stored_fields import Metadata, Record, pack_record
from tshol.index.terms import to_stream
from tshol.index.version_chains import find_version
from tshol.search.core.highlighter import snippet, text_highlights, title_highlights
from tshol.search.core.results import Hit, MatchedPage, Repost, Why
from tshol.search.present.explanation import Explainer, Explanation
from tshol.search.rerank.order import Candidate
from tshol.search.retrieve.plans import Kind
from tshol.text.tokens import tokenize

_BANDS = {
    Kind.EXACT_IN_TITLE: 4.0,
    Kind.EXACT_IN_BODY: 3.0,
    Kind.NEAR: 2.0,
    Kind.PARTIAL: 2.0,
    Kind.RELATED: 0.0,
}
BY_VARIANTS = Explanation("near", (), why=Why.PARTIAL)
"""For a partial match that has only other forms of the query's words."""


def _snapshot(metadata: Metadata) -> str | None:
    return None if metadata.noarchive else f"/snapshot/{metadata.key}"


def score_of(candidate: Candidate) -> float:
    """Falls with rank: the integer part is the kind of match, and the fraction the relevance."""
    band = _BANDS[candidate.kind]
    if candidate.features is None:
        return band
    return round(band + (1.5 + candidate.score / (abs(candidate.score) + 20) / 2) / 2, 6)


def build_hit(candidate: Candidate, record: Record, explainer: Explainer, most: float = inf) -> Hit:
    """Its score is at `most` that of the hit before it."""
    found = (
        explainer.explain(record, may_be_whole=candidate.kind is not Kind.PARTIAL) or BY_VARIANTS
    )
    metadata = record.metadata
    return Hit(
        metadata.url,
        metadata.title,
        metadata.date,
        found.match,
        found.in_title,
        min(score_of(candidate), most),
        *snippet(record, found.needles),
        _snapshot(metadata),
        metadata.key,
        metadata.site,
        metadata.language,
        title_highlights(metadata, found.needles),
        found.why,
        found.wording,
    )


def build_repost(record: Record) -> Repost:
    metadata = record.metadata
    return Repost(metadata.url, metadata.title, metadata.date, _snapshot(metadata))


def build_page(
    record: Record, found: Explanation | None, most_highlights: float = inf
) -> MatchedPage:
    metadata, text, needles = record.metadata, record.text(), found.needles if found else ()
    highlights, is_cut = text_highlights(record, text, needles, most_highlights)
    return MatchedPage(
        key=metadata.key,
        url=metadata.url,
        title=metadata.title,
        text=text,
        date=metadata.date,
        language=metadata.language,
        fetched_at=metadata.fetched_at,
        sha256=metadata.sha256,
        noarchive=metadata.noarchive,
        highlights=highlights,
        title_highlights=title_highlights(metadata, needles),
        match=found.match if found else None,
        highlights_cut=is_cut,
    )


def _stream(text: str) -> str:
    terms = [token.word for token in tokenize(text)]
    return to_stream(terms) if terms else " "


def earlier_record(
    reader: IndexReader, current: Metadata, sha256: str, searchable: bool
) -> Record | None:
    """A record of the version with this hash. Only a `searchable` one can be highlighted."""
    found = find_version(reader, (current.id, *current.former_ids), sha256)
    if found is None:
        return None
    (title, date, language, text), fetched_at = found
    metadata = current._replace(
        title=title,
        title_stream=_stream(title),
        date=date,
        language=language,
        fetched_at=fetched_at,
        sha256=sha256,
    )
    stream = _stream(text if searchable else "")
    return Record(pack_record(metadata, b"", stream, struct.pack("II", 1, 0), pack_text(text)))
