"""Bring the gettext catalogues of the reader's site and the console in line with their sources.

Usage: python scripts/update_translations.py

New messages are added with no translation; a test fails until each has one.
"""

from collections.abc import Iterable
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from tshol.web import labels
from tshol.web.console.phrases import VERDICTS
from tshol.web.console.words import CATALOGUE
from tshol.web.languages import CATALOGUES

_WEB = CATALOGUES.parent


def _catalogue(found: Iterable[tuple], others: Iterable[str]) -> Catalog:
    catalogue = Catalog(project="tshol")
    for message in (*(each[2] for each in found), *others):
        catalogue.add(message)
    return catalogue


def reader_messages() -> Catalog:
    found = extract_from_dir(_WEB, [("*.py", "python"), ("templates/*", "jinja2")])
    return _catalogue(found, labels.FAULTS.values())


def console_messages() -> Catalog:
    sources = [("console/*.py", "python"), ("templates/console/*", "jinja2")]
    found = extract_from_dir(_WEB, sources, keywords=dict.fromkeys(("_", "M", "N_")))
    return _catalogue(found, VERDICTS)


def _update(folder: Path, in_use: Catalog) -> None:
    for path in sorted(folder.glob("*.po")):
        with path.open("rb") as file:
            catalogue = read_po(file)
        catalogue.update(in_use, no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, catalogue, width=0, ignore_obsolete=True)


if __name__ == "__main__":
    _update(CATALOGUES, reader_messages())
    _update(CATALOGUE, console_messages())
