"""Where a folio, a page or a chapter starts in a text."""

from typing import NamedTuple


class Place(NamedTuple):
    offset: int
    """In code points."""
    label: str
    """As it is cited: `f. 57a.3`, `p. 139`, or a chapter's name."""
