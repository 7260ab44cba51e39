import random

import pytest

from tshol.text.grammar.asides import without_asides
from tshol.text.tokens import clauses, words


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("ནོར་༧གོང་ས་༸སྐྱབས་མགོན", "ནོར་གོང་ས་སྐྱབས་མགོན"),
        ("ལོ་༧གོང་ས", "ལོ་གོང་ས"),
        ("གིས་༧་གོང་ས", "གིས་གོང་ས"),
        ("འདུག ༧ གོང་ས", "འདུག གོང་ས"),
        ("སྐབས༸གོང་ས", "སྐབས་གོང་ས"),
        ("པོ་\u200b༧ངག་དབང", "པོ་ངག་དབང"),
        ("ཅད\r\n[41b]\r\n[41b.1]{D841a}སྟོང", "ཅད་སྟོང"),
        ("འདུག \n[93xa.2]དེ", "འདུག དེ"),
        ("དོ། །\n[1a.2]དེ", "དོ། །དེ"),
        ("ཁང་{བཟངས་,བཟང་}ཆེན", "ཁང་བཟངས་ཆེན"),
        ("རྫོགས་{སྷོ,སོ}། །{D43}ཀ", "རྫོགས་སྷོ། །ཀ"),
        ("ཉེན་ལ་(བསྟན་,བསྟེན་)པར", "ཉེན་ལ་བསྟན་པར"),
        ("ལ་(ཡི་དགས,ཡི་དྭགས)། དེ", "ལ་ཡི་དགས། དེ"),
        ("དེ་(,ལ་)ནི་(ནི་,)མེད", "དེ་ནི་ནི་མེད"),
        ("ཏེ་{གོ་\n[2a.1]རིམས་,གོ་རིམ་}བཞིན", "ཏེ་གོ་རིམས་བཞིན"),
        ("ཆོས་བ(ས,ར)ྟན་པ", "ཆོས་བསྟན་པ"),
        ("one\n[p. 12]\ntwo", "one two"),
    ],
)
def test_asides_make_no_difference(marked, plain):
    assert clauses(marked) == clauses(without_asides(marked)) == clauses(plain)


@pytest.mark.parametrize(
    "text",
    ["༧", "ལོ་༧་ཅན", "ཟླ༧པའི", "༧ཉིན", "མི་༧བསད", "༧ བཞག", "ཚེས་ ༧ གོང་ས", "༡༧གོང་ས", "ཀ[7]", "{7}"],
)
def test_a_real_digit_stays(text):
    assert "7" in "".join(words(text))
    assert without_asides(text) == text


@pytest.mark.parametrize(
    "text", ["(ལྷ་ས,ཆབ་མདོ)", "(ཀ་, ཁ་)", "(ཀ་,ཁ་,ག་)", "(༢,༠༡༨)", "(a,b)", "{ཀ་,ཁ་)", "{,}"]
)
def test_a_list_in_brackets_is_no_variant_note(text):
    assert without_asides(text) == text


def test_a_sign_is_stray_unless_it_heads_a_stack():
    assert clauses("བསྡུསྈ ནོར་ྋགོང་འ྇ཁྲུ") == clauses("བསྡུས ནོར་གོང་འཁྲུ")
    assert words("ྈྐ་དུྈྑ") == ("ྈྐ", "དུྈྑ")


def test_markers_between_any_syllables_change_nothing():
    rng = random.Random(2)
    for _ in range(500):
        parts = rng.choices(["ཀ་", "བོད་", "སོ། །", "ཡིག ", "中"], k=8)
        markers = rng.choices(["", "[1a]", "\n[2b]\n[2b.1]", "\n\n{D1}\n", "༸"], k=8)
        marked = "".join(map(str.__add__, markers, parts))
        assert clauses(marked) == clauses("".join(parts)), marked


@pytest.mark.parametrize("unit", ["\n", "[1a] ", "༸ ", "༧་", "(ཀ,", "{ཀ,ཁ}"])
def test_long_runs_take_linear_time(unit):
    assert words(unit * 30_000 + "[1a]ཀ")[-1] == "ཀ"
