import random

import pytest

from benchmarks.suggestions import homophones
from tshol.text.structure import VOWELS, onsets, split_onset


@pytest.mark.parametrize(
    ("syllable", "alike", "unlike"),
    [("ཕྱག", "ཆག", "ཅག"), ("ཆོས", "ཆོད", "ཆོ"), ("ལས", "ལེད", "ལ"), ("ཀ", "བཀའ", "བཀ")],
)
def test_homophones(syllable, alike, unlike):
    assert alike in homophones(syllable) and unlike not in homophones(syllable)


def test_homophones_are_mutual():
    rng = random.Random(1)
    for onset in onsets():
        syllable = onset + rng.choice(("", *VOWELS)) + rng.choice(("", "ག", "ས", "ན", "ལ"))
        for other in homophones(syllable):
            assert other != syllable and split_onset(other) and syllable in homophones(other)
