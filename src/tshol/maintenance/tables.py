"""The operator's tables for legacy encodings and fonts, as files in the data directory."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tshol.errors import TsholError
from tshol.extract.legacy_encodings import load_tables
from tshol.extract.table_files import table_files
from tshol.files.atomic_file import replace_file

_FOLDER = "encodings"


def table_names(directory: Path) -> list[str]:
    """A font's table is named fonts/NAME."""
    folder = directory / _FOLDER
    paths = (*folder.glob("[!.]*"), *folder.glob("fonts/[!.]*"))
    return sorted(path.relative_to(folder).as_posix() for path in paths if path.is_file())


def add_tables(directory: Path, files: Sequence[Path], *, for_fonts: bool) -> None:
    """They are tried beside the others first, since one bad table stops all extraction."""
    place = Path(_FOLDER, "fonts" if for_fonts else "")
    with tempfile.TemporaryDirectory(dir=directory, prefix=".tables") as trial:
        if (directory / _FOLDER).is_dir():
            shutil.copytree(directory / _FOLDER, Path(trial, _FOLDER))
        (folder := trial / place).mkdir(parents=True, exist_ok=True)
        try:
            for file in files:
                shutil.copyfile(file, folder / file.name)
                if folder / file.name not in table_files(folder):
                    raise TsholError(f"{file.name} is not a CSV, TSV or TXT file.")
            load_tables(Path(trial))
        except TsholError as error:
            raise TsholError(str(error).replace(f"{folder}/", "")) from None
    (directory / place).mkdir(parents=True, exist_ok=True)
    for file in files:
        replace_file(directory / place / file.name, file.read_bytes())


def remove_table(directory: Path, name: str) -> None:
    if name in table_names(directory):
        (directory / _FOLDER / name).unlink()
