"""`tshol index`, `tshol generations` and `tshol remove`."""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from tshol.cli.options import Data, Json, OpenSearch, settings_from
from tshol.cli.output import counted, print_json, print_table, progress_bar, say
from tshol.errors import TsholError

if TYPE_CHECKING:
    from tshol.collection import Collection

generations = typer.Typer(
    help="List the kept generations of the index, or go back to one.", no_args_is_help=True
)


def _open(data: Data, opensearch: OpenSearch) -> "Collection":
    from tshol.collection import Collection

    return Collection.existing(settings_from(data, opensearch))


def index(
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Index every stored page afresh.")
    ] = False,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Publish the store's changes as a new generation of the index."""
    with _open(data, opensearch) as collection, progress_bar("Indexing") as progress:
        generation = collection.publish(rebuild=rebuild, progress=progress)
    if generation:
        say(f"Published generation {generation.number}: {counted(generation.pages, 'page')}.")
    else:
        say("The index is up to date.")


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
    with _open(data, opensearch) as collection:
        generation = collection.rollback(number)
    say(f"Generation {generation.number} is live: {counted(generation.pages, 'page')}.")
    say("Scheduled publishing is paused until you run: tshol index")


def remove(
    target: Annotated[
        str, typer.Argument(metavar="URL|SITE", help="A page's URL, or a site's name or address.")
    ],
    site: Annotated[
        bool | None,
        typer.Option(
            "--site/--page",
            help="Everything at or below the URL, or that page alone. By default a listed site "
            "or a host's name is a site, and a stored page's URL a page.",
        ),
    ] = None,
    undo: Annotated[
        bool, typer.Option("--undo", help="Let it be crawled or imported again.")
    ] = False,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Erase a page or a site at once, and keep it out from now on."""
    with _open(data, opensearch) as collection:
        url, is_site = collection.removal_target(target)
        if undo:
            if not collection.allow_again(url):
                raise TsholError(f"{url} is not on the list of removals.")
            say(f"{url} may be stored again.")
            return
        whole_site = is_site if site is None else site
        if whole_site and site is None and sys.stdin.isatty():
            typer.confirm(f"Erase every page under {url} for good?", abort=True, err=True)
        erased = collection.remove(url, whole_site=whole_site)
    what = f"Everything under {url}" if whole_site else url
    say(f"Erased {counted(erased, 'page')}. {what} is kept out from now on.")
