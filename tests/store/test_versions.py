import random

import pytest

from tests.support.websites import html, tibetan
from tshol.store import pages, saving, versions
from tshol.store.database import STORE_FILE, Store
from tshol.store.page_types import Original, Page, pack_page

URL = "https://a.example/"


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path) as opened:
        yield opened


def save(store, text, body=None, title="T"):
    original = Original("text/html", (body or html(text)).encode())
    return saving.save(store, pack_page(Page(URL, title, text, None, "bo", "2024"), original))


def earlier(store, damage=None):
    found = versions.earlier(store, 1, URL, (damage or []).append, with_originals=True)
    return [
        (version.text, version.original and version.original.body.decode()) for version in found
    ]


def size(store):
    store.sync()
    return (store.directory / STORE_FILE).stat().st_size


def test_a_year_of_daily_edits_to_a_10_kb_page_costs_under_200_kb(store):
    rng, lines, texts = random.Random(1), [tibetan(n, 2) for n in range(34)], []
    assert 9_000 < len("\n".join(lines).encode()) < 12_000
    for day in range(366):
        lines[rng.randrange(len(lines))] = tibetan(f"day {day}", 2)
        texts.append("\n".join(lines))
        save(store, texts[-1])
        if day == 0:
            before = size(store)
    assert size(store) - before < 200_000
    assert earlier(store) == [(text, html(text)) for text in texts[:-1]]


def test_a_new_title_makes_a_version_and_the_same_content_makes_none(store):
    assert [save(store, "ཀ", title=title) for title in "AAB"] == ["added", "unchanged", "changed"]
    assert [version.title for version in versions.earlier(store, 1, URL)] == ["A"]


def test_extracting_again_does_not_store_the_bytes_twice(store):
    body = random.Random(1).randbytes(200_000).hex()
    save(store, "ཀ", body)
    before = size(store)
    save(store, "ཁ", body)
    save(store, "ག", body)
    assert size(store) - before < 50_000
    save(store, "ང", "other bytes")
    assert earlier(store) == [("ཀ", body), ("ཁ", body), ("ག", body)]


def test_damage_to_the_current_text_costs_no_earlier_one_and_its_bytes_are_kept(store):
    for text in "ཀཁ":
        save(store, text)
    with store.write() as db:
        db.execute("UPDATE texts SET text = x'0102'")
    assert pages.find(store, URL) is None
    for text in "གང":
        save(store, text)
    assert [text for text, _ in earlier(store)] == ["ཀ", "ག"]
    assert store.db.execute("SELECT 1 FROM versions WHERE content = x'0102'").fetchone()


def test_damage_to_a_version_ends_with_its_chain(store):
    texts = [tibetan("page") + tibetan(n, 1) for n in range(versions.CHAIN_LENGTH + 4)]
    for text in texts:
        save(store, text)
    with store.write() as db:
        db.execute("UPDATE versions SET content = zeroblob(length(content)) WHERE number = 2")
    damage = [None]
    found = [text for text, _ in earlier(store, damage)]
    assert set(texts[:2] + texts[-4:-1]) <= set(found) <= set(texts) - {texts[2]}
    assert damage[1].part == "an earlier version"
