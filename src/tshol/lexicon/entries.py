"""The lexicon that ships with the program: Tibetan words, with their English and Chinese."""

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from tshol.errors import TsholError
from tshol.text.normalize import normalize_syllable
from tshol.text.tokens import TSHEG

PATH = Path(__file__).parent / "lexicon.tsv"


_normal = lru_cache(maxsize=1 << 13)(normalize_syllable)


class Entry(NamedTuple):
    """Each cell holds alternatives, the usual one first, with a bar between them."""

    tibetan: str
    english: str
    chinese: str

    @property
    def forms(self) -> list[tuple[str, ...]]:
        written = filter(None, (form.strip(" ་།") for form in self.tibetan.split("|")))
        return [tuple(map(_normal, form.split(TSHEG))) for form in written]

    @property
    def is_name(self) -> bool:
        return self.english[:1].isupper()


@cache
def entries() -> list[Entry]:
    found = []
    for number, line in enumerate(PATH.read_text("utf-8-sig").splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            if len(cells := line.split("\t")) != len(Entry._fields):
                raise TsholError(f"Line {number} of {PATH.name} needs three cells, between tabs.")
            found.append(Entry._make(cells))
    return found
