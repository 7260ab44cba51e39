"""`tshol start`."""

import os
import signal
from contextlib import suppress
from threading import Event

from tshol.cli.commands.crawl import (
    Delay,
    Discover,
    SkipDynamic,
    Urls,
    add_given_sites,
    with_switches,
)
from tshol.cli.commands.serve import Host, Port, with_server
from tshol.cli.options import Data, OpenSearch, settings_from
from tshol.cli.output import note
from tshol.errors import TsholError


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
    from tshol.collection import Collection
    from tshol.crawl.engine import RunOptions
    from tshol.crawl.runner import keep_crawling
    from tshol.web.server.supervisor import serving

    settings = with_server(settings_from(data, opensearch), host=host, port=port)
    settings = with_switches(settings, discover=discover, skip_dynamic=skip_dynamic)
    add_given_sites(settings, urls or [])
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
