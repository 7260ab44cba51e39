import sqlite3
from contextlib import closing

from tshol.index.word_lists.vocabulary import current_entries
from tshol.store import migrations
from tshol.store.database import STORE_FILE, Store
from tshol.vocabulary.edit import remove_term

OLD, NEW = "7 གོང ས ཆེ", "གོང ས ཆེ"
ROWS = [
    (OLD, OLD, "term", "༧གོང་ས་ཆེ", 0),
    (OLD, NEW, "variants", "གོང་ས་ཆེ", 0),
    (OLD, "7 མགོན པོ", "variants", "༧མགོན་པོ", 0),
    (OLD, "7 རྒྱལ བ", "variants", "༧རྒྱལ་བ", 1),
    (OLD, "རྒྱལ བ", "variants", "རྒྱལ་བ", 0),
    ("7 ལྷ ས", "", "term", "༧ལྷ་ས", 1),
    ("བོད", "", "term", "བོད", 1),
]


def test_rows_of_format_1_still_apply(tmp_path, monkeypatch):
    with closing(sqlite3.connect(tmp_path / STORE_FILE, isolation_level=None)) as db:
        monkeypatch.setattr(migrations, "MIGRATIONS", migrations.MIGRATIONS[:1])
        migrations.migrate(db)
        monkeypatch.undo()
        db.executemany("INSERT INTO vocabulary_changes VALUES (?, ?, ?, ?, ?)", ROWS)
    with Store(tmp_path) as store:
        entries = current_entries(store)
        assert [name.written for name in entries[NEW].values()] == ["༧གོང་ས་ཆེ", "༧མགོན་པོ", "རྒྱལ་བ"]
        assert ("ལྷ ས" in entries, "བོད" in entries) == (True, False)
        remove_term(store, "༧གོང་ས་ཆེ")
        assert NEW not in current_entries(store)
