"""The same entries and the same plans give the same answers on both engines."""

import random
from itertools import pairwise

import pytest

from tests.support.opensearch import cluster_settings, on_cluster
from tshol.errors import QueryError
from tshol.index.cluster.reader import RESULT_WINDOW
from tshol.index.engine import Count, Document, FacetCounts, Generation, Records, Top
from tshol.index.factory import embedded_engine, open_engine
from tshol.index.plan import EVERYTHING, Combined, Constant, Days, Groups, Ids, Phrase, Term
from tshol.index.terms import ANALYSER_VERSION

pytestmark = pytest.mark.slow

# Terms are mostly ASCII signs, none of which may mean anything to the cluster.
WORDS = ["a", "A", "b*", "(c", "d:", "?", "&&", "~/", "拉", "𠀀", "_x", "{}", "OR", "!"]
ASSETS = {"large": random.Random(0).randbytes(4_500_000), "small": "བོད".encode(), "empty": b""}


def pairs_of(words):
    return [f"{first}-{second}" for first, second in pairwise(words)]


def random_entry(rng, number):
    words = rng.choices(WORDS, range(1, len(WORDS) + 1), k=rng.randint(2, 30))
    title = words[: rng.choice([0, 3, 4, 5])]
    day = rng.choice([0, 736000, 736001, 737000])
    return Document(
        id=number,
        recency=((day + 1) << 40) - number,
        arrival=number * 7 % 20_011,
        group=rng.randrange(5),
        day=day,
        words=" ".join(words),
        pairs=" ".join(pairs_of(words)),
        title_words=" ".join(title),
        title_pairs=" ".join(pairs_of(title)),
        tags=f"key:{number} odd:{number % 2}",
        site=rng.choice(["", "", "a.example", "b.example"]),
        year=str(day // 365) if day else "",
        language=rng.choice(["bo", "dz"]),
        record=number.to_bytes(4) + rng.randbytes(number % 3),
    )


def random_plan(rng, depth=2):
    kind = rng.randrange(8 if depth else 5)
    if kind == 0:
        return Term(rng.choice(["words", "title_words"]), rng.choice([*WORDS, "absent"]))
    if kind == 1:
        return Phrase("pairs", tuple(pairs_of(rng.choices(WORDS[-5:], k=3))))
    if kind == 2:
        return Days(*sorted(rng.choices([0, 1, 736000, 736001, 800000], k=2)))
    if kind == 3:
        return Groups(tuple(rng.sample(range(5), rng.randrange(3))))
    if kind == 4 and rng.random() < 0.3:
        return Ids(tuple(rng.sample(range(1, 400), 40)))
    if kind == 4:
        return Term("tags", f"odd:{rng.randrange(2)}")
    if kind == 5:
        return Constant(random_plan(rng, depth - 1), rng.choice([0.0, 2.0]))
    must, should, must_not = (
        tuple(random_plan(rng, depth - 1) for _ in range(rng.randint(0, most)))
        for most in (2, 3, 1)
    )
    return Combined(must, should, must_not, rng.randint(0, len(should)))


def published(engine, entries):
    engine.withhold({})
    draft = engine.draft(1, None)
    draft.add(entries)
    when = "2024-01-01T00:00:00Z"
    draft.commit(Generation(1, when, len(entries), 1, ANALYSER_VERSION, "store", 0), ASSETS)
    return engine.reader()


def top(reader, *request):
    return reader.run([Top(*request)])[0][:2]


def facets(reader, *request):
    return reader.run([FacetCounts(*request)])[0]


@pytest.fixture(scope="module", params=[1, 3], ids=["one shard", "three shards"])
def readers(request, tmp_path_factory):
    directory, rng = tmp_path_factory.mktemp("readers"), random.Random(6)
    entries = [random_entry(rng, number) for number in range(1, 301)]
    with on_cluster(directory) as url:
        settings = cluster_settings(directory, url, shards=request.param)
        yield (
            published(open_engine(settings), entries),
            published(embedded_engine(settings), entries),
        )


def test_random_plans_match_the_same_pages(readers):
    cluster, embedded = readers
    rng = random.Random(1)
    for plan in [EVERYTHING, *(random_plan(rng) for _ in range(120))]:
        total, expected = top(embedded, plan, 1000, "recency")
        found_total, found = top(cluster, plan, 1000, "recency")
        assert [page[:3] for page in found] == [page[:3] for page in expected], plan
        assert found_total == cluster.run([Count(plan)])[0] == total, plan


def random_phrases(rng, most):
    phrases = (pairs_of(rng.choices(WORDS[-7:], k=rng.randint(3, 4))) for _ in range(most))
    return tuple(Phrase("pairs", tuple(pairs)) for pairs in phrases)


@pytest.mark.parametrize("size", [2, 12, 400])
def test_counts_that_share_a_search_are_as_they_are_alone(readers, size):
    rng = random.Random(size)
    requests = [Count(Combined())]
    for _ in range(size):
        forms = Combined(should=random_phrases(rng, rng.randint(1, 9)))
        first, second = random_phrases(rng, 2)
        plans = [forms, forms, first, Combined((first,), (), (second,)), random_plan(rng)]
        requests.append(Count(rng.choice(plans)))
    found, expected = (reader.run(requests) for reader in readers)
    assert any(expected)
    assert found == expected


def test_shared_counts_leave_out_withheld_pages(tmp_path):
    rng = random.Random(3)
    entries = [random_entry(rng, number) for number in range(1, 101)]
    requests = list(map(Count, random_phrases(rng, 30)))
    with on_cluster(tmp_path) as url:
        settings = cluster_settings(tmp_path, url)
        engines = open_engine(settings), embedded_engine(settings)
        before = [published(engine, entries).run(requests) for engine in engines]
        for engine in engines:
            engine.withhold(dict.fromkeys(range(1, 51), 2))
        found, expected = (engine.reader().run(requests) for engine in engines)
    assert found == expected != before[0]


@pytest.mark.parametrize(
    "plan",
    [
        Term("words", "a", 2.5),
        Phrase("pairs", ("!-OR", "OR-!"), 3.0),
        Combined(should=(Term("words", "A"), Constant(Term("words", "?"), 1.5))),
    ],
)
def test_scores_are_bm25_over_the_whole_index(readers, plan):
    found, expected = ({p.recency: p.score for p in top(r, plan, 300)[1]} for r in readers)
    assert expected
    assert found == pytest.approx(expected, rel=1e-4)


def test_a_title_term_is_as_rare_as_it_is_among_all_pages(readers):
    found, expected = (top(r, Term("title_words", "!"), 1)[1][0].score for r in readers)
    assert found == pytest.approx(expected, rel=0.05)


def test_ties_go_to_the_most_recent_page(readers):
    plan = Constant(EVERYTHING, 1.0)
    found, expected = ([page[:3] for page in top(reader, plan, 7)[1]] for reader in readers)
    assert found == expected


def test_records_come_in_the_order_asked(readers):
    found, expected = (r.run([Records(top(r, EVERYTHING, 300, "arrival")[1])]) for r in readers)
    assert found == expected
    assert readers[0].run([Records([])]) == [[]]


def test_facets_leave_out_the_empty_value(readers):
    cluster, embedded = readers
    assert facets(cluster, Term("words", "?"), 9) == facets(embedded, Term("words", "?"), 9)
    assert len(facets(cluster, EVERYTHING, 1)["site"]) == 1
    assert facets(cluster, Combined(), 9) == {"site": {}, "year": {}, "language": {}}


def test_assets_come_back_whole(readers):
    assert {name: readers[0].asset(name) for name in ASSETS} == ASSETS
    assert readers[0].asset("absent") == b""


@pytest.mark.parametrize("groups", [1, 4])
def test_a_plan_with_too_many_clauses_is_the_querys_fault(readers, groups):
    parts = [
        Combined(should=tuple(Term("words", f"{group}w{n}") for n in range(1200 // groups)))
        for group in range(groups)
    ]
    with pytest.raises(QueryError, match="more terms"):
        top(readers[0], Combined(must=tuple(parts)), 10)


def test_any_number_of_hits_can_be_had(tmp_path):
    rng, size = random.Random(2), RESULT_WINDOW + 50
    entries = [random_entry(rng, number) for number in range(1, size + 1)]
    plan = Combined(must=(Constant(EVERYTHING),), should=(Term("words", "?"),))
    with on_cluster(tmp_path) as url:
        reader = published(open_engine(cluster_settings(tmp_path, url, shards=2)), entries)
        total, by_recency = top(reader, plan, size + 1, "recency")
        _, by_score = top(reader, plan, size - 1)
        _, best = top(reader, plan, 100)
    assert total == size
    assert [page.recency for page in by_recency] == sorted(e.recency for e in entries)[::-1]
    assert len({page.ref for page in by_score}) == size - 1
    assert by_score[:100] == best
