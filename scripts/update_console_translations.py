"""Bring the console's gettext catalogues in line with its templates and code.

Usage: python scripts/update_console_translations.py

New messages are added with no translation; a test fails until each has one.
"""

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from tshol.web.console.phrases import VERDICTS
from tshol.web.console.words import CATALOGUE

SOURCES = [("console/*.py", "python"), ("templates/console/*", "jinja2")]


def messages_in_use() -> Catalog:
    catalogue = Catalog(project="tshol")
    keywords = dict.fromkeys(("_", "M", "N_"))
    found = extract_from_dir(CATALOGUE.parents[1], SOURCES, keywords=keywords)
    for message in (*(each[2] for each in found), *VERDICTS):
        catalogue.add(message)
    return catalogue


def main() -> None:
    for path in sorted(CATALOGUE.glob("*.po")):
        with path.open("rb") as file:
            catalogue = read_po(file)
        catalogue.update(messages_in_use(), no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, catalogue, width=0, ignore_obsolete=True)


if __name__ == "__main__":
    main()
