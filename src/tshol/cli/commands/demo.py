"""`tshol demo`."""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from tshol.cli.commands.serve import Port
from tshol.cli.output import counted, note, say
from tshol.settings import SECTIONS, Settings

THINGS_TO_TRY = {
    "ལྷ་ས": "two syllables; also finds ལྷ་སའི, and ལྷ་སར as a near match",
    "lha sa": "the same in Wylie",
    "拉薩": "traditional Chinese finds the Tibetan, and simplified Chinese",
    "བསྒྲིགས": "on a page stored in GB/T 20542 codes",
    "སློབ་གྲ": "a common misspelling",
    "Losar": "a phonetic spelling",
}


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
            say(f"It holds {counted(pages, 'Tibetan page')} from the demo site, {site}\n\nTry:")
            for query, point in THINGS_TO_TRY.items():
                say(f"  {query}  ({point})\n      {address}/?q={quote(query)}")
            say("\nCtrl-C stops the demo and deletes its data.")
            sys.stdout.flush()
            while True:
                time.sleep(3600)
