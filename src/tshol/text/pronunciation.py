"""How a syllable is said in Central Tibetan. Homophones and phonetic spellings both use this.

A sound is named by its simplest spelling, so སྒྲ, འབྲ and དྲ all begin with the sound དྲ.
Tone is not told apart. The keys made from it are in the index: see ANALYSER_VERSION.
"""

from tshol.text.structure import Parts, parse
from tshol.text.variants import lenient_key

FRONTING = ("ད", "ན", "ལ", "ས", "འི")
"""The endings before which a, u and o are said as e, ü and ö."""

# By subscript, then by root. Under any other root the subscript is silent.
_WITH_SUBSCRIPT = {
    "ཡ": {"ཀ": "ཀྱ", "ཁ": "ཁྱ", "ག": "གྱ", "པ": "ཅ", "ཕ": "ཆ", "བ": "ཇ", "མ": "ཉ"},
    "ར": {
        **dict.fromkeys("ཀཏཔ", "ཏྲ"),
        **dict.fromkeys("ཁཐཕ", "ཐྲ"),
        **dict.fromkeys("གདབ", "དྲ"),
        **{"ཧ": "ཧྲ", "ཤ": "ཤྲ", "ས": "སྲ"},
    },
    "ལ": {**dict.fromkeys("ཀགབརས", "ལ"), "ཟ": "ད"},
    "ཕ": {"ཧ": "ཧྥ"},
}
_DA_BA = {"": "དབ", "ཡ": "ཡ", "ར": "ར"}
# Sounds that Latin spellings keep apart, and that writers by ear take for another.
_MERGED = {"སྲ": "ས", "ཤྲ": "ཧྲ", "ཧྥ": "ཕ"}
_FRONTED_VOWELS = {"": "e", "\u0f72": "i", "\u0f74": "ü", "\u0f7a": "e", "\u0f7c": "ö"}
_VOWELS = {"": "a", "\u0f72": "i", "\u0f74": "u", "\u0f7a": "e", "\u0f7c": "o"}


def initial_sound(prefix: str, superscript: str, root: str, subscript: str) -> str:
    """The sound before the vowel. ཨ stands for none; དབ is a w that a vowel sign silences."""
    if (prefix, root) == ("ད", "བ"):
        return _DA_BA[subscript]
    if subscript:
        return _WITH_SUBSCRIPT[subscript].get(root, root)
    if root == "ཧ" and superscript:
        return "ལྷ"
    return "ཨ" if root == "འ" else root


def _rhyme_sound(parts: Parts) -> str:
    if parts.suffix in FRONTING or parts.ending in FRONTING:
        return _FRONTED_VOWELS[parts.vowel] + ("ན" if parts.suffix == "ན" else "")
    return _VOWELS[parts.vowel] + (parts.suffix + parts.ending).replace("འ", "")


def sound_key(syllable: str) -> str:
    """Equal for homophones."""
    parts = parse(syllable)
    if parts is None:
        syllable = lenient_key(syllable)
        parts = parse(syllable)
    if parts is None:
        return syllable
    initial = initial_sound(*parts[:4])
    if initial == "དབ":
        initial = "ཨ" if parts.vowel else "ཝ"
    return _MERGED.get(initial, initial) + _rhyme_sound(parts)


_ROUGH_INITIALS = str.maketrans("ཁགཆཇཐདཕབཝཚཛཞཟüö", "ཀཀཅཅཏཏཔཔཔཙཙཤསuo", "\u0fb7")
_ROUGH_ENDINGS = str.maketrans("ངམ", "ནན", "གར")


def rough_sound(syllable: str) -> str:
    """Equal too for syllables that differ in breath, voice or a faint ending."""
    key = sound_key(syllable)
    vowel = next((at for at, letter in enumerate(key) if letter < "\u0f00"), len(key))
    return (key[:vowel] + key[vowel:].translate(_ROUGH_ENDINGS)).translate(_ROUGH_INITIALS)
