import json

import pytest

from tests.support.collections import build_collection, run_tshol
from tests.support.quotations import QUOTED, VERSE, filler


@pytest.fixture(scope="module")
def parallels(tmp_path_factory):
    build_collection(data := tmp_path_factory.mktemp("data"), [{"text": filler(0) + VERSE}])
    return lambda *arguments, **more: run_tshol("parallels", *arguments, "--data", data, **more)


def test_a_passage_is_shown_with_its_differences(parallels):
    shown = parallels(QUOTED).stdout
    assert "passage: གངས་[རི་ཡི་]རྩེ་ལ་[ཟླ་བ་]ཤར།" in shown
    assert "source:  གངས་[རིའི་]རྩེ་ལ་[ཉི་མ་]ཤར།" in shown
    assert parallels(QUOTED, "--site", "other.example").stdout.startswith("No parallel")


def test_a_file_or_standard_input_is_read(parallels, tmp_path):
    assert json.loads(parallels("--json", input=VERSE).stdout)["hits"][0]["share"] == 1
    (file := tmp_path / "text.txt").write_text(filler("a", 200) + VERSE, "utf-16")
    assert parallels(file, "--csv", "-").stdout.splitlines()[1].split(",")[3:5] == [VERSE, VERSE]
    missing = parallels(tmp_path / "none.txt")
    assert missing.returncode == 1 and "none.txt" in missing.stderr
    assert "Traceback" not in missing.stderr
