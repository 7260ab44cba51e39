import gzip

import pytest

from tests.support.import_export import export_to, import_into, jsonl, write
from tshol.errors import TsholError


@pytest.fixture
def data(tmp_path):
    pages = [{"url": f"urn:a:{n}", "title": f"T\n{n}", "text": "ཀ\n\nཁ"} for n in (1, 2)]
    import_into(tmp_path / "data", write(tmp_path / "in.jsonl", jsonl(*pages)))
    return tmp_path / "data"


def test_plain_text(tmp_path, data):
    text = gzip.decompress(export_to(data, tmp_path / "a.TXT.gz").read_bytes()).decode()
    assert text == "T 1\nurn:a:1\n\nཀ\n\nཁ\n\f\nT 2\nurn:a:2\n\nཀ\n\nཁ\n"


def test_the_name_chooses_the_format(tmp_path, data):
    for name in ("a.parquet", "a.xml.gz", "a.docx", "a.jsonl.zip", "a.db"):
        with pytest.raises(TsholError, match="does not write"):
            export_to(data, tmp_path / name)
        assert not (tmp_path / name).exists()
    for name in ("a", "a.json", "a.txt.jsonl", "a.2020", "example.org", "a.jsonl.bak"):
        assert export_to(data, tmp_path / name).read_bytes().startswith(b'{"url"')
