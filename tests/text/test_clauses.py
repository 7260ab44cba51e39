import random

import pytest

from tshol.text.clauses import distinct_clauses
from tshol.text.tokens import clauses, words

PIECES = [*"ཀ བོད ་ ་ ། ༔ 中 。 ， a 3 . , : ! ( ༣ ༸ [1a]".split(), " ", " ", "\n", "\r\n"]


@pytest.mark.parametrize("seed", range(3))
def test_pages_are_cut_where_the_tokenizer_ends_a_clause(seed):
    rng = random.Random(seed)
    for _ in range(1000):
        text = "".join(rng.choices(PIECES, k=12))
        assert set(map(words, distinct_clauses(text))) - {()} == set(clauses(text)), text


def test_clauses_are_given_as_written():
    text = "ལྷ་ས་\nཡིན། །འདུག བོད་ ཡིག\n拉萨，pi is 3.14. End"
    assert distinct_clauses(text) == {"ལྷ་ས་\nཡིན", "འདུག", "བོད་ ཡིག", "拉萨", "pi is 3.14", "End"}
