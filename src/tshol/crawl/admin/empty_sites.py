"""Why a site has given no page."""

from collections.abc import Mapping
from dataclasses import dataclass

from tshol.crawl.admin.messages import reason_text, short_text
from tshol.crawl.pipeline.find_moves import final_record
from tshol.settings import load_settings
from tshol.settings.crawl import CrawlSettings
from tshol.store.crawl import hosts, sites, urls
from tshol.store.crawl.sites import Site
from tshol.store.crawl.urls import UrlRecord
from tshol.store.database import Store
from tshol.store.outcomes import Outcome, Reason
from tshol.urls.same_site import host_of

# What kept a page out, the most telling first. A page in another language says least.
_TELLING = (
    Outcome.UNREADABLE,
    Outcome.OTHER_CHARSET,
    Outcome.NOINDEX,
    Outcome.NO_TEXT,
    Outcome.ROBOTS,
    Outcome.FAILED,
    Outcome.SOFT_404,
    Outcome.OUT_OF_SCOPE,
    Outcome.TOO_FAR,
)
_READ = (Outcome.OTHER_LANGUAGE, Outcome.NO_TEXT)
_SAMPLE = 20


@dataclass(frozen=True)
class Cause:
    kind: str
    """`unreachable`, `needs_scripts`, or the outcome of the page that shows it."""
    text: str


def failing_hosts(store: Store) -> dict[str, str | None]:
    """Why each postponed host was postponed."""
    return {host.name: host.reason for host in hosts.all_hosts(store) if host.postponements}


def empty_sites(
    store: Store, outcomes: Mapping[int, Mapping[str, int]], settings: CrawlSettings | None = None
) -> dict[int, Cause]:
    """By site id, for those that have been tried. `outcomes` is `urls.outcome_counts`.

    The `settings` are by default those of the store's directory.
    """
    failing = failing_hosts(store)
    causes = {}
    for site in sites.all_sites(store):
        counts = outcomes.get(site.id, {})
        if Outcome.KEPT in counts or Outcome.IN_DOUBT in counts:
            continue
        settings = settings or load_settings(store.directory).crawl
        if trouble := failing.get(host_of(site.url)):
            causes[site.id] = Cause("unreachable", trouble)
        elif cause := _cause(store, settings, site, counts):
            causes[site.id] = cause
    return causes


def _cause(
    store: Store, settings: CrawlSettings, site: Site, counts: Mapping[str, int]
) -> Cause | None:
    start = final_record(store, site.url)
    if start is None or (start.outcome is Outcome.WAITING and not start.verdict.reason):
        return None
    if start.outcome not in _READ or start.verdict.reason is Reason.NEEDS_SCRIPTS:
        return _cause_at_start(start, settings)
    if Outcome.WAITING in counts:
        return None
    found = (r for kind in _TELLING for r in urls.with_outcome(store, site.id, kind, _SAMPLE))
    telling = [record for record in found if _is_telling(record)]
    shell = next((r for r in telling if r.verdict.reason is Reason.NEEDS_SCRIPTS), None)
    example = shell or next(iter(telling), None)
    if start.outcome is Outcome.NO_TEXT and site.pages_read <= 1 and not example:
        return _cause_at_start(start, settings)
    text = f"no Tibetan page was found among the {site.pages_read:,} read"
    if site.pages_tibetan:
        text = f"none of the {site.pages_read:,} pages read could be kept"
    if example:
        text += f"; {example.url} was left out ({_words(example, settings)})"
    return Cause(Reason.NEEDS_SCRIPTS if shell else Outcome.OTHER_LANGUAGE, text)


def _is_telling(record: UrlRecord) -> bool:
    is_blank = record.outcome is Outcome.NO_TEXT and not record.verdict.reason
    return not (record.listing or is_blank)


def _words(record: UrlRecord, settings: CrawlSettings) -> str:
    return short_text(
        record.outcome, record.error or reason_text(record.verdict, record.url, settings)
    )


def _cause_at_start(start: UrlRecord, settings: CrawlSettings) -> Cause:
    outcome, reason, target = start.verdict
    if reason is Reason.REDIRECT_OUT_OF_SCOPE:
        advice = f"`tshol sites add {target}` crawls that"
        return Cause(outcome, f"its start page redirects to {target}, on another host; {advice}")
    if outcome is Outcome.ROBOTS:
        return Cause(outcome, "its robots.txt forbids its start page")
    if outcome is Outcome.KEPT:
        return Cause(
            Outcome.REDIRECTED, f"its start page redirects to {start.url}, of another site"
        )
    kind = reason if reason is Reason.NEEDS_SCRIPTS else outcome
    return Cause(kind, f"its start page gave no text ({_words(start, settings)})")
