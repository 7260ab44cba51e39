"""`tshol import` and `tshol export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tshol.cli.options import Data, Json, OpenSearch, settings_from
from tshol.cli.output import counted, note, print_json, progress_bar, reporting_damage, say
from tshol.errors import TsholError

if TYPE_CHECKING:
    from tshol.importing.items import Problem
    from tshol.importing.pipeline import ImportReport

_SHOWN_PROBLEMS = 20
_SHOWN_FILES = 30


def import_files(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            help="Folders, or files of JSON Lines, WARC, WET, WACZ, HTML, text, PDF, DOCX, ODT, "
            "RTF, EPUB, TEI or a MediaWiki dump; - is standard input.",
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
        _note_passed_over(report.passed_over_files)
        _note_problems("Left out of", report.omissions, len(report.omissions))
        _note_problems("Skipped", report.problems, noted := report.skipped)
        if not (spool or report.has_revisits):
            if as_json:
                print_json(report)
            raise TsholError("No readable document was found. Nothing was imported.")
        versions = f"{len(spool) + spool.repeats:,} versions of " if spool.repeats else ""
        note(f"Read {versions}{counted(len(spool), 'document')}.")
        with Collection(settings) as collection:
            if removed:
                collection.adopt_removals(removed)
            with progress_bar("Storing") as progress:
                store_spooled(spool, collection.store, report, progress)
            _note_problems("Skipped", report.problems[noted:], report.skipped - noted)
            spool.close()
            with progress_bar("Indexing") as progress:
                generation = collection.publish(progress=progress)
    if generation:
        note(f"Published generation {generation.number}: {counted(generation.pages, 'page')}.")
    if as_json:
        print_json(report)
    else:
        say(_summary(report))


def _note_problems(verb: str, problems: "list[Problem]", count: int) -> None:
    """Of many, the first few of each reason, so that a common one does not hide a rare one."""
    from collections import Counter

    shown: Counter[str] = Counter()
    for problem in problems:
        is_rare = shown[problem.reason] < 3 and shown.total() < _SHOWN_PROBLEMS
        if is_rare or count <= _SHOWN_PROBLEMS:
            shown[problem.reason] += 1
            note(f"{verb} {problem}")
    if hidden := count - shown.total():
        note(f"{verb} {hidden:,} more; --json lists them.")


def _note_passed_over(files: "list[Problem]") -> None:
    """A line for each reason."""
    from tshol.importing.advice import EXPECTED

    by_reason: dict[str, list[str]] = {}
    for file in files:
        by_reason.setdefault(file.reason, []).append(file.place)
    for reason, names in by_reason.items():
        most = 3 if reason in EXPECTED and len(files) > _SHOWN_FILES else _SHOWN_FILES
        more = f" and {len(names) - most:,} more; --json lists them" if names[most:] else ""
        note(
            f"Passed over {counted(len(names), 'file')} ({reason}): {', '.join(names[:most])}{more}"
        )


def _summary(report: "ImportReport") -> str:
    others = {
        "changed": report.changed,
        "unchanged": report.unchanged,
        "older than the stored version, and kept as earlier ones": report.older,
        "refused because they were removed": report.removed,
        "with a repeated URL, kept as earlier versions where they differ": report.repeated,
        "seen again in revisit records": report.revisited,
        "skipped": report.skipped,
        "passed over": report.passed_over,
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
        Literal["jsonl", "warc", "text"] | None,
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
    """Write every searchable page, ordered by URL, as JSON Lines, WARC or plain text."""
    from tshol.collection import upgrade_index
    from tshol.exporting.filters import ExportFilter
    from tshol.exporting.pipeline import export_pages, format_by_name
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
        if output and output.suffix and not (file_format or format_by_name(output)):
            note("The file is JSON Lines. Its name asks for no other format.")
        if all_versions and any(read_copy(settings.directory) or ()):
            listed = settings.directory / REMOVALS_FILE
            note(f"To keep removed pages out of a new directory, import with --removals {listed}")
    if query and not count:
        note("--query takes exact hits only: those that `tshol search --mode exact` gives.")
