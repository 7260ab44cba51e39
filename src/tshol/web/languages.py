"""The interface's languages: which one a request gets, and how each writes dates and numbers."""

import datetime
import gettext
import io
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from falcon import Request

from tshol.web import parameters

CATALOGUES = Path(__file__).parent / "locale"


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    tag: str
    """For the `lang` attribute."""
    date_pattern: str
    digits: str = "0123456789"

    def numerals(self, text: str) -> str:
        return text.translate(str.maketrans("0123456789", self.digits))

    def number(self, value: int) -> str:
        return self.numerals(f"{value:,}")

    def date(self, iso: str) -> str:
        """A date, or the date of a time."""
        return _format_date(self, iso[:10])


LANGUAGES = {
    language.code: language
    for language in (
        Language("bo", "བོད་ཡིག", "bo", "y ཟླ་M ཚེས་d", "༠༡༢༣༤༥༦༧༨༩"),
        Language("zh", "中文", "zh-Hans", "y年M月d日"),
        Language("en", "English", "en", "d MMM y"),
    )
}
SOURCE = LANGUAGES["en"]
"""The language that the templates are written in."""


def chosen_language(request: Request) -> Language | None:
    """The one named in the address. There is no cookie, so links carry it along."""
    return LANGUAGES.get(parameters.text(request, "lang").lower().partition("-")[0])


def preferred_language(request: Request) -> Language:
    """The browser's first choice among ours, else Tibetan. Browsers list theirs best first."""
    for entry in request.get_header("Accept-Language", default="").lower().split(","):
        code = entry.partition(";")[0].partition("-")[0].strip()
        if language := LANGUAGES.get("bo" if code == "dz" else code):
            return language
    return LANGUAGES["bo"]


@cache
def translations(language: Language, folder: Path = CATALOGUES) -> gettext.NullTranslations:
    """Compiled on first use, so that no binary catalogue can fall behind its source."""
    if language is SOURCE:
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with (folder / f"{language.code}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


@lru_cache(maxsize=1 << 12)
def _format_date(language: Language, iso: str) -> str:
    from babel.dates import format_date

    day = datetime.date.fromisoformat(iso)
    return language.numerals(format_date(day, language.date_pattern, locale=language.code))
