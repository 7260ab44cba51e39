import pytest

from tshol.text.pronunciation import sound_key


@pytest.mark.parametrize(
    "syllables",
    [
        "བརྩོན རྩོན ཙོན", "ལེགས ལེག", "སྤྱོད གཅོད བཅོས", "ཕྱག ཆག", "སྒྲུབ འགྲུབ དྲུབ འབྲུབ", "ཟླ བརྡ མདའ",
        "བློ གློ ལོ", "དབང ཝང", "དབྱངས ཡང", "དབུ ཨུ", "མྱུར ཉུར", "ལས ལེ ལད", "པོའི པོས", "ཕྲིན འཁྲིན", "སྲུང གསུང",
    ],
)  # fmt: skip
def test_homophones_share_a_key(syllables):
    assert len({sound_key(syllable) for syllable in syllables.split()}) == 1


def test_other_sounds_differ():
    syllables = ["ཀ", "ཁ", "ཀྱ", "ཀྲ", "ཀི", "ཀང", "ཀན", "ཀར", "ལྷ", "ལ", "ལོ", "ལོས", "ཧྥ", "ཧ"]
    assert len(set(map(sound_key, syllables))) == len(syllables)
