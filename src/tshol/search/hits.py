"""Ranked pages as the hits and pages that a caller sees."""

from collections.abc import Sequence

from tshol.index.engine import Reader
from tshol.index.records import Heading, Record
from tshol.search.ranking import Ranked, Ranking
from tshol.search.results import Hit, MatchedPage, Repost
from tshol.search.snippets import Needle, snippet, text_highlights, title_highlights
from tshol.search.tier import IN_TITLE_SCORE, Step
from tshol.search.tree import matches
from tshol.text.tokens import spell

_REPOSTS_LISTED = 5


def _snapshot(heading: Heading) -> str | None:
    return None if heading.noarchive else f"/snapshot/{heading.key}"


def _score(ranked: Ranked, in_title: bool) -> float:
    """The whole part tells the tier and the fraction the relevance, so scores never rise."""
    relevance = ranked.page.score % IN_TITLE_SCORE if ranked.tier.tree else ranked.page.score
    band = 2 * (Step.RELATED - ranked.tier.step) + in_title
    return round(band + relevance / (relevance + 2), 6)


def _hit(ranked: Ranked, record: Record) -> Hit:
    tier, heading = ranked.tier, record.heading
    titled = title_highlights(heading, tier.needles)
    in_title = bool(titled and tier.tree and matches(tier.tree, heading.title_stream))
    text, highlights = snippet(record, tier.needles)
    hit = Hit(
        heading.url,
        heading.title,
        heading.date,
        "near" if tier.step else "exact",
        in_title,
        _score(ranked, in_title),
        text,
        highlights,
        _snapshot(heading),
        heading.key,
        heading.site,
        heading.language,
        titled,
        tier.why,
    )
    for leaf in tier.rewrites:
        if matches(leaf, heading.title_stream) or matches(leaf, record.stream):
            hit.why, hit.matched = leaf.why, spell(leaf.words)
            break
    return hit


def build_hits(ranking: Ranking, shown: list[Ranked], reader: Reader) -> list[Hit]:
    ranking.gather_reposts(shown)
    hits = list(map(_hit, shown, ranking.load(shown)))
    if listed := [page for ranked in shown for page in ranked.reposts[:_REPOSTS_LISTED]]:
        headings = (Record(packed).heading for packed in reader.records(listed))
        for hit, ranked in zip(hits, shown, strict=True):
            hit.repost_count = len(ranked.reposts)
            for _, other in zip(ranked.reposts[:_REPOSTS_LISTED], headings, strict=False):
                hit.reposts.append(Repost(other.url, other.title, other.date, _snapshot(other)))
    return hits


def build_page(record: Record, needles: Sequence[Needle], step: Step) -> MatchedPage:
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
        highlights=text_highlights(record, text, needles),
        title_highlights=title_highlights(heading, needles),
        match="near" if step else "exact",
    )
