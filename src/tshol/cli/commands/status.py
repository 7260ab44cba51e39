"""`tshol status` and `tshol explain`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from tshol.cli.options import Data, Json, OpenSearch, settings_from
from tshol.cli.output import counted, note, print_json, print_table, say
from tshol.errors import TsholError
from tshol.settings import Settings

if TYPE_CHECKING:
    from tshol.store.database import Store

_HOSTS_SHOWN = 15


def _index_state(settings: Settings, store: "Store") -> dict[str, Any]:
    from tshol.index.factory import open_engine
    from tshol.index.publishing import is_paused

    engine, live, error = open_engine(settings), None, None
    try:
        live = engine.live()
    except TsholError as cause:
        error = str(cause)
    change = live.change if live else 0
    (waiting,) = store.db.execute(
        "SELECT count(*) FROM pages WHERE change > ?", (change,)
    ).fetchone()
    return {
        "engine": engine.describe(),
        "generation": live,
        "index_error": error,
        "unpublished_changes": None if error else store.last_change() > change,
        "unpublished_pages": None if error else waiting,
        "publishing_paused": is_paused(store),
    }


def _publishing(index: dict[str, Any]) -> str | None:
    if index["index_error"]:
        return None
    state = "up to date"
    if index["unpublished_changes"]:
        pages = index["unpublished_pages"]
        state = f"changes to {counted(pages, 'page') if pages else 'the store'} are not published"
    if index["publishing_paused"]:
        return f"paused by a rollback (`tshol index` resumes it); {state}"
    return state


def status(as_json: Json = False, data: Data = None, opensearch: OpenSearch = None) -> None:
    """Show the index and the crawl, and what is waiting on what."""
    from tshol.cli.crawl_display import existing_store, held_notice, print_record, progress_line
    from tshol.crawl.state.progress import crawl_status
    from tshol.store.database import STORE_FILE
    from tshol.store.pages import count_searchable

    settings = settings_from(data, opensearch)
    if not (settings.directory / STORE_FILE).exists():
        note(f"There is no data in {settings.directory}.")
        if not (as_json or settings.opensearch.url):
            return
    with existing_store(settings) as store:
        crawl, index, pages = (
            crawl_status(store),
            _index_state(settings, store),
            count_searchable(store),
        )
    if as_json:
        print_json({"data": str(settings.directory), "pages": pages, **index, "crawl": crawl})
        return
    generation = index["index_error"] or "none yet"
    if live := index["generation"]:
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
            **index["engine"],
            "generation": generation,
            "publishing": _publishing(index),
            "sites": crawl.sites,
            "paused_sites": crawl.paused_sites,
            "crawl": activity,
            "queued": counted(crawl.queued, "URL"),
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
    for site, count in crawl.held.items():
        say(f"\n{held_notice(site, count)}")


def explain(
    url: Annotated[str, typer.Argument(metavar="URL")], as_json: Json = False, data: Data = None
) -> None:
    """Say where a URL was found, what became of it and why, and when it is next due."""
    from tshol.cli.crawl_display import existing_store, print_record
    from tshol.crawl.admin import explain as explaining

    settings = settings_from(data)
    with existing_store(settings) as store:
        found = explaining.explain(store, settings.crawl, url)
    if as_json:
        print_json(found)
    else:
        print_record(vars(found))
