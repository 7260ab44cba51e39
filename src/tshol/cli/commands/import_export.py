"""`tshol import` and `tshol export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tshol.cli.options import Data, Json, OpenSearch, settings_from
from tshol.cli.output import counted, note, print_json, progress_bar, reporting_damage, say
from tshol.errors import TsholError

if TYPE_CHECKING:
    from tshol.importing.pipeline import ImportReport

_SHOWN_PROBLEMS = 20


def import_files(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            help="JSON Lines, WARC, WET, HTML, text or PDF files, or folders; - is standard input.",
        ),
    ],
    base_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The address that a folder of saved pages came from."),
    ] = None,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Report bad lines and torn records, and go on.")
    ] = False,
    removals: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Another directory's removals.json. Its removals hold here too."
        ),
    ] = None,
    as_json: Json = False,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Store every document given, whatever its language, and publish."""
    from tshol.collection import Collection
    from tshol.importing.pipeline import spool_files, store_spooled
    from tshol.importing.spool import Spool
    from tshol.store.removals import read_file

    settings = settings_from(data, opensearch)
    removed = read_file(removals) if removals else None
    if removals and removed is None:
        raise TsholError(f"{removals} is missing or is no sound list. Nothing was imported.")
    with Spool(settings.directory) as spool:
        with progress_bar("Reading (kB)") as progress:
            report = spool_files(paths, spool, progress, base_url=base_url, skip_bad=skip_bad)
        _note_problems(report)
        if not spool:
            raise TsholError("No readable document was found. Nothing was imported.")
        versions = f"{len(spool) + spool.repeats:,} versions of " if spool.repeats else ""
        note(f"Read {versions}{counted(len(spool), 'document')}.")
        with Collection(settings) as collection:
            if removed:
                collection.adopt_removals(removed)
            with progress_bar("Storing") as progress:
                store_spooled(spool, collection.store, report, progress)
            spool.close()
            with progress_bar("Indexing") as progress:
                generation = collection.publish(progress=progress)
    if generation:
        note(f"Published generation {generation.number}: {counted(generation.pages, 'page')}.")
    if as_json:
        print_json(report)
    else:
        say(_summary(report))


def _note_problems(report: "ImportReport") -> None:
    """The first few of each reason, so that a common one does not hide a rare one."""
    from collections import Counter

    shown: Counter[str] = Counter()
    for problem in report.problems:
        if shown[problem.reason] < 3 and shown.total() < _SHOWN_PROBLEMS:
            shown[problem.reason] += 1
            note(f"Skipped {problem}")
    if hidden := report.skipped - shown.total():
        note(f"Skipped {hidden:,} more; --json lists them.")


def _summary(report: "ImportReport") -> str:
    others = {
        "changed": report.changed,
        "unchanged": report.unchanged,
        "older than the stored version, and kept as earlier ones": report.older,
        "refused because they were removed": report.removed,
        "with a repeated URL, kept as earlier versions where they differ": report.repeated,
        "skipped": report.skipped,
    }
    counts = [f"{number:,} {label}" for label, number in others.items() if number]
    return ", ".join([f"{counted(report.added, 'page')} added", *counts]) + "."


def export(
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Else standard output. .gz, .xz, .bz2 or .zst compresses it.",
        ),
    ] = None,
    file_format: Annotated[
        Literal["jsonl", "warc"] | None,
        typer.Option("--format", case_sensitive=False, help="Else by the file's name, or jsonl."),
    ] = None,
    site: Annotated[
        list[str] | None,
        typer.Option(metavar="HOST", help="Only this site and its subdomains. May be repeated."),
    ] = None,
    after: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only pages of this day or later.")
    ] = None,
    before: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only pages earlier than this day.")
    ] = None,
    language: Annotated[
        list[str] | None, typer.Option(metavar="bo|dz|other", help="May be repeated.")
    ] = None,
    query: Annotated[
        str | None, typer.Option(help="Only pages with an exact hit for this query.")
    ] = None,
    duplicates: Annotated[
        bool, typer.Option(help="Keep near-duplicate pages, or only the first of each group.")
    ] = True,
    all_versions: Annotated[
        bool, typer.Option("--all-versions", help="Earlier versions and hidden pages too.")
    ] = False,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Write every searchable page, ordered by URL, as JSON Lines or WARC."""
    from tshol.collection import upgrade_index
    from tshol.exporting.filters import ExportFilter
    from tshol.exporting.pipeline import export_pages
    from tshol.store.database import REMOVALS_FILE
    from tshol.store.removals import read_copy

    settings = settings_from(data, opensearch)
    if query:
        upgrade_index(settings)
    selection = ExportFilter.parse(
        settings,
        sites=site or (),
        after=after,
        before=before,
        languages=language or (),
        query=query,
        duplicates=duplicates,
        all_versions=all_versions,
    )
    with reporting_damage() as on_damage:
        with progress_bar("Exporting") as progress:
            count = export_pages(
                settings.directory, selection, output, file_format, progress, on_damage
            )
        note(f"Exported {counted(count, 'version' if all_versions else 'page')}.")
        if all_versions and any(read_copy(settings.directory) or ()):
            listed = settings.directory / REMOVALS_FILE
            note(f"To keep removed pages out of a new directory, import with --removals {listed}")
    if query and not count:
        note("--query takes exact hits only: those that `tshol search --mode exact` gives.")
