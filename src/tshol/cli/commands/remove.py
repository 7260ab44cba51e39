"""`tshol remove`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from tshol.cli.options import Data, OpenSearch, collection_from
from tshol.cli.output import counted, progress_bar, say, say_list
from tshol.errors import TsholError

if TYPE_CHECKING:
    from tshol.collection import Collection
    from tshol.maintenance.removal import Removal
    from tshol.store.erasure import Erased

_LISTED = 20


def remove(
    targets: Annotated[
        list[str],
        typer.Argument(
            metavar="URL|SITE...",
            help="A page's URL or its snapshot's address, or a site's name or address.",
        ),
    ],
    site: Annotated[
        bool | None,
        typer.Option(
            "--site/--page",
            help="Everything at or below the URL, or that page alone. By default a listed site "
            "or a host's name is a site, and anything else a page.",
        ),
    ] = None,
    subdomains: Annotated[
        bool, typer.Option("--subdomains", help="On the site's subdomains too.")
    ] = False,
    copies: Annotated[
        bool | None,
        typer.Option(
            help="Erase the site's copies that have other titles (by default, if they are few), "
            "and those of other articles that the address once had."
        ),
    ] = None,
    undo: Annotated[
        bool, typer.Option("--undo", help="Let it be crawled or imported again.")
    ] = False,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Erase a page or a site with every version and copy, and keep it out from now on."""
    from tshol.backup.create import backups_and_exports_in
    from tshol.maintenance.removal import remaining

    with collection_from(data, opensearch) as collection:
        if undo:
            for target in targets:
                say(f"{collection.allow_again(target)} may be stored again.")
            return
        plans = [
            collection.plan_removal(target, whole_site=site, subdomains=subdomains)
            for target in targets
        ]
        for target, plan in zip(targets, plans, strict=True):
            if plan.whole_site and site is None:
                _confirm_site(target, plan)
            _decide_on_copies(plan, copies)
            _decide_on_former_copies(collection, plan, copies)
        erased = collection.erase(plans)
        try:
            with progress_bar("Indexing afresh") as progress:
                collection.purge(progress)
        finally:
            _report(plans, erased)
        left = remaining(collection.store, plans, erased.trimmed)
        say_list("These pages have, or had, the same text or nearly, and remain:", left.alike)
        heading = "These pages have a text that the address had earlier, and remain:"
        say_list(heading, left.former_copies)
        heading = (
            "These pages hold part of the text, now or in an earlier version, and remain. "
            "The next crawl rereads them; only removing them too erases their versions:"
        )
        say_list(heading, left.quoting)
        if erased.pages:
            files = backups_and_exports_in(collection.settings.directory)
            say_list("These backups and exports in the data directory may still hold it:", files)
    if any(plan.near_misses for plan in plans):
        raise typer.Exit(1)


def _confirm_site(target: str, plan: "Removal") -> None:
    held = counted(len(plan.pages), "stored page")
    if sys.stdin.isatty():
        typer.confirm(f"Erase the whole of {plan.url} ({held}) for good?", abort=True, err=True)
    elif "/" in target:  # A host's bare name can only mean the site.
        raise TsholError(
            f"{plan.url} is both a page and a site ({held}). Nothing was erased. "
            "Add --site to erase the whole site, or --page for that page alone."
        )


def _decide_on_copies(plan: "Removal", wanted: bool | None) -> None:
    from tshol.maintenance.removal import MOST_COPIES_UNASKED

    if wanted is None and len(plan.retitled_copies) > MOST_COPIES_UNASKED:
        heading = f"These pages have other titles, but a text that {plan.url} has or had:"
        say_list(heading, sorted(plan.retitled_copies.values()), _LISTED)
        if not sys.stdin.isatty():
            raise TsholError("Nothing was erased. Add --copies to erase these too, or --no-copies.")
        wanted = typer.confirm("Erase that text there too?", err=True)
    if wanted is False:
        plan.spare_retitled_copies()


def _decide_on_former_copies(
    collection: "Collection", plan: "Removal", wanted: bool | None
) -> None:
    from tshol.store.pages import addresses

    if wanted is None and plan.former_copies and sys.stdin.isatty():
        stored = addresses(collection.store)
        heading = f"These pages have a text that {plan.url} had before its present one:"
        say_list(heading, sorted(stored[page_id] for page_id in plan.former_copies), _LISTED)
        wanted = typer.confirm("Erase that text there too?", err=True)
    if wanted:
        plan.take_former_copies(collection.store)


def _report(plans: "list[Removal]", erased: "Erased") -> None:
    if erased.pages:
        heading = f"Erased {counted(len(erased.pages), 'page')}."
        if erased.earlier_versions:
            heading += f" Also erased: {counted(erased.earlier_versions, 'earlier version')}."
        say_list(heading, sorted(erased.pages), _LISTED)
    say_list("Erased the same text from these pages, whose other versions remain:", erased.trimmed)
    for plan in plans:
        what = f"Everything under {plan.url}" if plan.whole_site else plan.url
        if plan.pages:
            also = "" if plan.whole_site else ", and so are exact copies of it on its site"
            say(f"{what} is kept out from now on{also if plan.texts else ''}.")
        elif plan.was_listed:
            say(f"{what} had been removed already, and is still kept out.")
        else:
            say(f"No stored page matches {plan.url}, so nothing was erased.")
            say(f"{what} is kept out if it turns up. --undo lifts that.")
            say_list(
                "Did you mean one of these, which are still stored?", plan.near_misses, _LISTED
            )
        say_list("So is everything under:", plan.subdomains)
        left = [f"{host} ({counted(n, 'page')})" for host, n in plan.subdomains_left.items()]
        say_list("These subdomains remain. --subdomains erases them too:", left)
