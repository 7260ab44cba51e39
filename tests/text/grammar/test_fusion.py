import pytest

from tshol.text.grammar.fusion import fuse, unfuse


@pytest.mark.parametrize(
    ("stem", "particle", "fused"),
    [
        ("པོ", "ས", "པོས"), ("མཁའ", "ར", "མཁར"), ("མཁའ", "འི", "མཁའི"), ("ང", "ས", "ངས"),
        ("ལེའུ", "ར", "ལེའུར"), ("ཀརྨ", "ས", "ཀརྨས"), ("མ", "འང", "མའང"), ("འ", "འི", "འའི"),
    ],
)  # fmt: skip
def test_fusing_and_unfusing(stem, particle, fused):
    assert fuse(stem, particle) == fused
    assert unfuse(fused) == [(stem, particle)]


@pytest.mark.parametrize("syllable", ["ལེགས", "ཆོས", "བོད", "ས", "ཁྲིམསས", "ལེའུ", "sars"])
def test_no_particle(syllable):
    assert unfuse(syllable) == []
