"""The forms that a particle takes, and which of them follows which syllable."""

from tshol.text.structure import FUSED_LETTERS, MODERN_FUSED_PARTICLES, parse

# For each particle, its forms with the suffixes that they follow; "-" is an open syllable.
_GENITIVE = {"ཀྱི": "དབས", "གི": "གང", "གྱི": "ནམརལ", "ཡི": "-", "འི": ""}
_AGENTIVE = {"ཀྱིས": "དབས", "གིས": "གང", "གྱིས": "ནམརལ", "ཡིས": "-", "འིས": ""}
_TERMINATIVE = {"ལ": "-གངདནབམརལས", "ཏུ": "གབ", "དུ": "ངདནམརལ", "སུ": "ས", "རུ": "-", "ན": ""}
_CONCESSIVE = {"ཀྱང": "གདབས", "ཡང": "-ངནམརལ", "འང": ""}
_INDEFINITE = {"ཅིག": "གདབ", "ཞིག": "-ངནམརལ", "ཤིག": "ས"}
_QUOTATIVE = {"ཅེས": "གདབ", "ཞེས": "-ངནམརལས", "ཤེས": ""}
_COORDINATING = {"ཅིང": "གདབ", "ཞིང": "-ངནམརལ", "ཤིང": "ས"}
_CONTINUATIVE = {"སྟེ": "-གངབམ", "ཏེ": "ནརལས", "དེ": "ད"}
_NOMINALISER = {"པ": "གདནབམས", "བ": "-ངརལ"}
_OTHER_FAMILIES = (
    "ནས ལས",
    # The genitive and the agentive sound nearly the same, and are often confused.
    "ཀྱི ཀྱིས",
    "གི གིས",
    "གྱི གྱིས",
    "ཡི ཡིས",
    "ཅེའོ ཞེའོ ཤེའོ",
    "ཅེའམ ཞེའམ ཤེའམ",
    "ཅེ ཞེ ཤེ",
    "ཀྱིན གིན གྱིན ཡིན",
    "གམ ངམ དམ ནམ བམ མམ རམ ལམ སམ ཏམ འམ",
    "གོ ངོ དོ ནོ བོ མོ རོ ལོ སོ ཏོ འོ",
    "རྣམས དག ཚོ",
)
_AGREEING = (
    _GENITIVE,
    _AGENTIVE,
    _TERMINATIVE,
    _NOMINALISER,
    _CONCESSIVE,
    _INDEFINITE,
    _CONTINUATIVE,
    _COORDINATING,
    _QUOTATIVE,
)
_INVARIABLE = ("དང", "ནི", "ནས", "ལས", "ན", "པོ", "རྣམས", "ཚོ", "དག", "དེ", "འདི")
_FAMILIES = (*map(tuple, _AGREEING), *(tuple(forms.split()) for forms in _OTHER_FAMILIES))
_PA_BA = str.maketrans("པབ", "བཔ")
_PA_BA_RHYMES = frozenset(
    vowel + fused
    for vowel in ("", "\u0f7c")
    for fused in ("", *FUSED_LETTERS, *MODERN_FUSED_PARTICLES)
)

CASE_MARKERS = frozenset((*_GENITIVE, *_AGENTIVE, *_CONCESSIVE, "ཏུ", "དུ", "ནི", "ནས", "དང"))
"""Particles that are hardly ever a word or the end of one."""

OMISSIBLE = frozenset(
    (*_INVARIABLE, "པའི", "བའི", "པོའི", "བོ", *(form for forms in _AGREEING for form in forms))
) - {"ཤེས", "ཤིང"}
"""Particles that one writer puts between two words and another leaves out. No negation."""

SEPARATE_FORMS = {
    "འི": ("ཡི", "གི", "ཀྱི", "གྱི", "འི"),
    "ས": ("ཡིས", "གིས", "ཀྱིས", "གྱིས", "འིས"),
    "ར": ("ལ", "རུ", "དུ", "ན"),
    "འང": ("ཡང", "ཀྱང", "འང"),
    "འམ": ("ཡམ", "འམ"),
    "འོ": ("འོ",),
}
"""Each fused particle, with the syllables that may stand for it."""


def allomorphs(syllable: str) -> list[str]:
    """The other forms of the particle that this syllable may be."""
    if syllable[0] in "པབ" and syllable[1:] in _PA_BA_RHYMES:
        return [syllable[0].translate(_PA_BA) + syllable[1:]]
    return [form for forms in _FAMILIES if syllable in forms for form in forms if form != syllable]


def particles_after(word: str) -> list[str]:
    """The particles that may follow a word, in the form that agrees with it; likeliest first."""
    parts = parse(word)
    if parts is None:
        return [*_GENITIVE, *_AGENTIVE, "ལ", "དུ", "པ", *_INVARIABLE]
    last = parts.second_suffix or parts.suffix.strip("འ") or "-"
    agreeing = [form for forms in _AGREEING for form, after in forms.items() if last in after]
    nominaliser = "པ" if last in _NOMINALISER["པ"] else "བ"
    return list(dict.fromkeys((*agreeing, *_INVARIABLE, nominaliser + "འི", "པོའི")))
