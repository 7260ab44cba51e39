import random

import pytest

from tests.support.collections import build_collection, numbers
from tests.support.quotations import QUOTED, VERSE, filler, syllables, written
from tshol.collection import Collection
from tshol.errors import DeadlineError, QueryError
from tshol.index.factory import open_engine
from tshol.search.parallels.results import LONGEST_TEXT
from tshol.search.searcher import Searcher
from tshol.settings import load_settings
from tshol.store import saving
from tshol.store.outcomes import Outcome, Verdict
from tshol.text.romanization.wylie import to_wylie
from tshol.text.tokens import words
from tshol.urls.page_keys import page_key

FORMULA = filler("formula", 24)
OVER = syllables(random.Random("over"), 40)
PRIVATE = filler("private", 120)
LONG = filler("long", 600)
PAGES = [
    filler(0) + VERSE + filler(-1),
    {"url": "https://other.example/1", "text": filler(1) + VERSE.replace("ཉི་མ", "སྐར་མ")},
    filler(2) + VERSE[:45] + "། " + filler(-2),
    filler(3) + written(OVER[:39]),
    written(OVER[39:]) + filler(4),
    {"text": PRIVATE, "noarchive": True},
    filler(6) + LONG + filler(-6),
    *(filler(n) + FORMULA + filler(-n) for n in range(7, 19)),
]


@pytest.fixture(scope="module")
def searcher(collect):
    return collect(*PAGES)


def key_of(number):
    return page_key(f"https://site.example/{number}")


def test_the_closest_copy_is_first_and_a_scrap_is_left_out(searcher):
    found = searcher.parallels(VERSE)
    assert numbers(found) == [0, 1]
    assert [(hit.share, hit.match) for hit in found.hits] == [(1, "exact"), (0.970588, "near")]
    first = found.hits[0]
    assert PAGES[0][slice(*first.source_span)] == VERSE
    assert first.snippet[slice(*first.highlights[0])] == VERSE[:-1]
    assert (found.syllables, found.total, found.is_whole_text) == (34, 2, False)
    assert searcher.parallels(VERSE, limit=1).has_more


def test_each_difference_has_its_kind(searcher):
    alignment = searcher.parallels(QUOTED).hits[0].alignment
    assert [(s.kind, s.passage, s.source) for s in alignment if s.kind != "same"] == [
        ("variant", "རི་ཡི་", "རིའི་"),
        ("changed", "ཟླ་བ་", "ཉི་མ་"),
        ("variant", "པད་མ་", "པདྨ་"),
        ("variant", "གི་", "ཀྱི་"),
        ("omitted", "ཀྱང་", ""),
        ("added", "", "རིང་དུ་"),
        ("variant", "བར་", "བའི་"),
    ]


def test_a_first_or_last_syllable_that_differs_is_shown(searcher):
    alignment = searcher.parallels("བྲག" + VERSE[3:-4] + "བྱ།").hits[0].alignment
    assert [(s.passage, s.source) for s in alignment[::2]] == [("བྲག་", "གངས་"), ("བྱ།", "འོས།")]


@pytest.mark.parametrize(
    ("typed", "share"),
    [
        (to_wylie(VERSE), 1),
        (to_wylie(VERSE).replace("/", " ").replace("_", "\n"), 1),
        (to_wylie(VERSE).replace("nags", "nqgs"), 0.970588),
        (to_wylie(VERSE).replace("ng", "ṅ").replace("ny", "ñ"), 1),
        (VERSE.replace("ངོས་", "ངོས་[12b.3]"), 1),
        (VERSE.replace("། །", "་"), 1),
    ],
)
def test_wylie_markers_and_punctuation_make_no_difference(searcher, typed, share):
    found = searcher.parallels(typed)
    assert (numbers(found)[0], found.hits[0].share) == (0, share)


def test_filters_and_the_key_take_pages_away(searcher):
    assert numbers(searcher.parallels(VERSE, filters="site:other.example")) == [1]
    assert numbers(searcher.parallels(f"{to_wylie(VERSE)} -site:other.example")) == [0]
    assert numbers(searcher.parallels(f"site:other.example {VERSE}")) == [1]
    assert numbers(searcher.parallels(VERSE, key=key_of(0))) == [1]


def test_a_passage_over_two_pages_is_one_parallel(searcher):
    first, second = searcher.parallels(written(OVER)).hits
    assert (first.share, second.share) == (1, 1)
    assert (first.continues_on, second.continued_from) == (second.url, first.url)
    assert words(second.alignment[0].source) == tuple(OVER[39:])


def test_a_formula_is_a_parallel_only_of_itself(searcher):
    assert searcher.parallels(FORMULA + filler("new", 20)).hits == []
    assert searcher.parallels(FORMULA).total == 12
    assert searcher.parallels(filler("new", 200) + FORMULA).hits == []


def test_a_whole_text_lists_its_stretches_in_order(searcher):
    text = filler("a", 100) + QUOTED + filler("b", 100) + LONG + filler("c", 100)
    found = searcher.parallels(text)
    assert found.is_whole_text and numbers(found) == [6, 0, 1]
    assert [text[slice(*stretch.span)] for stretch in found.stretches] == [QUOTED, LONG]
    assert [stretch.hits for stretch in found.stretches] == [[1, 2], [0]]
    assert (found.hits[0].agreement, found.hits[0].share) == (1, round(600 / found.syllables, 6))


def test_a_stored_page_is_traced_without_itself(searcher):
    assert numbers(searcher.parallels(key=key_of(0))) == [1, 2]


def test_a_page_that_forbids_archiving_gives_only_an_extract(searcher):
    (hit,) = searcher.parallels(PRIVATE).hits
    assert (hit.share, hit.snapshot) == (1, None)
    assert len(words("".join(segment.source for segment in hit.alignment))) == 60
    with pytest.raises(QueryError, match="forbids"):
        searcher.parallels(key=key_of(5))


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"passage": ""}, "at least 4"),
        ({"passage": "ལྷ་ས། site:a.example"}, "at least 4"),
        ({"passage": "ཀ" * (LONGEST_TEXT + 1)}, "limit is 2,000,000"),
        ({"passage": VERSE + "\ud800"}, "Unicode"),
        ({"passage": VERSE, "filters": "colour:red"}, "The filters must"),
        ({"passage": VERSE, "filters": "after:soon"}, "after:soon"),
        ({"passage": VERSE, "limit": 0}, "limit"),
        ({"key": "none"}, "no such page"),
    ],
)
def test_bad_input_is_refused(searcher, asked, cause):
    with pytest.raises(QueryError, match=cause):
        searcher.parallels(**asked)


def test_hidden_pages_reposts_and_the_deadline(tmp_path):
    searcher = build_collection(tmp_path, [{"text": LONG + VERSE}] * 3)
    assert [hit.repost_count for hit in searcher.parallels(VERSE).hits] == [2]
    with Collection(settings := load_settings(tmp_path)) as collection:
        saving.hide(collection.store, "https://site.example/1", Verdict(Outcome.GONE))
        collection.publish()
    assert sorted(numbers(searcher.parallels(VERSE, collapse=False))) == [0, 2]
    with pytest.raises(DeadlineError):
        Searcher(open_engine(settings), -1).parallels(VERSE)


def test_damaged_passages_of_a_long_work_are_found_and_shuffled_ones_are_not(collect):
    rng = random.Random(16)
    work = syllables(rng, 30_000)
    text = written(work)
    searcher = collect(*map(filler, range(20)), text)
    for _ in range(12):
        start, length = rng.randrange(len(work) - 400), rng.choice((12, 40, 64, 65, 150, 400))
        original = work[start : start + length]
        copy = list(original)
        for _ in range(length // 10):
            at = rng.randrange(len(copy))
            copy[at : at + 1] = syllables(rng, rng.randrange(3))
        found = searcher.parallels(passage := written(copy))
        (hit,) = found.hits
        assert hit.share >= 0.78
        assert "".join(s.passage for s in hit.alignment) == passage[slice(*hit.passage_span)]
        assert "".join(s.source for s in hit.alignment) == text[slice(*hit.source_span)]
        same = [segment for segment in hit.alignment if segment.kind == "same"]
        assert all(words(segment.passage) == words(segment.source) for segment in same)
        assert sum(len(words(s.passage)) for s in same) == round(hit.share * len(copy))
        assert searcher.parallels(written(rng.sample(copy, len(copy)))).hits == []


def test_a_hit_names_its_folio_and_shows_nothing_of_a_page_that_forbids_snippets(collect):
    marked = f"[1a]{filler(0)}[1b][1b.2]{VERSE}"
    hits = collect(marked, {"text": filler(1) + VERSE, "nosnippet": True}).parallels(VERSE).hits
    assert {(hit.locator, bool(hit.alignment)) for hit in hits} == {
        ("f. 1b.2", True),
        (None, False),
    }


def test_acip_has_its_shads(searcher):
    assert searcher.parallels("GZUGS STONG PA'O, ,GZUGS SO,").passage == "གཟུགས་སྟོང་པའོ། །གཟུགས་སོ།"


def test_a_quotations_frame_and_a_marker_are_no_differences_and_the_older_copy_is_first(collect):
    source = VERSE.replace("ཉི་མ་", "སྐར་ཆེན་\n[2b]\n[2b.1]")
    searcher = collect(
        *(
            {"text": filler(n) + source + filler(-n), "date": f"{n}-01-01"}
            for n in (1990, 1733, 2020)
        )
    )
    found = searcher.parallels(f"མདོ་ལས། {VERSE} །ཞེས་གསུངས་སོ།", collapse=False)
    assert numbers(found) == [1, 0, 2]
    alignment = found.hits[0].alignment
    assert [(s.passage, s.source) for s in alignment if s.kind != "same"] == [("ཉི་མ་", "སྐར་ཆེན་")]
    assert "".join(s.source for s in alignment) == source
