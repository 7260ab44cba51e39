import pytest

from tshol.index.terms import to_term
from tshol.search.parallels.variants import are_variants, variant_key


def terms(text):
    return list(map(to_term, text.split("་")))


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("མི", "མྱི", True),
        ("པའི", "བར", True),
        ("ཀྱིས", "གིས", True),
        ("ཆོས", "ཆོ", False),
        ("མི", "མེ", False),
    ],
)
def test_syllables(one, other, expected):
    assert (variant_key(to_term(one)) == variant_key(to_term(other))) is expected


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [("པདྨའི", "པད་མ", True), ("ངས", "ང་ཡིས", True), ("སའི", "ས་དང", False)],
)
def test_one_syllable_for_two(one, other, expected):
    assert are_variants(terms(one), terms(other)) is expected
    assert are_variants(terms(other), terms(one)) is expected
