"""Bring the gettext catalogues in line with the reader's templates and labels.

Usage: python scripts/update_translations.py

New messages are added with no translation; a test fails until each has one.
"""

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from tshol.web import labels
from tshol.web.languages import CATALOGUES

SOURCES = [("*.py", "python"), ("templates/*", "jinja2")]


def messages_in_use() -> Catalog:
    catalogue = Catalog(project="tshol")
    for _, _, message, _, _ in extract_from_dir(CATALOGUES.parent, SOURCES):
        catalogue.add(message)
    for message in labels.FAULTS.values():
        catalogue.add(message)
    return catalogue


def main() -> None:
    for path in sorted(CATALOGUES.glob("*.po")):
        with path.open("rb") as file:
            catalogue = read_po(file)
        catalogue.update(messages_in_use(), no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, catalogue, width=0, ignore_obsolete=True)


if __name__ == "__main__":
    main()
