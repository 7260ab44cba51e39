"""`tshol search`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import tshol
from tshol.cli.options import Data, Json, OpenSearch, settings_from
from tshol.cli.output import counted, note, print_json, say
from tshol.text.terminal import printable

if TYPE_CHECKING:
    from tshol.index.offsets import Span
    from tshol.search.core.results import Hit, Results

_LONGEST_FIELD = 80


def marked(text: str, highlights: "list[Span]") -> str:
    """One line. Matches are bold on a terminal, and in brackets elsewhere."""
    opening, closing = ("\x1b[1;33m", "\x1b[0m") if sys.stdout.isatty() else ("[", "]")
    text = printable(text)
    for start, end in reversed(highlights):
        text = f"{text[:start]}{opening}{text[start:end]}{closing}{text[end:]}"
    return " ".join(text.split())


def _fields(hit: "Hit") -> str:
    """Without a Sanskrit title that the title has already, or the whole of a long licence."""
    return " · ".join(
        f"{name.replace('_', ' ')}: {value[:_LONGEST_FIELD]}{value[_LONGEST_FIELD:] and '…'}"
        for name, value in hit.fields.items()
        if name != "sanskrit_title" or value not in hit.title
    )


def show_hit(label: str, hit: "Hit") -> None:
    match = f"near ({hit.why})" if hit.why else hit.match
    reposts = counted(hit.repost_count, "repost") if hit.repost_count else None
    print(f"{label} {marked(hit.title or hit.url, hit.title_highlights)}")
    say("   " + " · ".join(filter(None, (hit.url, hit.locator, hit.date, match, reposts))))
    if fields := _fields(hit):
        say(f"   {fields}")
    if hit.snippet:
        print(f"   {marked(hit.snippet, hit.highlights)}")


def _show(results: "Results", offset: int) -> None:
    searched = f", searched as {', '.join(results.searched_as)}" if results.searched_as else ""
    say(f"{counted(results.total, 'page')}, {results.exact_total:,} exact{searched}")
    for word in results.words if results.words[1:] else ():
        say(f"  {word.word}: {', '.join(word.searched_as)}")
    if results.within:
        say(f"Within: {results.within}")
    if results.ignored:
        say(f"Ignored: {', '.join(results.ignored)}")
    for misspelling in results.spelling:
        say(f"{misspelling.syllable}: {misspelling.message}")
    if results.suggestions:
        say(f"Did you mean: {', '.join(results.suggestions)}")
    for number, hit in enumerate(results.hits, offset + 1):
        show_hit(f"\n{number}.", hit)


def search(
    query: Annotated[
        list[str], typer.Argument(metavar="QUERY", help="Tibetan, Wylie, Chinese or English.")
    ],
    limit: Annotated[int, typer.Option(help="Hits to show, up to 100.")] = 10,
    offset: Annotated[int, typer.Option(help="Hits to skip.")] = 0,
    mode: Annotated[
        Literal["auto", "exact", "broad"],
        typer.Option(help="auto loosens the match until there are ten hits."),
    ] = "auto",
    sort: Annotated[Literal["relevance", "date"], typer.Option()] = "relevance",
    collapse: Annotated[bool, typer.Option(help="Fold near-duplicates into one hit.")] = True,
    narrow: Annotated[
        bool, typer.Option("--narrow", help="Also count by site, year and language.")
    ] = False,
    csv: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write every hit as a keyword-in-context CSV."),
    ] = None,
    as_json: Json = False,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Search the index."""

    if unknown := [word for word in query if word.startswith("--") and word[2:3].isalpha()]:
        raise typer.BadParameter(f"No such option: {unknown[0]}")
    settings = settings_from(data, opensearch)
    searcher = tshol.open(settings.directory, opensearch=settings.opensearch.url)
    text = " ".join(query)
    if csv:
        from tshol.exporting.kwic import write_kwic
        from tshol.files.atomic_file import atomic_write

        pages = searcher.matching_pages(text, mode)
        with atomic_write(csv) as stream:
            rows = write_kwic(pages, stream)
        note(f"Wrote {counted(rows, 'row')}.")
        return
    results = searcher.search(
        text, limit=limit, offset=offset, mode=mode, sort=sort, collapse=collapse, narrow=narrow
    )
    if as_json:
        print_json(results)
        return
    _show(results, offset)
    if results.facets:
        say()
        for name in ("site", "year", "language"):
            counts = getattr(results.facets, name).items()
            say(f"By {name}: " + ", ".join(f"{value} ({pages:,})" for value, pages in counts))
    if results.related:
        say(f"Related: {', '.join(results.related)}")
