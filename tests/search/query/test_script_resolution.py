import pytest

from tests.support.collections import marked, numbers

PAGES = [
    "སྤྱི་ནོར་༧གོང་ས་\n[2a]\n[2a.1]མཆོག་ཕེབས།",
    "ཚེ་རིང་གིས་རཀ་ཏ་ཕུལ།",
    "ཙེ་རིང་ཞེས་བྲིས།",
    "The UN and the CTA met.",
    "ཆོས་བཞུགས་སོ། །ཡང་བསྒྲུབསྷོ། །",
    "མདོ་བཞུགསྷོ། །དེ་བཤམས་སོ། །རྟོགས་སོ། །",
]


@pytest.fixture(scope="module")
def searcher(collect):
    return collect(*PAGES)


@pytest.mark.parametrize(
    ("query", "pages"),
    [
        *[(f"spyi nor {sign}gong sa mchog", [0]) for sign in ("", "༸", "༧", "༧ ", "7", "[1b.2]")],
        ("ནོར་༧ གོང་ས་\n[9b]\nམཆོག", [0]),
        ("SPYI NOR ^GONG SA", [0]),
        ("rak ta", [1]),
        ("TSE RING", [1, 2]),
        ("TZE RING", [2]),
        ("UN", [3]),
        ("CTA", [3]),
    ],
)
def test_exact_hits(searcher, query, pages):
    assert sorted(numbers(searcher.search(query), "exact")) == pages


@pytest.mark.parametrize(
    ("query", "page"),
    [("ཆོས་བཞུགསྷོ", 4), ("མདོ་བཞུགས་སོ", 5), ("བསྒྲུབས་སོ", 4), ("དེ་བཤམསྷོ", 5), ("རྟོགསྷོ", 5)],
)
def test_a_contracted_closing_particle_is_near(searcher, query, page):
    assert page in numbers(searcher.search(query), "near")


def test_a_highlight_spans_the_asides_in_a_match(searcher):
    (hit,) = searcher.search("ནོར་གོང་ས་མཆོག").hits
    assert marked(hit.snippet, hit.highlights) == ["ནོར་༧གོང་ས་\n[2a]\n[2a.1]མཆོག"]
