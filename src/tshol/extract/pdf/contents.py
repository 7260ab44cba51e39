"""What the child processes that read a PDF hand back."""

from typing import NamedTuple


class TextLine(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    """Upwards, across the line's own direction."""
    size: float
    angle: int = 0


class Contents(NamedTuple):
    pages: list[list[TextLine]]
    unread: dict[int, str | None]
    """The pages that may show text and gave none, with the fault of any text that they have."""
    title: str

    date: str | None
