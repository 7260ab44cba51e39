"""One key for the Sanskrit, old and shorthand spellings of a syllable."""

import re

from tshol.text.structure import full_form, split_onset, stacks

_PLAIN = str.maketrans(
    dict(
        zip(
            "ཊཋཌཎཥཫཬ\u0f9a\u0f9b\u0f9c\u0f9e\u0fb5",
            "ཏཐདནཤཀར\u0f9f\u0fa0\u0fa1\u0fa3\u0fb4",
            strict=True,
        )
    )
    | {"\u0f80": "\u0f72", "\u0f7b": "\u0f7a", "\u0f7d": "\u0f7c"}
    | dict.fromkeys("\u0f7e\u0f82\u0f83", "མ")
    # Length marks, wa-zur, visarga, virama and tsa-phru.
    | dict.fromkeys("\u0f71\u0fb0\u0fad\u0f7f\u0f84\u0f39", "")
)
# Sanskrit v is written with either ba or wa; a voiced aspirate often loses its ha; a
# consonant after ra may be doubled; Old Tibetan has myi and mye for mi and me.
_SANSKRIT_V = re.compile("(?<=.ར)\u0fad")
_OPTIONAL = re.compile(
    "(?<=[གདབཛ\u0f92\u0fa1\u0fa6\u0fab])\u0fb7|([\u0f90-\u0fbc])(?=\\1)|(?<=[མ\u0fa8])\u0fb1(?=[\u0f72\u0f7a])"
)
# Scribes write the closing particle སོ as སྷོ, which may take in the ས before it: བཞུགསྷོ.
_CLOSING_SO = re.compile("(?:ས?སྷ|སས|སྶ)ོ$")
_OLD_ENDING = re.compile("(?<=.[ནརལ])ད$|(?<=.)འ$|འ(?=ས$)")
# Old Tibetan does not tell aspirates apart after a prefix.
_OLD_ONSETS = {
    "མཀ": "མཁ", "མཅ": "མཆ", "མཏ": "མཐ", "མཙ": "མཚ", "འཀ": "འཁ", "འཅ": "འཆ", "འཏ": "འཐ",
    "འཔ": "འཕ", "འཙ": "འཚ", "གཆ": "གཅ", "གཐ": "གཏ", "གཚ": "གཙ", "བཁ": "བཀ", "བཆ": "བཅ",
    "བཐ": "བཏ", "བཚ": "བཙ", "དཁ": "དཀ", "དཕ": "དཔ",
}  # fmt: skip


def _modernised(syllable: str) -> str | None:
    """Without da-drag, a needless final འ or an old aspirate, if that makes it regular."""
    respelt = _OLD_ONSETS.get(syllable[:2], syllable[:2]) + syllable[2:]
    for form in (respelt, _OLD_ENDING.sub("", respelt)):
        if split_onset(form):
            return form
    return None


def lenient_key(syllable: str) -> str:
    """Equal for spellings that a reader takes for the same syllable.

    The conjuncts of a Sanskrit word are written out, so པདྨ has the key of པད and མ joined.
    """
    if "\u0f39" in syllable:  # ཙ, ཚ and ཛ are ཅ, ཆ and ཇ with this flag, and may be typed so.
        syllable = syllable.replace("ཅ\u0f39", "ཙ").replace("ཆ\u0f39", "ཚ").replace("ཇ\u0f39", "ཛ")
    if syllable == "སྷོ":
        return "སོ"
    if (so := _CLOSING_SO.search(syllable)) and split_onset(stem := syllable[: so.start()] + "ས"):
        return stem + "སོ"
    plain = _OPTIONAL.sub("", _SANSKRIT_V.sub("\u0fa6", syllable).translate(_PLAIN))
    if not plain or split_onset(plain):
        return plain or syllable
    if modern := _modernised(plain):
        return modern
    first, *rest = stacks(plain)
    return first + "".join(map(full_form, "".join(rest)))
