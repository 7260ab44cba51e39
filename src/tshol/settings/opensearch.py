"""The [opensearch] section."""

from dataclasses import dataclass

from tshol.settings.record import setting


@dataclass(frozen=True)
class OpenSearchSettings:
    url: str = setting("", "The cluster's address. Empty means the embedded index.", secret=True)
