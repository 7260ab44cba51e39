import random

import pytest

from tests.support.collections import store_pages
from tshol.errors import TsholError
from tshol.store import pages, removals
from tshol.store.database import STORE_FILE, Store
from tshol.store.migrations import SCHEMA_VERSION, stored_version


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path) as opened:
        yield opened


def save(store, text, fetched_at="2024-01-01T00:00:00Z", original=None):
    page = pages.Page("https://a.example/", "", text, None, "bo", fetched_at)
    return pages.save(store, pages.pack_page(page, original))


def test_the_same_content_changes_nothing(store):
    original = pages.Original("text/html", b"<p>")
    assert save(store, "ཀ", original=original) == "added"
    change = store.last_change()
    assert save(store, "ཀ", "2025-01-01T00:00:00Z") == "unchanged"
    assert store.last_change() == change
    assert pages.original(store, 1) == original
    assert save(store, "ཁ") == "changed"
    assert pages.find(store, "https://a.example/").text == "ཁ"
    assert pages.original(store, 1) is None


def test_a_failed_transaction_leaves_nothing(store):
    with pytest.raises(RuntimeError), store.write():
        save(store, "ཀ")
        raise RuntimeError
    assert (pages.count_searchable(store), store.last_change()) == (0, 0)


def test_a_store_of_a_newer_version_is_refused(tmp_path):
    with Store(tmp_path) as store:
        assert stored_version(store.db) == SCHEMA_VERSION
        store.db.execute(f"PRAGMA user_version = {SCHEMA_VERSION + 1}")
    with pytest.raises(TsholError, match="newer tshol"):
        Store(tmp_path)


def test_reposts_share_a_group_and_other_pages_have_none(store):
    rng = random.Random(1)
    clauses = [f"ཚིག་{rng.random()}" for _ in range(200)]
    texts = [clauses[:80], ["ཁུངས", *clauses[:78]], clauses[40:120], clauses[120:], ["ཀ"], ["ཁ"]]
    store_pages(store, [{"text": "། ".join(text)} for text in texts])
    assert [page.copy_group for page in pages.searchable(store)] == [1, 1, 0, 0, 0, 0]
    store_pages(store, [{"text": "ཡིག་གསར།"}])
    assert pages.find(store, "https://site.example/0").copy_group == 0


def test_removing_a_site_takes_that_site_alone(store):
    gone = ["https://a.example/bo", "http://www.a.example/bo/x", "https://a.example/bo?p=1"]
    kept = ["https://a.example/", "https://a.example/bod", "https://a.example.org/bo/x"]
    documents = [{"url": url, "text": url} for url in gone + kept]
    store_pages(store, documents)
    assert removals.remove(store, "https://a.example/bo/", whole_site=True) == 3
    store_pages(store, documents)
    assert {page.url for page in pages.searchable(store)} == set(kept)


def test_a_removed_page_leaves_no_trace_in_the_file(store):
    store_pages(store, [{"title": "unmistakable title", "text": "ཀ"}])
    packed = pages.find(store, "https://site.example/0").packed_text
    removals.remove(store, "https://site.example/0", whole_site=False)
    left = b"".join(path.read_bytes() for path in store.directory.glob(f"{STORE_FILE}*"))
    assert b"unmistakable" not in left
    assert packed not in left
