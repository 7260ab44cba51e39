"""Results go to stdout, progress to stderr. Crawled text never steers the terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from tshol.errors import TsholError
from tshol.text.terminal import printable


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def say_list(heading: str, items: Sequence[str], most: int | None = None) -> None:
    """Nothing if there are none."""
    if items:
        say(heading)
    for item in items[:most]:
        say(f"  {item}")
    if most is not None and len(items) > most:
        say(f"  and {len(items) - most:,} more")


def print_json(value: object) -> None:
    """Takes dataclasses as well as plain values."""
    import orjson

    print(orjson.dumps(value).decode())


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns that are never cut short, so that URLs can be copied."""
    from rich.cells import cell_len

    lines = [list(header), *(["" if cell is None else str(cell) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, widths, strict=True)
        say("  ".join(cell + " " * (width - cell_len(cell)) for cell, width in cells).rstrip())


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int | None], None]]:
    """Yields a function that takes (done, total). Draws only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def print_record(values: Mapping[str, object]) -> None:
    """A line for each value that there is, after its name."""
    width = max(map(len, values)) + 2
    for name, value in values.items():
        if isinstance(value, dict):
            value = [f"{count:,} {kind}" for kind, count in value.items()]
        if isinstance(value, list):
            value = ", ".join(value)
        elif isinstance(value, bool):
            value = "yes" if value else "no"
        if value not in (None, ""):
            say(f"{name.replace('_', ' ').capitalize():<{width}}{value}")


def note_if_rolled_back(paused: bool) -> None:
    if paused:
        note("Saved, but not yet in use: the index is rolled back. `tshol index` publishes it.")


@contextmanager
def reporting_damage() -> Iterator[Callable[[object], None]]:
    """Yields a function that names each damaged page. If there was one, the command then fails."""
    named: set[object] = set()

    def name(damage: object) -> None:
        if damage not in named:
            named.add(damage)
            note(f"tshol: {damage}, and was left out.")

    yield name
    if named:
        raise TsholError("The rest is done, but the store is damaged. Run: tshol check")
