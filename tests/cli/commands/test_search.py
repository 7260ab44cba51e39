import json
from dataclasses import asdict

import pytest

import tshol
from tests.support.collections import build_collection, run_tshol

PAGES = [
    {"title": "ལྷ་ས།\x1b]0;owned\x07", "text": "ང་ལྷ་སའི་མི་ཡིན།\x1b[2J", "date": "2017-06-22"},
    {"url": "https://other.example/a", "text": "ལྷ་སར་འགྲོ།"},
]


@pytest.fixture
def data(tmp_path):
    build_collection(tmp_path, PAGES)
    return tmp_path


def test_json_is_what_the_python_call_returns(data):
    printed = json.loads(run_tshol("search", "lha", "sa", "--json", "--data", data).stdout)
    assert printed == json.loads(json.dumps(asdict(tshol.open(data).search("lha sa"))))
    assert (printed["total"], printed["exact_total"]) == (2, 1)


def test_results_are_readable_and_cannot_steer_the_terminal(data):
    shown = run_tshol("--data", data, "search", "ལྷ་ས", "--narrow").stdout
    assert "[ལྷ་སའི]" in shown
    assert "near (fused)" in shown
    assert "2017 (1)" in shown
    assert "\x1b" not in shown


def test_a_term_may_start_with_a_minus_sign(data):
    assert run_tshol("search", "ལྷ་ས", "-འགྲོ", "--data", data).stdout.startswith("1 page,")
    assert "--jsn" in run_tshol("search", "ལྷ་ས", "--jsn", "--data", data).stderr


def test_removing_a_home_page_leaves_its_site(data):
    build_collection(data, [{"url": "https://other.example/", "text": "ཀ"}])
    assert "Erased 1 page." in run_tshol("remove", "https://other.example/", "--data", data).stdout
    assert tshol.open(data).search("ལྷ་ས").total == 2


def test_csv_holds_every_hit(data):
    run_tshol("search", "ལྷ་ས", "--csv", data / "hits.csv", env={"TSHOL_DATA": str(data)})
    assert "ལྷ་སར" in (data / "hits.csv").read_text("utf-8-sig")


@pytest.mark.parametrize("arguments", [("search", "ཀ"), ("index",), ("remove", "a.example")])
def test_a_missing_directory_is_named_and_not_made(tmp_path, arguments):
    done = run_tshol(*arguments, "--data", tmp_path / "typo")
    assert done.returncode == 1
    assert "typo" in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "typo").exists()


def test_an_empty_query_is_named(data):
    done = run_tshol("search", " ", "--data", data)
    assert (done.returncode, done.stdout) == (1, "")
    assert "empty" in done.stderr


def test_a_damaged_index_says_how_to_mend_it(data):
    (data / "index" / "1" / "terms" / "meta.json").write_text("{")
    assert "index --rebuild" in run_tshol("search", "ལྷ་ས", "--data", data).stderr
    assert run_tshol("index", "--rebuild", "--data", data).returncode == 0
    assert tshol.open(data).search("ལྷ་ས").total == 2


def test_generations_and_remove(data):
    def run(*arguments):
        done = run_tshol(*arguments, "--data", data)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "up to date" in run("index")
    assert "generation 2" in run("index", "--rebuild")

    assert "Generation 1 is live" in run("generations", "rollback")
    assert [g["live"] for g in json.loads(run("generations", "list", "--json"))] == [True, False]
    assert "Erased 1 page." in run("remove", "other.example")
    assert tshol.open(data).search("ལྷ་ས").total == 1
    assert "stored again" in run("remove", "--undo", "other.example")


def test_search_imports_nothing_heavy(data):
    listed = run_tshol("search", "ལྷ་ས", "--data", data, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    imported = {line.rpartition("|")[2].strip() for line in listed.splitlines()}
    assert "tantivy" in imported
    assert not imported & {"sqlite3", "asyncio", "babel", "rich", "pydantic", "urllib3"}
