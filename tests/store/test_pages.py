import random

import pytest

from tests.support.collections import store_pages
from tshol.errors import TsholError
from tshol.store import pages, saving
from tshol.store.database import Store
from tshol.store.migrations import SCHEMA_VERSION, stored_version
from tshol.store.page_types import Original, Page, pack_page


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path) as opened:
        yield opened


def save(store, text, fetched_at="2024-01-01T00:00:00Z", original=None):
    page = Page("https://a.example/", "", text, None, "bo", fetched_at)
    return saving.save(store, pack_page(page, original))


def test_the_same_content_changes_nothing(store):
    original = Original("text/html", b"<p>")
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
