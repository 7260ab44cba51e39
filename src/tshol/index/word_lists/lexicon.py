"""The lexicon that ships with the program: Tibetan words, with their English and Chinese."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from tshol.errors import TsholError
from tshol.text.normalize import normalize_syllable
from tshol.text.tokens import TSHEG

PATH = Path(__file__).parent / "lexicon.tsv"


class Entry(NamedTuple):
    """Each cell holds alternatives, the usual one first, with a bar between them."""

    tibetan: str
    english: str
    chinese: str

    @property
    def forms(self) -> list[tuple[str, ...]]:
        written = filter(None, (form.strip(" ་།") for form in self.tibetan.split("|")))
        return [tuple(form.split(TSHEG)) for form in written]

    @property
    def is_name(self) -> bool:
        return self.english[:1].isupper()


@cache
def entries() -> list[Entry]:
    found = []
    for number, line in enumerate(PATH.read_text("utf-8-sig").splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            tibetan, *others = line.split("\t")
            if len(others) != 2:
                raise TsholError(f"Line {number} of {PATH.name} needs three cells, between tabs.")
            found.append(Entry(normalize_syllable(tibetan), *others))
    return found
