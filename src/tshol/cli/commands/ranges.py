"""`tshol ranges`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tshol.cli.options import Data, Json, existing_store_from, given_list, settings_from
from tshol.cli.output import counted, note, print_json, print_table, say
from tshol.errors import TsholError

if TYPE_CHECKING:
    from tshol.store.crawl.ranges import RangeRecord, Use

ranges = typer.Typer(help="IP ranges to keep to, to allow or to deny.", no_args_is_help=True)

Name = Annotated[str | None, typer.Option("--name", help="For a site's --range to refer to.")]
Only = Annotated[bool, typer.Option("--only", help="Keep every crawl to such ranges.")]
Allow = Annotated[bool, typer.Option("--allow", help="Permit it, though it is private.")]
Deny = Annotated[bool, typer.Option("--deny", help="Never connect to it.")]


def _use(only: bool, allow: bool, deny: bool) -> "Use":
    from tshol.store.crawl.ranges import Use

    if only + allow + deny > 1:
        raise TsholError("Give just one of --only, --allow and --deny.")
    return Use.ONLY if only else Use.ALLOW if allow else Use.DENY if deny else Use.NAMED


def _save(data: Path | None, records: "list[RangeRecord]") -> None:
    from tshol.store.crawl import ranges as registry
    from tshol.store.database import Store

    with Store(settings_from(data).directory) as store:
        registry.add(store, records)
    say(f"Added {counted(len(records), 'range')}.")
    if all(record.use == registry.Use.NAMED for record in records):
        note(
            f"To use it, give a site --range {records[0].name!r}, or add it again with --only, "
            "--allow or --deny."
        )


@ranges.command()
def add(
    typed: Annotated[list[str], typer.Argument(metavar="RANGE...", help="CIDR, or FIRST-LAST.")],
    name: Name = None,
    only: Only = False,
    allow: Allow = False,
    deny: Deny = False,
    data: Data = None,
) -> None:
    """Add IPv4 or IPv6 ranges."""
    from tshol.crawl.admin.ip_ranges import parse_ranges, records

    _save(data, records(parse_ranges(typed), name, _use(only, allow, deny)))


@ranges.command()
def region(
    place: Annotated[str, typer.Argument(metavar="REGION", help="Such as 西藏 or Bhutan.")],
    database: Annotated[Path, typer.Argument(help="Your qqwry.dat or MaxMind .mmdb file.")],
    name: Name = None,
    only: Only = False,
    deny: Deny = False,
    data: Data = None,
) -> None:
    """Add the ranges that a database gives for a region."""
    from tshol.crawl.admin.geoip import region_spans
    from tshol.crawl.admin.ip_ranges import records

    _save(data, records(region_spans(database, place), name or place, _use(only, False, deny)))


@ranges.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="CSV, TSV or one range a line; - for stdin.")],
    name: Name = None,
    only: Only = False,
    allow: Allow = False,
    deny: Deny = False,
    data: Data = None,
) -> None:
    """Add ranges from a list. A bad line changes nothing."""
    from tshol.crawl.admin.ip_ranges import read_range_list

    source = given_list(file)
    if not (found := read_range_list(source, name, _use(only, allow, deny))):
        raise TsholError(f"{file} lists no range.")
    _save(data, found)


def _known(data: Path | None) -> "list[RangeRecord]":
    from tshol.crawl.admin.ip_ranges import list_ranges

    with existing_store_from(data) as store:
        return list_ranges(store)


@ranges.command("list")
def list_(as_json: Json = False, data: Data = None) -> None:
    """List the ranges."""
    known = _known(data)
    if as_json:
        print_json([record._asdict() for record in known])
    elif known:
        print_table(("Name", "First", "Last", "Use"), known)
    else:
        note("There are no ranges. Every public address may be crawled.")


@ranges.command()
def export(data: Data = None) -> None:
    """Write the ranges as CSV to standard output."""
    from tshol.files.spreadsheets import write_sheet

    write_sheet(sys.stdout.buffer, ("name", "first", "last", "use"), _known(data))


@ranges.command()
def remove(typed: Annotated[str, typer.Argument(metavar="NAME|RANGE")], data: Data = None) -> None:
    """Remove a range, or all of one name."""
    from tshol.crawl.admin.ip_ranges import remove_ranges
    from tshol.store.database import existing_store

    settings = settings_from(data)
    with existing_store(settings.directory) as store:
        say(f"Removed {counted(remove_ranges(store, settings.crawl, typed), 'range')}.")
