"""Ranked pages as the hits and pages that a caller sees."""

import struct
from collections.abc import Sequence
from math import inf

from tshol.files.zstd_blocks import pack_text
from tshol.index.engine import IndexReader
from tshol.index.stored_fields import Metadata, Record, pack_record
from tshol.index.terms import to_stream
from tshol.index.version_chains import find_version
from tshol.search.core.highlighter import Needle, snippet, text_highlights, title_highlights
from tshol.search.core.results import Hit, MatchedPage, Repost
from tshol.search.query.ast import Branch, Leaf, matched
from tshol.search.retrieve.collector import Collector, Ranked
from tshol.search.retrieve.tier import IN_TITLE_SCORE, Step, Tier
from tshol.text.tokens import spell, tokenize

_REPOSTS_LISTED = 5


def _snapshot(metadata: Metadata) -> str | None:
    return None if metadata.noarchive else f"/snapshot/{metadata.key}"


def _score(ranked: Ranked, in_title: bool) -> float:
    """The integer part is the tier and the fraction the relevance, so scores fall with rank."""
    relevance = ranked.page.score % IN_TITLE_SCORE if ranked.tier.tree else ranked.page.score
    band = 2 * (Step.RELATED - ranked.tier.step) + in_title
    return round(band + relevance / (relevance + 2), 6)


def _matched_needles(tier: Tier, record: Record) -> tuple[Sequence[Needle], Leaf | None]:
    """What to highlight in a page, and the rewrite that it matched by.

    Only the phrases that made it match: a page found by the Tibetan name of "Larung Gar" may
    also say གར by chance.
    """
    if not isinstance(tier.tree, Branch):
        return tier.needles, None
    found = matched(tier.tree, f"{record.metadata.title_stream}\n{record.stream}")
    streams = {needle for leaf in found for needle in leaf.needles}
    rewrite = next((leaf for leaf in tier.rewrites if leaf in found), None)
    return [needle for needle in tier.needles if needle.stream in streams], rewrite


def _hit(ranked: Ranked, record: Record) -> Hit:
    tier, metadata = ranked.tier, record.metadata
    needles, rewrite = _matched_needles(tier, record)
    titled = title_highlights(metadata, needles)
    in_title = bool(titled and tier.tree and matched(tier.tree, metadata.title_stream))
    return Hit(
        metadata.url,
        metadata.title,
        metadata.date,
        "near" if tier.step else "exact",
        in_title,
        _score(ranked, in_title),
        *snippet(record, needles),
        _snapshot(metadata),
        metadata.key,
        metadata.site,
        metadata.language,
        titled,
        rewrite.why if rewrite else tier.why,
        spell(rewrite.words) if rewrite else None,
    )


def build_hits(collector: Collector, shown: list[Ranked], reader: IndexReader) -> list[Hit]:
    hits = list(map(_hit, shown, collector.load(shown)))
    if listed := [page for ranked in shown for page in ranked.reposts[:_REPOSTS_LISTED]]:
        metadata = (Record(packed).metadata for packed in reader.records(listed))
        for hit, ranked in zip(hits, shown, strict=True):
            hit.repost_count = len(ranked.reposts)
            for _, other in zip(ranked.reposts[:_REPOSTS_LISTED], metadata, strict=False):
                hit.reposts.append(Repost(other.url, other.title, other.date, _snapshot(other)))
    return hits


def build_page(record: Record, tier: Tier | None, most_highlights: float = inf) -> MatchedPage:
    needles = _matched_needles(tier, record)[0] if tier else []
    metadata, text = record.metadata, record.text()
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
        highlights=text_highlights(record, text, needles, most_highlights),
        title_highlights=title_highlights(metadata, needles),
        match="near" if tier and tier.step else "exact",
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
    return Record(pack_record(metadata, stream, struct.pack("II", 1, 0), pack_text(text)))
