"""`tshol parallels`."""

import os
import re
import sys
from contextlib import nullcontext
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Annotated

import typer

import tshol
from tshol.cli.commands.search import marked
from tshol.cli.options import Data, Json, OpenSearch, settings_from
from tshol.cli.output import counted, note, print_json, say
from tshol.errors import TsholError
from tshol.search.parallels.results import Parallel, Parallels


def _names_a_file(argument: str) -> bool:
    """A mistyped name must not pass for a passage."""
    looks_so = re.fullmatch(r"-|\S+\.[A-Za-z]{2,4}", argument) and ":" not in argument
    return bool(looks_so) or os.path.isfile(argument)  # noqa: PTH113 (Path fails on a long one)


def _read(file: Path, directory: Path) -> str:
    """As an import reads it, so that its encoding and its markup are no part of the text."""
    from tshol.extract.document import MOST_DOCUMENT_BYTES, extract_document
    from tshol.extract.extracted import Unreadable
    from tshol.extract.legacy_encodings import load_tables

    is_piped = str(file) == "-"
    name = "standard input" if is_piped else file
    with nullcontext(sys.stdin.buffer) if is_piped else file.open("rb") as stream:
        body = stream.read(MOST_DOCUMENT_BYTES + 1)
    try:
        extracted = extract_document(body, "", tables=load_tables(directory), links=False)
    except Unreadable as error:
        raise TsholError(f"Cannot read {name}: {error}.") from None
    if extracted.unreadable:
        raise TsholError(f"Cannot read {name}: {extracted.unreadable}.")
    return extracted.text


def _side(hit: Parallel, texts: list[str]) -> str:
    spans = zip(hit.alignment, pairwise(accumulate(map(len, texts), initial=0)), strict=True)
    return marked("".join(texts), [span for part, span in spans if part.kind != "same"])


def show_parallel(label: str, hit: Parallel, *, of_stretch: bool = False) -> None:
    share, whole = (hit.agreement, "stretch") if of_stretch else (hit.share, "passage")
    say(f"{label} {hit.title or hit.url}")
    details = (
        hit.url if hit.title else None,
        hit.locator,
        hit.date,
        f"{int(share * 100)}% of the {whole}",
        hit.continued_from and f"continued from {hit.continued_from}",
        hit.continues_on and f"continues on {hit.continues_on}",
        counted(hit.repost_count, "repost") if hit.repost_count else None,
    )
    say("   " + " · ".join(filter(None, details)))
    if hit.alignment:
        print(f"   passage: {_side(hit, [part.passage for part in hit.alignment])}")
        print(f"   source:  {_side(hit, [part.source for part in hit.alignment])}")


def _show(found: Parallels) -> None:
    syllables = counted(found.syllables, "syllable")
    if not found.hits:
        say(f"No parallel was found for these {syllables}.")
    elif found.is_whole_text:
        say(f"{syllables}; stretches found elsewhere: {len(found.stretches):,}")
        for number, stretch in enumerate(found.stretches, 1):
            say("\n{}. Characters {:,} to {:,}".format(number, *stretch.span))
            for hit in map(found.hits.__getitem__, stretch.hits):
                show_parallel(" -", hit, of_stretch=True)
    else:
        say(f"{counted(found.total, 'parallel')} for {syllables}")
        for number, hit in enumerate(found.hits, 1):
            show_parallel(f"\n{number}.", hit)


def parallels(
    passage: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PASSAGE", help="Tibetan or Wylie; or a file; or - for standard input."
        ),
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--file", metavar="FILE", help="A text, page or document.")
    ] = None,
    key: Annotated[
        str, typer.Option(help="A stored page to leave out. With no passage, it is the text.")
    ] = "",
    site: Annotated[list[str] | None, typer.Option(help="Look on this site only.")] = None,
    filters: Annotated[str, typer.Option(help="As in a query: '-site:a.org after:2015'.")] = "",
    limit: Annotated[
        int | None, typer.Option(help="Hits to show: 10, or 3 for each stretch of a whole text.")
    ] = None,
    collapse: Annotated[bool, typer.Option(help="Fold near-duplicates into one hit.")] = True,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the hits as a CSV.")
    ] = None,
    as_json: Json = False,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Find where a passage comes from, or what a whole text quotes."""
    settings, text = settings_from(data, opensearch), " ".join(passage or ())
    if text and file:
        raise typer.BadParameter("Give a passage or --file, not both.")
    if csv and as_json:
        raise typer.BadParameter("Give --csv or --json, not both.")
    if _names_a_file(text):
        file = Path(text)
    elif not (text or file or key):
        if sys.stdin.isatty():
            raise typer.BadParameter("Give a passage, a file, or text on standard input.")
        file = Path("-")
    if file:
        text = _read(file, settings.directory)
    searcher = tshol.open(settings.directory, opensearch=settings.opensearch.url)
    filters = " ".join([filters, *(f"site:{name}" for name in site or ())])
    found = searcher.parallels(
        text, key=key, filters=filters, limit=limit, collapse=collapse and not csv
    )
    if csv:
        from tshol.exporting.parallels import write_parallels
        from tshol.files.atomic_file import atomic_write

        with atomic_write(csv) as stream:
            rows = write_parallels(found, stream)
        note(f"Wrote {counted(rows, 'row')}.")
    elif as_json:
        print_json(found)
    else:
        _show(found)
    if found.has_more and not as_json:
        note(f"{found.total - len(found.hits):,} more were found. Raise --limit to list them.")
