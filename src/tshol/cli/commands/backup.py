"""`tshol backup` and `tshol restore`."""

from pathlib import Path
from typing import Annotated

import typer

from tshol.cli.options import Data, OpenSearch, given_before_command, settings_from
from tshol.cli.output import counted, note, progress_bar
from tshol.errors import TsholError
from tshol.settings import data_directory


def backup(
    file: Annotated[
        Path, typer.Argument(help="A tar archive; .gz, .xz, .bz2 or .zst compresses it.")
    ],
    damaged: Annotated[
        bool, typer.Option("--damaged", help="Save even a damaged store, under a new name.")
    ] = False,
    data: Data = None,
) -> None:
    """Save the store, the settings and the operator's files. Safe while tshol runs."""
    from tshol.backup.create import write_backup

    manifest = write_backup(_directory(data), file, damaged=damaged)
    note(f"Backed up {counted(manifest.pages, 'page')} to {file}.")


def restore(
    file: Annotated[Path, typer.Argument(help="An archive that `tshol backup` wrote.")],
    force: Annotated[
        bool, typer.Option("--force", help="Replace the data that the directory holds.")
    ] = False,
    take_over: Annotated[
        bool,
        typer.Option("--take-over", help="On a cluster, publish into the original's indices."),
    ] = False,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Check a backup, put it in the data directory and rebuild the index."""
    from tshol.backup.restore import restore_backup
    from tshol.collection import Collection
    from tshol.store.pages import ignore_damage

    restored = restore_backup(file, _directory(data), force=force, take_over=take_over)
    made = restored.manifest.created_at
    note(f"Restored {counted(restored.pages, 'page')} from the backup of {made}.")
    if restored.removed:
        note(f"Left out {counted(restored.removed, 'page')} that had been removed since.")
    for problem in restored.problems:
        note(f"tshol: {problem}.")
    try:
        settings = settings_from(data, opensearch)
        with Collection(settings) as collection, progress_bar("Indexing") as progress:
            collection.publish(rebuild=True, progress=progress, on_damage=ignore_damage)
    except TsholError as error:
        raise TsholError(
            f"{error} The data is restored; `tshol index --rebuild` makes it searchable."
        ) from None
    note("The index is rebuilt.")
    if restored.problems:
        raise TsholError("The store was damaged when it was backed up. Run: tshol check")


def _directory(data: Path | None) -> Path:
    """Found without reading the settings, so that a broken tshol.toml stops neither command."""
    return data_directory(data or given_before_command.get("data"))
