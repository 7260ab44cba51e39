"""What holds for any query, on a seeded collection with reposts, subdomains and undated pages."""

import random
from functools import cache

import pytest

from tests.support.collections import marked, store_pages
from tshol.collection import Collection
from tshol.search.query.editing import narrowed_by_facet, narrowed_by_term
from tshol.search.query.parser import parse
from tshol.search.searcher import Searcher

WORDS = (
    "ལྷ་ས ལྷ་སར ལྷ་སའི ཆབ་མདོ སློབ་གྲྭ སློབ་གྲ དགོན་པ ལོ་རྒྱུས གངས་རི གཙང་པོ འབྲོག་པ ཞིང་པ སྨན་ཁང གསར་འགྱུར"
    " དགེ་རྒན ཚོང་ཁང མེ་ཏོག ཉི་མ ཟླ་བ སྐར་མ རྒྱལ་པོ བློན་པོ ཁྲོམ་ར ལམ་ཆེན ཟམ་པ ནགས་ཚལ རྩྭ་ཐང གྱི ལ དང"
).split()
SITES = ["gov.test", "www.gov.test", "bo.gov.test", "gov.test:8080", "news.test"]
MODES = ["auto", "auto", "auto", "exact", "broad"]


def phrase(rng, most):
    return "་".join(rng.choices(WORDS, range(len(WORDS), 0, -1), k=rng.randint(1, most)))


@cache
def pages():
    rng, made = random.Random(12), []
    for number in range(150):
        text = "། ".join(phrase(rng, 5) for _ in range(rng.choice([1, 2, 4, 20])))
        if number % 9 == 8:
            text = max((page["text"] for page in made[-8:]), key=len) + " ཀ"
        made.append(
            {
                "url": f"https://{rng.choice(SITES)}/{number}",
                "title": phrase(rng, 2) if rng.random() < 0.3 else "",
                "text": text,
                "date": rng.choice([None, f"20{rng.randint(14, 17)}-0{rng.randint(1, 9)}-01"]),
                "language": rng.choice(["bo", "bo", "dz"]),
            }
        )
    return made


def queries(seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        terms = [phrase(rng, rng.choice([1, 2, 3, 7])) for _ in range(rng.choice([1, 1, 2]))]
        terms[0] = rng.choice([terms[0]] * 5 + ["Lhasa", "拉萨 学校", "chab mdo", "ལྷ་ཤ"])
        terms += rng.choice([[], [], [], ["year:2015"], ["site:gov.test"], ["-ཟམ་པ"]])
        yield " ".join(terms), rng.choice(MODES)


@pytest.fixture(scope="module")
def searcher(collect):
    return collect(*pages())


def urls(searcher, query, mode):
    return [page.url for page in searcher.matching_pages(query, mode)]


def test_each_count_is_the_total_that_its_link_opens(searcher):
    checked = 0
    for query, mode in queries(1, 25):
        facets = searcher.search(query, mode=mode, narrow=True).facets
        for name in ("site", "year", "language"):
            for value, count in getattr(facets, name).items():
                narrowed = narrowed_by_facet(parse(query), name, value)
                assert searcher.search(narrowed, mode=mode, limit=0).total == count, narrowed
                checked += 1
    assert checked > 100


def test_narrowing_never_adds_a_page(searcher):
    rng, fewer = random.Random(2), 0
    for query, mode in queries(2, 25):
        before = set(urls(searcher, query, mode))
        offered = searcher.search(query, mode=mode, narrow=True).related[:1]
        narrowed = [narrowed_by_term(parse(query), term) for term in (*offered, phrase(rng, 1))]
        for text in (*narrowed, f"{query} after:2016", f"{query} -{phrase(rng, 1)}"):
            after = set(urls(searcher, text, mode))
            assert after <= before, text
            fewer += set() < after < before
    assert fewer > 25


@pytest.mark.parametrize("sort", ["relevance", "date"])
@pytest.mark.parametrize("collapse", [True, False])
def test_pages_of_results_join_up(searcher, sort, collapse):
    for query, mode in queries(3, 12):
        options = {"mode": mode, "sort": sort, "collapse": collapse}
        whole, paged = searcher.search(query, limit=100, **options), []
        for offset in range(0, min(len(whole.hits), 90), 9):
            results = searcher.search(query, limit=9, offset=offset, **options)
            assert results.total == whole.total
            assert results.has_more == (offset + 9 < len(whole.hits))
            paged += results.hits
        assert paged == whole.hits[:90], query
        if not whole.has_more:
            assert sum(1 + hit.repost_count for hit in whole.hits) == whole.total
        if sort == "date":
            dates = [hit.date or "" for hit in whole.hits]
            assert dates == sorted(dates, reverse=True)
        elif not collapse:
            assert [hit.url for hit in whole.hits] == urls(searcher, query, mode)[:100]


def test_a_hit_and_its_snapshot_agree(searcher):
    reasons = set()
    for query, mode in queries(4, 25):
        hits = searcher.search(query, mode=mode, limit=100).hits
        for hit in hits[:2] + hits[-2:]:
            page = searcher.snapshot(hit.key, query)
            assert (page.match, page.title_highlights) == (hit.match, hit.title_highlights), query
            assert hit.highlights or hit.title_highlights
            assert set(marked(hit.snippet, hit.highlights)) <= set(
                marked(page.text, page.highlights)
            )
            reasons.add(hit.why)
    assert reasons >= {None, "partial", "vocabulary"}


def test_the_order_does_not_depend_on_how_the_index_was_built(new_collection):
    def first_tens():
        searcher = Searcher.from_settings(settings)
        return [searcher.search(query, mode=mode) for query, mode in queries(5, 40)]

    settings = new_collection()
    with Collection(settings) as collection:
        drafts = [page | {"text": "ལྷ་ས། ཀློག་ཁང་། " + page["text"]} for page in pages()[:8]]
        for batch in (drafts, pages()[:40], pages()[40:45], pages()[45:]):
            store_pages(collection.store, batch)
            collection.publish()
        in_steps = first_tens()
        collection.publish(rebuild=True)
        assert first_tens() == in_steps
