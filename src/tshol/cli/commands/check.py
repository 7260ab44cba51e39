"""`tshol check`."""

from typing import TYPE_CHECKING, Annotated

import typer

from tshol.cli.options import Data, Json, OpenSearch, settings_from
from tshol.cli.output import counted, note, print_json, progress_bar, say
from tshol.errors import TsholError
from tshol.settings import Settings

if TYPE_CHECKING:
    from tshol.maintenance.check import CheckReport


def check(
    repair: Annotated[
        bool, typer.Option("--repair", help="Mend what can be mended, and give up the rest.")
    ] = False,
    as_json: Json = False,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Verify the store and the index, and name what is damaged."""
    from tshol.store.database import has_store

    settings = settings_from(data, opensearch)
    if not has_store(settings.directory):
        raise TsholError(f"There is no data in {settings.directory}.")
    report = _checked(settings)
    if repair and report.could_open_store and not report.is_sound:
        _repair(settings, report)
        report = _checked(settings)
    if as_json:
        store = report.store
        print_json(
            {
                "sound": report.is_sound,
                **vars(store),
                "damaged": [{"url": damage.url, "part": damage.part} for damage in store.damaged],
                "index_faults": report.index_faults,
                "generations": report.generations,
            }
        )
    else:
        _show(report, repair)
    if not report.is_sound:
        raise typer.Exit(1)


def _checked(settings: Settings) -> "CheckReport":
    from tshol.maintenance.check import check

    with progress_bar("Checking") as progress:
        return check(settings, progress)


def _repair(settings: Settings, report: "CheckReport") -> None:
    from tshol.collection import Collection

    with Collection(settings) as collection, progress_bar("Indexing") as progress:
        for step in collection.repair(report.store, progress):
            note(step)


def _show(report: "CheckReport", was_repaired: bool) -> None:
    store = report.store
    for problem in (*store.problems, *report.index_faults):
        say(problem)
    if not report.could_open_store:
        if not any("backup" in problem for problem in store.problems):
            say("Restore a backup with `tshol restore --force FILE`.")
        return
    earlier = counted(store.earlier_versions, "earlier version")
    generations = counted(len(report.generations), "generation")
    say(f"Sound: {counted(store.pages, 'page')}, {earlier} and {generations} of the index.")
    if store.problems and was_repaired:
        say(
            "Restore a backup, or import `tshol export --all-versions` into a new directory, "
            "giving this one's removals.json with --removals."
        )
    elif store.problems:
        say("Restore a backup, or run `tshol check --repair` before the index is next rebuilt.")
