"""Citations, on both engines."""

import pytest

from tests.support.collections import marked, store_pages
from tests.support.web import link, served, texts
from tests.support.websites import tibetan
from tshol.collection import Collection
from tshol.errors import QueryError
from tshol.search.searcher import Searcher
from tshol.store import moves, saving
from tshol.store.outcomes import Outcome, Verdict
from tshol.store.page_types import text_hash
from tshol.urls.page_keys import page_key

URL, OTHER = "https://site.example/a", "https://site.example/b"
TEXTS = [f"ལྷ་ས། {tibetan('page')}\r\n{tibetan(n, 1)}" for n in range(70)]


@pytest.fixture
def collection(new_collection):
    with Collection(new_collection()) as opened:
        yield opened


def store(collection, *texts, url=URL, **fields):
    store_pages(collection.store, [{"url": url, "text": text, **fields} for text in texts])
    collection.publish()


def cited(collection, text, url=URL):
    searcher = Searcher.from_settings(collection.settings)
    page = searcher.snapshot(page_key(url), version=text_hash(text))
    return page and page.text


def test_every_version_opens_after_edits_a_rebuild_and_a_move(collection):
    for batch in (TEXTS[:1], TEXTS[1:3], TEXTS[3:66], TEXTS[66:69]):
        store(collection, *batch)
    assert [cited(collection, text) for text in TEXTS] == [*TEXTS[:69], None]
    store(collection, TEXTS[69], url=OTHER)
    saving.hide(collection.store, URL, Verdict(Outcome.REDIRECTED))
    moves.link(collection.store, 1, 2)
    for rebuild in (False, True):
        collection.publish(rebuild=rebuild)
        assert [cited(collection, text) for text in TEXTS[::3] + TEXTS[68:]] == TEXTS[::3] + TEXTS[
            68:
        ]
    assert Searcher.from_settings(collection.settings).search("ལྷ་ས").total == 1


def test_readers_get_no_version_of_a_page_that_is_hidden_or_forbids_a_copy(collection):
    store(collection, TEXTS[0])
    store(collection, TEXTS[1], noarchive=True)
    assert [cited(collection, text) for text in TEXTS[:2]] == [None, None]
    store(collection, *TEXTS[2:4])
    assert [cited(collection, text) for text in TEXTS[:3]] == [TEXTS[0], None, TEXTS[2]]
    store(collection, "ཀ", url=OTHER)
    assert cited(collection, TEXTS[0], OTHER) is None
    saving.hide(collection.store, URL, Verdict(Outcome.GONE))
    collection.publish()
    assert [cited(collection, text) for text in TEXTS[:4]] == [None] * 4


def test_an_earlier_version_is_highlighted_and_a_bad_hash_is_named(collection):
    store(collection, *TEXTS[:2], title="ལྷ་ས།")
    searcher = Searcher.from_settings(collection.settings)
    page = searcher.snapshot(page_key(URL), "lha sa", text_hash(TEXTS[0]).upper())
    assert (marked(page.text, page.highlights), page.title_highlights) == (["ལྷ་ས"], [(0, 4)])
    with pytest.raises(QueryError, match="SHA-256"):
        searcher.snapshot(page_key(URL), version="abc")


@pytest.mark.slow
def test_the_address_in_a_citation_gives_those_bytes_for_good(collection):
    store(collection, TEXTS[0])
    with served(collection.settings) as site:
        (citation,) = texts(site.page(f"/snapshot/{page_key(URL)}"), "#citation")
        (address,) = (word for word in citation.split() if "/snapshot/" in word)
        store(collection, TEXTS[1])
        assert site.get(f"{address}&view=text").data == TEXTS[0].encode()
        page = site.page(address)
        assert "An earlier version" in texts(page, ".provenance")[0]
        assert text_hash(TEXTS[0]) in link(page, "Wylie")
        assert "version=" not in link(page, "Current version")
        assert site.get(f"/snapshot/{page_key(URL)}", version="0" * 64).status == 404
