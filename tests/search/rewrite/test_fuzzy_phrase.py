import random
from itertools import pairwise

import pytest

from tests.support.collections import build_collection, search_cases
from tests.support.index_views import counter
from tshol.index.factory import open_engine
from tshol.search.core.index_view import IndexView
from tshol.search.rewrite.fuzzy_phrase import FuzzyPhrase
from tshol.settings import load_settings
from tshol.text.tokens import words

TEXTS = [case["document"] for case in search_cases()]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    directory = tmp_path_factory.mktemp("near")
    build_collection(directory, [{"text": text} for text in TEXTS])
    return IndexView(open_engine(load_settings(directory)).reader())


def rewrites(text, index):
    near = FuzzyPhrase(words(text), index)
    return near.fused() + near.variant() + near.typos(counter(index))


@pytest.mark.parametrize(("query", "other"), [("ཆོས", "ཆོ"), ("ཆོ", "ཆོས"), ("ལེགས", "ལེག"), ("ལས", "ལ")])
def test_a_words_own_last_letter_is_no_fused_particle(index, query, other):
    assert (other,) not in [rewrite.words for rewrite in FuzzyPhrase((query,), index).fused()]


@pytest.mark.parametrize(("query", "other"), [("ཁོ་མ་ཡོང", "ཁོ་ཡོང"), ("ལ་མོ", "མོ"), ("སྨན་པ", "སྨན")])
def test_negation_and_parts_of_words_are_not_left_out(index, query, other):
    assert words(other) not in [rewrite.words for rewrite in rewrites(query, index)]


def test_rewrites_are_few_new_and_made_of_indexed_pairs(index):
    rng = random.Random(4)
    phrases = [words(text) for text in TEXTS]
    pool = [word for phrase in phrases for word in phrase] + ["ོ", "ྐ", "ཀ" * 500, "0", "|"]
    for _ in range(600):
        phrase = list(sum(rng.sample(phrases, rng.choice((1, 1, 1, 2, 80))), ()))
        for _ in range(rng.randrange(3)):
            phrase[rng.randrange(len(phrase))] = rng.choice(pool)
        near = FuzzyPhrase(tuple(phrase[: rng.choice((1, 2, 3, 400))]), index)
        for found in (near.fused(), near.variant(), near.typos(counter(index))):
            assert len(found) <= 12
            for rewrite in found:
                assert rewrite.words not in ((), near.phrase)
                assert all(index.frequencies(list(pairwise(rewrite.words))[:-1]))
                assert index.exact_forms(rewrite.words)
