"""Ranked pages as the hits and pages that a caller sees."""

from collections.abc import Sequence
from math import inf

from tshol.index.engine import Reader
from tshol.index.records import Heading, Record
from tshol.search.ranking import Ranked, Ranking
from tshol.search.results import Hit, MatchedPage, Repost
from tshol.search.snippets import Needle, snippet, text_highlights, title_highlights
from tshol.search.tier import IN_TITLE_SCORE, Step, Tier
from tshol.search.tree import Branch, Leaf, matched
from tshol.text.tokens import spell

_REPOSTS_LISTED = 5


def _snapshot(heading: Heading) -> str | None:
    return None if heading.noarchive else f"/snapshot/{heading.key}"


def _score(ranked: Ranked, in_title: bool) -> float:
    """The whole part tells the tier and the fraction the relevance, so scores never rise."""
    relevance = ranked.page.score % IN_TITLE_SCORE if ranked.tier.tree else ranked.page.score
    band = 2 * (Step.RELATED - ranked.tier.step) + in_title
    return round(band + relevance / (relevance + 2), 6)


def _witnesses(tier: Tier, record: Record) -> tuple[Sequence[Needle], Leaf | None]:
    """What to highlight in a page, and the rewrite that it matched by.

    Not every needle: a page that matches "Larung Gar" by its Tibetan name may also say གར.
    """
    if not isinstance(tier.tree, Branch):
        return tier.needles, None
    found = matched(tier.tree, f"{record.heading.title_stream}\n{record.stream}")
    streams = {needle for leaf in found for needle in leaf.needles}
    rewrite = next((leaf for leaf in tier.rewrites if leaf in found), None)
    return [needle for needle in tier.needles if needle.stream in streams], rewrite


def _hit(ranked: Ranked, record: Record) -> Hit:
    tier, heading = ranked.tier, record.heading
    needles, rewrite = _witnesses(tier, record)
    titled = title_highlights(heading, needles)
    in_title = bool(titled and tier.tree and matched(tier.tree, heading.title_stream))
    return Hit(
        heading.url,
        heading.title,
        heading.date,
        "near" if tier.step else "exact",
        in_title,
        _score(ranked, in_title),
        *snippet(record, needles),
        _snapshot(heading),
        heading.key,
        heading.site,
        heading.language,
        titled,
        rewrite.why if rewrite else tier.why,
        spell(rewrite.words) if rewrite else None,
    )


def build_hits(ranking: Ranking, shown: list[Ranked], reader: Reader) -> list[Hit]:
    hits = list(map(_hit, shown, ranking.load(shown)))
    if listed := [page for ranked in shown for page in ranked.reposts[:_REPOSTS_LISTED]]:
        headings = (Record(packed).heading for packed in reader.records(listed))
        for hit, ranked in zip(hits, shown, strict=True):
            hit.repost_count = len(ranked.reposts)
            for _, other in zip(ranked.reposts[:_REPOSTS_LISTED], headings, strict=False):
                hit.reposts.append(Repost(other.url, other.title, other.date, _snapshot(other)))
    return hits


def build_page(record: Record, tier: Tier | None, most_highlights: float = inf) -> MatchedPage:
    needles = _witnesses(tier, record)[0] if tier else []
    heading, text = record.heading, record.text()
    return MatchedPage(
        key=heading.key,
        url=heading.url,
        title=heading.title,
        text=text,
        date=heading.date,
        language=heading.language,
        fetched_at=heading.fetched_at,
        sha256=heading.sha256,
        noarchive=heading.noarchive,
        highlights=text_highlights(record, text, needles, most_highlights),
        title_highlights=title_highlights(heading, needles),
        match="near" if tier and tier.step else "exact",
    )
