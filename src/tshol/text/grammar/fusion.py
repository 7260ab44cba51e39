"""Joining a particle to an open syllable, and taking it off again. Includes -ར and -ས."""

from tshol.text.grammar.particles import fused_forms, without_fused
from tshol.text.structure import parse

# Common words whose last letter is their own, although what is left would be a syllable too.
_WHOLE_WORDS = """
ཆོས ལས ནས དུས ཤེས ཤིས ལུས གནས ཅེས ཞེས བཅས གཉིས རྒྱས ནུས གོས སྤོས ངོས གིས ཀྱིས གྱིས ཡིས
ནོར སྐོར སྐར དཀར དམར གསར གསེར འཁོར འགྱུར
"""
_WHOLE = frozenset(_WHOLE_WORDS.split())


def fuse(stem: str, particle: str) -> str | None:
    """None if the syllable cannot take a fused particle."""
    parts = parse(stem)
    if not fused_forms(stem) or (parts and parts.suffix.strip("འ")):
        return None
    fused = (stem[:-1] or stem if stem.endswith("འ") else stem) + particle
    return None if fused in _WHOLE else fused


def unfuse(syllable: str) -> list[tuple[str, str]]:
    """Each reading as a stem and a fused particle."""
    if syllable[1:].endswith(("ར", "ས")) and not syllable.endswith("འིས"):
        stem, particle = syllable[:-1], syllable[-1]
        if parse(stem + "འ"):
            stem += "འ"  # དགའ loses its འ before a particle.
        return [(stem, particle)] if fuse(stem, particle) == syllable else []
    stem = without_fused(syllable)
    return [(stem, syllable[len(stem.removesuffix("འ") or stem) :])] if stem != syllable else []
