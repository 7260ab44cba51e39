"""Words for the values that a search returns. Templates translate them."""

import re

from tshol.search.core.results import Why
from tshol.text.spelling import Fault


def N_(message: str) -> str:
    """Marks a message for the catalogues."""
    return message


REASONS = {
    Why.FUSED: N_("with another ending"),
    Why.VOCABULARY: N_("another name or a translation"),
    Why.TRANSLITERATION: N_("read as a transliteration"),
    Why.PHONETIC: N_("read as it is pronounced"),
    Why.PARTICLE: N_("a particle differs"),
    Why.VERB: N_("another form of the verb"),
    Why.SPELLING: N_("another spelling"),
    Why.ABBREVIATION: N_("an abbreviation or its full form"),
    Why.NUMBER: N_("the number written another way"),
    Why.SOUND: N_("sounds alike"),
    Why.TYPO: N_("a likely typing slip"),
    Why.WORDS: N_("all your words, apart"),
    Why.PARTIAL: N_("some of your words"),
    Why.RELATED: N_("a related subject"),
}
FAULTS = {fault.value: fault.message for fault in Fault}
FACETS = {"site": N_("Site"), "year": N_("Year"), "language": N_("Language")}
PAGE_LANGUAGES = {"bo": N_("Tibetan"), "dz": N_("Dzongkha"), "other": N_("Other")}
FIELDS = {
    "author": N_("Author"),
    "translator": N_("Translator"),
    "editor": N_("Editor"),
    "publisher": N_("Publisher"),
    "work": N_("Work"),
    "sanskrit_title": N_("Sanskrit title"),
    "license": N_("Licence"),
    "read_by": N_("Read by"),
}
_NOT_PDF = re.compile(r"#|\.(?:x?html?|xml|txt|epub|docx|odt)(?:\?|$)", re.IGNORECASE)


def page_fragment(url: str, locator: str | None) -> str:
    """What opens a PDF at the page. A PDF's address need not say that it is one."""
    page = locator and re.fullmatch(r"p\. ([0-9]+)", locator)
    return f"#page={page[1]}" if page and not _NOT_PDF.search(url) else ""
