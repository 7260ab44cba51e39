"""`tshol index` and `tshol generations`."""

from dataclasses import asdict
from typing import Annotated

import typer

from tshol.cli.options import Data, Json, OpenSearch, collection_from, settings_from
from tshol.cli.output import counted, print_json, print_table, progress_bar, reporting_damage, say

generations = typer.Typer(
    help="List the kept generations of the index, or go back to one.", no_args_is_help=True
)


def index(
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Index every stored page afresh.")
    ] = False,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Publish the store's changes as a new generation of the index."""
    from tshol.index.publishing import partly_indexed
    from tshol.store import pages

    with collection_from(data, opensearch) as collection, reporting_damage() as on_damage:
        with progress_bar("Indexing") as progress:
            generation = collection.publish(rebuild=rebuild, progress=progress, on_damage=on_damage)
        if generation:
            say(f"Published generation {generation.number}: {counted(generation.pages, 'page')}.")
        else:
            say("The index is up to date.")
        for page_id, words in partly_indexed(collection.engine).items():
            if page := pages.by_id(collection.store, page_id):
                say(f"{page.url}: {words}")


@generations.command("list")
def list_generations(
    as_json: Json = False, data: Data = None, opensearch: OpenSearch = None
) -> None:
    """List the generations that are kept."""
    from tshol.index.factory import open_engine

    engine = open_engine(settings_from(data, opensearch))
    live, kept = engine.live(), engine.generations()
    if as_json:
        print_json([asdict(generation) | {"live": generation == live} for generation in kept])
    elif kept:
        print_table(
            ("Generation", "Published", "Pages", ""),
            [(g.number, g.published_at, f"{g.pages:,}", "live" if g == live else "") for g in kept],
        )
    else:
        say("Nothing has been published yet.")


@generations.command()
def rollback(
    number: Annotated[
        int | None, typer.Argument(help="By default, the one before the live one.")
    ] = None,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Make an earlier generation live, and pause scheduled publishing."""
    with collection_from(data, opensearch) as collection:
        generation = collection.rollback(number)
        is_paused = collection.publishing_paused
    say(f"Generation {generation.number} is live: {counted(generation.pages, 'page')}.")
    if is_paused:
        say("Scheduled publishing is paused until you run: tshol index")
