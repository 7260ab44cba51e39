import bz2
import gzip
import hashlib
import json
import lzma

import pytest
import zstandard

from tests.support.import_export import TIBETAN, exported, import_into, jsonl, write
from tshol.errors import TsholError
from tshol.importing import jsonl as reader

FIRST = {"url": "https://a.example/1", "title": "ལྷ་ས", "text": TIBETAN, "date": "2020-03-14"}
SECOND = {"url": "https://a.example/2", "title": "", "text": "拉萨\u2028 \0\n", "date": None}
CLEAN = jsonl(FIRST, SECOND)
COMPRESSORS = [gzip.compress, bz2.compress, lzma.compress, zstandard.compress]


@pytest.fixture
def read(tmp_path):
    def read(content, name="pages.jsonl"):
        import_into(tmp_path / "data", write(tmp_path / name, content))
        return exported(tmp_path / "data")

    return read


def given_fields(pages):
    return [{name: page[name] for name in FIRST} for page in pages]


def test_an_export_has_the_fields_in_order(read):
    (page,) = read(jsonl({**FIRST, "fetched_at": "2021-01-02T03:04:05.6+08:00", "noarchive": True}))
    assert list(page.items()) == [
        *FIRST.items(),
        ("language", "bo"),
        ("fetched_at", "2021-01-01T19:04:05Z"),
        ("sha256", hashlib.sha256(TIBETAN.encode()).hexdigest()),
        ("noarchive", True),
    ]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n  \n"),
        "\ufeff" + CLEAN.replace("\n", "\n\ufeff"),
        CLEAN.encode("utf-16"),
        f"```jsonl\n// exported today\n{CLEAN}```\n",
        json.dumps([FIRST, SECOND], indent=2),
        json.dumps([FIRST, SECOND]).encode("utf-16"),
        CLEAN.replace('"url"', '"remarks": 1, "URL"'),
        CLEAN.replace("https://a.example/1", " HTTPS://A.example:443/./1 "),
        *(CLEAN.replace("2020-03-14", d) for d in ("14/03/2020", "14 Mar 2020", "2020/3/14")),
        *(compress(CLEAN.encode()) for compress in COMPRESSORS),
    ],
)
def test_the_same_pages_however_the_file_was_saved(read, content):
    assert given_fields(read(content)) == [FIRST, SECOND]


@pytest.mark.parametrize("name", ["PAGES.JSONL", "pages.json", "pages.txt", "pages", "pages.gz"])
def test_the_content_counts_for_more_than_the_name(read, name):
    assert given_fields(read(CLEAN, name)) == [FIRST, SECOND]


def test_legacy_codes_are_converted(read):
    from tshol.text.legacy import convert_query

    legacy = "ལ་\uf300\uf301་ས་\uf302།"
    (page,) = read(jsonl({**FIRST, "title": legacy, "text": legacy}))
    assert page["text"] == page["title"] == convert_query(legacy) != legacy


def test_addresses_that_a_corpus_uses_stay_apart(read):
    urls = ["file:///books/a.txt", "https://a.example/#1", "https://a.example/#2", "urn:x:1"]
    assert [p["url"] for p in read(jsonl(*({"url": u, "text": "ཀ"} for u in urls)))] == urls


def test_a_stated_language_is_kept_and_another_is_detected(read):
    pages = read(jsonl({**FIRST, "language": "DZ"}, {**SECOND, "language": "zh"}))
    assert [page["language"] for page in pages] == ["dz", "other"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"url": "https://a.example/", "text": "a",}', "not valid JSON"),
        ('{"url": "https://a.example/", "text": "\\ud800"}', "not valid JSON"),
        ('{"url": "https://a.example/", "text": "拉萨"}'.encode("gbk"), "UTF-8"),
        ("[" * 100_000, "not valid JSON"),
        ('"text"', "expected an object"),
        ('{"url": "https://a.example/"}', '"text" is missing'),
        ('{"url": "https://a.example/", "text": ["a"]}', '"text" must be a string'),
        ('{"url": "page one", "text": "a"}', "not an address"),
        ('{"url": "JavaScript:alert(1)", "text": "a"}', "not an address"),
        (jsonl({**FIRST, "date": "01/02/2020"}), '"date": .*01/02/2020'),
        (jsonl({**FIRST, "fetched_at": "soon"}), '"fetched_at"'),
        (jsonl({**FIRST, "noarchive": "perhaps"}), '"noarchive" must be true or false'),
    ],
    ids=lambda value: f"{value!s:.40}",
)
def test_a_bad_line_is_named_and_nothing_changes(tmp_path, read, line, cause):
    line = line if isinstance(line, bytes) else line.encode()
    with pytest.raises(TsholError, match=f"pages.jsonl, line 4: .*{cause}"):
        read(CLEAN.encode() + b"\n" + line)
    assert [path.name for path in tmp_path.iterdir()] == ["pages.jsonl"]


def test_lines_are_counted_across_chunks(read, monkeypatch):
    monkeypatch.setattr(reader, "_CHUNK_SIZE", 500)
    with pytest.raises(TsholError, match="line 101:"):
        read(CLEAN * 50 + "{\n" + CLEAN)


def test_an_overlong_line_is_refused(read, monkeypatch):
    monkeypatch.setattr(reader, "_CHUNK_SIZE", 500)
    monkeypatch.setattr(reader, "MAX_DOCUMENT_BYTES", 1000)
    with pytest.raises(TsholError, match=r"line 3: .*the line is larger than the limit"):
        read(CLEAN + jsonl({**FIRST, "text": "x" * 2000}))


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_a_cut_off_compressed_file_is_refused(read, compress):
    with pytest.raises(TsholError, match=r"pages\.jsonl.*the file (cannot be read|is cut short)"):
        read(compress(CLEAN.encode() * 100)[:-8])


@pytest.mark.parametrize(("field", "longest"), [("title", 10_000), ("url", 32_000)])
def test_a_vast_title_or_address_is_a_bad_line(tmp_path, field, longest):
    def file(length):
        return write(tmp_path / "a.jsonl", jsonl(FIRST | {field: "urn:".ljust(length, "x")}))

    assert import_into(tmp_path / "data", file(longest)).added == 1
    with pytest.raises(TsholError, match=f'line 1: "{field}" is longer than the limit'):
        import_into(tmp_path / "data", file(longest + 1))


@pytest.mark.parametrize("form", ["{}", "[{}]"])
def test_the_limit_on_values_ignores_what_strings_hold(tmp_path, monkeypatch, form):
    def file(**fields):
        return write(tmp_path / "a.jsonl", form.format(json.dumps(FIRST | fields)).encode())

    monkeypatch.setattr(reader, "MAX_VALUES", 50)
    assert import_into(tmp_path / "data", file(text='\\", [{' * 100)).added == 1
    with pytest.raises(TsholError, match="more values than the limit of 50"):
        import_into(tmp_path / "data", file(other=[0] * 50))
