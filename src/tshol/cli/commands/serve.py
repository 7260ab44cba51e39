"""`tshol serve`, `tshol start` and `tshol password`."""

import os
import signal
import sys
from contextlib import suppress
from dataclasses import replace
from threading import Event
from typing import Annotated

import typer

from tshol.cli.commands.crawl import (
    Delay,
    Discover,
    SkipDynamic,
    Urls,
    add_given_sites,
    with_switches,
)
from tshol.cli.options import Data, OpenSearch, settings_from
from tshol.cli.output import note
from tshol.errors import TsholError
from tshol.settings import Settings

Host = Annotated[
    str | None, typer.Option("--host", metavar="H", help="The address to listen on. Else loopback.")
]
Port = Annotated[
    int | None,
    typer.Option("--port", metavar="N", min=0, max=65535, help="Else 8000. 0 picks a free one."),
]


def with_server(settings: Settings, **flags: str | int | None) -> Settings:
    """The settings, with the [server] values that were given as flags."""
    given = {name: value for name, value in flags.items() if value is not None}
    return replace(settings, server=replace(settings.server, **given))  # type: ignore[arg-type]


def serve(
    host: Host = None,
    port: Port = None,
    public_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Where readers reach the site through a proxy."),
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Serving processes. Else one a core, up to four."),
    ] = None,
    prefix: Annotated[
        str | None,
        typer.Option(
            metavar="P",
            help="The collection's prefix on the cluster, as `tshol status` shows it. "
            "Else TSHOL_OPENSEARCH_PREFIX, else the data directory's.",
        ),
    ] = None,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Serve the search site, its API and the console."""
    from tshol.collection import upgrade_index
    from tshol.web.server import supervisor

    settings = settings_from(data, opensearch)
    if prefix and not settings.opensearch.url:
        raise TsholError(
            "--prefix names a collection on a cluster, so it needs --opensearch. "
            "For a path behind a proxy, use --public-url."
        )
    if prefix:
        settings = replace(settings, opensearch=replace(settings.opensearch, prefix=prefix))
    upgrade_index(settings)
    supervisor.serve(
        with_server(settings, host=host, port=port, public_url=public_url, workers=workers)
    )


def start(
    urls: Urls = None,
    host: Host = None,
    port: Port = None,
    delay: Delay = None,
    discover: Discover = False,
    skip_dynamic: SkipDynamic = False,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Add sites, serve search, and keep crawling and publishing on schedule until Ctrl-C."""
    from tshol.cli.crawl_display import crawl_with_display, stop_on_sigterm
    from tshol.collection import Collection, upgrade_index
    from tshol.crawl.engine import RunOptions
    from tshol.crawl.runner import keep_crawling
    from tshol.web.server.supervisor import serving

    settings = with_server(settings_from(data, opensearch), host=host, port=port)
    settings = with_switches(settings, discover=discover, skip_dynamic=skip_dynamic)
    add_given_sites(settings, urls or [])
    upgrade_index(settings)
    stop_on_sigterm()
    server_lost = Event()

    def stop_crawling() -> None:
        server_lost.set()
        os.kill(os.getpid(), signal.SIGINT)

    with serving(settings, on_loss=stop_crawling) as address, suppress(KeyboardInterrupt):
        print(f"Search is at {address}/", flush=True)
        note("Crawling on schedule. `tshol status` shows how it goes; Ctrl-C stops.")
        keep_crawling(lambda: crawl_with_display(settings, RunOptions(forever=True, delay=delay)))
    with Collection(settings) as collection:
        collection.publish_in_child(scheduled=True)
    if server_lost.is_set():
        raise TsholError("The search server has stopped, so the crawl has too. Start tshol again.")


def password(
    off: Annotated[bool, typer.Option("--off", help="Turn the console off instead.")] = False,
    data: Data = None,
) -> None:
    """Set the console's password, which turns it on. Asks for it, or reads a line from a pipe."""
    from tshol.web.console.auth import Auth

    auth = Auth(settings_from(data).directory)
    if off:
        auth.disable()
        note("The console is off.")
        return
    if sys.stdin.isatty():
        chosen = typer.prompt("New password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        from tshol.files.spreadsheets import decode_saved

        text = decode_saved(sys.stdin.buffer.read(1 << 16), "The password")
        chosen = next(iter(text.splitlines()), "")
    auth.set_password(chosen)
    note("The password is set. The console is at /console on the search site.")
