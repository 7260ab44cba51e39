"""A passage's parallels as a table."""

from collections.abc import Iterator
from typing import BinaryIO

from tshol.files.spreadsheets import write_sheet
from tshol.search.parallels.results import Parallels

HEADER = (
    "stretch",
    "start",
    "end",
    "passage",
    "source",
    "differences",
    "share",
    "agreement",
    "title",
    "url",
    "locator",
    "date",
    "source_start",
    "source_end",
)
LONGEST_CELL = 32_000
"""Excel holds 32,767 characters."""


def write_parallels(found: Parallels, stream: BinaryIO) -> int:
    """Write a CSV with a row for each hit, in the passage's order. Returns how many there were."""
    return write_sheet(stream, HEADER, _rows(found))


def _rows(found: Parallels) -> Iterator[tuple[object, ...]]:
    for number, stretch in enumerate(found.stretches, 1):
        for hit in map(found.hits.__getitem__, stretch.hits):
            differences = (
                f"{part.passage.strip() or '∅'} → {part.source.strip() or '∅'}"
                for part in hit.alignment
                if part.kind != "same"
            )
            yield (
                number,
                *hit.passage_span,
                _cell(found.passage[slice(*hit.passage_span)]),
                _cell("".join(part.source for part in hit.alignment)),
                _cell("; ".join(differences)),
                hit.share,
                hit.agreement,
                _cell(hit.title),
                hit.url,
                hit.locator,
                hit.date,
                *hit.source_span,
            )


def _cell(text: str) -> str:
    line = " ".join(text.replace("\0", " ").split())
    return line if len(line) <= LONGEST_CELL else line[:LONGEST_CELL] + "…"
