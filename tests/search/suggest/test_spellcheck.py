import json
from pathlib import Path

import pytest

from tests.support.collections import build_collection

LINES = (Path(__file__).parents[2] / "cases" / "spelling.jsonl").read_text("utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]


@pytest.mark.parametrize("indexed", [False, True])
def test_shared_cases_hold_whether_or_not_a_page_has_them(tmp_path, indexed):
    text = "། ".join(case["syllable"] for case in CASES) if indexed else "ཀ་ཁ"
    searcher = build_collection(tmp_path, [{"text": text}])
    judged = {case["syllable"]: not searcher.search(case["syllable"]).misspelled for case in CASES}
    assert judged == {case["syllable"]: case["valid"] for case in CASES}


def test_the_collection_vouches_for_usage_but_not_for_typos(tmp_path):
    pages = [{"text": "ཀེ་ནེ་ཌའི་ཀེཔ་ཁུལ།"}] * 12 + [{"text": "བོདཡིག་སློབ། སྨུགཔ་འཐིབས།"}] * 3
    pages.append({"text": "འབྲུག་རྒྱལ་ཁབ་ཨིནམ་ལས་ སླབ་སྟེ་ཡོདཔ་ཨིན།", "language": "dz"})
    searcher = build_collection(tmp_path, pages)
    assert searcher.search("ཀེཔ ཨིནམ ཡོདཔ").misspelled == []
    assert searcher.search("བོདཡིག སྨུགཔ ཡིནམ").misspelled == ["བོདཡིག", "སྨུགཔ", "ཡིནམ"]


def test_the_fault_is_named_and_the_search_goes_on(tmp_path):
    results = build_collection(tmp_path, [{"text": "བོདཡིག་སློབ།"}]).search("བོདཡིག")
    [found] = results.spelling
    assert (found.syllable, found.fault) == ("བོདཡིག", "missing_tsheg")
    assert "tsheg" in found.message
    assert results.exact_total == 1
