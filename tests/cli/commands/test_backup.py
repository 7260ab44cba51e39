import tshol
from tests.support.collections import build_collection, run_tshol
from tests.support.import_export import TIBETAN, exported, write


def test_a_restore_is_searchable_and_nothing_of_the_replaced_data_is(tmp_path):
    data, other, archive = tmp_path / "data", tmp_path / "other", tmp_path / "backup.tar.gz"
    build_collection(data, [{"text": TIBETAN}])
    build_collection(other, [{"text": "ཀ་ཁ་ག"}, {"text": "ཀ་ཁ"}])
    assert run_tshol("backup", archive, "--data", data).returncode == 0
    assert run_tshol("restore", archive, "--force", "--data", other).returncode == 0
    searcher = tshol.open(other)
    assert [searcher.search(query).exact_total for query in ("ལྷ་ས", "ཀ་ཁ")] == [1, 0]
    assert exported(other) == exported(data)


def test_broken_settings_do_not_stop_a_backup(tmp_path):
    build_collection(tmp_path / "data", [{"text": TIBETAN}])
    write(tmp_path / "data/tshol.toml", "[[[")
    assert run_tshol("backup", tmp_path / "b.tar", "--data", tmp_path / "data").returncode == 0
