import pytest

from tests.support.collections import numbers, search_cases

CASES = search_cases()


@pytest.fixture(scope="module")
def searcher(collect):
    return collect(*(case["document"] for case in CASES))


@pytest.mark.parametrize("number", range(len(CASES)))
def test_case(searcher, number):
    case = CASES[number]
    results = searcher.search(case["query"], limit=100, collapse=False)
    expect = case.get("expect", "near")
    assert (number in numbers(results, "exact")) == (expect == "exact"), case
    if expect == "none":
        return
    assert number in numbers(results, expect)[: 10 if expect == "near" else None], case
    hit = results.hits[numbers(results).index(number)]
    assert hit.highlights
    assert bool(hit.why) == (expect == "near")
    if "expect" not in case:
        # The starter vocabulary knows some of these words, and is asked first.
        assert hit.why.replace("sound", "typo") in (case["kind"], "vocabulary"), case
