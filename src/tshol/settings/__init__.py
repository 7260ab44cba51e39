"""Where the data lives and how tshol behaves: defaults, then tshol.toml, then flags."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tshol.settings.crawl import CrawlSettings
from tshol.settings.opensearch import OpenSearchSettings, from_environment
from tshol.settings.search import SearchSettings
from tshol.settings.server import ServerSettings

SETTINGS_FILE = "tshol.toml"
INDEX_FOLDER = "index"
SECTIONS: dict[str, type] = {
    "crawl": CrawlSettings,
    "search": SearchSettings,
    "server": ServerSettings,
    "opensearch": OpenSearchSettings,
}


@dataclass(frozen=True)
class Settings:
    directory: Path
    crawl: CrawlSettings
    search: SearchSettings
    server: ServerSettings
    opensearch: OpenSearchSettings


def data_directory(given: str | os.PathLike[str] | None = None) -> Path:
    chosen = given or os.environ.get("TSHOL_DATA")
    if chosen:
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("tshol", appauthor=False)


def load_settings(
    directory: str | os.PathLike[str] | None = None, *, opensearch: str | None = None
) -> Settings:
    """Read the settings. Creates nothing, so a missing directory gives the defaults."""
    root = data_directory(directory)
    values: dict[str, dict[str, Any]] = {}
    if (root / SETTINGS_FILE).is_file():
        from tshol.settings.file import read_sections

        values = read_sections(root / SETTINGS_FILE, SECTIONS)
    flagged = {"url": opensearch} if opensearch else {}
    values["opensearch"] = values.get("opensearch", {}) | from_environment() | flagged
    return Settings(root, **{name: kind(**values.get(name, {})) for name, kind in SECTIONS.items()})
