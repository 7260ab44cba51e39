"""`tshol serve`."""

from dataclasses import replace
from typing import Annotated

import typer

from tshol.cli.options import Data, OpenSearch, settings_from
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
    from tshol.web.server import supervisor

    settings = settings_from(data, opensearch)
    if prefix and not settings.opensearch.url:
        raise TsholError(
            "--prefix names a collection on a cluster, so it needs --opensearch. "
            "For a path behind a proxy, use --public-url."
        )
    if prefix:
        settings = replace(settings, opensearch=replace(settings.opensearch, prefix=prefix))
    supervisor.serve(
        with_server(settings, host=host, port=port, public_url=public_url, workers=workers)
    )
