import pytest

from tshol.text.romanization.phonetics import phonetic_keys, spelling_keys


def spells(typed, syllable, inside_word=False):
    return bool(set(phonetic_keys(syllable)) & set(spelling_keys(typed, inside_word=inside_word)))


HEARD = """
    ta:བཀྲ lek:ལེགས long:ཀློང chen:སྤྱན wang:དབང u:དབུས da:ཟླ wa:བ tul:སྤྲུལ jang:བྱང
    nyur:མྱུར lha:ལྷ choe:ཆོས pan:པཎ xi:ཤིས yang:དབྱངས fa:ཧྥ
"""


@pytest.mark.parametrize("pair", HEARD.split())
def test_spellings_by_ear(pair):
    assert spells(*pair.split(":"))


@pytest.mark.parametrize("pair", ["ngyur:འགྱུར", "rje:རྗེ", "bsang:བཟང", "mbum:འབུམ"])
def test_a_silent_letter_is_heard_only_inside_a_word(pair):
    assert spells(*pair.split(":"), inside_word=True)
    assert not spells(*pair.split(":"))


@pytest.mark.parametrize("pair", ["ta:མ", "long:ལམ", "str:ས", "shi:ཤོ"])
def test_other_sounds_do_not_match(pair):
    assert not spells(*pair.split(":"))
