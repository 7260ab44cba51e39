import random

import pytest

from tshol.text.grammar.numerals import number_forms, spellings
from tshol.text.tokens import words


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (3, "གསུམ"), (15, "བཅོ་ལྔ"), (14, "བཅུ་བཞི"), (21, "ཉེར་གཅིག"), (21, "ཉི་ཤུ་རྩ་གཅིག"), (37, "སོ་བདུན"),
        (84, "བརྒྱད་ཅུ་གྱ་བཞི"), (108, "བརྒྱ་དང་བརྒྱད"), (300, "སུམ་བརྒྱ"), (8000, "བརྒྱད་སྟོང"),
        (1959, "ཆིག་སྟོང་དགུ་བརྒྱ་ང་དགུ"), (1959, "གཅིག་དགུ་ལྔ་དགུ"), (2008, "ཉིས་སྟོང་བརྒྱད"), (30000, "ཁྲི་གསུམ"),
    ],
)  # fmt: skip
def test_numbers_are_written_and_read(value, written):
    phrase = words(written)
    assert phrase in spellings(value)
    assert (len(phrase), (str(value),)) in number_forms(phrase, 0)


def test_the_first_spelling_reads_back():
    rng = random.Random(2)
    for value in [*range(120), *rng.sample(range(100_000), 200)]:
        phrase = spellings(value)[0]
        assert (len(phrase), (str(value),)) in number_forms(phrase, 0)


@pytest.mark.parametrize("word", ["བོད", "9" * 5000, "²", "3rd"])
def test_other_words_have_no_forms(word):
    assert number_forms((word,), 0) == []
