"""Options that many commands share, before or after the command's name."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tshol.errors import TsholError
from tshol.settings import Settings, load_settings

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from tshol.collection import Collection
    from tshol.store.database import Store

Data = Annotated[
    Path | None,
    typer.Option(
        "--data", metavar="DIR", help="The data directory. Else TSHOL_DATA, else the user's."
    ),
]
OpenSearch = Annotated[
    str | None,
    typer.Option(
        "--opensearch", metavar="URL", help="Keep the index on this cluster. Else TSHOL_OPENSEARCH."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]

given_before_command: dict[str, Any] = {}
directories_used: set[Path] = set()


def settings_from(data: Path | None, opensearch: str | None = None) -> Settings:
    settings = load_settings(
        data or given_before_command.get("data"),
        opensearch=opensearch or given_before_command.get("opensearch"),
    )
    directories_used.add(settings.directory)
    return settings


def collection_from(data: Path | None, opensearch: str | None) -> "Collection":
    """For commands that have nothing to do in a new directory."""
    from tshol.collection import Collection

    return Collection.existing(settings_from(data, opensearch))


def existing_store_from(data: Path | None) -> "AbstractContextManager[Store]":
    """For commands that must not create the data directory."""
    from tshol.store.database import existing_store

    return existing_store(settings_from(data).directory)


def given_url(typed: str) -> str:
    """A file's name, such as sites.txt, would pass for a host's."""
    if os.path.isfile(typed):  # noqa: PTH113 (Path.is_file fails on a long address)
        raise TsholError(
            f"{typed} is a file. To add the sites that it lists, run: tshol sites import {typed}"
        )
    from tshol.urls.typed import typed_url

    return typed_url(typed)


def given_list(file: Path) -> Path | bytes:
    """A file to read, or for - what is on standard input."""
    return sys.stdin.buffer.read() if str(file) == "-" else file
