"""`tshol status` and `tshol explain`."""

from typing import TYPE_CHECKING, Annotated

import typer

from tshol.cli.options import Data, Json, OpenSearch, settings_from
from tshol.cli.output import counted, note, print_json, print_table, say

if TYPE_CHECKING:
    from tshol.index.publishing import IndexStatus

_HOSTS_SHOWN = 15


def _publishing(index: "IndexStatus") -> str | None:
    if index.index_error:
        return None
    state = "up to date"
    if index.unpublished_changes:
        pages = index.unpublished_pages
        state = f"changes to {counted(pages, 'page') if pages else 'the store'} are not published"
    if index.publishing_paused:
        return f"paused by a rollback (`tshol index` resumes it); {state}"
    return state


def status(as_json: Json = False, data: Data = None, opensearch: OpenSearch = None) -> None:
    """Show the index and the crawl, and what is waiting on what."""
    from tshol.cli.crawl_display import held_notices, progress_line
    from tshol.cli.output import print_record
    from tshol.crawl.admin.status import crawl_status
    from tshol.index.factory import open_engine
    from tshol.index.publishing import index_status
    from tshol.store.database import has_store, store_for_reading
    from tshol.store.pages import count_searchable

    settings = settings_from(data, opensearch)
    if not has_store(settings.directory):
        note(f"There is no data in {settings.directory}.")
        if not (as_json or settings.opensearch.url):
            return
    with store_for_reading(settings.directory) as store:
        crawl, index, pages = (
            crawl_status(store),
            index_status(store, open_engine(settings)),
            count_searchable(store),
        )
    if as_json:
        print_json({"data": str(settings.directory), "pages": pages, **vars(index), "crawl": crawl})
        return
    generation = index.index_error or "none yet"
    if live := index.generation:
        generation = f"{live.number}, of {live.published_at}, with {counted(live.pages, 'page')}"
    activity = "not running"
    if crawl.progress and crawl.running:
        activity = f"running since {crawl.progress.started_at}: {progress_line(crawl.progress)}"
    elif crawl.progress:
        cause = f" because {crawl.progress.paused}" if crawl.progress.paused else ""
        activity += f"; it stopped at {crawl.progress.updated_at}{cause}"
    print_record(
        {
            "data": settings.directory,
            "pages": f"{pages:,}",
            **index.engine,
            "generation": generation,
            "publishing": _publishing(index),
            "sites": crawl.sites,
            "paused_sites": crawl.paused_sites,
            "crawl": activity,
            "queued": counted(crawl.queued, "URL"),
            "scans_waiting": crawl.waiting_for_ocr or None,
            "next_revisit": crawl.next_due,
            "outcomes": crawl.outcomes,
        }
    )
    if crawl.waiting:
        say()
        rows = [(h.host, h.queued, h.until, h.reason) for h in crawl.waiting[:_HOSTS_SHOWN]]
        print_table(("Host", "Queued", "Rests until", "Waiting on"), rows)
        if len(crawl.waiting) > _HOSTS_SHOWN:
            say(f"and {counted(len(crawl.waiting) - _HOSTS_SHOWN, 'other host')}; --json has all")
    if crawl.to_reextract:
        how = (
            "The crawl is doing so"
            if crawl.running
            else "`tshol start`, `crawl` or `reextract` does so"
        )
        say(f"This version has yet to extract {counted(crawl.to_reextract, 'page')} again. {how}.")
    if crawl.empty_sites:
        say()
    for site, why in crawl.empty_sites.items():
        say(f"{site} has given no page: {why.text}.")
    for notice in held_notices(crawl):
        say(f"\n{notice}")


def explain(
    url: Annotated[str, typer.Argument(metavar="URL")],
    as_json: Json = False,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Say where a URL was found, what became of it and why, and when it is next due."""
    from tshol.cli.output import print_record
    from tshol.collection import explain_address
    from tshol.index.factory import open_engine
    from tshol.store.database import store_for_reading

    settings = settings_from(data, opensearch)
    with store_for_reading(settings.directory) as store:
        found = explain_address(store, settings, open_engine(settings), url)
    if as_json:
        print_json(found)
    else:
        print_record(vars(found))
