import json

from tests.support.collections import build_collection, run_tshol
from tshol.collection import Collection
from tshol.settings import load_settings

PAGE = {"title": "ཟངས་དཀར།", "text": "ཡུལ་ལུང་ཞིག"}


def vocab(directory, *arguments, **options):
    return run_tshol("vocab", *arguments, "--data", directory, **options)


def test_a_change_is_in_force_when_the_command_ends(tmp_path):
    searcher = build_collection(tmp_path, [PAGE])
    assert searcher.search("铜白谷").total == 0
    assert vocab(tmp_path, "add", "ཟངས་དཀར", "铜白谷", "--en", "Copper Valley").returncode == 0
    for name in ("铜白谷", "copper valley"):
        assert [(hit.match, hit.in_title) for hit in searcher.search(name).hits] == [("near", True)]
    assert vocab(tmp_path, "remove", "ཟངས་དཀར", "铜白谷").returncode == 0
    assert searcher.search("铜白谷").total == 0


def test_a_qualified_name_is_found_without_its_qualifier(tmp_path):
    searcher = build_collection(tmp_path, [PAGE])
    done = vocab(tmp_path, "import", "-", input="bo\ten\nཟངས་དཀར། (ཡུལ།)\tCopper (valley)\n")
    assert done.stdout == "Read 1 row; changed 1 term.\n"
    assert searcher.search("copper").total == 1


def test_a_rollback_is_not_undone(tmp_path):
    searcher = build_collection(tmp_path, [PAGE])
    vocab(tmp_path, "add", "ཀ་ཁ")
    with Collection(load_settings(tmp_path)) as collection:
        number = collection.rollback().number
    assert "rolled back" in vocab(tmp_path, "add", "ག་ང").stderr
    assert searcher.generation().number == number


def test_reports_create_no_data_directory(tmp_path):
    directory = tmp_path / "none"
    listed = json.loads(vocab(directory, "list", "Jokhang", "--json").stdout)
    assert [entry["zh"] for entry in listed] == [["大昭寺"]]
    assert "大昭寺" in vocab(directory, "export").stdout
    assert vocab(directory, "suggest", "--json").stdout == "[]\n"
    assert not directory.exists()


def test_a_missing_file_is_named(tmp_path):
    done = vocab(tmp_path, "import", tmp_path / "absent.csv")
    assert done.returncode == 1
    assert "absent.csv" in done.stderr and "Traceback" not in done.stderr


def test_a_term_in_wylie_is_shown_as_it_is_saved(tmp_path):
    assert vocab(tmp_path, "add", "chos", "--en", "teaching").stdout == "Saved ཆོས\n"
