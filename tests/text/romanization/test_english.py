import random

import pytest

from tshol.text.romanization.english import HEAD, TABLE, is_english

ORDINARY = """
    a cancer manage change managed changes changing children went happiest zygotes education
    colour centres organised defence travelling programme june monday
"""
OTHERS = """
    lama lamas karma yak dharma sutra sera tenzin woeser dolma lhasa obama london dog's manag
    changeing zzzzzz Cancer café # 2015 ཀ
"""


@pytest.mark.parametrize("word", ORDINARY.split())
def test_ordinary_words(word):
    assert is_english(word)


@pytest.mark.parametrize("word", [*OTHERS.split(), "", "chang-", "\ud800"])
def test_names_loans_and_rubbish(word):
    assert not is_english(word)


def test_each_word_of_the_table_is_found_and_none_with_a_stray_ending():
    rows = [line.split() for line in TABLE.read_text("utf-8").splitlines() if line[0] != "#"]
    for head, *rests in [rows[0], rows[-1], *random.Random(3).sample(rows, 500)]:
        assert len(head) <= HEAD
        for word in (head + rest.strip("-") for rest in rests):
            assert is_english(word)
            assert not is_english(word + "qx")
