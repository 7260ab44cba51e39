import random

import pytest
from warcio.archiveiterator import ArchiveIterator

from tests.support.import_export import (
    TIBETAN,
    export_to,
    exported,
    html,
    import_into,
    jsonl,
    write,
)
from tshol.errors import TsholError
from tshol.exporting import pipeline
from tshol.store import saving
from tshol.store.database import Store
from tshol.store.outcomes import Outcome, Verdict

PAGES = [
    {"url": "https://a.example/1", "text": TIBETAN, "date": "2019-12-31"},
    {"url": "https://news.a.example/2", "text": "An English page.", "date": "2020-01-01"},
    {"url": "https://nota.example/3", "text": TIBETAN, "date": "2021-01-01"},
    {"url": "https://www.b.example/4", "text": "ཀ་ཁ།", "language": "dz"},
]


@pytest.fixture
def data(tmp_path):
    import_into(tmp_path / "data", write(tmp_path / "in.jsonl", jsonl(*reversed(PAGES))))
    return tmp_path / "data"


def awkward_pages():
    chance = random.Random(2)
    pieces = [
        "ལྷ་ས",
        "\r\n",
        "\n",
        " ",
        "\0",
        "%41",
        "WARC/1.1",
        "\ufeff",
        "拉",
        "😀",
        '"',
        "\uf301",
    ]

    def text():
        return "".join(chance.choices(pieces, k=chance.randint(0, 9)))

    for n in range(60):
        url = chance.choice(["https://c.example/བོད?n=", "https://c.example/#བོད ", "urn:x:"])
        yield {"url": f"{url}{n}", "title": text(), "text": text(), "noarchive": n % 2 == 0}


@pytest.mark.parametrize(
    "name",
    ["a.jsonl", "a.jsonl.gz", "a.jsonl.xz", "a.jsonl.bz2", "a.jsonl.zst", "a.warc", "a.warc.gz"],
)
def test_export_import_export_is_identical(tmp_path, data, name):
    write(tmp_path / "more/a.html", html())
    write(tmp_path / "more/a.jsonl", jsonl(*awkward_pages()))
    import_into(data, tmp_path / "more")
    first = export_to(data, tmp_path / name)
    assert import_into(tmp_path / "copy", first).added == 65
    assert export_to(tmp_path / "copy", tmp_path / f"b{name}").read_bytes() == first.read_bytes()
    assert exported(tmp_path / "copy") == exported(data)


def test_warcio_reads_our_warc(tmp_path):
    import_into(tmp_path / "data", write(tmp_path / "a.html", html()), base_url="http://a.example")
    with export_to(tmp_path / "data", tmp_path / "out.warc.gz").open("rb") as file:
        records = [
            (r.rec_type, r.rec_headers["WARC-Target-URI"], r.content_stream().read().decode())
            for r in ArchiveIterator(file, check_digests="raise")
        ]
    url = "http://a.example/a.html"
    assert records == [("resource", url, html()), ("conversion", url, TIBETAN)]


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ({}, "1234"),
        ({"sites": ["A.example"]}, "12"),
        ({"sites": ["https://b.example/", "nota.example"]}, "34"),
        ({"after": "2020-01-01"}, "23"),
        ({"after": "2020", "before": "2021-01"}, "2"),
        ({"before": "1 January 2020"}, "1"),
        ({"languages": ["dz", "Other"]}, "24"),
        ({"duplicates": False}, "124"),
        ({"duplicates": False, "after": "2020-06-01"}, "3"),
    ],
)
def test_filters(data, conditions, expected):
    assert "".join(page["url"][-1] for page in exported(data, **conditions)) == expected


@pytest.mark.parametrize("conditions", [{"sites": [""]}, {"after": "soon"}, {"languages": ["en"]}])
def test_a_bad_filter_is_refused(data, conditions):
    with pytest.raises(TsholError, match=r"site|date|language"):
        exported(data, **conditions)


def test_a_hidden_page_is_left_out(data):
    with Store(data) as store:
        saving.hide(store, PAGES[0]["url"], Verdict(Outcome.GONE))
    assert len(exported(data)) == 3


def test_a_failed_export_leaves_the_old_file(tmp_path, data, monkeypatch):
    def fail(pages, stream):
        stream.write(b"half")
        raise OSError("disk full")

    monkeypatch.setattr(pipeline, "write_jsonl", fail)
    output = write(tmp_path / "out/a.jsonl", "old")
    with pytest.raises(OSError, match="disk full"):
        export_to(data, output)
    assert [path.read_text() for path in output.parent.iterdir()] == ["old"]


def test_a_private_file_stays_private(tmp_path, data):
    (tmp_path / "a.jsonl").touch(0o600)
    assert export_to(data, tmp_path / "a.jsonl").stat().st_mode & 0o077 == 0


def test_exporting_creates_no_data_directory(tmp_path):
    with pytest.raises(TsholError, match="There is no store"):
        exported(tmp_path / "absent")
    assert not list(tmp_path.iterdir())
