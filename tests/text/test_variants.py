import pytest

from tshol.text.normalize import normalize_syllable
from tshol.text.variants import lenient_key


def keys(syllables):
    return {lenient_key(normalize_syllable(syllable)) for syllable in syllables.split()}


@pytest.mark.parametrize(
    "syllables",
    [
        "ཧཱུཾ ཧཱུྃ ཧུཾ ཧུམ", "ཀརྨ ཀརྨྨ ཀརྨཱ", "ཎི ནི ཎཱི", "ཤཱཀྱ ཤཀྱ", "གྲྭ གྲ", "ཀྱྀ ཀྱི", "མྱེད མེད", "དམྱིགས དམིགས",
        "ཀུནད ཀུན", "པའ པ", "མཀའ མཁའ", "གཆིག གཅིག", "ཐཾས ཐམས", "དྷརྨ དརྨ", "སརྦ སརྭ སརྦྦ", "བཻ བེ", "ཨཱཿ ཨ", "ཏཱ ཏྰ",
        "ཚེ ཆེ༹", "པདྨ པད྄མ",
    ],
)  # fmt: skip
def test_spellings_share_a_key(syllables):
    assert len(keys(syllables)) == 1


def test_different_native_syllables_keep_their_keys():
    syllables = "གཡག གྱག བཀྲ བཀར མྱང མང དགའ དག ལྷ ལ བརྟེན བརྟེ རྒྱུད རྒྱུ ཕྱི ཕི"
    assert len(keys(syllables)) == len(syllables.split())
