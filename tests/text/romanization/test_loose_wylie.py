import pytest

from tshol.text.romanization.loose_wylie import (
    looseness,
    skeletons,
    typed_skeleton,
    without_diacritics,
)


@pytest.mark.parametrize(
    ("written", "wylie"),
    [
        ("Kloṅ-chen", "klong-chen"),
        ("rñiṅ ma", "rnying ma"),
        ("Śes-rab gźuṅ", "shes-rab gzhung"),
        ("bkaʼ ʼgyur", "bka' 'gyur"),
        ("bkaḥ-ḥgyur", "bka'-'gyur"),
        ("āḥ hūṃ", "AH hUM"),
        ("tsʻe riṅ", "tshe ring"),
        ("gʹyag", "g.yag"),
        ("maṇi", "maNi"),
        ("Kagyü Rinpoché", "kagyue rinpoche"),
        ("n\u0307ag", "ngag"),
    ],
)
def test_diacritics(written, wylie):
    assert without_diacritics(written) == wylie


@pytest.mark.parametrize(
    ("typed", "syllable"),
    [
        ("padma", "པདྨ"),
        ("pema", "པདྨ"),
        ("vajra", "བཛྲ"),
        ("shakya", "ཤཱཀྱ"),
        ("gyur", "འགྱུར"),
        ("dga", "དགའ"),
        ("gyag", "གཡག"),
        ("hum", "ཧཱུྃ"),
    ],
)
def test_loose_spellings_find_their_syllable(typed, syllable):
    assert typed_skeleton(typed) in skeletons(syllable)
    assert looseness(typed, syllable) > 0


def test_another_syllable_is_no_loose_spelling():
    assert looseness("dga", "དག") is None
    assert looseness("ka", "ཁ") is None


def test_a_typed_mark_counts_for_more_than_a_missing_one():
    assert looseness("'gyur", "གྱུར") > looseness("gyur", "འགྱུར")
