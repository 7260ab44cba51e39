"""A self-hosted search engine for the Tibetan-language web."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from tshol.errors import QueryError, TsholError
from tshol.version import VERSION

if TYPE_CHECKING:
    from os import PathLike

    from tshol.search.core.results import Hit, Results
    from tshol.search.parallels.results import Parallel, Parallels
    from tshol.search.searcher import Searcher

__all__ = [
    "Hit",
    "Parallel",
    "Parallels",
    "QueryError",
    "Results",
    "Searcher",
    "TsholError",
    "open",
]
__version__ = VERSION

# Imported on first use, since most commands and child processes never search.
_LAZY = {
    "Hit": "core.results",
    "Results": "core.results",
    "Searcher": "searcher",
    "Parallel": "parallels.results",
    "Parallels": "parallels.results",
}

if not TYPE_CHECKING:  # A type checker would otherwise accept any name here.

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'tshol' has no attribute {name!r}")
        return getattr(import_module(f"tshol.search.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def open(
    directory: str | PathLike[str] | None = None, *, opensearch: str | None = None
) -> Searcher:
    """Open a data directory for searching. The searcher follows new generations."""
    from tshol.search.searcher import Searcher
    from tshol.settings import load_settings

    settings = load_settings(directory, opensearch=opensearch)

    def upgrade() -> None:
        from tshol.collection import upgrade_index

        upgrade_index(settings)

    return Searcher.from_settings(settings, upgrade)
