"""What the readers of an import hand on, and the limits that they share."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar

from tshol.extract.legacy_encodings import Tables
from tshol.store.page_types import PackedPage

MAX_DOCUMENT_BYTES = 64 * 2**20
"""One line of JSON, after decompression."""
TOO_LARGE = f"larger than the limit of {MAX_DOCUMENT_BYTES >> 20} MB"
_BATCH_BYTES = 2**19
_BATCH_ITEMS = 64

T = TypeVar("T")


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


@dataclass(frozen=True, slots=True)
class Omission(Problem):
    """A piece of a file whose other text is imported. The reason says which."""


@dataclass(frozen=True, slots=True)
class PassedOver(Problem):
    """A file in a folder that is not read at all."""


class Captured(NamedTuple):
    """What a revisit may call a WARC record, and the text that the record gave."""

    names: tuple[str, ...]
    url: str
    sha256: str


class Revisit(NamedTuple):
    place: str
    url: str
    fetched_at: str
    original_url: str
    names: tuple[str, ...]
    is_page: bool
    """As far as its own record shows."""


Prepared = PackedPage | Problem | Captured | Revisit


class Item(Protocol):
    """A piece of input, cheap to cut out. It may be sent to another process to be prepared."""

    @property
    def size(self) -> int:
        """Roughly its bytes, for sharing out the work."""

    def prepare(self, context: ImportContext) -> list[Prepared]: ...


def batches(values: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """Few enough to hold in memory together, whatever their sizes in bytes."""
    batch: list[T] = []
    size = 0
    for value in values:
        batch.append(value)
        size += size_of(value)
        if size >= _BATCH_BYTES or len(batch) == _BATCH_ITEMS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
