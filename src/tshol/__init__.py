"""A self-hosted search engine for the Tibetan-language web."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tshol.errors import QueryError, TsholError

if TYPE_CHECKING:
    from os import PathLike

    from tshol.search.searcher import Searcher

__all__ = ["QueryError", "TsholError", "open"]
__version__ = "0.1.0"


def open(
    directory: str | PathLike[str] | None = None, *, opensearch: str | None = None
) -> Searcher:
    """Open a data directory for searching. The searcher follows new generations."""
    from tshol.search.searcher import Searcher
    from tshol.settings import load_settings

    return Searcher.from_settings(load_settings(directory, opensearch=opensearch))
