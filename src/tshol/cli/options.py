"""Options that many commands share, before or after the command's name."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tshol.settings import Settings, load_settings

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


def settings_from(data: Path | None, opensearch: str | None = None) -> Settings:
    return load_settings(
        data or given_before_command.get("data"),
        opensearch=opensearch or given_before_command.get("opensearch"),
    )
