import random

import pytest

from tests.support.collections import remove
from tests.support.import_export import TIBETAN, exported, html, import_into, jsonl, write
from tshol.errors import TsholError
from tshol.importing import items, pipeline, workers
from tshol.settings import load_settings
from tshol.store import saving
from tshol.store.database import Store

URL = "https://a.example/"


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def pages_file(tmp_path):
    return lambda *records: write(tmp_path / "pages.jsonl", jsonl(*records))


def numbered(count):
    return [{"url": f"{URL}{n:04}", "text": f"{n} {TIBETAN}"} for n in range(count)]


def last_change(data):
    with Store(data) as store:
        return store.last_change()


def test_importing_twice_changes_nothing_even_when_a_url_repeats(data, pages_file):
    path = pages_file({"url": URL, "text": "first"}, {"url": URL, "text": "second"})
    report = import_into(data, path)
    assert (report.added, report.repeated) == (1, 1)
    before = last_change(data), exported(data)
    assert import_into(data, path).unchanged == 1
    assert (last_change(data), exported(data)) == before
    assert before[1][0]["text"] == "second"


def test_an_older_capture_never_replaces_a_newer_one(data, pages_file):
    new = {"url": URL, "text": "new", "fetched_at": "2021-01-01T00:00:00Z"}
    old = {"url": URL, "text": "old", "fetched_at": "2011-01-01T00:00:00Z"}
    import_into(data, pages_file(new, old))
    assert import_into(data, pages_file(old)).older == 1
    assert exported(data)[0]["text"] == "new"
    assert import_into(data, pages_file({**new, "text": "corrected"})).changed == 1


def test_a_removed_page_stays_removed(data, pages_file):
    remove(load_settings(data), URL, whole_site=True)
    assert import_into(data, pages_file(*numbered(2))).removed == 2
    assert exported(data) == []


def test_a_bad_second_file_keeps_the_first_out(tmp_path, data, pages_file):
    import_into(data, pages_file(*numbered(1)))
    before = exported(data)
    paths = pages_file(*numbered(5)), write(tmp_path / "bad.jsonl", "{")
    with pytest.raises(TsholError, match=r"bad\.jsonl, line 1"):
        import_into(data, *paths)
    assert exported(data) == before
    report = import_into(data, *paths, skip_bad=True)
    assert (report.added, report.skipped) == (4, 1)


def test_an_import_that_was_cut_off_is_finished_by_the_next(data, pages_file, monkeypatch):
    path = pages_file(*numbered(5))
    add = saving.add_if_plain

    def add_three(store, batch, source):
        if batch[0].url.endswith("3"):
            raise KeyboardInterrupt
        return add(store, batch, source)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(pipeline, "TRANSACTION_SECONDS", -1)
        patch.setattr(items, "_BATCH_ITEMS", 3)
        patch.setattr(saving, "add_if_plain", add_three)
        import_into(data, path)
    report = import_into(data, path)
    assert (report.unchanged, report.added) == (3, 2)


def test_batches_store_what_single_pages_do(tmp_path, monkeypatch):
    rng = random.Random(1)

    def record():
        clauses = [f"ཀ་{rng.randrange(3) + n}" for n in range(20)] + [str(rng.randrange(4))]
        return {
            "url": f"{URL}{rng.randrange(300)}",
            "text": "། ".join(clauses),
            "version_state": rng.choices(["current", "hidden", "earlier"], [20, 1, 1])[0],
            "fetched_at": f"{rng.randint(2010, 2020)}-01-01T00:00:00Z",
        }

    paths = [write(tmp_path / f"{n}.jsonl", jsonl(*(record() for _ in range(70)))) for n in "ab"]
    query = (
        "SELECT id, url, sha256, hidden, copy_group, checksum, text,"
        " (SELECT count(*) FROM versions WHERE versions.page = pages.id)"
        " FROM pages JOIN texts ON page = pages.id"
    )

    def outcome(name):
        reports = [import_into(tmp_path / name, path) for path in paths]
        with Store(tmp_path / name) as store:
            return reports, store.db.execute(query).fetchall()

    monkeypatch.setattr(items, "_BATCH_ITEMS", 4)
    in_batches = outcome("batches")
    monkeypatch.setattr(saving, "add_if_plain", lambda *_: False)
    assert in_batches == outcome("singly")
    assert any(group for _, _, _, _, group, *_ in in_batches[1])


def test_workers_give_the_same_pages_and_problems(tmp_path, monkeypatch):
    for n in range(200):
        write(tmp_path / f"site/{n:03}.html", html(text=f"{n} {TIBETAN}") if n % 50 else "")
    monkeypatch.setattr(pipeline, "timestamp", lambda: "2020-01-01T00:00:00Z")
    results = []
    for name, seconds in (("alone", 1e9), ("together", 0)):
        monkeypatch.setattr(workers, "SECONDS_ALONE", seconds)
        report = import_into(tmp_path / name, tmp_path / "site")
        results.append((report, exported(tmp_path / name)))
    assert results[0] == results[1]
    assert (report.added, report.skipped) == (196, 4)


def test_the_operators_tables_convert_imported_text(data, pages_file):
    write(data / "encodings/mine.csv", "code,text\nF0100,ཀྵྨྱ\n")
    import_into(data, pages_file({"url": URL, "text": "ལ་\U000f0100་ཡིན།"}))
    assert exported(data)[0]["text"] == "ལ་ཀྵྨྱ་ཡིན།"
