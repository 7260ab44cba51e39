import gzip
import json

from tests.support.collections import run_tshol
from tests.support.import_export import TIBETAN, jsonl, write

PAGES = [
    {"url": "https://a.example/", "text": TIBETAN},
    {"url": "https://b.example/", "text": "An English page."},
]


def test_piped_pages_are_searchable_and_export_by_query(tmp_path):
    piped = gzip.compress(jsonl(*PAGES).encode())
    done = run_tshol("import", "-", "--json", "--data", tmp_path, input=piped, text=False)
    assert json.loads(done.stdout)["added"] == 2
    done = run_tshol("export", "--query", "ལྷ་ས", "--data", tmp_path, env={"LC_ALL": "C"})
    assert [json.loads(line)["text"] for line in done.stdout.splitlines()] == [TIBETAN]


def test_a_bad_line_fails_the_command_and_creates_nothing(tmp_path):
    path = write(tmp_path / "pages.jsonl", jsonl(*PAGES) + "{\n")
    done = run_tshol("import", path, "--data", tmp_path / "data")
    assert done.returncode == 1
    assert done.stderr.startswith(f"tshol: {path}, line 3: not valid JSON")
    assert not (tmp_path / "data").exists()


def test_an_import_with_nothing_readable_fails(tmp_path):
    done = run_tshol("import", write(tmp_path / "a.html", ""), "--data", tmp_path / "data")
    assert done.returncode == 1
    assert "a.html: it holds no text" in done.stderr


def test_an_export_that_cannot_be_what_was_meant_says_why(tmp_path):
    data = ("--data", tmp_path / "data")
    run_tshol("import", write(tmp_path / "a.jsonl", jsonl(*PAGES)), *data)
    assert "--csv" in run_tshol("export", "--output", tmp_path / "a.CSV", *data, check=False).stderr
    assert not (tmp_path / "a.CSV").exists()
    assert "is a folder" in run_tshol("backup", tmp_path, *data, check=False).stderr
    assert "exact hits only" in run_tshol("export", "--query", "zebra", *data).stderr


def test_thousands_of_pictures_take_a_line_and_hide_nothing(tmp_path):
    names = [f"{number}.png" for number in range(2000)] + ["old.doc"]
    for name in (*names, "a.txt"):
        write(tmp_path / "in" / name, TIBETAN)
    done = run_tshol("import", tmp_path / "in", "--json", "--data", tmp_path / "data")
    assert "1,997 more" in done.stderr and "old.doc" in done.stderr and len(done.stderr) < 1500
    report = json.loads(done.stdout)
    assert report["passed_over"] == len(report["passed_over_files"]) == 2001
