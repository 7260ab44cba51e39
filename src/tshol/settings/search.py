"""The [search] section."""

from dataclasses import dataclass

from tshol.settings.record import setting


@dataclass(frozen=True)
class SearchSettings:
    deadline: float = setting(5.0, "Seconds that one query may take.", minimum=0.01)
