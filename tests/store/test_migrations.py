"""Format 1 to 2, for the rows that tests/fixtures/format-1 has no example of."""

import sqlite3
from contextlib import closing

import pytest

from tshol.crawl.admin.messages import reason_text
from tshol.settings.crawl import CrawlSettings
from tshol.store import migrations, pages, removals
from tshol.store.crawl import urls
from tshol.store.database import STORE_FILE, Store
from tshol.store.migrations import SCHEMA_VERSION, stored_version
from tshol.urls.page_keys import page_key

URL = "http://a.example/7a/7a/7a/7a/7a"
SENTENCES = [
    ("out of scope", "the site has reached its cap of 12,000 pages"),
    ("out of scope", "its address is outside campus, 192.0.2.0/24"),
    ("out of scope", "excluded by *[x]?"),
    ("over budget", "URLs like /news/* have stopped bringing new Tibetan text"),
    ("over budget", "this host's pages have long brought no new Tibetan text"),
    ("other language", "it is Dzongkha"),
    ("other language", "it is Tibetan"),
    ("error page", "other pages turned into the same text with it"),
    ("trap", "its path repeats the segment 7a 5 times"),
    ("unreadable", "Tibetan in the Tongyuan encoding: put a table for it"),
    ("redirected", "to http://a.example/x,y"),
    ("duplicate", "http://a.example/x"),
    ("robots.txt", ""),
]


def format_1(directory, outcome, detail):
    """One URL, and its hidden page, whose text is damaged."""
    with closing(sqlite3.connect(directory / STORE_FILE, isolation_level=None)) as db:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(migrations, "MIGRATIONS", migrations.MIGRATIONS[:1])
            migrations.migrate(db)
        db.execute(
            "INSERT INTO urls (url, site, host, listing, depth, detour, stale, score, failures,"
            " outcome, detail) VALUES (?, 1, 1, 0, 1, 0, 0, 0, 0, ?, ?)",
            (URL, outcome, detail),
        )
        db.execute(
            "INSERT INTO pages VALUES (1, ?, '', NULL, 'bo', '', '', '', 0, ?, 0, x'', 1)",
            (URL, f"{outcome}: {detail}" if detail else outcome),
        )
        db.execute("INSERT INTO texts VALUES (1, x'00')")


@pytest.mark.parametrize(("outcome", "sentence"), SENTENCES)
def test_a_sentence_becomes_a_verdict_that_reads_the_same(tmp_path, outcome, sentence):
    format_1(tmp_path, outcome, sentence)
    with Store(tmp_path) as store:
        verdict = urls.find(store, URL).verdict
        assert (verdict.outcome, reason_text(verdict, URL, CrawlSettings())) == (outcome, sentence)
        assert pages.hidden_verdict(store, URL) == verdict


def test_an_interrupted_upgrade_leaves_format_1_and_is_done_again(tmp_path, monkeypatch):
    def interrupt(db):
        raise KeyboardInterrupt

    format_1(tmp_path, *SENTENCES[0])
    first, second = migrations.MIGRATIONS[:2]
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(migrations, "MIGRATIONS", (first, second._replace(then=(interrupt,))))
        Store(tmp_path)
    with closing(sqlite3.connect(tmp_path / STORE_FILE)) as db:
        assert stored_version(db) == 1
        assert db.execute("SELECT detail FROM urls").fetchone() == SENTENCES[0][1:]
    with Store(tmp_path) as store:
        assert stored_version(store.db) == SCHEMA_VERSION
        assert urls.find(store, URL).verdict.detail == "12000"


@pytest.mark.parametrize("listed", [f"{URL[7:]}/", f"search.example/snapshot/{page_key(URL)}"])
def test_a_page_that_a_removal_missed_is_hidden_and_named(tmp_path, caplog, listed):
    format_1(tmp_path, "kept", "")
    with closing(sqlite3.connect(tmp_path / STORE_FILE, isolation_level=None)) as db:
        db.execute("UPDATE pages SET hidden = NULL")
        db.execute("INSERT INTO removals VALUES (?, 0)", (listed,))
    with Store(tmp_path) as store:
        assert (pages.count_searchable(store), removals.is_removed(store, URL)) == (0, True)
    assert f"had missed {URL}" in caplog.text
