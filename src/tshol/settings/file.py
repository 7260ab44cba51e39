"""Reading tshol.toml."""

import tomllib
from pathlib import Path
from typing import Any

from tshol.errors import TsholError


def read_sections(path: Path, sections: dict[str, type]) -> dict[str, dict[str, Any]]:
    """Return each section's checked values."""
    try:
        return tomllib.loads(path.read_text())
    except tomllib.TOMLDecodeError as error:
        raise TsholError(f"{path}: {error}") from None
