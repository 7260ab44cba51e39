import random

import pytest


def urls(site, query, /, **options):
    response = site.get("/api/search", q=query, limit=100, collapse="false", **options)
    return {hit["url"] for hit in response.json()["hits"]} if response.status == 200 else None


@pytest.mark.parametrize(
    ("query", "sites", "count"),
    [
        ("ལྷ་ས", "library.example", 4),
        ("ལྷ་ས", "https://WWW.Library.example/", 4),
        ("ལྷ་ས", "library.example, news.example", 12),
        ("ལྷ་ས site:example", "library.example", 4),
        ("ལྷ་ས site:library.example/lhasa/3", "www.library.example", 1),
        ("ལྷ་ས -site:library.example/lhasa/3", "library.example", 3),
    ],
)
def test_the_query_can_narrow_the_sites_and_never_widen_them(site, query, sites, count):
    assert len(urls(site, query, site=sites, mode="exact")) == count


@pytest.mark.parametrize(
    ("query", "sites", "cause"),
    [
        ("ལྷ་ས site:news.example", "library.example", "only library.example is searched"),
        ("", "library.example", "empty"),
        ("། ?", "library.example", "no letters"),
        ("ལྷ་ས site:", "library.example", "site: cannot be used"),
        ("ལྷ་ས", "https://", "not a site's name"),
        ("ལྷ་ས", 'library.example/"', "site must name"),
        ("ལྷ་ས", ",", "site must name"),
    ],
)
def test_a_search_that_cannot_be_made_says_why(site, query, sites, cause):
    assert cause in site.get("/api/search", q=query, site=sites).json()["error"]


def test_suggestions_come_without_the_added_filter(site):
    answer = site.get("/api/search", q="བཀྲ་ཤིས་བདེ་ལེགད", site="news.example").json()
    assert answer["suggestions"] == ["བཀྲ་ཤིས་བདེ་ལེགས"]


def test_the_hits_are_those_of_the_whole_collection_that_lie_on_the_site(site):
    rng = random.Random(2)
    pieces = ["ཞོ་སྟོན", "lha sa", "OR གླིང་ག", "-ཟམ་པ", '"', "title:", "year:2012", "site:example"]
    for _ in range(40):
        query = " ".join(["ལྷ་ས", *rng.choices(pieces, k=rng.randint(0, 3))])
        everywhere = urls(site, query)
        expected = everywhere and {url for url in everywhere if "//news.example/" in url}
        assert urls(site, query, site="news.example") == expected, query
