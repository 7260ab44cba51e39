"""The input code of the Asian Classics Input Project, as Extended Wylie.

It is written in capitals, with TZ for ཙ and TS for ཚ. Small letters are Sanskrit ones.
"""

import re

_FOREIGN = re.compile(r"[FQXa-cefgj-lp-ru-z]|(?<![\w'+-])[EIOU]")
"""Letters that the code lacks, or a bare vowel: ཨུ is AU, so UN is English."""
_VOWEL = re.compile("[AEIOU]|[A-Z]'?i")
_FOLIO_OR_HONORIFIC = re.compile(r"@\w+\s*|\^ ?")
_OWN_MARK = re.compile(r"[a-z+]|TZ|[^AEIOU\s]'[AEIOU]")


def acip_to_wylie(text: str) -> str | None:
    """None if the text cannot be ACIP. The result need not be well formed."""
    text = _FOLIO_OR_HONORIFIC.sub("", text)
    if not _VOWEL.search(text) or _FOREIGN.search(text):
        return None
    from pyewts import ACIPtoEWTS

    # pyewts misreads the retroflex aspirates, and takes PADMA's D for a prefix.
    text = text.replace("th", "tH").replace("dh", "dH").replace("ADM", "AD+M")
    return str(ACIPtoEWTS(text)).replace("T+h", "Th")


def is_evidently_acip(text: str) -> bool:
    """Whether it has a spelling that English in capitals does not."""
    return bool(_OWN_MARK.search(text))
