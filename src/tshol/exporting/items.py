"""What the writers of an export are given."""

from typing import NamedTuple

from tshol.store.page_types import Version, VersionState


class ExportedPage(NamedTuple):
    url: str
    version: Version
    state: VersionState | None
    """Written only in an export of all versions."""
    moved_to: str | None = None
