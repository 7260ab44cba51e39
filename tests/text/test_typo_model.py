import pytest

from tshol.text.normalize import normalize_syllable
from tshol.text.typo_model import cuts, intended


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("བད", "བོད"), ("བདོ", "བོད"), ("ོད", "བོད"), ("བོདད", "བོད"), ("རགྱུས", "རྒྱུས"), ("རགཡུས", "རྒྱུས"),
        ("གྱུས", "རྒྱུས"), ("སྦོད", "བོད"), ("ཀྶད", "སྐད"), ("གྱག", "གཡག"), ("པོི", "པོའི"), ("སྤྱོང", "སྦྱོང"),
    ],
)  # fmt: skip
def test_one_slip_is_undone(typed, meant):
    assert list(intended(normalize_syllable(typed), {meant, "ཁང"})) == [meant]


def test_a_look_alike_is_likelier_than_any_letter():
    costs = intended("པོད", {"བོད", "ཚོད", "པོད"})
    assert costs.keys() == {"བོད", "ཚོད"}
    assert costs["བོད"] < costs["ཚོད"]


def test_cuts_leave_known_syllables():
    assert cuts("བོདཡིག", {"བོད", "ཡིག", "བོ"}) == [("བོད", "ཡིག")]
