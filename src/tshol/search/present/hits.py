"""Ranked pages as the hits and pages that a caller sees."""

import struct
from math import inf

from tshol.files.zstd_blocks import pack_text
from tshol.index.engine import IndexReader
from tshol.index.offsets import Span
from tshol.index.stored_fields import Metadata, Record, pack_record
from tshol.index.terms import to_stream
from tshol.index.version_chains import find_version
from tshol.search.core.highlighter import snippet, text_highlights, title_highlights
from tshol.search.core.results import Hit, MatchedPage, Repost, Why
from tshol.search.present.explanation import Explainer, Explanation
from tshol.search.rerank.order import Candidate
from tshol.search.retrieve.plans import Kind
from tshol.text.editions.details import Details
from tshol.text.editions.places import Place, has_markers, locator_at, places_of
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


def fields_of(metadata: Metadata) -> dict[str, str]:
    return dict(Details.decode(metadata.details).fields) if metadata.details else {}


def _listed_places(metadata: Metadata) -> list[Place] | None:
    """None if the page has no places and no markers, and so its text need not be read."""
    listed = Details.decode(metadata.details).listed if metadata.details else []
    return listed if listed or metadata.has_markers else None


def locator_of(record: Record, offset: int, text: str | None = None) -> str | None:
    """For any offset of its text. Pass the `text` if it is unpacked already."""
    if (listed := _listed_places(record.metadata)) is None:
        return None
    return locator_at(record.text() if text is None else text, listed, offset)


def _locate(hit: Hit, record: Record) -> None:
    """By its first highlight. An earlier passage that equals the snippet is as good a match."""
    if (listed := _listed_places(record.metadata)) is not None:
        text = record.text()
        offset = text.find(hit.snippet) + (hit.highlights[0][0] if hit.highlights else 0)
        hit.locator = locator_at(text, listed, offset)
        hit.offset = offset if hit.locator else None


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
    passage, highlights = snippet(record, found.needles)
    hit = Hit(
        metadata.url,
        metadata.title,
        metadata.date,
        found.match,
        found.in_title,
        min(score_of(candidate), most),
        passage,
        highlights,
        _snapshot(metadata),
        metadata.key,
        metadata.site,
        metadata.language,
        title_highlights(metadata, found.needles),
        found.why,
        found.wording,
        fields=fields_of(metadata),
    )
    _locate(hit, record)
    if metadata.nosnippet:
        hit.snippet, hit.highlights = "", []
    return hit


def build_repost(record: Record) -> Repost:
    metadata = record.metadata
    return Repost(metadata.url, metadata.title, metadata.date, _snapshot(metadata))


def build_page(
    record: Record, found: Explanation | None, most_highlights: float = inf
) -> MatchedPage:
    metadata, needles = record.metadata, found.needles if found else ()
    text, highlights, is_cut, listed = "", list[Span](), False, None
    if not metadata.nosnippet:
        text, listed = record.text(), _listed_places(metadata)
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
        fields=fields_of(metadata),
        places=[] if listed is None else places_of(text, listed),
        nosnippet=metadata.nosnippet,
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
    (title, date, language, text, details), fetched_at = found
    metadata = current._replace(
        title=title,
        title_stream=_stream(title),
        date=date,
        language=language,
        fetched_at=fetched_at,
        sha256=sha256,
        details=Details.decode(details).public().encode(),
        has_markers=has_markers(text),
    )
    stream = _stream(text if searchable else "")
    return Record(pack_record(metadata, b"", stream, struct.pack("II", 1, 0), pack_text(text)))
