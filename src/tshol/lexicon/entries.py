"""The lexicon that ships with the program: Tibetan words, with their English and Chinese."""

from array import array
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import cache, lru_cache
from io import BytesIO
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


class Lexicon:
    """Holds the file as it is, a fifth of the size of its entries, and reads one when asked."""

    def __init__(self, path: Path) -> None:
        self._content = path.read_bytes().removeprefix(BOM_UTF8)
        self._starts, start = array("I"), 0
        for number, line in enumerate(BytesIO(self._content), 1):
            if line.strip() and not line.startswith(b"#"):
                if line.count(b"\t") != len(Entry._fields) - 1:
                    raise TsholError(
                        f"Line {number} of {path.name} needs three cells, between tabs."
                    )
                self._starts.append(start)
            start += len(line)

    def __getitem__(self, number: int) -> Entry:
        lines = BytesIO(self._content)
        lines.seek(self._starts[number])
        return Entry._make(lines.readline().decode().rstrip("\r\n").split("\t"))

    def __iter__(self) -> Iterator[Entry]:
        return map(self.__getitem__, range(len(self._starts)))


@cache
def entries() -> Lexicon:
    return Lexicon(PATH)
