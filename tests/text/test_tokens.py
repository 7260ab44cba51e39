import pytest

from tshol.text.grammar.fusion import fused_forms, without_fused
from tshol.text.tokens import clauses, spell, tokenize, words


@pytest.mark.parametrize(
    ("text", "count"),
    [
        *[
            (f"ཀ{end}ཁ", 2)
            for end in ("།", "༎", "༑", "༔", "༈", " ", "\u00a0", "\n", "་\n\n", "。", "?")
        ],
        *[
            (f"ཀ{gap}ཁ", 1)
            for gap in ("་ ", "་་་་", "༌", "་\r\n ", "༼", "་(", " ༢༠ ", " abc ", "《")
        ],
        ("西\n藏", 2),
        ("one two. three", 2),
        ("3.14 example.org 1,000", 1),
    ],
)
def test_what_ends_a_clause(text, count):
    assert len(clauses(text)) == count


@pytest.mark.parametrize(
    "spellings",
    [
        ["ཨོཾ", "ༀ"],
        ["ག\u0fb7", "\u0f43"],
        ["ཀ\u0fb2\u0f71\u0f80", "ཀ\u0f77", "ཀ\u0f81\u0fb2"],
        ["བཻ", "བ\u0f7a\u0f7a", "བ\u0f7a\u0f7a\u0f7a", "བ\u0f7b\u0f7a"],
        ["ཨ\u0f71\u0f7f", "ཨ\u0f7f\u0f71", "ཨ\u0f71\u0f37\u0f7f", "ཨ\u0f71\u0f7f\u0f7f"],
        ["ཀ\u0fb1", "ཀ\u0fbb"],
        ["里", "裡", "裏"],
        ["2024", "༢༠༢༤", "２０２４", "٢٠٢٤"],
        ["straße", "STRASSE", "ｓｔｒａｓｓｅ", "stra\u00adsse"],
        ["é", "E\u0301"],
    ],
)
def test_encodings_of_one_word_are_equal(spellings):
    (only,) = {words(spelling) for spelling in spellings}
    assert len(only) == 1


@pytest.mark.parametrize("pair", [("ཀི", "ཀྀ"), ("ཀརྨ", "ཀརྨྨ"), ("ཧཱུཾ", "ཧཱུྃ"), ("བེ", "བཻ")])
def test_spellings_stay_apart(pair):
    assert words(pair[0]) != words(pair[1])


def test_tokens_point_into_the_original():
    text = "༄ ཨཱཿཧཱུྃ拉薩Lhasa"
    assert [text[start:end] for _, start, end in tokenize(text)] == ["ཨཱཿ", "ཧཱུྃ", "拉", "薩", "Lhasa"]


@pytest.mark.parametrize("text", ["ལྷ་ས", "拉萨", "tashi delek", "ལོ་2024་ལ"])
def test_spelling_out_inverts_tokenizing(text):
    assert spell(words(text)) == text


@pytest.mark.parametrize(
    ("stem", "fused"), [("ས", "སའི"), ("མཁའ", "མཁའི"), ("པོ", "པོའམ"), ("ལེའུ", "ལེའུའོ"), ("པདྨ", "པདྨའི")]
)
def test_fused_particles(stem, fused):
    assert fused in fused_forms(stem)
    assert without_fused(fused) == stem


def test_a_closed_syllable_takes_no_fused_particle():
    assert fused_forms("དག") == fused_forms("བོད") == ()


def test_a_vast_word_is_one_word():
    assert words("É" * 100_000 + " x") == ("é" * 100_000, "x")
    assert words("ཀ" + "\u0f74\u0f72" * 200_000) == words("ཀ" + "\u0f72\u0f74" * 200_000)
