"""`tshol sites`."""

import sys
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tshol.cli.options import Data, Json, OpenSearch, existing_store_from, given_list, settings_from
from tshol.cli.output import counted, note, note_if_rolled_back, print_json, print_table, say
from tshol.errors import TsholError

if TYPE_CHECKING:
    from tshol.crawl.admin.sites import SiteReport
    from tshol.store.crawl.sites import SiteOptions
    from tshol.store.database import Store

sites = typer.Typer(help="The sites to crawl, and outside hosts to approve.", no_args_is_help=True)

Address = Annotated[str, typer.Argument(metavar="SITE")]
Addresses = Annotated[list[str], typer.Argument(metavar="SITE...")]


def _many(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=f"{help} May be repeated.")


def _open(data: Path | None) -> "Store":
    from tshol.store.database import Store

    return Store(settings_from(data).directory)


@sites.command("edit", help="Change the options of sites.")
@sites.command("add", help="Add sites. The whole host is in scope unless --prefix narrows it.")
def add_or_edit(
    context: typer.Context,
    addresses: Addresses,
    priority: Annotated[
        int | None, typer.Option(metavar="N", help="-5 to 5: higher is sooner and more often.")
    ] = None,
    delay: Annotated[
        float | None, typer.Option(metavar="S", help="Seconds between requests.")
    ] = None,
    depth: Annotated[int | None, typer.Option(metavar="N", help="Clicks to follow.")] = None,
    max_pages: Annotated[int | None, typer.Option(metavar="N", help="Pages to read.")] = None,
    prefixes: Annotated[
        list[str] | None, _many("--prefix", "PATH", "Only under this path.")
    ] = None,
    exclude: Annotated[
        list[str] | None, _many("--exclude", "TEXT", "Not under /path/, or with this in the URL.")
    ] = None,
    follow_domains: Annotated[
        list[str] | None, _many("--follow-domain", "SUFFIX", "Also hosts under it, as edu.cn.")
    ] = None,
    only_domains: Annotated[
        list[str] | None, _many("--only-domain", "SUFFIX", "Only hosts under it.")
    ] = None,
    languages: Annotated[
        list[str] | None, _many("--language", "CODE", "Keep bo, dz or other.")
    ] = None,
    charsets: Annotated[
        list[str] | None, _many("--charset", "NAME", "Keep only pages in this charset.")
    ] = None,
    ranges: Annotated[
        list[str] | None, _many("--range", "RANGE", "Only this IP range, or one of that name.")
    ] = None,
    skip_dynamic: Annotated[
        bool | None, typer.Option("--skip-dynamic/--keep-dynamic", help="URLs with a `?`.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The true charset, if pages misstate it.")
    ] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Your own remark.")] = None,
    reset: Annotated[list[str] | None, _many("--reset", "OPTION", "Unset an option.")] = None,
    data: Data = None,
) -> None:
    from tshol.cli.options import given_url
    from tshol.crawl.admin import sites as registry

    changes = registry.changed_options(context.params, reset or ())
    given = list(map(given_url, addresses))
    with _open(data) as store:
        if context.info_name == "edit":
            given = [registry.find_site(store, address).url for address in addresses]
        for site, is_new in registry.add_or_change_sites(store, given, changes):
            say(f"{'Added' if is_new else 'Changed' if changes else 'Already a site:'} {site.url}")


def _described(options: "SiteOptions") -> str:
    values = {option: getattr(options, option.name) for option in fields(options)}
    return "; ".join(
        f"{option.name} {' '.join(value) if isinstance(value, tuple) else value}"
        for option, value in values.items()
        if value != option.default
    )


def _state(site: "SiteReport") -> str:
    if site.paused or site.held:
        return "paused" if site.paused else "vanished"
    return site.why_empty.text if site.why_empty else site.problem or "active"


@sites.command("list")
def list_(as_json: Json = False, data: Data = None) -> None:
    """List the sites."""
    from tshol.crawl.admin.sites import list_sites

    with existing_store_from(data) as store:
        reports = list_sites(store)
    if as_json:
        print_json(reports)
    elif not reports:
        note("There are no sites yet. `tshol sites add URL` adds one.")
    else:
        print_table(
            ("Site", "Pages", "Tibetan", "Last success", "Encoding", "State"),
            [
                (
                    site.url,
                    f"{site.pages:,}",
                    None if site.tibetan_share is None else f"{site.tibetan_share:.0%}",
                    site.last_success or "never",
                    ", ".join(site.encodings[:2]),
                    _state(site),
                )
                for site in reports
            ],
        )


@sites.command()
def show(address: Address, as_json: Json = False, data: Data = None) -> None:
    """Show all that is known of one site."""
    from tshol.cli.output import print_record
    from tshol.crawl.admin.sites import find_site, list_sites

    with existing_store_from(data) as store:
        url = find_site(store, address).url
        report = next(site for site in list_sites(store) if site.url == url)
    if as_json:
        print_json(report)
    else:
        share = None if report.tibetan_share is None else f"{report.tibetan_share:.0%}"
        why = report.why_empty and report.why_empty.text
        shown = {"tibetan_share": share, "why_empty": why, "options": _described(report.options)}
        print_record(vars(report) | shown)


@sites.command()
def remove(addresses: Addresses, data: Data = None) -> None:
    """Stop crawling sites. Their pages stay searchable; `tshol remove` erases those."""
    from tshol.crawl.admin.sites import remove_site, what_goes_on
    from tshol.urls.parts import split

    with existing_store_from(data) as store:
        for address in addresses:
            site = remove_site(store, address)
            say(f"Removed {site.url}. Its pages stay searchable.")
            going_on = what_goes_on(store, settings_from(data).crawl, site)
            # A site that starts in a folder still has pages all over its host.
            root = site.url if going_on or site.options.prefixes else f"{split(site.url)[0]}/"
            say(f"`tshol remove --site {root}` erases every page under that address.")
            for sentence in going_on:
                say(sentence)


@sites.command("resume", help="Go on crawling paused sites.")
@sites.command("pause", help="Stop crawling sites for now.")
def pause_or_resume(context: typer.Context, addresses: Addresses, data: Data = None) -> None:
    from tshol.crawl.admin.sites import set_paused

    with existing_store_from(data) as store:
        for address in addresses:
            site = set_paused(store, address, context.info_name == "pause")
            say(f"{'Paused' if site.paused else 'Resumed'} {site.url}")


@sites.command()
def confirm(address: Address, data: Data = None, opensearch: OpenSearch = None) -> None:
    """Accept what a site now shows in place of its held pages. Their texts stay in the store."""
    from tshol.collection import Collection
    from tshol.crawl.admin.sites import confirm_losses

    settings = settings_from(data, opensearch)
    with Collection.existing(settings) as collection:
        count = confirm_losses(collection.store, settings.crawl, address)
        collection.publish_edit()
        note_if_rolled_back(collection.publishing_paused)
    say(f"Accepted the change to {counted(count, 'page')}.")


@sites.command()
def candidates(as_json: Json = False, data: Data = None) -> None:
    """List outside hosts that Tibetan pages link to, the best evidence first."""
    from tshol.store.crawl.candidates import undecided

    with existing_store_from(data) as store:
        found = undecided(store)
    if as_json:
        print_json(found)
    elif not found:
        note("No Tibetan page links to an outside host yet.")
    else:
        print_table(
            ("Host", "From sites", "Links", "In Tibetan", "Probe"),
            [(c.host, c.sites, c.links, c.tibetan_links, c.verdict) for c in found],
        )


@sites.command()
def approve(addresses: Addresses, data: Data = None) -> None:
    """Make candidates into sites."""
    from tshol.crawl.admin.sites import approve_candidate

    with existing_store_from(data) as store:
        for address in addresses:
            say(f"Added {approve_candidate(store, address).url}")


@sites.command()
def reject(addresses: Addresses, data: Data = None) -> None:
    """Take candidates off the list, and never probe them."""
    from tshol.crawl.admin.sites import reject_candidate

    with existing_store_from(data) as store:
        for address in addresses:
            reject_candidate(store, address)
            say(f"Rejected {address}")


@sites.command()
def rejected(as_json: Json = False, data: Data = None) -> None:
    """List the hosts that were rejected or removed, the latest first."""
    from tshol.store.crawl import candidates as stored

    with existing_store_from(data) as store:
        hosts = stored.rejected(store)
    if as_json:
        print_json(hosts)
    elif hosts:
        say("\n".join(hosts))
    else:
        note("No host has been rejected.")


@sites.command()
def reconsider(addresses: Addresses, data: Data = None) -> None:
    """Let rejected hosts be candidates again."""
    from tshol.crawl.admin.sites import reconsider_candidate

    with existing_store_from(data) as store:
        for address in addresses:
            reconsider_candidate(store, address)
            say(f"{address} may be a candidate again.")


@sites.command("import")
def import_(
    file: Annotated[
        Path | None, typer.Argument(help="CSV, TSV or one site a line; - for stdin.")
    ] = None,
    starter: Annotated[
        bool, typer.Option("--starter", help="Add the bundled list of real Tibetan sites.")
    ] = False,
    data: Data = None,
) -> None:
    """Add sites from a list. A bad line changes nothing."""
    from tshol.crawl.admin import sites_csv
    from tshol.store.crawl.ranges import all_ranges

    listed = sites_csv.starter_list() if starter else []
    if file:
        with existing_store_from(data) as store:
            found, ignored = sites_csv.read_site_list(given_list(file), all_ranges(store))
        listed += found
        if ignored:
            note(f"These columns were ignored: {', '.join(ignored)}.")
    if not listed:
        raise TsholError(f"{file} lists no site." if file else "Name a file, or give --starter.")
    with _open(data) as store:
        new = sites_csv.import_sites(store, listed)
    say(f"Added {counted(new, 'site')} of {len(listed):,} listed.")


@sites.command()
def export(
    file: Annotated[Path | None, typer.Argument(help="Else standard output.")] = None,
    data: Data = None,
) -> None:
    """Write the sites and their options as CSV, to edit and import again."""
    from tshol.crawl.admin.sites_csv import write_site_list
    from tshol.store.crawl.sites import all_sites

    with existing_store_from(data) as store:
        known = all_sites(store)
    if file is None or str(file) == "-":
        write_site_list(sys.stdout.buffer, known)
        return
    with file.open("wb") as stream:
        note(f"Wrote {counted(write_site_list(stream, known), 'site')} to {file}.")
