import random

import pytest

from tests.support.collections import build_collection
from tests.support.index_views import counter, index_of
from tshol.search.core.results import Why
from tshol.search.rewrite.transliteration import (
    MOST_READINGS,
    loose_readings,
    wylie_readings,
)
from tshol.text.tokens import spell

BY_EAR = {
    "tashi delek": "བཀྲ་ཤིས་བདེ་ལེགས",
    "Longchenpa": "ཀློང་ཆེན་པ",
    "Chenrezig": "སྤྱན་རས་གཟིགས",
    "Lhasa": "ལྷ་ས",
    "Milarepa": "མི་ལ་རས་པ",
    "dzogchen": "རྫོགས་ཆེན",
    "Rinpoché": "རིན་པོ་ཆེ",
    "Tsongkhapa": "ཙོང་ཁ་པ",
    "Shigatse": "གཞིས་ཀ་རྩེ",
    "Kagyü": "བཀའ་བརྒྱུད",
    "Nyingma": "རྙིང་མ",
    "tulku": "སྤྲུལ་སྐུ",
    "TENZIN GYATSO": "བསྟན་འཛིན་རྒྱ་མཚོ",
    "khenpo": "མཁན་པོ",
    "Ngawang": "ངག་དབང",
    "Lobsang": "བློ་བཟང",
    "Drepung": "འབྲས་སྤུངས",
    "Kangyur": "བཀའ་འགྱུར",
    "Dorjee": "རྡོ་རྗེ",
    "Karmapa": "ཀརྨ་པ",
    "Dalai Lama": "ཏཱ་ལའི་བླ་མ",
    "Chökyi Nyima": "ཆོས་ཀྱི་ཉི་མ",
    "Men-Tsee-Khang": "སྨན་རྩིས་ཁང",
    "Losar 2015": "ལོ་གསར་2015",
    "Dicki Chhoyang": "བདེ་སྐྱིད་ཆོས་དབྱངས",
    "Gendun Chophel": "དགེ་འདུན་ཆོས་འཕེལ",
    "Woeser": "འོད་ཟེར",
    "Kunchok Dhondup": "དཀོན་མཆོག་དོན་གྲུབ",
    "Pema Chhinjor": "པདྨ་ཆོས་འབྱོར",
}
LOOSE = {
    "padma dkar po": "པདྨ་དཀར་པོ",
    "bka gyur": "བཀའ་འགྱུར",
    "gyag rog": "གཡག་རོག",
    "Kloṅ-chen-pa": "ཀློང་ཆེན་པ",
    "rÑiṅ-ma": "རྙིང་མ",
    "śākya thub pa": "ཤཱཀྱ་ཐུབ་པ",
    "vajra gu ru": "བཛྲ་གུ་རུ",
    "om ma ni padme hum": "ཨོཾ་མ་ཎི་པདྨེ་ཧཱུྃ",
    "nam mkha": "ནམ་མཁའི",
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return index_of(tmp_path_factory.mktemp("latin"), [*BY_EAR.values(), *LOOSE.values()])


def readings(text, index):
    return [
        (spell(found.words), found.why) for found in loose_readings(text, index, counter(index))
    ]


def test_strict_readings_are_clauses():
    assert wylie_readings("shar/ /zla ba") == [[("ཤར",), ("ཟླ", "བ")]]
    assert wylie_readings("lo 2024") == [[("ལོ", "2024")]]
    assert wylie_readings("history") == []


@pytest.mark.parametrize("typed", BY_EAR)
def test_names_spelt_by_ear(typed, index):
    assert readings(typed, index)[0] == (BY_EAR[typed], Why.PHONETIC)


@pytest.mark.parametrize("typed", LOOSE)
def test_loose_wylie(typed, index):
    assert readings(typed, index)[0][0] == LOOSE[typed]


@pytest.mark.parametrize("typed", ["padma dkar po", "bka gyur", "Kloṅ-chen-pa"])
def test_loose_wylie_is_called_transliteration(typed, index):
    assert readings(typed, index)[0][1] == Why.TRANSLITERATION


@pytest.mark.parametrize("text", ["history", "strength", "", "'", "2015", "Lhasa " * 500, "lha sa"])
def test_no_loose_reading(text, index):
    assert readings(text, index) == []


def test_the_index_decides_between_names_that_sound_alike(tmp_path):
    one = index_of(tmp_path / "one", ["བཀྲ་ཤིས"] * 5 + ["ལྟ་གཞི"])
    other = index_of(tmp_path / "other", ["བཀྲ་ཤིས"] + ["ལྟ་གཞི"] * 5)
    assert readings("tashi", one)[0][0] == "བཀྲ་ཤིས"
    assert readings("tashi", other)[0][0] == "ལྟ་གཞི"


def test_pairs_alone_do_not_make_a_reading(tmp_path):
    assert readings("Longchenpa", index_of(tmp_path, ["ཀློང་ཆེན", "ཆེན་པ"])) == []


def test_every_reading_of_random_letters_has_hits(index):
    rng = random.Random(7)
    pieces = ["ta", "shi", "ka", "pa", "ma", "chen", "lo", "ng", " ", "'", "+", "ü", "ḥ", "7", "Ж"]
    for _ in range(400):
        found = loose_readings(
            "".join(rng.choices(pieces, k=rng.randint(1, 4))), index, counter(index)
        )
        assert len(found) <= MOST_READINGS
        assert all(counter(index)(reading.words) for reading in found)
        assert [r.cost for r in found] == sorted(r.cost for r in found)


def test_wylie_is_exact_and_phonetics_near(tmp_path):
    searcher = build_collection(tmp_path, [{"text": "ཚེ་རིང་དབང་འདུས་ཕེབས།"}])
    assert [hit.match for hit in searcher.search("tshe ring dbang 'dus").hits] == ["exact"]
    assert [hit.match for hit in searcher.search("Tsering Wangdue").hits] == ["near"]


def test_the_syllables_of_names_outweigh_a_somewhat_commoner_phrase(tmp_path):
    index = index_of(tmp_path, ["གཡང་འཛོམས"] * 2 + ["ཡང་འཛོམས"] * 4)
    assert readings("Yangzom", index)[0][0] == "གཡང་འཛོམས"
