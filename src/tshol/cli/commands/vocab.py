"""`tshol vocab`: the controlled vocabulary."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from tshol.cli.options import Data, Json, OpenSearch, existing_store_from, given_list, settings_from
from tshol.cli.output import counted, note, note_if_rolled_back, print_json, print_table, say

if TYPE_CHECKING:
    from tshol.store.database import Store

vocab = typer.Typer(
    help="Terms with their variants, synonyms, and Chinese and English names.",
    no_args_is_help=True,
)

Term = Annotated[str, typer.Argument(help="The preferred term.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, not to stdout.")
]
_SKIPPED_SHOWN = 10


@contextmanager
def _editing(data: Path | None, opensearch: str | None) -> Iterator["Store"]:
    """Publishes what was changed, unless that would undo a rollback."""
    from tshol.collection import Collection

    with Collection(settings_from(data, opensearch)) as collection:
        yield collection.store
        collection.publish_edit()
        note_if_rolled_back(collection.publishing_paused)


@contextmanager
def _opened(output: Path | None) -> Iterator[BinaryIO]:
    with output.open("wb") if output else nullcontext(sys.stdout.buffer) as stream:
        yield stream


@vocab.command()
def add(
    term: Term,
    names: Annotated[
        list[str] | None, typer.Argument(help="Other names; each one's script tells its kind.")
    ] = None,
    variant: Annotated[list[str] | None, typer.Option(help="Another spelling.")] = None,
    synonym: Annotated[list[str] | None, typer.Option(help="Another word for it.")] = None,
    zh: Annotated[list[str] | None, typer.Option(help="A Chinese name, in either script.")] = None,
    pinyin: Annotated[list[str] | None, typer.Option(help="A name in pinyin.")] = None,
    en: Annotated[list[str] | None, typer.Option(help="An English name.")] = None,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Add a term, or more names for one. Each option may be repeated."""
    from tshol.vocabulary import undo as edits
    from tshol.vocabulary.edit import add_term

    options = {"variants": variant, "synonyms": synonym, "zh": zh, "pinyin": pinyin, "en": en}
    given = {kind: values or [] for kind, values in options.items()}

    with _editing(data, opensearch) as store:
        saved = add_term(store, term, given, names or []) and edits.steps(store)[-1].subject
    say(f"Saved {saved}" if saved else f"Nothing new for {term}")


@vocab.command()
def remove(
    term: Term,
    names: Annotated[list[str] | None, typer.Argument(help="Remove only these names.")] = None,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Remove a term, or some of its names. What is removed from the starter stays removed."""
    from tshol.vocabulary.edit import remove_term

    with _editing(data, opensearch) as store:
        remove_term(store, term, names or [])
    say(f"Removed {', '.join(names)} from {term}" if names else f"Removed {term}")


@vocab.command()
def undo(data: Data = None, opensearch: OpenSearch = None) -> None:
    """Take back the latest addition, removal or import. Repeat it to go further back."""
    from tshol.vocabulary import undo as edits

    with _editing(data, opensearch) as store:
        subject = edits.undo(store)
    say(f"Undid the edit: {subject}")


@vocab.command("list")
def list_entries(
    text: Annotated[str, typer.Argument(help="Only entries with a name that holds this.")] = "",
    data: Data = None,
    as_json: Json = False,
) -> None:
    """List the vocabulary, starter included."""
    from tshol.vocabulary.edit import list_terms

    with existing_store_from(data) as store:
        entries = list_terms(store, text)
    if as_json:
        print_json(entries)
        return
    rows = (
        (e.source, e.term, " | ".join(e.variants + e.synonyms + e.zh + e.pinyin + e.en))
        for e in entries
    )
    print_table(("Source", "Term", "Other names"), rows)


@vocab.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(help="A CSV or TSV file; - for standard input.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Also remove every term and name that it lacks.")
    ] = False,
    data: Data = None,
    opensearch: OpenSearch = None,
) -> None:
    """Add the terms in a file. Rows with the same term are merged."""
    from tshol.vocabulary.csv_file import import_vocabulary

    source = given_list(file)
    with _editing(data, opensearch) as store:
        report = import_vocabulary(store, source, replace=replace)
    if report.ignored_columns:
        note(f"These columns were ignored: {', '.join(report.ignored_columns)}.")
    for message in report.skipped[:_SKIPPED_SHOWN]:
        note(message)
    skipped = f", skipped {len(report.skipped):,}" if report.skipped else ""
    say(f"Read {counted(report.rows, 'row')}{skipped}; changed {counted(report.changed, 'term')}.")


@vocab.command()
def export(
    file: Annotated[Path | None, typer.Argument(help="Write here, not to stdout.")] = None,
    output: Output = None,
    data: Data = None,
) -> None:
    """Write the vocabulary as a CSV file that `vocab import` reads."""
    from tshol.vocabulary.csv_file import export_vocabulary

    with existing_store_from(data) as store, _opened(output or file) as stream:
        export_vocabulary(store, stream)


@vocab.command()
def suggest(
    limit: Annotated[int, typer.Option(min=1, help="At most this many of each kind.")] = 100,
    output: Output = None,
    data: Data = None,
    as_json: Json = False,
) -> None:
    """Find new terms and Tibetan-Chinese pairs in the collection, as a CSV for `vocab import`."""
    from tshol.vocabulary.mine_terms import suggest_terms, write_suggestions

    with existing_store_from(data) as store:
        suggestions = suggest_terms(store, limit)
    if not suggestions:
        note("Nothing to suggest. Suggestions come from the stored pages.")
    if as_json:
        print_json(suggestions)
        return
    with _opened(output) as stream:
        write_suggestions(stream, suggestions)
