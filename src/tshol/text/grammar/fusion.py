"""Joining a particle to an open syllable, and taking it off again."""

from functools import lru_cache

from tshol.text.structure import FUSED_LETTERS, FUSED_PARTICLES, PREFIXES, SUFFIXES, parse
from tshol.text.tokens import is_syllable

# Common words whose last letter is their own, although what is left would be a syllable too.
_WHOLE_WORDS = """
ཆོས ལས ནས དུས ཤེས ཤིས ལུས གནས ཅེས ཞེས བཅས གཉིས རྒྱས ནུས གོས སྤོས ངོས གིས ཀྱིས གྱིས ཡིས
ནོར སྐོར སྐར དཀར དམར གསར གསེར འཁོར འགྱུར
"""
_WHOLE = frozenset(_WHOLE_WORDS.split())


_LONGEST_BARE_SYLLABLE = 4


@lru_cache(maxsize=1 << 12)
def fused_forms(word: str) -> tuple[str, ...]:
    """The syllable with each of FUSED_PARTICLES, if it can take them."""
    if not is_syllable(word):
        return ()
    if len(word) > 1 and word.endswith("འ"):
        return tuple(word[:-1] + particle for particle in FUSED_PARTICLES)
    # དགའི belongs to དགའ, not to དག. A long Sanskrit word may end in any bare letter.
    prefixed_root = len(word) == 2 and word[0] in PREFIXES and "ཀ" <= word[1] <= "ཨ"
    closed = 1 < len(word) <= _LONGEST_BARE_SYLLABLE and word[-1] in SUFFIXES
    return () if prefixed_root or closed else tuple(word + particle for particle in FUSED_PARTICLES)


@lru_cache(maxsize=1 << 12)
def without_fused(word: str) -> str:
    """The inverse of `fused_forms`."""
    for particle in reversed(FUSED_PARTICLES):
        stem = word.removesuffix(particle)
        if stem and stem != word:
            return stem if word in fused_forms(stem) else stem + "འ"
    return word


def fuse(stem: str, particle: str) -> str | None:
    """Takes FUSED_LETTERS too. None if the syllable cannot take a fused particle."""
    parts = parse(stem)
    if not fused_forms(stem) or (parts and parts.suffix.strip("འ")):
        return None
    fused = (stem[:-1] or stem if stem.endswith("འ") else stem) + particle
    return None if fused in _WHOLE else fused


@lru_cache(maxsize=1 << 12)
def unfuse(syllable: str) -> list[tuple[str, str]]:
    """Each reading as a stem and a fused particle."""
    if syllable[1:].endswith(FUSED_LETTERS) and not syllable.endswith("འིས"):
        stem, particle = syllable[:-1], syllable[-1]
        if parse(stem + "འ"):
            stem += "འ"  # དགའ loses its འ before a particle.
        return [(stem, particle)] if fuse(stem, particle) == syllable else []
    stem = without_fused(syllable)
    return [(stem, syllable[len(stem.removesuffix("འ") or stem) :])] if stem != syllable else []
