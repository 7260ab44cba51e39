import pytest

from tshol.text.structure import Parts, parse, stacks


@pytest.mark.parametrize(
    ("syllable", "parts"),
    [
        ("བསྒྲུབས", Parts("བ", "ས", "ག", "ར", False, "ུ", "བ", "ས", "")),
        ("དགའ", Parts("ད", "", "ག", "", False, "", "འ", "", "")),
        ("གྲྭ", Parts("", "", "ག", "ར", True, "", "", "", "")),
        ("ལེའུར", Parts("", "", "ལ", "", False, "ེ", "", "", "འུར")),
        ("མཁའི", Parts("མ", "", "ཁ", "", False, "", "", "", "འི")),
    ],
)
def test_parts(syllable, parts):
    assert parse(syllable) == parts


@pytest.mark.parametrize(
    ("syllable", "root"),
    [
        ("དག", "ད"),
        ("བདག", "ད"),
        ("མདངས", "ད"),
        ("གངས", "ག"),
        ("མངས", "མ"),
        ("གཡག", "ཡ"),
        ("གྱག", "ག"),
    ],
)
def test_root_among_bare_letters(syllable, root):
    assert parse(syllable).root == root


@pytest.mark.parametrize("text", ["", "པདྨ", "མཁ", "པའ", "ིཀ", "word", "拉"])
def test_only_native_syllables_parse(text):
    assert parse(text) is None


def test_stacks():
    assert stacks("བསྒྲུབས") == ["བ", "སྒྲུ", "བ", "ས"]
