import subprocess
import sys

import tshol
from tests.support.collections import build_collection


def test_the_types_that_a_caller_meets_are_exported(tmp_path):
    from tshol import Hit, Results, Searcher

    build_collection(tmp_path, [{"text": "ལྷ་ས།"}])
    searcher = tshol.open(tmp_path)
    results = searcher.search("lha sa")
    assert list(map(type, (searcher, results, *results.hits))) == [Searcher, Results, Hit]
    assert {"Searcher", "Results", "Hit"} <= set(tshol.__all__) <= set(dir(tshol))
    assert not hasattr(tshol, "Searchr")


def test_importing_the_package_loads_no_engine():
    script = "import sys, tshol; assert not {'tantivy', 'tshol.search'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
