"""One key for the syllables that sound alike in Central Tibetan."""

from tshol.text.structure import Parts, parse
from tshol.text.variants import lenient_key

_WITH_YA = {"པ": "ཅ", "ཕ": "ཆ", "བ": "ཇ", "མ": "ཉ", "ཀ": "ཀྱ", "ཁ": "ཁྱ", "ག": "གྱ"}
_WITH_RA = {
    "ཀ": "ཏྲ", "ཏ": "ཏྲ", "པ": "ཏྲ", "ཁ": "ཐྲ", "ཐ": "ཐྲ", "ཕ": "ཐྲ", "ག": "དྲ", "ད": "དྲ", "བ": "དྲ",
    "ཧ": "ཧྲ", "ཤ": "ཧྲ",
}  # fmt: skip
_DA_BA = {"": "ཝ", "ཡ": "ཡ", "ར": "ར"}
_FRONTED = {"": "e", "\u0f72": "i", "\u0f74": "ü", "\u0f7a": "e", "\u0f7c": "ö"}
_UNCHANGED = {"": "a", "\u0f72": "i", "\u0f74": "u", "\u0f7a": "e", "\u0f7c": "o"}


def _initial(parts: Parts) -> str:
    root, below = parts.root, parts.subscript
    if parts.prefix == "ད" and root == "བ":
        return "ཨ" if parts.vowel and not below else _DA_BA[below]
    if below == "ཡ":
        return _WITH_YA.get(root, root)
    if below == "ར":
        return _WITH_RA.get(root, root)
    if below == "ལ":
        return "ད" if root == "ཟ" else "ལ"
    if root == "ཧ" and (below or parts.superscript):
        return below or "ལྷ"
    return "ཨ" if root == "འ" else root


def _final(parts: Parts) -> str:
    if parts.suffix in ("ད", "ལ", "ས") or parts.ending == "འི":
        return _FRONTED[parts.vowel]
    if parts.suffix == "ན":
        return _FRONTED[parts.vowel] + "ན"
    return _UNCHANGED[parts.vowel] + (parts.suffix + parts.ending).replace("འ", "")


def sound_key(syllable: str) -> str:
    """Equal for homophones: silent letters are left out, and tone is not told apart."""
    parts = parse(syllable)
    if parts is None:
        syllable = lenient_key(syllable)
        parts = parse(syllable)
    return _initial(parts) + _final(parts) if parts else syllable
