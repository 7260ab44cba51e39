"""Locators, `author:`, `nosnippet` and the names of works, on both engines."""

import random

import pytest

from tests.support.collections import marked, numbers
from tests.support.websites import tibetan
from tshol.errors import QueryError
from tshol.index.word_lists import works
from tshol.text.editions.work_names import sanskrit_keys
from tshol.text.tokens import words

LOTUS = "དམ་པའི་ཆོས་པད་མ་དཀར་པོ"
HEART = "བཅོམ་ལྡན་འདས་མ་ཤེས་རབ་ཀྱི་ཕ་རོལ་ཏུ་ཕྱིན་པའི་སྙིང་པོ"


def test_a_hit_and_every_match_have_the_locator_of_a_naive_scan(collect):
    chance, pages, expected = random.Random(1), [], []
    for number in range(12):
        text, places, labels = "", [], []
        for line in range(30):
            label = f"p. {line + 1}" if number % 2 else f"f. {line // 7 + 1}b.{line % 7 + 1}"
            places.append((len(text), label))
            text += "" if number % 2 else f"[{label[3:]}]"
            if line == 29 or chance.random() < 0.1:
                text += "ཟམ་པ་གསར། "
                labels.append(label)
            text += tibetan(chance.randrange(10**6))[:80] + "།\n"
        pages.append({"text": text, "places": tuple(places) if number % 2 else ()})
        expected.append(labels)
    searcher = collect(*pages, "ཟམ་པ་གསར། [note]")
    results = searcher.search('"ཟམ་པ་གསར"', limit=20, collapse=False)
    found = dict(zip(numbers(results), results.hits, strict=True))
    assert (found[12].locator, found[12].offset, found[12].fields) == (None, None, {})
    for number, labels in enumerate(expected):
        hit = found[number]
        page = searcher.snapshot(hit.key, '"ཟམ་པ་གསར"')
        assert (hit.locator, hit.offset) == (labels[0], page.highlights[0][0])
        assert [page.locator(start) for start, _ in page.highlights] == labels


@pytest.fixture(scope="module")
def library(collect):
    authors = [
        "རྗེ་ཙོང་ཁ་པ་བློ་བཟང་གྲགས་པས།",
        "Smith, E. Gene",
        ["Śāntideva", {"name": "Gene Doe", "email": "doe@example.org"}],
        "mi pham rgya mtsho",
        "根敦群培",
    ]
    pages = [
        {"text": f"ལྷ་ས། {tibetan(n)}", "fields": {"Author": author, "informant": "Pema"}}
        for n, author in enumerate(authors)
    ]
    return collect(*pages, f"ལྷ་ས། ཙོང་ཁ་པ། Smith {tibetan(9)}")


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("author:ཙོང་ཁ་པ", [0]),
        ("author:གྲགས་པ", [0]),
        ('author:"blo bzang grags pa"', [0]),
        ("author:ཁ་ཙོང", []),
        ('author:"Gene Smith"', [1]),
        ("author:gene", [1, 2]),
        ('author:"Gene Santideva"', []),
        ("author:Shantideva author:smith", [1, 2]),
        ("author:མི་ཕམ", [3]),
        ("author:群培", [4]),
        ("-author:gene NOT author:ཙོང", [3, 4, 5]),
        ("author:Tsongkhapa", [0]),
        ("author:宗喀巴", [0]),
        ('author:"Lobsang Drakpa"', [0]),
        ('author:"Lobsang Gyatso"', []),
        ("author:Gyatso", [3]),
        ("-author:Tsongkhapa -author:Mipham", [1, 2, 4, 5]),
        ('author:"kha tsong"', []),
        ("author:Pema", []),
        ("author:example", []),
    ],
)
def test_author_takes_any_part_of_a_name(library, typed, expected):
    results = library.search(f"ལྷ་ས {typed}", narrow=True)
    assert sorted(numbers(results)) == expected
    assert results.total == sum(results.facets.site.values()) == len(expected)


def test_readers_see_only_the_listed_fields(library):
    [hit] = library.search("author:doe").hits
    assert hit.fields == library.snapshot(hit.key).fields == {"author": "Śāntideva; Gene Doe"}
    with pytest.raises(QueryError, match="letters or digits"):
        library.search("ལྷ་ས author:?")


def test_a_page_that_forbids_snippets_is_found_but_never_quoted(collect):
    searcher = collect({"title": "ཟམ་པ", "text": "ཟམ་པ་གསར་པ་བརྒྱབ།", "nosnippet": True})
    [hit] = searcher.search("ཟམ་པ").hits
    assert (hit.snippet, hit.highlights, hit.snapshot) == ("", [], None)
    assert searcher.snapshot(hit.key) is None
    assert [(page.text, page.highlights) for page in searcher.matching_pages("གསར")] == [("", [])]
    assert "གསར" not in "".join(searcher.complete("ཟམ་པ་"))
    assert searcher.feed("གསར")[1][0].hit.snippet == ""


@pytest.fixture(scope="module")
def canon(collect):
    return collect(
        {"title": "Heart Sutra, Lotus Sutra, Toh 113", "text": f"心经 {tibetan(0)}"},
        f"བོད་སྐད་དུ། {LOTUS}འི་འགྲེལ་པ། {tibetan(1)}",
        f"{tibetan(2)}། བོད་སྐད་དུ། {LOTUS}་ཞེས་བྱ་བ་ཐེག་པ་ཆེན་པོའི་མདོ། {tibetan(3)}",
        {"title": HEART, "text": tibetan(4), "fields": {"work": "Toh 21"}, "date": "1733-01-01"},
        {"text": tibetan(5), "fields": {"sanskrit_title": "ཨཱརྱ་ཙན་དྲ་གརྦྷ་ནཱ་མ་མ་ཧཱ་ཡཱ་ན་སཱུ་ཏྲ"}},
        f"{tibetan(6)} {{D999}}{tibetan(7)}",
        {"title": "འཕགས་པ་རྡོ་རྗེ་གཅོད་པ་བཞུགས་སོ།", "text": tibetan(8)},
        {"title": "རྡོ་རྗེ་གཅོད་པའི་སྐོར་གླེང་བ།", "text": tibetan(9)},
    )


@pytest.mark.parametrize(
    ("names", "first"),
    [
        ("Toh 113|Tōh. 113|D113|d 113|the Lotus Sūtra|法華經|Saddharma Pundarika Sutra", 2),
        ("Heart Sutra|心经|《般若心經》|D21|Prajnaparamita Hridaya", 3),
        ("Candragarbha|Āryacandragarbhanāmamahāyānasūtra", 4),
        ("Derge no. 999", 5),
        ("Diamond Sutra|Vajracchedikā", 6),
    ],
)
def test_a_works_name_lists_it_first_and_counts_stay_true(canon, names, first):
    for name in names.split("|"):
        results = canon.search(name, narrow=True)
        listed = numbers(results)
        assert (listed[0], results.hits[0].match, results.ignored) == (first, "near", []), name
        assert results.total == len(set(listed)) == sum(results.facets.site.values())
    assert listed[1:] == numbers(canon.search(name, offset=1))
    assert [p.url for p in canon.matching_pages(name, "auto")] == [h.url for h in results.hits]


def test_a_name_obeys_filters_quotes_and_exact_mode(canon):
    hit = canon.search("Toh 113").hits[0]
    assert marked(hit.snippet, hit.highlights) == [LOTUS]
    assert 3 not in numbers(canon.search("Heart Sutra -year:1733"))
    assert numbers(canon.search("Heart Sutra year:1733")) == [3]
    assert (
        numbers(canon.search('"Toh 113"')) == numbers(canon.search("Toh 113", mode="exact")) == [0]
    )


def test_words_after_a_works_name_are_sought_within_it(canon):
    phrase = "་".join(words(tibetan(4))[:2])
    for name in ("Toh 21", "Heart Sutra", "心经"):
        results = canon.search(f"{name} {phrase}", narrow=True)
        assert (numbers(results), results.within, results.exact_total) == ([3], name, 1)
        assert canon.snapshot(results.hits[0].key, f"{name} {phrase}").highlights
        assert not canon.search(f"{name} {phrase} year:2000").total
    assert not canon.search("D21 བོད་སྐད་དུ", mode="exact").total
    for query in ("Heart Sutra Toh 113", f'"Toh 21" {phrase}', f"D22 {phrase}", "Toh 21 ?"):
        assert canon.search(query).within is None, query


def test_a_number_may_follow_the_words_and_one_that_no_page_has_is_refused(canon):
    phrase = "་".join(words(tibetan(4))[:2])
    for query in (f"{phrase} Toh 21", f"{phrase} AND D21 lang:bo", f"Toh 21, {phrase}"):
        results = canon.search(query)
        assert (numbers(results), bool(results.within)) == ([3], True), query
    assert canon.search("vitamin D21").within is None
    for query in (f"Toh 22 {phrase}", f"{phrase} Tōh. 22"):
        with pytest.raises(QueryError, match="No page here is marked as"):
            canon.search(query)
    assert numbers(canon.search("Toh 113 心经")) == [0]


@pytest.fixture(scope="module")
def volumes(collect):
    line = tibetan(1)[:200] + "།\n"
    return collect(
        f"[3b.7]{{D21}}{line}[4a.1]{line}[4a.2]{line}",
        {"text": f"[1b.1]{line}[9a.1]{tibetan(2)}", "fields": {"work": "D21"}},
        f"ཊོ་ཊི། 21 9999 {tibetan(3)}",
    )


def test_a_citation_finds_no_scraps(volumes):
    assert not volumes.search("Toh 9999").total
    for query in ("Toh 21, f. 4a.2", "D21 4a2-5", "Heart Sutra 4a", "心经 ༤ན"):
        assert numbers(volumes.search(query)) == [0], query


def test_a_phrase_with_a_variant_notes_first_reading_is_exact(collect):
    chance = random.Random(3)
    syllables = [word + "་" for word in words(tibetan(1) + tibetan(2))[:60]]
    written = [
        chance.choice(["{0}", "{0}", "{{{0},ཧྥ་}}", "({0},ཧྥ་)", "[2a.1]{0}"]).format(syllable)
        for syllable in syllables
    ]
    searcher = collect("".join(written))
    for at in range(0, len(syllables) - 4, 5):
        [page] = searcher.matching_pages('"' + "".join(syllables[at : at + 4]) + '"')
        start = len("".join(written[:at])) + written[at].index(syllables[at])
        assert start in dict(page.highlights)
    assert not searcher.search("ཧྥ", mode="exact").total


def test_no_two_works_share_a_name():
    for row in works.rows():
        numbers_, titles, sanskrit, english, chinese = row
        assert all(map(words, titles))
        telling = [name for name in sanskrit if sanskrit_keys([name])[0]]
        for name in filter(None, (*numbers_, *telling, *english, *chinese)):
            assert works.work_named(name).titles == titles, name
    assert not any(works.work_named(word) for word in ("heart", "lotus", "sutra", "经"))


def test_a_citation_opens_its_work_at_the_folio(volumes):
    [hit] = volumes.search("Toh 21, f. 4a.2").hits
    assert (hit.locator, hit.snippet[:6]) == ("f. 4a.2", "[4a.2]")
    assert volumes.snapshot(hit.key).text[hit.offset :].startswith(hit.snippet)
    lacking = volumes.search("Toh 21 77b")
    assert (numbers(lacking), lacking.ignored) == ([0, 1], ["77b"])


def test_a_work_opens_at_its_marker_though_an_earlier_one_mentions_its_title(collect):
    title = "ཤེས་རབ་ཀྱི་ཕ་རོལ་ཏུ་ཕྱིན་པའི་སྙིང་པོ། "
    searcher = collect(f"[1b.1]{{D20}}{title}{tibetan(1)}[2a.1]{tibetan(2)}[9a.3]{{D21}}{title}")
    for query in ("Toh 21", "Heart Sutra"):
        [hit] = searcher.search(query).hits
        assert hit.locator == "f. 9a.3"
