import gzip
import json

from tests.support.collections import run_tshol
from tests.support.exchange import TIBETAN, jsonl, write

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
