import random

import pytest

from tests.support.index_views import counter, index_of
from tshol.search.core.results import Why
from tshol.search.rewrite.name_readings import MOST_READINGS, chinese_readings, foreign_readings
from tshol.text.tokens import spell, words

NAMES = {
    "丹增": "བསྟན་འཛིན",
    "扎西": "བཀྲ་ཤིས",
    "次仁": "ཚེ་རིང",
    "更敦群培": "དགེ་འདུན་ཆོས་འཕེལ",
    "洛桑森格": "བློ་བཟང་སེང་གེ",
    "尕瑪才讓": "ཀརྨ་ཚེ་རིང",
    "格萨尔": "གེ་སར",
    "习近平": "ཞི་ཅིན་ཕིང",
    "李克强": "ལི་ཁེ་ཆང",
    "陈全国": "ཁྲིན་ཆོན་གོ",
    "奥巴马": "ཨོ་བྷ་མ",
    "默克尔": "མེར་ཀེལ",
    "卡瓦诺": "ཁ་ཝ་ནུའོ",
    "Obama": "ཨོ་བྷ་མ",
    "Clinton": "ཁི་ལིན་ཊོན",
    "Ebola": "ཨི་བྷོ་ལཱ",
    "Ukraine": "ཡུའུ་ཁུ་རེན",
    "Netanyahu": "ནེ་ཐན་ཡ་ཧུ",
    "Kavanaugh": "ཁ་ཝ་ནུའོ",
    "MODI": "མོ་ཌི",
    "Nobel": "ནོ་བྷེལ",
    "Jinping": "ཅིན་ཕིང",
    "France": "ཧྥ་རན་སི",
    "Perú": "པེ་རུ",
    "Thailand": "ཐའེ་ལནཌི",
    "Mugabe": "མུ་གྷ་བྷེས",
}
# Ordinary words, each with a phrase that sounds like it.
ORDINARY = {"大学": "རྟ་ཞོལ", "教育": "ཅོ་ཡུལ", "路线": "ལུགས་ཤན", "医院": "ཡེ་ཡོན"}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    texts = [*NAMES.values(), *ORDINARY.values(), "ཨོ་བྷ་མས", "ནེ་ཐན་ཡ", "པུ་ཊིན", "ཊིན་ཀ"]
    return index_of(tmp_path_factory.mktemp("names"), texts * 3)


def read(text, index, count=None):
    count = count or counter(index)
    if text[:1] > "ɏ":
        return chinese_readings(words(text), index, count)
    return foreign_readings(text, index, count)


@pytest.mark.parametrize("name", NAMES)
def test_names(name, index):
    assert [spell(found.words) for found in read(name, index)[:1]] == [NAMES[name]]


@pytest.mark.parametrize(
    "text",
    [*ORDINARY, "丹", "扎西" * 5, "扎西a", "扎𠀀", "", "--", "qwerty", "Obama7", "ob" * 9000],
)
def test_no_reading(text, index):
    assert read(text, index) == []


def test_pairs_alone_do_not_make_a_reading(index):
    assert read("Putin", index)
    assert read("Putinka", index) == []


def test_a_name_is_not_repeated_with_its_particle(index):
    assert len(read("Obama", index)) == 1


def test_a_poor_fit_costs_more(index):
    assert read("Nobel", index)[0].cost == pytest.approx(1, abs=0.3)
    assert read("Nabel", index)[0].cost > read("Nobel", index)[0].cost + 0.3


def test_syllables_that_meet_by_chance_cost_more(tmp_path):
    rng = random.Random(1)
    texts = ["་".join(rng.choices("མརལཀགངཅཆཇཉཏཐདནཔ", k=40)) for _ in range(30)]
    assert read("Mara", index_of(tmp_path / "name", ["མ་ར", *["ཀ་ཁ་ག་ང"] * 30]))[0].cost < 1.1
    assert read("Mara", index_of(tmp_path / "chance", texts))[0].cost > 1.5


def test_any_input_asks_for_a_few_phrases_whatever_the_answers(index):
    rng = random.Random(5)
    parts = ["o", "ba", "ma", "no", "bel", "ne", "tan", "ya", "x", "h", "'", "é", "ß"]
    texts = [*NAMES, *("".join(rng.choices(parts, k=rng.randint(1, 4))) for _ in range(200))]
    texts += [
        "".join(rng.choices("丹增扎西次仁尔克李嗯哟", k=rng.randint(2, 4))) for _ in range(200)
    ]
    count = counter(index)
    for text in texts:
        rehearsed, asked = [], []
        assert read(text, index, lambda phrase, seen=rehearsed: seen.append(phrase) or 0) == []
        found = read(text, index, lambda phrase, seen=asked: seen.append(phrase) or count(phrase))
        assert asked == rehearsed
        assert len(asked) <= 6 and len(found) <= MOST_READINGS
        assert all(count(r.words) and r.cost >= 1 and r.why == Why.PHONETIC for r in found)
        assert [r.cost for r in found] == sorted(r.cost for r in found)
