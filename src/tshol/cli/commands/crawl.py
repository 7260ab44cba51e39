"""`tshol crawl`, `tshol fetch` and `tshol reextract`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from tshol.cli.options import Data, Json, OpenSearch, settings_from
from tshol.cli.output import counted, note, note_if_rolled_back, print_json, progress_bar, say
from tshol.errors import TsholError
from tshol.settings import Settings

if TYPE_CHECKING:
    from tshol.crawl.admin.summary import Summary

Urls = Annotated[list[str] | None, typer.Argument(metavar="[URL]...", help="Sites to add first.")]
Delay = Annotated[
    float | None,
    typer.Option(metavar="S", min=0, max=86400, help="Seconds between requests to a host. Else 2."),
]
Discover = Annotated[
    bool, typer.Option("--discover", help="Probe linked outside hosts, and add the Tibetan ones.")
]
SkipDynamic = Annotated[bool, typer.Option("--skip-dynamic", help="Refuse every URL with a `?`.")]


def with_switches(settings: Settings, *, discover: bool, skip_dynamic: bool) -> Settings:
    crawling = replace(
        settings.crawl,
        discover=discover or settings.crawl.discover,
        skip_dynamic=skip_dynamic or settings.crawl.skip_dynamic,
    )
    return replace(settings, crawl=crawling)


def add_given_sites(settings: Settings, given: list[str], *, refresh: bool = False) -> list[str]:
    """Returns their addresses as the registry has them. A bad one creates nothing."""
    from tshol.cli.options import given_url
    from tshol.crawl.admin import sites
    from tshol.store.database import Store

    wanted = [(given_url(url), None) for url in given]
    with Store(settings.directory) as store:
        added = [site for site, _ in sites.add_sites(store, wanted)]
        if refresh:
            sites.refresh(store)
    for site in added:
        if site.paused:
            note(f"{site.url} is paused. `tshol sites resume {site.url}` resumes it.")
    return [site.url for site in added]


def crawl(
    urls: Urls = None,
    delay: Delay = None,
    depth: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Clicks to follow from a start page.")
    ] = None,
    max_pages: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Stop after reading this many pages.")
    ] = None,
    refresh: Annotated[bool, typer.Option("--refresh", help="Make every known page due.")] = False,
    discover: Discover = False,
    skip_dynamic: SkipDynamic = False,
    as_json: Json = False,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Add sites, crawl until nothing is due, and publish. Ctrl-C stops; the next run goes on."""
    from tshol.cli.crawl_display import crawl_with_display, publish_now
    from tshol.crawl.engine import RunOptions
    from tshol.crawl.runner import CrawlRunningError

    settings = settings_from(data, opensearch)
    settings = with_switches(settings, discover=discover, skip_dynamic=skip_dynamic)
    if not urls and not _has_sites(settings):
        raise TsholError("There is no site to crawl. Name one: tshol crawl https://example.org/")
    named = add_given_sites(settings, urls or [], refresh=refresh)
    try:
        summary = crawl_with_display(settings, RunOptions(False, delay, depth, max_pages))
    except CrawlRunningError:
        if not (named or refresh):
            raise
        say("Another crawl is running in this data directory, and takes this on.")
        return
    if summary.progress.paused:
        raise TsholError(
            f"The crawl has paused: {summary.progress.paused}. Nothing is lost. Free some space "
            "and run the same command."
        )
    searchable = publish_now(settings)
    _print_summary(settings, summary, searchable, as_json)
    if summary.interrupted:
        raise typer.Exit(130)
    if summary.has_failed(named):
        raise typer.Exit(1)


def _has_sites(settings: Settings) -> bool:
    from tshol.store.crawl import sites
    from tshol.store.database import existing_store

    with existing_store(settings.directory) as store:
        return bool(sites.all_sites(store))


def _print_summary(settings: Settings, summary: Summary, searchable: int, as_json: bool) -> None:
    from tshol.cli.crawl_display import held_notices
    from tshol.crawl.admin.status import crawl_status
    from tshol.store.database import existing_store

    with existing_store(settings.directory) as store:
        state = crawl_status(store)
    for problem in summary.problems:
        verb = "cannot be reached" if problem.unreachable else "was not crawled to the end"
        verb = "has given no page" if problem.is_empty else verb
        note(f"tshol: {problem.site} {verb}: {problem.reason}.")
    for notice in held_notices(state):
        note(notice)
    progress = summary.progress
    if as_json:
        print_json({"searchable": searchable, "queued": state.queued, **vars(summary)})
        return
    if progress.outcomes:
        counts = sorted(progress.outcomes.items(), key=lambda item: -item[1])
        read = counted(progress.pages_read, "page")
        say(f"Read {read}: {progress.added:,} new, {progress.changed:,} changed.")
        say("Outcomes: " + ", ".join(f"{count:,} {outcome}" for outcome, count in counts) + ".")
    elif not state.queued:
        when = f" before {state.next_due}" if state.next_due else ""
        say(f"Nothing is due{when}. --refresh makes every page due.")
    waiting = f" {counted(state.queued, 'URL')} still queued." if state.queued else ""
    say(f"{counted(searchable, 'page')} searchable.{waiting}")


def fetch(
    url: Annotated[str, typer.Argument(metavar="URL")],
    as_json: Json = False,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Read one page of a site now, with a fresh robots.txt, publish, and say what became of it."""
    from tshol.cli.crawl_display import stop_on_sigterm
    from tshol.cli.output import print_record
    from tshol.collection import Collection

    stop_on_sigterm()
    with Collection.existing(settings_from(data, opensearch)) as collection:
        found = collection.fetch(url)
        note_if_rolled_back(collection.publishing_paused)
    if as_json:
        print_json(found)
    else:
        print_record(vars(found))
    if not found.is_in_order:
        raise typer.Exit(1)


def reextract(
    site: Annotated[str | None, typer.Argument(help="Only the pages of this host.")] = None,
    as_json: Json = False,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Extract stored pages again from their bytes, without the network, and publish."""
    from tshol.collection import Collection
    from tshol.crawl.admin import reextract as stored
    from tshol.urls.typed import typed_url

    settings = settings_from(data, opensearch)
    with Collection.existing(settings) as collection:
        with progress_bar("Extracting") as progress:
            counts = stored.reextract(
                collection.store, settings, site and typed_url(site), progress
            )
        collection.publish_edit()
        if counts["changed"] or counts["recovered"]:
            note_if_rolled_back(collection.publishing_paused)
    found = {kind: counts[kind] for kind in ("changed", "recovered", "unchanged", "unreadable")}
    if as_json:
        print_json(found)
    else:
        say("Pages: " + ", ".join(f"{count:,} {kind}" for kind, count in found.items()) + ".")
