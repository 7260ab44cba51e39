"""Running a crawl from a command, and showing its progress."""

from __future__ import annotations

import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from tshol.cli.output import counted, note, progress_bar
from tshol.collection import Collection
from tshol.crawl.state.progress import Progress
from tshol.settings import Settings
from tshol.store import pages
from tshol.text.terminal import printable

if TYPE_CHECKING:
    from tshol.crawl.admin.status import CrawlStatus
    from tshol.crawl.admin.summary import Summary
    from tshol.crawl.engine import RunOptions

_SECONDS_BETWEEN_LINES = 30


def held_notices(crawl: CrawlStatus) -> list[str]:
    vanished = [
        f"Most of {site} vanished or was replaced at once. Held as stored: "
        f"{counted(count, 'page')}. If the site really has changed, run: tshol sites confirm {site}"
        for site, count in crawl.held.items()
    ]
    return vanished + [
        f"{site} refuses {counted(count, 'page')} or shows quite another text there. The stored "
        f"text is held until that has lasted. To accept it now, run: tshol sites confirm {site}"
        for site, count in crawl.in_doubt.items()
    ]


def publish_now(settings: Settings) -> int:
    """Returns how many pages are searchable."""
    with Collection(settings) as collection, progress_bar("Publishing") as progress:
        collection.publish(progress=progress)
        return pages.count_searchable(collection.store)


def progress_line(progress: Progress) -> str:
    if progress.paused:
        return f"Paused: {progress.paused}."
    return (
        f"{counted(progress.pages_read, 'page')} read, {progress.added:,} new, "
        f"{progress.changed:,} changed, {progress.failed:,} failed; "
        f"{counted(progress.active_hosts, 'host')} active"
        + (f"; OCR has {counted(progress.scans, 'scan')} to read" if progress.scans else "")
    )


@contextmanager
def _lines() -> Iterator[Callable[[Progress], None]]:
    """For a log: a line now and then, and none while nothing happens."""
    shown, due = progress_line(Progress()), time.monotonic() + _SECONDS_BETWEEN_LINES

    def show(progress: Progress) -> None:
        nonlocal shown, due
        newly_paused = progress.paused and not shown.startswith("Paused")
        if (newly_paused or time.monotonic() >= due) and progress_line(progress) != shown:
            shown, due = progress_line(progress), time.monotonic() + _SECONDS_BETWEEN_LINES
            note(shown)

    yield show


@contextmanager
def _live() -> Iterator[Callable[[Progress], None]]:
    from urllib.parse import unquote

    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    def show(progress: Progress) -> None:
        lines = [f"  {outcome:<15} {unquote(url)}" for url, outcome in progress.latest[-5:]]
        text = "\n".join(line.replace("\n", " ") for line in [progress_line(progress), *lines])
        live.update(Text(printable(text), no_wrap=True, overflow="ellipsis"), refresh=True)

    console = Console(stderr=True)
    with Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False) as live:
        yield show


def stop_on_sigterm() -> None:
    """A service manager's request to stop is taken like Ctrl-C."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))


def crawl_with_display(settings: Settings, options: RunOptions) -> Summary:
    from tshol.crawl.runner import run_crawl

    stop_on_sigterm()
    with Collection(settings) as collection, (_live if sys.stderr.isatty() else _lines)() as show:
        publish = partial(collection.publish_in_child, scheduled=True)
        return run_crawl(settings, options, publish=publish, on_progress=show)
