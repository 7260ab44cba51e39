"""`tshol versions` and `tshol revert`."""

import sys
from typing import Annotated

import typer

from tshol.cli.options import Data, Json, OpenSearch, collection_from, settings_from
from tshol.cli.output import (
    counted,
    note_if_rolled_back,
    print_json,
    print_table,
    reporting_damage,
    say,
)
from tshol.errors import TsholError

Address = Annotated[
    str, typer.Argument(metavar="URL", help="A page's URL, or its snapshot's address.")
]
_HASH_SHOWN = 12


def versions(
    url: Address,
    version: Annotated[
        str | None, typer.Option(metavar="HASH", help="Print this version's text instead.")
    ] = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """List every stored version of a page."""
    from tshol.maintenance import history
    from tshol.store.database import store_for_reading
    from tshol.text.terminal import printable

    with store_for_reading(settings_from(data).directory) as store, reporting_damage() as damaged:
        if version:
            text = history.version_text(store, url, version)
            sys.stdout.write(f"{printable(text)}\n" if sys.stdout.isatty() else text)
            return
        found = history.list_versions(store, url, damaged)
        if as_json:
            print_json(found)
            return
        has_moved = len({each.url for each in found}) > 1
        rows = [
            (
                *(each.sha256[:_HASH_SHOWN], each.fetched_at, each.state, each.source),
                *(f"{each.characters:,}", each.url if has_moved else "", each.title),
            )
            for each in found
        ]
        header = ("Version", "Fetched", "State", "By", "Characters", "URL" * has_moved, "Title")
        print_table(header, rows)


def revert(
    url: Address,
    version: Annotated[
        str | None, typer.Option(metavar="HASH", help="The version, or the start of its hash.")
    ] = None,
    as_of: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="The last version fetched by this day or time, in UTC."),
    ] = None,
    site: Annotated[
        bool, typer.Option("--site", help="Every page at or below the URL. Takes --as-of.")
    ] = False,
    unhide: Annotated[
        bool, typer.Option("--unhide", help="Also bring back pages that have left the results.")
    ] = False,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Put an earlier version of a page or a site back. The present one is kept too."""
    from tshol.maintenance import history
    from tshol.maintenance.history import Reverted

    if bool(version) == bool(as_of) or (site and version):
        raise TsholError("Give --version HASH or --as-of DATE; for a site, --as-of.")
    moment = history.moment_of(as_of) if as_of else None
    with collection_from(data, opensearch) as collection:
        if site and moment:
            counts = history.revert_site(collection.store, url, moment, unhide=unhide)
            lines = [f"Put back {counted(counts[Reverted.REVERTED], 'page')} as of {moment}."]
            labels = {
                Reverted.UNCHANGED: "Already as they were then",
                Reverted.TOO_NEW: "First stored after that, and left as they are",
                Reverted.HIDDEN: "Out of results since then, and left so without --unhide",
            }
            lines += [f"{labels[kind]}: {counts[kind]:,}." for kind in labels if counts[kind]]
        else:
            page, chosen, outcome = history.revert_page(
                collection.store, url, typed_hash=version, moment=moment, unhide=unhide
            )
            if outcome is Reverted.HIDDEN:
                raise TsholError(
                    f"{page} is out of results; `tshol explain` says why. Its author may have "
                    "taken it down. Add --unhide to show it to readers all the same."
                )
            verb = "is back at" if outcome is Reverted.REVERTED else "was already at"
            lines = [
                f"{page} {verb} version {chosen.sha256[:_HASH_SHOWN]}, of {chosen.fetched_at}."
            ]
        collection.publish_edit()
        note_if_rolled_back(collection.publishing_paused)
    say("\n".join(lines))
