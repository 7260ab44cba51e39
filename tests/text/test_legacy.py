import random

import pytest

from tshol.text.legacy import common_stacks, convert_query, convert_stacks, count_unknown_stacks

UNICODE = "ང་ཚོས་བོད་ཀྱི་སྐད་ཡིག་སློབ་སྦྱོང་བྱེད།"
CODED = "ང་\uf551ས་\uf4d2ད་\uf30c་\uf330ད་\uf5a4ག་\uf5d9བ་\uf4fcང་\uf4d7ད།"


@pytest.mark.parametrize(
    ("coded", "expected"),
    [
        (CODED, UNICODE),
        ("བ\uf311་\uf5bcས་བདེ་ལེགས།", "བཀྲ་ཤིས་བདེ་ལེགས།"),
        ("\uf4d2ད", "བོད"),
        ("\U000f003d་ཞེས་བྲིས།", "ཀྑ་ཞེས་བྲིས།"),
        (f"{CODED} \uf30c", f"{UNICODE} ཀྱི"),
        (f"{UNICODE * 20} {CODED}", f"{UNICODE * 20} {UNICODE}"),
    ],
)
def test_codes_become_unicode(coded, expected):
    assert convert_stacks(coded) == expected


@pytest.mark.parametrize(
    "text",
    [
        "\uf3c5 Lhasa \uf4d2\uf30c \U000f003d menu",
        "\uf8ff 拉萨\uf3c5",
        f"\uf3c5 {UNICODE}",
        f"\uf3c5{UNICODE}\uf4d2",
        f"ལྷ་ས་\uf3c5 {UNICODE}",
        "ལྷ་ས་\uf3c5བོད་ཡིག",
        "\U000f003dབོད་ཡིག",
    ],
)
def test_icons_are_left_alone(text):
    assert convert_stacks(text) == text
    assert count_unknown_stacks(text) == 0


def test_a_query_is_always_converted():
    assert convert_query("\uf30c") == "ཀྱི"


def test_the_table_has_every_code_of_extension_a_and_its_corrections():
    assert all("ༀ" <= convert_query(chr(code)) < "က" for code in range(0xF300, 0xF900))
    assert convert_query("\uf7c9\uf886") == "\u0f54\u0fa5\u0f5d\u0f71\u0f72"
    assert "སྒྲུ" in common_stacks()


def test_the_table_has_nearly_all_of_extension_b():
    codes = [chr(code) for code in range(0xF0000, 0xF2000)]
    assert sum(convert_query(code) != code for code in codes) == 5661
    assert convert_query("\U000f0672\U000f0699") == "ཊྨུཊྶེ"


def test_unknown_codes_are_counted_until_a_table_has_them():
    text = "\U000f1700་ཞེས་བྲིས།"
    assert count_unknown_stacks(convert_stacks(text)) == 1
    assert convert_stacks(text, {0xF1700: "ཧྐ"}) == "ཧྐ་ཞེས་བྲིས།"


def test_random_text_loses_nothing_but_codes():
    rng = random.Random(1)
    for _ in range(3000):
        text = "".join(rng.choices("ཀད་། \nིྱa\ud800😀\uf30c\uf8ff\U000f003d\U000f1700", k=12))
        converted = convert_stacks(text)
        assert convert_query(converted) == convert_query(text)
        assert count_unknown_stacks(text) <= len(text)
