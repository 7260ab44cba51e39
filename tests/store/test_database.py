import sqlite3

import pytest

from tshol.errors import TsholError
from tshol.store.database import Store


def test_an_older_sqlite_is_named_before_anything_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.26.0")
    with pytest.raises(TsholError, match=r"needs SQLite 3\.34 or later.* has 3\.26\.0"):
        Store(tmp_path / "data")
    assert not (tmp_path / "data").exists()


def test_a_new_store_has_large_pages_and_overwrites_what_it_deletes(tmp_path):
    with Store(tmp_path) as store:
        names = ("page_size", "journal_mode", "secure_delete")
        values = [store.db.execute(f"PRAGMA {name}").fetchone()[0] for name in names]
    assert values == [16384, "wal", 1]
