"""`tshol demo`."""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote_plus

from tshol.cli.commands.serve import Port
from tshol.cli.output import counted, note, say
from tshol.settings import SECTIONS, Settings

if TYPE_CHECKING:
    from tshol.search.searcher import Searcher

_SEARCHES = {
    "An English query, translated": "history of Lhasa",
    "Wylie, found in a PDF that has no Unicode map": "shes rab sgron me",
}
_QUOTATION = "gangs ri'i rtse la zla ba shar/ mtsho yi ngos su pad ma bzhad/"
THINGS_TO_TRY = {
    "拉薩": "Chinese",
    "Losar": "by ear",
    "སློབ་གྲ": "misspelt",
    "བསྒྲིགས": "in a legacy encoding",
}


def _show_examples(searcher: "Searcher", address: str) -> None:
    from tshol.cli.commands.parallels import show_parallel
    from tshol.cli.commands.search import show_hit

    for point, query in _SEARCHES.items():
        say(f"\n{point}: {query}\n{address}/search?q={quote_plus(query)}")
        for hit in searcher.search(query, limit=1).hits:
            show_hit("1.", hit)
    say("\nA quotation traced to its source, with the differences marked")
    say(f"{address}/parallels?q={quote_plus(_QUOTATION)}")
    for parallel in searcher.parallels(_QUOTATION, limit=1).hits:
        show_parallel("1.", parallel)


def _free_or_any(port: int) -> int:
    import socket

    with socket.socket() as trial:
        try:
            trial.bind(("127.0.0.1", port))
        except OSError:
            return 0
    return port


def demo(port: Port = None) -> None:
    """Crawl a small bundled site and serve search on it. Touches none of your data."""
    import sys
    from tempfile import TemporaryDirectory

    from tshol.cli.commands.crawl import add_given_sites
    from tshol.cli.crawl_display import crawl_with_display, publish_now, stop_on_sigterm
    from tshol.cli.demo_site import demo_site
    from tshol.crawl.engine import RunOptions
    from tshol.search.searcher import Searcher
    from tshol.web.server.supervisor import serving

    stop_on_sigterm()
    with (
        suppress(KeyboardInterrupt),
        TemporaryDirectory(prefix="tshol-demo-") as folder,
        demo_site() as site,
    ):
        settings = Settings(Path(folder), **{name: kind() for name, kind in SECTIONS.items()})
        port = _free_or_any(settings.server.port) if port is None else port
        settings = replace(settings, server=replace(settings.server, port=port, workers=1))
        note("Crawling the demo site, whose text is model-written.")
        add_given_sites(settings, [site])
        if crawl_with_display(settings, RunOptions(delay=0)).interrupted:
            return
        pages = publish_now(settings)
        with serving(settings) as address:
            say(f"Search is at {address}/")
            say(f"It holds {counted(pages, 'Tibetan page')} from the demo site, {site}")
            _show_examples(Searcher.from_settings(settings), address)
            say("\nAlso try: " + ", ".join(f"{q} ({why})" for q, why in THINGS_TO_TRY.items()))
            say("Ctrl-C stops the demo and deletes its data.")
            sys.stdout.flush()
            while True:
                time.sleep(3600)
