import random

import pytest

from tshol.text.romanization.wylie import from_wylie, read_syllable, strict_conversions, to_wylie
from tshol.text.structure import VOWELS, onsets, parse
from tshol.text.tokens import clauses


@pytest.mark.parametrize(
    ("typed", "tibetan"),
    [
        ("bkra shis bde legs/", "བཀྲ་ཤིས་བདེ་ལེགས།"),
        ("skad-yig", "སྐད་ཡིག"),
        ("mkha’ ’gro", "མཁའ་འགྲོ"),
        ("bKaʼ ʼgyur", "བཀའ་འགྱུར"),
        ("Mi la ras pa", "མི་ལ་རས་པ"),
        ("Shes rab", "ཤེས་རབ"),
        ("BOD YIG", "བོད་ཡིག"),
        ("oM ma Ni pad+me hUM", "ཨོཾ་མ་ཎི་པདྨེ་ཧཱུཾ"),
        ("OM ma Ni pad+me hUM", "ཨོཾ་མ་ཎི་པདྨེ་ཧཱུཾ"),
        ("g.yag", "གཡག"),
        ("gYag", "གཡག"),
        ("gyag", "གྱག"),
        ("kr-i", "ཀྲྀ"),
        ("mngas", "མངས"),
        ("lo  2014lor", "ལོ་༢༠༡༤ལོར"),
        ("yig_tshang", "ཡིག ཚང"),
        ("[bbc] rlung", "bbc་རླུང"),
        ("shar/ /zla ba", "ཤར། །ཟླ་བ"),
        ("bzhugs+ho", "བཞུགསྷོ"),
        ("pa'ng de'm", "པའང་དེའམ"),
        ("tAM", "ཏཱཾ"),
        ("shA", "ཤཱ"),
        ("GTSANG PO", "གཙང་པོ"),
        ("BRTZON 'GRUS", "བརྩོན་འགྲུས"),
        ("G-YAG GRVA", "གཡག་གྲྭ"),
        ("SH'A KYA'I", "ཤཱ་ཀྱའི"),
        ("AO RGYAN", "ཨོ་རྒྱན"),
        ("AOm MA nI PADME H'Um", "ཨོཾ་མ་ཎི་པདྨེ་ཧཱུཾ"),
        ("KshA thA dhA", "ཀྵ་ཋ་ཌྷ"),
        ("@001A ^GONG SA", "གོང་ས"),
    ],
)
def test_best_strict_reading(typed, tibetan):
    assert next(strict_conversions(typed)) == tibetan


@pytest.mark.parametrize(
    "text",
    [
        *("hello", "history of Tibet", "Lhasa", "padma", "unicode", "USA", "DNA", "example.org"),
        *("dga", "bkr", "M", "+", "'", "2024", "", "klong chen paö", "ka" * 5000),
    ],
    ids=lambda text: text[:20],
)
def test_other_text_is_not_wylie(text):
    assert list(strict_conversions(text)) == []


def test_a_capital_is_also_read_as_typed():
    assert list(strict_conversions("Ta ma")) == ["ཏ་མ", "ཊ་མ"]


def test_ts_in_capitals_is_read_as_wylie_and_as_acip():
    assert list(strict_conversions("TSE RING")) == ["ཙེ་རིང", "ཚེ་རིང"]


@pytest.mark.parametrize("text", ["CTA", "DNA", "NBA", "USA", "I'm", "cat", "hot dog"])
def test_english_is_not_wylie_though_the_index_has_its_letters(text):
    assert list(strict_conversions(text, {"ཅྟ", "དྣ", "ནྦ", "ཨུས", "ཨིའམ", "ཅཏ", "ཧོཏ"})) == []


def test_a_loan_that_could_be_english_must_be_known():
    assert read_syllable("kirti") is None
    assert read_syllable("kirti", {"ཀིརྟི"}) == "ཀིརྟི"


def test_display_keeps_other_scripts_and_the_layout():
    text = "༄༅། །བོད་ཡིག ཚང་མ།\n拉萨 <b>CNN</b> ༢༠༡༤"
    assert to_wylie(text) == "@#/ /bod yig_tshang ma/\n拉萨 <b>CNN</b> 2014"


def test_preview_waits_for_an_unfinished_syllable_and_ignores_english():
    assert from_wylie("bkra sh") == "བཀྲ་"
    assert from_wylie("bkra shis") == "བཀྲ་ཤིས"
    assert from_wylie("the history") == ""


def test_native_text_round_trips():
    rng = random.Random(4)
    endings = ["", "ག", "ངས", "ད", "ར", "ས", "འི"]
    syllables = [
        onset + rng.choice(["", *VOWELS]) + rng.choice(endings) for onset in list(onsets()) * 4
    ]
    for syllable in filter(parse, syllables):
        text = f"{syllable}་པ། {syllable}"
        readings = strict_conversions(to_wylie(text), {syllable})
        assert clauses(next(readings)) == clauses(text)


def test_no_input_raises():
    rng = random.Random(5)
    for _ in range(3000):
        text = "".join(rng.choices("kgbMHAIaiou+'.-~`^?/_[]\\ 1ñྐ", k=rng.randint(1, 8)))
        assert all(strict_conversions(text))
        assert isinstance(from_wylie(text), str)
