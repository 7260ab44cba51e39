"""What the readers of an import hand on, and the limits that they share."""

from dataclasses import dataclass
from typing import Protocol

from tshol.extract.legacy_encodings import Tables
from tshol.store.page_types import PackedPage

MAX_DOCUMENT_BYTES = 64 * 2**20
"""One line of JSON or one WARC record, after decompression."""
TOO_LARGE = f"larger than the limit of {MAX_DOCUMENT_BYTES >> 20} MB"


@dataclass(frozen=True, slots=True)
class ImportContext:
    tables: Tables
    now: str
    """The fetch time of documents that state none."""


@dataclass(frozen=True, slots=True)
class Problem:
    """Something in the input that gives no page."""

    place: str
    reason: str
    damaged: bool = False
    """The file breaks its own format, which stops an import; an unreadable document does not."""

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"

    @property
    def size(self) -> int:
        return len(self.reason)

    def prepare(self, context: ImportContext) -> "list[Prepared]":
        return [self]


Prepared = PackedPage | Problem


class Item(Protocol):
    """A piece of input, cheap to cut out. It may be sent to another process to be prepared."""

    @property
    def size(self) -> int:
        """Roughly its bytes, for sharing out the work."""

    def prepare(self, context: ImportContext) -> list[Prepared]: ...
