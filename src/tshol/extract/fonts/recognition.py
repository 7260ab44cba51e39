"""Telling a legacy font by its name, or by its text. The list of names is model-written."""

import re
from collections import Counter
from string import ascii_letters, digits

from tshol.extract.fonts.tables import font_key, glyph_code

_LEGACY_NAME = re.compile(
    r"e?dedris|drutsa[a-z]?\d?$|khamdris|narthang[a-z]?\d?$|sambhota|esam[a-c]$|sam[a-cw]$|esukhia"
    r"|l(?:tibetan|mantra)|tcrc|youtso|tibetan(?:machine|chogyal|classic|calligraphic|modern)"
    r"|tibkey|tb(?:\d|tt|youtso|bod|tsugring|chris)|monlambodyig|rabten|tibmachine|utibetan"
)
_TIBETAN = re.compile("[\u0f00-\u0fff]")
_BYTE = re.compile("[!-\xff\u0152-\u02dc\u2013-\u2122\uf021-\uf0ff]")
_WORD = re.compile(r"(?<![^\W_])(?:[A-Z]?[a-z]{2,}|[A-Z]{3,})(?![^\W_])|[a-z]{4,}|\d{3,}")
_NEVER_TSHEGS = f"{ascii_letters}{digits}\"'\\,:".encode()
_SAMPLE = 4000
_SHORTEST_GARBLE = 40


def is_legacy_name(font: str) -> bool:
    key = font_key(font)
    return "uni" not in key and bool(_LEGACY_NAME.match(key))


def is_unicode_tibetan(text: str) -> bool:
    """Converted documents often keep the old font's name."""
    return len(_TIBETAN.findall(text, 0, _SAMPLE)) > len(_BYTE.findall(text, 0, _SAMPLE))


def is_prose(text: str) -> bool:
    """Whether most of it is in words of a language with Latin letters."""
    sample = text[:_SAMPLE]
    in_words = sum(map(len, _WORD.findall(sample)))
    return in_words >= 8 and in_words > 0.6 * len("".join(sample.split()))


def is_garble(text: str) -> bool:
    """Whether it is no prose, and one character parts it into syllables, as a tsheg would."""
    sample = "".join(text[:_SAMPLE].split())
    # Most texts have too few marks for any of them to be the tsheg.
    if len(sample.encode().translate(None, _NEVER_TSHEGS)) <= 0.1 * len(sample):
        return False
    if len(sample) < _SHORTEST_GARBLE or len(_BYTE.findall(sample)) < 0.9 * len(sample):
        return False
    if sum(map(len, _WORD.findall(text, 0, _SAMPLE))) > 0.3 * len(sample):
        return False
    sample = "".join(chr(glyph_code(ord(character))) for character in sample)
    ((tsheg, count),) = Counter(sample).most_common(1)
    if not 0.1 < count / len(sample) < 0.45 or tsheg.encode() in _NEVER_TSHEGS:
        return False
    syllables = sample.split(tsheg)
    # Figures, dates and formulas have few kinds of character. Spelt-out sounds have only letters.
    is_varied = len(set(re.sub(r"\d", "", sample))) >= 14
    odd = sum(not re.fullmatch(r"\W?(?:[A-Z]?[a-z']+|[A-Z]*[\d.,]+)\W?", s) for s in syllables)
    short = sum(1 <= len(syllable) <= 6 for syllable in syllables)
    return is_varied and odd > 0.4 * len(syllables) and short > 0.6 * len(syllables)
