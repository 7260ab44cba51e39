"""Fields, places and `nosnippet`, from an import through the store to an export."""

import json
import re
import sqlite3
from contextlib import closing
from urllib.parse import unquote

import pytest

from tests.support.collections import run_tshol
from tests.support.import_export import TIBETAN, export_to, exported, import_into, jsonl, write
from tshol.store.database import STORE_FILE, Store
from tshol.store.integrity import check_store

PAGE = {"url": "https://a.example/1", "text": TIBETAN, "fetched_at": "2024-01-01T00:00:00Z"}
FIELDS = {"Author": ["ཀ", "B"], "id": 2**100 + 1, "score": 1.0, "x": {"y": [None, True]}, "": None}


def test_export_import_export_gives_the_same_bytes(tmp_path):
    records = [
        PAGE | {"license": "CC0"},
        PAGE | FIELDS | {"places": [[0, "p. 1"], [9, "p. 2"]], "fetched_at": "2025-01-01"},
        PAGE | {"url": "https://a.example/2", "places": ["Lhasa"], "nosnippet": True},
        PAGE | {"url": "https://a.example/3"},
    ]
    import_into(tmp_path / "a", write(tmp_path / "in.json", json.dumps(records)))
    first = export_to(tmp_path / "a", tmp_path / "first.jsonl", all_versions=True)
    lines = list(map(json.loads, first.read_bytes().splitlines()))
    for line, record in zip(lines, records, strict=True):
        assert all(repr(line[k]) == repr(v) for k, v in record.items() if k != "fetched_at")
    assert (len(lines[3]), lines[2]["noarchive"]) == (9, True)
    import_into(tmp_path / "b", first)
    second = export_to(tmp_path / "b", tmp_path / "second.jsonl", all_versions=True)
    assert second.read_bytes() == first.read_bytes()
    warc = export_to(tmp_path / "b", tmp_path / "out.warc").read_text()
    assert [json.loads(unquote(v)) for v in re.findall("Tshol-Details: (.*)", warc)] == [
        {"fields": FIELDS, "places": [[0, "p. 1"], [9, "p. 2"]], "nosnippet": False},
        {"fields": {"places": ["Lhasa"]}, "places": [], "nosnippet": True},
    ]


def test_bad_places_and_values_are_named(tmp_path):
    deep = '{"url": "https://a.example/", "text": "ཀ", "x": %s}' % ("[" * 1020 + "]" * 1020)
    lines = jsonl(PAGE | {"places": [[9999, "p. 1"]]}, PAGE | {"nosnippet": "maybe"}) + deep
    source = write(tmp_path / "in.jsonl", lines)
    result = run_tshol("import", source, "--skip-bad", "--data", tmp_path / "a")
    assert "outside the text" in result.stderr and "true or false" in result.stderr
    assert "Traceback" not in result.stderr


def test_an_older_import_does_not_lift_nosnippet(tmp_path):
    for record in (PAGE | {"nosnippet": True}, PAGE | {"fetched_at": "2020-01-01", "title": "ཀ"}):
        import_into(tmp_path / "a", write(tmp_path / "in.jsonl", jsonl(record)))
    assert exported(tmp_path / "a")[0]["nosnippet"]


@pytest.mark.slow
def test_damage_is_found_and_a_repair_keeps_private_fields(tmp_path):
    data, record = tmp_path / "a", PAGE | {"author": "A", "note": "private"}
    run_tshol("import", write(tmp_path / "in.jsonl", jsonl(record)), "--data", data, check=True)
    assert b"private" not in b"".join(
        p.read_bytes() for p in data.glob("index/**/*") if p.is_file()
    )
    for column, note in (("text", "private"), ("details", None)):
        with closing(sqlite3.connect(data / STORE_FILE)) as db, db:
            db.execute(f"UPDATE texts SET {column} = x'00'")
        with Store(data) as store:
            assert check_store(store).damaged
        result = run_tshol("check", "--repair", "--data", data)
        assert ("fields may be lost" in result.stdout + result.stderr) == (note is None)
        assert [(line["author"], line.get("note")) for line in exported(data)] == [("A", note)]
